import { expect, test } from "vitest";
import { builtInEngine, checkEngine, loadEngine } from "../index.ts";
import { brawl, brawlCatalog, nim, starter } from "../testing/fixtures.ts";

const setup = (seed) => ({ seed: BigInt(seed), snapshots: [["a"], ["b"]] });

test.each([
  ["the duel", () => builtInEngine(starter, "duel")],
  ["the lane", () => builtInEngine(starter, "lane")],
  ["the example", () => loadEngine(brawl, brawlCatalog())],
  ["an engine with no score", () => loadEngine(nim())],
])("%s conforms", (_, create) => {
  expect(checkEngine(create(), { matches: 4 })).toMatchObject({
    pass: true,
    matches: 4,
    fault: null,
  });
});

let played = 0;
const { play } = nim();
const ownMatches = (changes) => ({
  name: "own",
  version: "1",
  parts: ["a", "b", "c"],
  loadouts: 1,
  bots: [{ rating: 800 }],
  startMatch: loadEngine(nim()).start,
  ...changes,
});

test.each([
  [
    "Math.random",
    "not-deterministic",
    nim({ play: (...args) => ({ ...play(...args), luck: Math.random() }) }),
  ],
  [
    "a counter outside the state",
    "not-deterministic",
    nim({ start: () => ({ stones: 9 + (played++ % 7), turn: 0 }) }),
  ],
  [
    "a changed state",
    "changes-input",
    nim({ play: (state, moves) => Object.assign(state, play(state, moves)) }),
  ],
  [
    "a changed loadout",
    "changes-input",
    nim({ start: ([team]) => ({ stones: team.push("x"), turn: 0 }) }),
  ],
  [
    "a change inside a Set",
    "changes-input",
    nim({
      start: () => ({ stones: 9, turn: 0, seen: new Set() }),
      play: (state, moves) => ({ ...play(state, moves), seen: state.seen.add(state.stones) }),
    }),
  ],
  [
    "a winner that is no slot",
    "throws",
    nim({ outcome: ({ stones }) => (stones === 0 ? { winner: "A" } : null) }),
  ],
  ["a bot that cheats", "throws", nim({ bots: [{ rating: 800, bot: () => 9 }] })],
  [
    "a replay by other rules",
    "replay-differs",
    ownMatches({ replay: () => ({ ok: true, value: { winner: 0, lists: [[], []], log: 1 } }) }),
  ],
  [
    "whole matches by other rules",
    "not-deterministic",
    ownMatches({ playBots: () => ({ winner: "draw" }) }),
  ],
])("%s is caught", (_, code, definition) => {
  expect(checkEngine(loadEngine(definition)).fault).toMatchObject({ code });
});

test("a rare fault is given with a seed that shows it, and no earlier seed does", () => {
  const start = ([[id]], random) => ({
    stones: 9,
    turn: 0,
    luck: id === "c" && random(5) === 0 ? Math.random() : 0,
  });
  const engine = loadEngine(nim({ start }));
  const { fault } = checkEngine(engine, { seed: 100, matches: 200 });
  expect(fault.loadouts[0]).toEqual(["c"]);
  expect(checkEngine(engine, { seed: fault.seed, matches: 1 }).fault).toEqual(fault);
});

test("greedy and search find the winning move of nim, which leaves a multiple of 4", () => {
  const bots = [
    { rating: 800, bot: "greedy" },
    { rating: 900, bot: "search", playouts: 400, depth: 20 },
  ];
  for (const stones of [5, 6, 7]) {
    const start = () => ({ stones, turn: 0 });
    const score = ({ stones: left }) => Number(left % 4 === 0);
    expect(loadEngine(nim({ start, score, bots })).start(setup(1)).botMove(0, 1)).toBe(stones % 4);
    expect(
      loadEngine(nim({ start, bots: bots.slice(1) }))
        .start(setup(1))
        .botMove(0, 1),
    ).toBe(stones % 4);
  }
});

test.each([
  ["the match's next draw", { start: () => ({}), hit: (_, random) => random(2) }],
  [
    "what guess hides",
    {
      start: (_, random) => ({ coin: random(2) }),
      hit: ({ coin }) => coin,
      guess: (state, _, random) => ({ ...state, coin: random(2) }),
    },
  ],
])("the search cannot see %s", (_, { hit, ...rules }) => {
  const engine = loadEngine(
    nim({
      ...rules,
      legalMoves: (_, slot) => (slot === 0 ? [0, 1] : []),
      play: (state, [call], random) => ({ winner: Number(call !== hit(state, random)) }),
      outcome: ({ winner }) => (winner === undefined ? null : { winner, reason: "call" }),
    }),
  );
  const wins = Array.from({ length: 400 }, (_, seed) =>
    engine.playBots(setup(seed), [2, 2]),
  ).filter(({ winner }) => winner === 0);
  // A fair coin: 200, with a standard deviation of 10.
  expect(Math.abs(wins.length - 200)).toBeLessThan(40);
});

test("rules that never end are a draw after 2,400 turns", () => {
  const engine = loadEngine(nim({ play: (state) => state }));
  expect(engine.playBots(setup(1), [1, 1])).toEqual({ winner: "draw", reason: "turn_limit" });
});

test.each([
  [{ scor: () => 0 }, 'Did you mean "score"'],
  [{ play: undefined }, "play"],
  [{ name: "duel" }, "built-in"],
  [{ parts: ["a", "a"] }, 'Another part has the id "a"'],
  [{ loadouts: 4 }, "needs that many parts"],
  [{ loadouts: [["a"], ["z"]] }, 'no part "z"'],
  [{ bots: [{ rating: 800, bot: "greedy" }] }, "needs the engine to have a score"],
])("a definition with %o is refused", (changes, words) => {
  expect(() => loadEngine(nim(changes))).toThrow(words);
});

test("the hash follows the version and the catalog, and a catalog is never ignored", () => {
  const hashes = [
    loadEngine(nim()),
    loadEngine(nim({ version: 2 })),
    loadEngine(() => nim(), { hp: 1 }),
    loadEngine(() => nim(), { hp: 2 }),
  ];
  expect(new Set(hashes.map(({ hash }) => hash)).size).toBe(4);
  expect(() => loadEngine(nim(), { hp: 1 })).toThrow("cannot read a catalog");
  expect(() => loadEngine(brawl)).toThrow("with no catalog failed");
});

test.each([
  [
    { legalMoves: () => [], play: (_, [move]) => move.stones },
    /^play threw at engine\.test\.ts:\d+, given the moves \[null,null\]: /,
  ],
  [{ start: (_, random) => random(2.5) }, /^start called random\(2\.5\)\. /],
])("a rule that throws is named, case %#", (changes, message) => {
  const { fault } = checkEngine(loadEngine(nim(changes)));
  expect(fault).toMatchObject({ code: "throws", message: expect.stringMatching(message) });
});
