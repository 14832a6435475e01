import { formatProblem } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import { describe, expect, test } from "vitest";
import {
  diff,
  engineDigest,
  explain,
  loadGraph,
  loadModel,
  measure,
  profilesOf,
  run,
  simulate,
  toGraphFile,
  toShortForm,
  trapsOf,
  withValues,
} from "../index.ts";
import { example, modelOf } from "../testing/graphs.ts";

const valuesOf = (text, steps = 1) => run(modelOf(text), { steps }).values;
const finalOf = (text, steps = 1) =>
  Object.fromEntries(
    Object.entries(valuesOf(text, steps)).map(([id, values]) => [id, values[steps]]),
  );

function problemsOf(action) {
  try {
    action();
    return [];
  } catch (error) {
    return error.problems.map(formatProblem);
  }
}

describe("an attempt", () => {
  test("pays all or nothing, works its amounts out first, and adds up entries for one member", () => {
    const model = (gold) => `
pools: { gold: ${gold}, bag: { for: n in 1..2, initial: 3 } }
rules:
  swap:
    pay:
      gold: 5
      bag[1]: 2
      bag[2 - 1]: 1
    gain:
      bag[2]: gold`;
    expect(finalOf(model(5))).toEqual({ gold: 0, "bag[1]": 0, "bag[2]": 8 });
    expect(finalOf(model(4.99))).toEqual({ gold: 4.99, "bag[1]": 3, "bag[2]": 3 });
    expect(finalOf(model(5).replace("]: 1", "]: 1.5"))).toMatchObject({ gold: 5 });
  });

  test("forgives rounding, and clamps each change at once", () => {
    expect(
      finalOf(
        "{ pools: { a: 0.3, n: 0 }, rules: { r: { activation: repeat, pay: { a: 0.1 }, gain: { n: 1 } } } }",
      ),
    ).toEqual({ a: 0, n: 3 });
    expect(
      finalOf("{ pools: { a: { capacity: 5 } }, rules: { r: { do: [a += 9, a -= 7, a += 2] } } }"),
    ).toEqual({ a: 2 });
  });

  test("saves up for its choice, and takes the first on a tie", () => {
    const model = (test) => `
tables: { price: { b: 9, a: 9, c: 1 } }
pools: { gold: 5, got: { for: p in price } }
rules:
  buy:
    for: p in price
    if: ${test}
    choose: highest price[p]
    pay:
      gold: price[p]
    gain:
      got[p]: 1`;
    expect(finalOf(model("1"))).toMatchObject({ gold: 5, "got[c]": 0 });
    expect(finalOf(model("price[p] <= gold"))).toMatchObject({ gold: 4, "got[c]": 1 });
    expect(finalOf(model("1").replace("gold: 5", "gold: 9"))).toMatchObject({
      "got[b]": 1,
      "got[a]": 0,
    });
    expect(explain(modelOf(model("1")), "buy", { steps: 1, step: 1 }).reasons).toEqual([
      "It chose b, and was short of 4 gold: it needs 9, and has 5.",
    ]);
  });
});

test("every, from and onStart say when a rule takes its turn", () => {
  const { a, b, c, d } = valuesOf(
    `
time: { step: day, week: 3 }
pools: [a, b, c, d]
rules:
  weekly: { every: week, gain: { a: 1 } }
  later: { every: 2, from: 3, gain: { b: 1 } }
  never: { every: 0, gain: { c: 1 } }
  once: { activation: onStart, gain: { d: 1 } }`,
    6,
  );
  expect([a, b, c, d].map((values) => values.join(""))).toEqual([
    "0001112",
    "0001122",
    "0000000",
    "0111111",
  ]);
});

test("rules follow the diagram, see each change at once, and stop at `end`", () => {
  const result = run(
    modelOf(`
pools: [a, seen, after]
registers: { twice: sum(a for n in 1..2) }
sources: [s]
flows: { s -> a: 1 }
rules:
  look: { do: [seen = twice, a += 1, seen += twice, run stop, after += 1] }
  stop: { activation: passive, if: a >= 4, do: end }
  last: { gain: { after: 10 } }`),
    { steps: 3 },
  );
  expect(result).toMatchObject({
    endedAt: 2,
    values: { seen: [0, 6, 14, 14], after: [0, 11, 11, 11] },
  });
});

test("words of the language are still free as names", () => {
  expect(
    finalOf(
      "{ pools: { count: 1, end: 0, run: 0, for: 2, __proto__: 0 }, rules: { roll: { do: [end = count + for, run += end, __proto__ += 1] } } }",
    ),
  ).toEqual(JSON.parse('{ "count": 1, "end": 3, "run": 3, "for": 2, "__proto__": 1 }'));
});

