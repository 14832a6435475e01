import { expect, test } from "vitest";
import { loadGame, loadGameFolder } from "../index.ts";
import {
  after,
  ann,
  codeOf,
  goto,
  home,
  LIGHT,
  mark,
  node,
  problemsOf,
  session,
  toy,
} from "../testing/toy.ts";

const messages = (problems) => problems.map(({ message }) => message);
const choice = (effect, more = "") =>
  node("hub", `choices: [{ id: c, prompt: C, on_select: [${effect}], ${more} }]`);

test("includes merge mappings by key and lists by id, in place", () => {
  const { document } = toy(
    "items: [{ id: pear, name: Pear }, { id: apple, name: Pippin }]",
    "",
    "{ meta: { title: New }, wardrobe: { slots: [top, feet] }, __merge__: 1 }",
  );
  expect(document.items).toEqual([
    { id: "apple", name: "Pippin" },
    { id: "key", name: "Key", stackable: false },
    { id: "pear", name: "Pear" },
  ]);
  expect([document.meta, document.wardrobe.slots]).toEqual([
    { id: "toy", title: "New" },
    ["outer", "top", "feet"],
  ]);
});

test("every error is reported at once, in its own file and line", () => {
  const problems = problemsOf(() => toy(`items:\n  - { id: pear }`, `\n\n${choice(goto("nxet"))}`));
  expect(problems).toMatchObject([
    { code: "bad-field", file: "0.yaml", line: 2, path: ["items", 0, "name"] },
    {
      code: "bad-reference",
      file: "1.yaml",
      line: 3,
      message: 'There is no node "nxet". Did you mean "next"?',
    },
  ]);
});

test.each([
  ["nodez: []", /root key "nodez"/],
  ["includes: [more.yaml]", /cannot have includes/],
  ["items: !!js/function x", /cannot be parsed/],
  ["items: [{ id: a, name: A }, { id: a, name: B }]", /item "a" is defined twice/],
  ["items: [{ id: __proto__, name: A }]", /"__proto__" cannot be an id/],
  ["flags: { __proto__: { type: bool, default: true } }", /"__proto__" cannot be an id/],
  ["flags: { f: { type: bool, default: 3 } }", /Expected a bool/],
  [
    "nodes: [{ id: e2, type: ending, title: E, ending_id: end }]",
    /ending_id "end" is defined twice/,
  ],
  ["nodes: [{ id: e2, type: ending, title: E }]", /needs an ending_id/],
  ["start: { node: end }", /cannot be an ending/],
  ["start: { time: null }", /not null/],
  [choice(""), /at least one effect/],
  [choice(LIGHT, "when: a, when_any: [b]"), /only one of when and when_any/],
  [choice(LIGHT, "time_cost: 1, time_category: long"), /only one of time_cost/],
  [choice(LIGHT, "time_category: ages"), /no time category "ages"/],
  [choice("{ type: unlock, endings: [next] }"), /"next" is not an ending/],
  [
    choice("{ type: meter_change, target: ann, meter: energy, op: add, value: 1 }"),
    /"ann" has no meter "energy"/,
  ],
  [choice("{ type: inventory_add, target: ann, item: coat, item_type: item }"), /no item "coat"/],
  [choice("{ type: inventory_add, target: ann, item: coat, count: 0 }"), /at least 1/],
  [choice("{ type: flag_set, key: dark, value: true }"), /no flag "dark"/],
  [choice("{ type: travel_to, location: wood, method: jet }"), /no method "jet"/],
  [choice("{ type: advance_time, minutes: 0 }"), /at least 1/],
  [ann("gates: [{ id: g, when: always }]"), /acceptance, refusal/],
  [ann("gates: [{ id: g, refusal: R }]"), /Give one of when/],
  [home("{ id: hall, name: H, connections: [{ to: wood, direction: n }] }"), /in the zone "wild"/],
  [home("{ id: hall, name: H }", "exits: [wood]"), /in the zone "wild"/],
  ["meters: { player: { energy: { min: 100 } } }", /more than the min/],
  ["meters: { player: { energy: { default: 101 } } }", /outside/],
  ["meters: { player: { energy: { thresholds: { high: { min: 90, max: 101 } } } } }", /not within/],
  ["time: { start_day: someday }", /not among the week_days/],
  ["time: { slots: [noon] }", /no entry in slot_windows/],
  [`time: { slot_windows: { day: { end: "18:01" } } }`, /overlaps/],
  [`time: { slot_windows: { day: { end: "06:00" } } }`, /empty/],
  ["movement: { methods: { jet: { speed: 0 } } }", /more than 0/],
  ["movement: { methods: { walk: { speed: 3 } } }", /only one of/],
  ["modifiers: { library: [{ id: m, time_multiplier: 3 }] }", /at most 2/],
  ["modifiers: { library: [{ id: m, allow_gates: [g] }] }", /no gate "g"/],
  ["events: [{ id: e, title: E, probability: 101 }]", /at most 100/],
  ["events: [{ id: e, title: E, probability: 0 }]", /above 0/],
  ["items: [{ id: a, name: A, valeu: 1 }]", /"valeu" is unknown. Did you mean "value"/],
  [choice(LIGHT, "wen: never"), /Did you mean "when"/],
  [choice("{ type: explode }"), /effect type "explode" is unknown/],
  [choice(LIGHT, "when: 1 +"), /cannot be worked out/],
  [choice(LIGHT, "when: meters.ann.turst > 1"), /Did you mean "trust"/],
  [choice("{ type: flag_set, key: lit, value: not flags.lti }"), /Did you mean "lit"/],
  [`events: [{ id: e, title: E, effects: [${LIGHT}], on_enter: [${LIGHT}] }]`, /not both/],
])("%s is an error", (text, message) => {
  expect(messages(problemsOf(() => toy(text)))).toEqual([expect.stringMatching(message)]);
});

