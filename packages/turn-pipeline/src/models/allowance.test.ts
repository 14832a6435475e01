import { expect, test } from "vitest";
import {
  loadScenario,
  loadTranscript,
  recordTurn,
  replayTranscript,
  runScenario,
  startGame,
  transcriptOf,
} from "../index.ts";
import { ann, home, LIGHT, node, problemsOf, Session, toy } from "../testing/toy.ts";

const PLOT = [
  node(
    "hub",
    `choices: [{ id: c, prompt: C, when: 'has("player", "key")', on_select: [${LIGHT}] }]`,
  ),
  ann("shop: { name: S, inventory: { items: { apple: 9 } } }"),
  home(
    "{ id: hall, name: Hall }, { id: attic, name: Attic, access: { discovered_when: flags.lit } }",
  ),
  "modifiers: { library: [{ id: calm }, { id: charmed, when: flags.lit }] }",
];
const gameWith = (rules = "") => toy(...PLOT, `models: { checker: { may_change: { ${rules} } } }`);
const checked = (reply, rules) => new Session(gameWith(rules)).checked(reply);
const add = (item, count = 1) => ({ op: "add", owner: "player", item, count });
const untouched = checked({}).state;

test.each([
  ["a flag that an effect sets", { flags: { lit: true } }, "flags: [lit]"],
  ["50 items", { inventory: [add("apple", 50)] }, "items_per_turn: 50"],
  ["an item that a condition names", { inventory: [add("key")] }, "items: [key]"],
  [
    "a price of its own",
    { inventory: [{ op: "purchase", item: "apple", seller: "ann", price: 40 }] },
    "meters: { money: 38 }",
  ],
  ["an ending", { discoveries: { endings: ["end"] } }, "endings: all"],
  ["a secret place", { discoveries: { locations: ["attic"] } }, "places: [attic]"],
  [
    "a move to a secret place",
    { movement: [{ type: "move_to", location: "attic" }] },
    "places: true",
  ],
  [
    "an automatic modifier",
    { modifiers: { add: [{ modifier: "charmed", target: "ann" }] } },
    "modifiers: all",
  ],
])("%s is dropped unless the game allows it", (_, reply, rules) => {
  const [usual, allowed] = [checked(reply), checked(reply, rules)];
  expect([usual.state, usual.warnings]).toEqual([untouched, expect.stringContaining("may_change")]);
  expect(allowed.warnings).toBe("");
  expect(allowed.state).not.toEqual(untouched);
});

test.each([
  [{ flags: { score: 1 } }, "flags: none"],
  [{ inventory: [add("apple", 2)] }, "items: { apple: 1 }"],
  [{ inventory: [{ op: "purchase", item: "apple", seller: "ann" }] }, "items: []"],
  [{ meters: { "ann.trust": 1 } }, "meters: [energy]"],
  [{ modifiers: { add: [{ modifier: "calm", target: "ann" }] } }, "modifiers: false"],
  [{ movement: [{ type: "move_to", location: "hall" }] }, "movement: false"],
  [{ character_memories: { ann: "Met." } }, "memories: false"],
])("%j is kept out by %s", (reply, rules) => {
  const { state, warnings } = checked(reply, rules);
  expect([state, warnings]).toEqual([untouched, expect.stringContaining("may_change")]);
});

test("many small entries share the turn's limits", () => {
  const { you } = checked({
    inventory: Array(50).fill(add("apple")),
    meters: {
      player: [...Array(9).fill({ meter: "energy", value: 7 }), { meter: "money", value: "=9999" }],
    },
  });
  // A fifth of energy's range of 100, and a fifth of the starting 50 in money.
  expect([you.inventory.items.apple, you.meters.energy, you.meters.money]).toEqual([5, 70, 60]);
  expect(
    checked({ meters: { "player.energy": -40 } }, "meters: { energy: 30, player.energy: 3 }").you
      .meters.energy,
  ).toBe(47);
});

test("a mistyped id in the limits is an error", () => {
  expect(
    problemsOf(() => gameWith("flags: [litt], meters: { ann.trus: 1 }, items: some"))
      .map(({ code }) => code)
      .sort(),
  ).toEqual(["bad-field", "bad-reference", "bad-reference"]);
});

test("a scenario's mock is limited, but for a flag that its step expects and the game does not rule on", () => {
  const passes = (lit, rules) => {
    const step = {
      name: "S",
      action: "start",
      checker: { flags: { lit: true } },
      expect: { flags: { lit } },
    };
    const metadata = { name: "N", description: "D", game: "toy" };
    return runScenario(gameWith(rules), loadScenario({ metadata, steps: [step] })).passed;
  };
  expect([passes(false), passes(true), passes(true, "flags: none")]).toEqual([true, true, false]);
});

test.each([
  ['{"flags": {"lit": true}, "safety": "fine"}', "all"],
  ['Here: {"flags": {"score": 1}}', "none"],
])("a transcript of format 1 with the reply %s replays as it was played", (checker, applied) => {
  const game = gameWith();
  const { state } = new Session(gameWith("flags: all")).checked(
    applied === "all" ? { flags: { lit: true } } : {},
  );
  const turn = recordTurn(
    { action_type: "do", action_text: "wait" },
    { state, replies: { writer: "Prose.", checker } },
  );
  const differenceIn = (format) =>
    replayTranscript(
      game,
      loadTranscript({ ...transcriptOf(game, startGame(game), [turn]), format }),
    ).difference;
  expect(differenceIn("story-transcript/1")).toBeNull();
  expect(differenceIn("story-transcript/2").parts).toContain("flags");
});