test("the nth draw of a rule has the same luck on any day, whatever the other rules do", () => {
  const rolls = (more, steps) =>
    finalOf(
      `{ pools: { sum: 0, other: 0, left: 20 }, rules: { ${more}, pay: { left: 1 }, gain: { sum: "between(1, 1000000)" } } } }`,
      steps,
    ).sum;
  expect(rolls("fight: { activation: repeat", 1)).toBe(
    rolls('noise: { gain: { other: "roll(0.5)" } }, fight: { every: 2', 40),
  );
});

test("totals count each change as it was clamped, and not the starting value", async () => {
  const graph = modelOf(
    "{ pools: { a: { initial: 4, capacity: 5 } }, rules: { r: { do: [a += 9, a = 1, reset a] } } }",
  );
  const [estimates] = await measure(
    graph,
    ["gained(a)", "spent(a)", "times(r)", "at(gained(a), 1)", "mean(a if a > 9)"],
    [{}],
    { runs: 1, steps: 2 },
  );
  expect(estimates.map(({ value }) => value)).toEqual([8, 8, 2, 4, Number.NaN]);
});

describe("tables", () => {
  const read = (csv, expr) =>
    run(
      loadModel(
        { tables: { t: "t.csv" }, pools: ["p"], registers: { x: expr } },
        { readSheet: (name) => readSheet(name, new TextEncoder().encode(csv)) },
      ),
      { steps: 0 },
    ).registers.x[0];

  test("a sheet gives the same numbers in any locale, with its rows in key order", () => {
    const asked =
      "t[10].xp_to_next + t[1].rate + t[10].level + lookup(t.xp_to_next, 9.5) + interpolate(t.xp_to_next, 5.5) + interpolate(t.rate, 99)";
    const expected = 1200.5 + 0.025 + 10 + 100 + 650.25 + 0.04;
    expect(read('Level,XP to next,Rate (%)\n10,"1,200.5",4%\n1,100,2.5%\n', asked)).toBe(expected);
    expect(
      read("Balance\r\n\r\nLevel;XP to next;Rate\r\n1;100;2,5 %\r\n10;1.200,5;4 %\r\n", asked),
    ).toBe(expected);
  });

  test.each([
    ["k,XP,xp\n1,2,3", 'would both be called "xp"'],
    ["k,2nd\n1,2", "must start with a letter"],
    ["k,v\n1,2\n1,3", "t.csv:3:1  The key 1 is on line 2 too."],
    ["k,v\n1,2\n2,two", 'Under "v": "two" is not a number'],
    ["k,v\n1,2\nb,3", '"b" is not a number'],
  ])("%j is refused", (csv, message) =>
    expect(problemsOf(() => read(csv, "1"))).toEqual([expect.stringContaining(message)]),
  );

  test("text that differs only in letter case is not counted as another kind", () => {
    const counted = (kind) =>
      read(`k,kind\n1,rare\n2,${kind}`, 'count(r.kind == "rare" for r in t)');
    expect([counted("rare"), counted("epic")]).toEqual([2, 1]);
    expect(() => counted("Rare")).toThrow('"Rare" and "rare" would count as different');
  });

  test("a row of totals is no item", () => {
    const rates = (total) => read(`item,rate\nsword,70%\naxe,30%\nTotal,${total}`, "sum(t.rate)");
    expect(rates("100%")).toBe(1);
    expect(() => rates("90%")).toThrow("looks like a row of totals");
    expect(read("level,xp\n1,5\n2,6\nSumme,11", "sum(t.xp)")).toBe(11);
  });

  test("an empty cell is a fault only when it is read", () => {
    expect([read("k,v\n1,\n2,3", "t[2].v"), read("k,v\n1,\n2,3", "t[1].v")]).toEqual([3, null]);
  });

  test("a cell can be set like a Parameter, unless a family's set reads it", async () => {
    const graph = modelOf(`
tables: { size: [2], loot: { ore: { n: 1 } } }
pools: { got: 0, slots: { for: "s in 1..size[1]" } }
rules: { dig: { do: "got += loot[ore].n" } }
profiles: { rich: { "loot[ore].n": 50% } }`);
    expect(profilesOf(graph)).toEqual([{ name: "rich", values: { "loot[ore].n": 0.5 } }]);
    const changed = withValues(graph, { "loot[ore].n": 7 });
    expect(run(changed, { steps: 1 }).values.got).toEqual([0, 7]);
    const swept = await measure(graph, ["got"], [{ "loot[ore].n": 2 }, { "loot[ore].n": 3.5 }], {
      runs: 1,
      steps: 2,
    });
    expect(swept.flat().map(({ value }) => value)).toEqual([4, 7]);
    expect(() => withValues(graph, { "size[1]": 3 })).toThrow("decides the members of a family");
    const { changes } = await diff(graph, changed, { metrics: [], runs: 1, steps: 1 });
    expect(changes).toMatchObject([{ element: "cell", id: "loot[ore].n", before: 1, after: 7 }]);
  });

  test("a loaded model needs no file, in either form", () => {
    const rpg = example("rpg.yaml");
    const copies = [
      loadGraph(JSON.parse(JSON.stringify(toGraphFile(rpg)))),
      loadModel(toShortForm(rpg)),
    ];
    expect(copies.map(engineDigest)).toEqual([engineDigest(rpg), engineDigest(rpg)]);
    expect(engineDigest(withValues(rpg, { "levels[19].xp_to_next": 1 }))).not.toBe(
      engineDigest(rpg),
    );
  });
});

