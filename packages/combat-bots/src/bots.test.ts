import { loadCatalog, logHash, startDuel, startLane } from "@tickwork/combat-engines";
import { deriveGenerator } from "@tickwork/determinism";
import { expect, test } from "vitest";
import { Searches } from "./duel/searches.ts";
import { botDraws, botMatch, duelBot, laneBot, replayWithBots } from "./index.ts";
import {
  fixture,
  literalDuel,
  literalLane,
  randomCatalog,
  randomSnapshots,
  starter,
  testDraws,
} from "./testing/fixtures.ts";
import { literalDuelBots, literalLaneBots } from "./testing/literal-bots.ts";

const { bot_matches: vectors } = fixture("vectors/combat-replays.json");
const SEED = process.env.PROPERTY_SEED ?? 1;

test.each(vectors)("$name: the bots play the published lists", ({ input, expected }) => {
  const blank = { ...input, inputs: { ...input.inputs, lists: [[], []] } };
  const { log } = replayWithBots(starter, blank).ok;
  expect(log.inputs.lists).toEqual(input.inputs.lists);
  expect(logHash(log)).toBe(expected.log_hash);
});

test.each(vectors)("$name: so they do in a live match", ({ input, expected }) => {
  const [start, create] = input.engine === "duel" ? [startDuel, duelBot] : [startLane, laneBot];
  const match = start(starter, { ...input, snapshots: input.inputs.snapshots });
  const bots = input.players.map(({ manifest_level }) => create(starter, manifest_level));
  const draws = [0, 1].map((slot) => botDraws(input.seed, slot));
  while (!match.outcome()) match.play(bots.map((bot, slot) => bot(match.view(slot), draws[slot])));
  expect(logHash(match.log())).toBe(expected.log_hash);
});

test.each([
  ["duel", 10, literalDuel, literalDuelBots],
  ["lane", 30, literalLane, literalLaneBots],
])("on random catalogs, %s bots choose as the literal policy does", (engine, count, play, bots) => {
  const draw = testDraws(SEED);
  for (let i = 0; i < count; i++) {
    const json = randomCatalog(draw);
    // The flags come on in any order, so that each is tried without the others.
    const order = draw.some(Object.keys(json.lane.bots[0].flags), 5);
    for (const [level, { flags }] of json.lane.bots.entries()) {
      for (const [k, flag] of order.entries()) flags[flag] = k < [1, 2, 3, 5][level];
    }
    const [seed, snapshots] = [draw.seed(), randomSnapshots(draw, json, engine)];
    const levels = draw.some([4, draw.between(1, 3)], 2);
    const log = botMatch(loadCatalog(json), { engine, seed, snapshots, levels });
    expect(log.inputs.lists).toEqual(play(json, seed, snapshots, bots(json, seed, levels)).lists);
  }
});

test("a bot that draws from a pure-rand generator blunders at its level's rate, evenly", () => {
  const json = structuredClone(starter.data);
  json.duel.bots[0].blunder_ppm = 600_000;
  const catalog = loadCatalog(json);
  const { inputs } = vectors.find(({ input }) => input.engine === "duel").input;
  const duel = startDuel(catalog, { seed: 1, snapshots: inputs.snapshots });
  const [bot, generator, tries] = [duelBot(catalog, 1), deriveGenerator(1, "bot"), 10_000];
  const counts = new Map();
  for (let i = 0; i < tries; i++) {
    const action = JSON.stringify(bot(duel.view(1), generator));
    counts.set(action, (counts.get(action) ?? 0) + 1);
  }
  // A blunder is any legal action but forfeiting.
  const choices = duel.legalActions(1).length - 1;
  const shares = [...counts.values()].map((count) => count / tries).sort((a, b) => b - a);
  expect(shares).toHaveLength(choices);
  for (const [i, share] of shares.entries())
    expect(Math.abs(share - 0.6 / choices - (i === 0 ? 0.4 : 0))).toBeLessThan(0.02);
});

test("forgetting every search changes no choice", () => {
  const { input } = vectors.find(({ name }) => name === "duel_level_4");
  const match = startDuel(starter, { seed: input.seed, ...input.inputs });
  const [roomy, cramped] = [undefined, 0].map((bytes) => new Searches(starter.data.duel, bytes));
  for (let round = 0; !match.outcome(); round++) {
    const [own, foe] = [0, 1].map((slot) => match.view(slot).own.active);
    expect(cramped.of(own, foe)).not.toBe(cramped.of(own, foe));
    expect(cramped.of(own, foe).choose(own, foe, 2)).toBe(roomy.of(own, foe).choose(own, foe, 2));
    match.play(input.inputs.lists.map((list) => list[round]));
  }
});

test.each(["duel", "lane"])("a %s view is the same whatever is hidden from its bot", (engine) => {
  const { snapshots } = vectors.find(({ input }) => input.engine === engine).input.inputs;
  const start = engine === "duel" ? startDuel : startLane;
  const [one, other] = ["1", "2"].map((seed) => start(starter, { seed, snapshots }).view(0));
  // The seed has dealt both queues differently, and only the bot's own shows.
  expect({ ...one, queue: null }).toEqual({ ...other, queue: null });
});

test("a level or policy that does not exist is refused", () => {
  const { input } = vectors[0];
  const players = [input.players[0], { ...input.players[1], policy_version: 2 }];
  expect(() => duelBot(starter, 5)).toThrow("The levels are 1 to 4.");
  expect(() => replayWithBots(starter, { ...input, players })).toThrow("policy version 1, not 2");
});
