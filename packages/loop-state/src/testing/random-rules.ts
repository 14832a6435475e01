import { SplitMix64 } from "@tickwork/determinism";

/**
 * A short model with rules, made from a seed. Between them, the seeds use every form.
 * With `listable`, its draws have few outcomes, so that the exact solver can follow it.
 */
export function randomRules(seed, { listable = false } = {}) {
  const rng = SplitMix64.stream(seed, "rules");
  const pick = (list) => list[rng.bound(list.length)];
  const chance = (percent) => rng.bound(100) < percent;
  const some = (most, make) => Array.from({ length: 1 + rng.bound(most) }, make);
  let names = 0;

  const pool = (scope) => pick(["a", "b", "capped", `own[${row(scope)}]`, `hero[${index(scope)}]`]);
  const row = (scope) => pick([...scope.rows, ...scope.rows, "ore", '"gem"', "kind"]);
  const index = (scope) =>
    pick([...scope.indexes, ...scope.indexes, "1", "3", "mod(floor(a), 3) + 1"]);
  const withRow = (scope, name = `r${names++}`) => [
    name,
    "items",
    { ...scope, rows: [...scope.rows, name] },
  ];
  const withIndex = (scope, name = `n${names++}`) => [
    name,
    pick(["1..3", "2..min(3, b)"]),
    { ...scope, indexes: [...scope.indexes, name] },
  ];

  const number = (scope, depth = 2) => {
    if (depth === 0 || chance(25))
      return pick([
        pool(scope),
        pool(scope),
        "rate",
        "step()",
        "0",
        "1",
        "2",
        "2.5",
        "knack",
        `items[${row(scope)}].cost`,
        `ladder[${index(scope)}]`,
        ...scope.numbers,
        ...scope.registers(scope),
      ]);
    const [x, y] = [0, 0].map(() => number(scope, depth - 1));
    const [name, set, inner] = pick([withRow, withIndex])(scope);
    const each = () =>
      `${number(inner, depth - 1)} for ${name} in ${set}${chance(40) ? ` if ${test(inner, 0)}` : ""}`;
    const draws = [
      "roll(0.3)",
      "between(0, 2)",
      "binomial(2, 0.4)",
      `pick(1 + ${x} + ${name}x for ${name}x in 1..2)`,
    ];
    const wide = [
      `uniform(0, ${x})`,
      `abs(normal(${x}, 1))`,
      "lognormal(0, 0.5)",
      `poisson(min(40, 5 * ${x}))`,
      `binomial(60, 1 / (2 + ${x}))`,
    ];
    return pick([
      () => `(${x} ${pick(["+", "+", "*"])} ${y})`,
      () => `abs(${x} - ${y})`,
      () => `(${x} / ${chance(95) ? `(1 + ${y})` : y})`,
      () => `${pick(["min", "max"])}(${x}, ${y})`,
      () => `${pick(["floor", "ceil", "round", "sqrt"])}(${x})`,
      () =>
        pick([
          `ln(1 + ${x})`,
          `exp(min(3, ${x}))`,
          `min(9, ${x}) ^ min(2.6, ${y})`,
          `mod(${x}, 3)`,
        ]),
      () => `${pick(["lookup", "interpolate"])}(steps.gain, ${x})`,
      () => `if(${test(scope, depth - 1)}, ${x}, ${y})`,
      () => `${pick(["sum", "sum", "count", "any", "all"])}(${each()})`,
      () =>
        pick([
          "sum(own)",
          "max(hero)",
          "gained(a)",
          "spent(own)",
          "times(first)",
          `highest(hero[${name}h] for ${name}h in 1..3)`,
        ]),
      () => (scope.draws ? pick([...draws, ...(listable ? [] : wide)]) : x),
      () => (scope.draws ? pick(draws) : y),
    ])();
  };
  const test = (scope, depth = 1) =>
    pick([
      () =>
        `${number(scope, depth)} ${pick(["<", "<=", ">", ">=", "==", "!="])} ${number(scope, depth)}`,
      () =>
        depth > 0 ? `(${test(scope, 0)} ${pick(["and", "or"])} not ${test(scope, 0)})` : "a < 3",
      () => `items[${row(scope)}].tier == "rare"`,
      () => (scope.draws ? "roll(0.6)" : "b > 1"),
    ])();

  const block = (outer, depth, others) => {
    let scope = outer;
    return some(3, () => {
      const [name, set, inner] = pick([withRow, withIndex])(scope);
      const nested = (within) => (depth > 0 ? block(within, depth - 1, others) : "a += 1");
      const declare = (value, key) => {
        scope = { ...scope, [key]: [...scope[key], name] };
        return [`let ${name} = ${value}`];
      };
      return pick([
        ...Array(3).fill(() => [
          `${pool(scope)} ${pick(["=", "+=", "+=", "-="])} ${number(scope)}`,
        ]),
        () => [`${pool(scope)} *= 0.5`],
        () => declare(number(scope), "numbers"),
        () =>
          declare(
            `pick(${name}p.cost for ${name}p in items${chance(50) ? ` if ${name}p.tier == "rare"` : ""})`,
            "rows",
          ),
        () => [
          { [`if ${test(scope)}`]: nested(scope) },
          ...(chance(50) ? [{ else: nested(scope) }] : []),
        ],
        () => [{ [`for ${name} in ${set}`]: nested(inner) }],
        () => [others.length > 0 ? `run ${pick(others)}` : `reset ${pick(["own", "a, hero[2]"])}`],
        () => [chance(30) ? { "if roll(0.1)": "end" } : "reset capped"],
      ])();
    }).flat();
  };

  const plain = { rows: [], indexes: [], numbers: [], draws: false, registers: () => [] };
  const registers = {
    worth: number(plain),
    price: {
      for: "g in items",
      expr: `g.cost * 1.5 ^ min(5, own[g]) + ${number({ ...plain, rows: ["g"] }, 1)}`,
    },
  };
  const base = { ...plain, draws: true, registers: (scope) => ["worth", `price[${row(scope)}]`] };
  const rules = {};
  const runnable = [];
  for (const id of ["first", "second", "third"].slice(0, 1 + rng.bound(3))) {
    const [name, set, inner] = pick([withRow, withIndex])(base);
    const way = pick([undefined, undefined, "each", "lowest", "highest", "random"]);
    const scope = way ? inner : base;
    const activation = pick(["automatic", "automatic", "repeat", "onStart"]);
    rules[id] = {
      activation,
      ...(chance(20) && { every: pick([2, "rate"]), ...(chance(50) && { from: 1 }) }),
      ...(way && { for: `${name} in ${set}` }),
      ...(chance(40) && { if: test(scope) }),
      ...(way && way !== "each" && { choose: `${way} ${number(scope, 1)}` }),
      // Whatever repeats burns fuel, which nothing else can add to.
      pay: {
        ...(activation === "repeat" && { fuel: 1 }),
        ...(chance(30) && { [pool(scope)]: number(scope, 1) }),
      },
      gain: { [pool(scope)]: number(scope, 1) },
      ...(chance(80) && { do: block(scope, 1, [...runnable]) }),
    };
    if (way !== "each") runnable.push(id);
  }
  return {
    parameters: { rate: pick([0, 1, 3]) },
    tables: {
      items: {
        ore: { cost: 1, tier: "plain" },
        gem: { cost: 4, tier: "rare" },
        orb: { cost: 2.5, tier: "rare" },
      },
      ladder: [1, 2, 6],
      steps: { 0: { gain: 1 }, 2: { gain: 3 }, 7: { gain: 2 } },
    },
    traits: {
      knack: listable ? "roll(0.5)" : "uniform(0, 2)",
      kind: "pick(i.cost > 2 for i in items)",
    },
    pools: {
      a: 2,
      b: 0,
      fuel: { capacity: 3 },
      capped: { initial: "knack", capacity: "3 + rate" },
      own: { for: "g in items" },
      hero: { for: "h in 1..3", initial: "h", capacity: 5 },
    },
    sources: ["refuel"],
    flows: { "refuel -> fuel": 2, "refuel -> b": pick([1, "min(2, a)"]) },
    registers,
    rules,
  };
}