const HEAD = `tables:
  levels: { 1: { xp: 5 }, 3: { xp: 9 } }
  regen: [120, 50]
  cards: { imp: { rarity: common }, orc: { rarity: legendary } }
pools: { gold: 1, imp: 0, hero: { for: h in 1..2 } }
rules:
  r:
`;

test.each([
  ["do: gold += levels[3]", ":8:17", "Write levels[3].xp"],
  ["do: gold += sum(n for n in regen)", ":8:17", "Write regen[n], or sum(regen)"],
  ['if: any(c.rarity == "legendry" for c in cards)', ":8:13", 'Did you mean "legendary"?'],
  ["if: any(c.rarity == 1 for c in cards)", ":8:13", "is text"],
  ["do: gold = cards[orc]", ":8:16", "is a row of"],
  ['do: gold += cards[imp].rarity == "common"', ":8:23", "both a key"],
  ["do: gold += levels[2].xp", ":8:24", "has no key 2"],
  ["do: gold += levels[1].px", ":8:17", 'Did you mean "xp"?'],
  ["do: glod += 1", ":8:9", 'Did you mean "gold"?'],
  ["do: hero += 1", ":8:9", "Name one member"],
  ["do: let gold = 1", ":8:13", "already a name"],
  ["do: run r", ":7:3", "runs itself"],
  ["do: gold = log(2)", ":8:16", "ln(x), log10(x)"],
  ["do: gold = -gold ^ 2", ":8:16", "-(gold ^ 2) or (-gold) ^ 2"],
  ["if: gold = 1", ":8:14", "gold == 1"],
  ["if: roll(30)", ":8:9", "a chance from 0 to 1"],
  ["every: gold", ":8:12", "cannot read"],
  ["gain: { gold: 1-6 }", ":8:13", "between(1, 6)"],
  ["do: gold += 10-30", ":8:17", "between(10, 30)"],
  ["do: gold = true", ":8:16", "Write 1"],
  ["if: step() % 7 == 0", ":8:16", "mod(a, b)"],
  ["until: 5", ":8:5", "if: step() <= 5"],
  ["do:\n      - while gold > 2: gold -= 2", ":9:9", '"activation: repeat" and "if: gold > 2"'],
  ["gain: { gold: 2d6 }", ":8:19", "between(1, 6)"],
  ["pay: { gold: regen[1] }", ":8:", 'Write: pay: { gold: "regen[1]" }'],
  ["gain: { hero[1]: 1 }", ":8:", 'Write: gain: { "hero[1]": 1 }'],
  ["gain: { gold: max(1, 2) }", ":8:13", 'gold: "max(1, 2)"'],
  ["gain: { gold: 1,500 }", ":8:21", "gold: 1500"],
  ["do:\n      gold += 1\n      imp += 1", ":10:7", 'Write "- gold += 1", and then "- imp += 1"'],
  ["do:\n      - if gold: imp += 1\n        else: imp = 0", ":10:9", "Write: - else:"],
  ["do:\n      - if gold: imp += 1\n      else: imp = 0", ":10:", "Write: - else: imp = 0"],
  ['if: "common" == cards[orc].rarity', ":8:", `Write: if: '"common" == cards[orc].rarity'`],
  ["do: if gold: imp = 1", ":8:", "- if gold: imp = 1"],
])("%j is refused at its place, with the mend", (line, place, mend) => {
  const problems = problemsOf(() => modelOf(`${HEAD}    ${line}\n`));
  expect(problems).toEqual([expect.stringContaining(mend)]);
  expect(problems[0]).toContain(`model.yaml${place}`);
});