test.each([
  ["items: [{ id: a, name: A, rarity: 1 }]", "unknown-field"],
  [choice(LIGHT, "when: inventory.location.items.apple"), "unknown-path"],
  [choice(LIGHT, `reply: '{name("trout")}'`), "unknown-path"],
  [choice("{ type: flag_set, key: lit, value: 3 }"), "bad-flag-value"],
  [node("lost", ""), "unlinked-node"],
  [
    `nodes: [{ id: hub, type: hub, title: H, on_exit: [${goto("next")}] }, { id: next, type: hub, title: N, on_exit: [${goto("hub")}] }]`,
    "closed-cycle",
  ],
  ["zones: [{ id: moon, name: Moon }]", "isolated-zone"],
  [
    "wardrobe: { outfits: [{ id: o, name: O, items: { shirt: intact, vest: intact } }] }",
    "slot-clash",
  ],
  ["actions: [{ id: a, prompt: A }]", "never-unlocked"],
])("%s warns of %s", (text, code) => {
  const isLinked = code === "closed-cycle";
  const { warnings, document } = toy(
    isLinked ? "" : `events: [{ id: link, title: L, effects: [${goto("next")}] }]`,
    text,
  );
  expect(warnings).toMatchObject([{ code, file: "1.yaml" }]);
  expect(codeOf(() => loadGame(document, { strict: true }))).toBe(code);
});

test.each([
  ["42", 42],
  ['"42"', 42],
  ["auto", null],
])("rng_seed %s is %s", (seed, value) => expect(toy(`rng_seed: ${seed}`).seed).toBe(value));

test.each([
  "/etc/x.yaml",
  "../x.yaml",
  "a/../../x.yaml",
  "a\\..\\x.yaml",
  "C:\\x.yaml",
  "file:x.yaml",
  "",
  7,
])("the include %j is refused unopened", (entry) => {
  const opened = [];
  const read = (file) => {
    opened.push(file);
    return { file, text: JSON.stringify({ includes: [entry] }) };
  };
  expect([codeOf(() => loadGameFolder({ name: "toy", read })), opened]).toEqual([
    "bad-include",
    ["game.yaml"],
  ]);
});

test("an alias bomb is refused", () => {
  const levels = Array.from(
    { length: 12 },
    (_, i) => `  - &a${i + 1} [${Array(9).fill(`*a${i} `)}]`,
  );
  expect(problemsOf(() => toy(`items:\n  - &a0 [x]\n${levels.join("\n")}`))).toMatchObject([
    { code: "too-large", file: "0.yaml" },
  ]);
});

test("ids that objects inherit work like any other", () => {
  const it = after(
    [
      "{ type: flag_set, key: toString, value: 2 }",
      "{ type: inventory_add, target: constructor, item: valueOf }",
    ],
    "{ flags: { toString: { type: number, default: 1 } }, items: [{ id: valueOf, name: V }], characters: [{ id: constructor, name: C, age: 1, gender: x }] }",
  );
  expect([it.state.flags.toString, it.state.characters.constructor.inventory.items]).toEqual([
    2,
    { valueOf: 1 },
  ]);
});

test("the initial state has a player, money and overridden meters, and has run no hook", () => {
  const it = session(
    ann("meters: { trust: { max: 20 }, wit: { default: 3 } }, clothing: { outfit: suit }"),
    "economy: { starting_money: 7 }",
    node("hub", `on_enter: [${mark(1)}]`),
  );
  expect([it.you.meters, it.ann.meters]).toEqual([
    { log: 0, energy: 50, money: 7 },
    { trust: 10, wit: 3 },
  ]);
  expect(it.ann.inventory).toEqual({
    items: {},
    clothing: { shirt: 1, coat: 1 },
    outfits: { suit: 1 },
  });
  expect(it.wait().result.state_summary.meters.ann.trust.max).toBe(20);
});