test.each(["day >= 3", "week == unlock", "mod(day, 7)", "regen[day]", "1.1 ^ week"])(
  "%s takes a unit of time for the clock, and is refused",
  (test) => {
    const model = (each) =>
      modelOf(
        `{ time: { step: day, week: 7 }, parameters: { unlock: 2 }, tables: { regen: [1] }, pools: [a], rules: { r: { if: "${each}" } } }`,
      );
    expect(() => model(test)).toThrow(/For the number of the current one, write (step|ceil)/);
    expect(() =>
      model("step() >= week and a < day and mod(step(), week) and 1 * week > unlock"),
    ).not.toThrow();
  },
);

test("all of a model's problems come at once, and a Register may not draw", () => {
  const text =
    "{ pools: [a], registers: { x: roll(0.5) }, rules: { r: { if: b, do: [a += c, { if 0: a += d }] } } }";
  expect(problemsOf(() => modelOf(text))).toHaveLength(4);
});

test.each([
  [
    "do: gold += 6 / (3 - step())",
    'At step 3: "6 / (3 - step())" divides by zero. Its parts are 6 and 0.',
  ],
  ["do: gold += levels[step()].xp", 'At step 2: "levels" has no key 2'],
  ["do: hero[step()] += 1", 'At step 3: "hero" has no key 3'],
  [
    "gain: { gold: 1 - step() }",
    'At step 2: "1 - step()" is -1, but an amount of "gold" cannot be negative.',
  ],
  ["do: gold *= 1e200", 'At step 2: The Pool "gold" grew past the largest number'],
  ["if: roll(step() / 2)", "At step 3:"],
  ["if: between(1, step() / 2)", "At step 1:"],
  ["if: lookup(levels.xp, gold - 1)", "below the first key"],
  ["{ activation: repeat, gain: { gold: 1 } }", "still going after 1,000,000 attempts"],
])("%j stops every kind of run", (line, message) => {
  const graph = modelOf(`${HEAD}    ${line}\n`);
  expect(() => run(graph, { steps: 5 })).toThrow(message);
  expect(() => simulate(graph, { runs: 9, steps: 5, tracked: ["imp"] })).toThrow(message);
});

test("a Register without a value is a fault only when it is read, and the message names its cause", () => {
  const model = (test) =>
    modelOf(
      `{ pools: [a], registers: { ratio: 1 / a, more: ratio + 1 }, rules: { r: { if: "${test}" } } }`,
    );
  expect(run(model("a > 0 and more > 1"), { steps: 1 }).registers.more).toEqual([null, null]);
  expect(() => run(model("more > 1"), { steps: 1 })).toThrow(
    /registers.ratio .*"1 \/ a" divides by zero.* The Register "more" has no value/,
  );
});

test("check finds unused tables, rules that nothing runs, and repeats that cannot stop", () => {
  const traps = trapsOf(
    modelOf(`
tables: { spare: [1] }
pools: [a, b]
rules:
  lost: { activation: passive, gain: { a: 1 } }
  endless: { activation: repeat, if: b < 3, gain: { a: 1 } }
  fine: { activation: repeat, if: b < 3, gain: { b: 1 } }
  tax: { pay: { a: 10% } }`),
  );
  expect(traps.map(({ code, path }) => `${code} ${path[1]}`)).toEqual([
    "trap-unused-table spare",
    "trap-never-acts lost",
    "trap-endless-repeat endless",
    "trap-percent-amount tax",
  ]);
});

test("a trace shows each attempt, choice and draw, and a Pool's account goes by rule", () => {
  const rpg = example("rpg.yaml");
  const kinds = run(rpg, { steps: 3, reports: true }).reports.flatMap(({ rules }) =>
    rules.map(({ kind }) => kind),
  );
  expect(kinds).toEqual(expect.arrayContaining(["fired", "changed", "chose", "cannot-pay"]));
  expect(kinds.filter((kind) => kind === "drew")).toHaveLength(10 + 5 + 7);
  expect(explain(rpg, "energy", { steps: 3 })).toMatchObject({
    entries: [
      { node: "rest", amount: 220 },
      { node: "fight", amount: -220 },
    ],
    turnedAway: [{ node: "rest", amount: 20 }],
  });
});
