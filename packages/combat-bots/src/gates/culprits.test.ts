// Each test plants an imbalance, and expects the gates to name it.
import { loadCatalog } from "@tickwork/combat-engines";
import { expect, test } from "vitest";
import {
  gatesJob,
  gatesTask,
  loadAnyGatesConfig,
  loadEngine,
  loadReport,
  planSweep,
  playGates,
  reportText,
  runSweep,
  summariseGates,
} from "../index.ts";
import { gateReport } from "../node/index.ts";
import {
  brawl,
  brawlCatalog,
  configWith,
  engineConfigWith,
  nim,
  starterJson,
} from "../testing/fixtures.ts";
import { readVariation } from "./vary.ts";

async function gate({ game, config }) {
  const tallies = playGates(game, config);
  return summariseGates(game, tallies, await gateReport(tallies));
}

const ownConfig = (changes) => loadAnyGatesConfig(engineConfigWith(changes));

test.each([
  ["hits too hard", { power: 90, stamina_cost: 6 }],
  ["costs too little", { power: 48, stamina_cost: 0 }],
  [
    "heals too much",
    { kind: "utility", power: 0, stamina_cost: 2, effect: { type: "heal", amount: 90 } },
  ],
  ["saps everything", { power: 20, stamina_cost: 0, effect: { type: "sap", amount: 10 } }],
])("a move that %s is named", async (_, numbers) => {
  const json = starterJson((each) => {
    each.lane = null;
    each.duel.species.length = 6;
    each.duel.bots = [{ ...each.duel.bots.at(-1), level: 1 }];
    each.duel.moves.push({
      id: "planted",
      name: "Big Hit",
      temperament: null,
      kind: "strike",
      effect: { type: "none" },
      ...numbers,
    });
    each.duel.species[2].moves[3] = "planted";
  });
  const [duel] = await gate({
    game: loadCatalog(json),
    config: configWith({ matches_per_pair: 4 }),
  });
  expect(duel.culprits).toMatchObject({ part: json.duel.species[2].id, move: "planted" });
  expect(duel.advice.join()).toContain("The move most to blame is Big Hit");
});

test("so is one in an engine of your own", async () => {
  const catalog = brawlCatalog();
  catalog.moves.find(({ id }) => id === "venom").power = 40;
  const game = loadEngine(
    (data) => ({ ...brawl(data), bots: [{ rating: 800, bot: "greedy" }] }),
    catalog,
  );
  expect((await gate({ game, config: ownConfig() }))[0].culprits.move).toBe("venom");
});

/** One roll decides a match: each point of strength is worth 1 in 100. */
const contest = (strengthOf) => ({
  ...nim(),
  parts: [..."abcdefg"],
  loadouts: 3,
  start: ([a, b], random) => ({
    winner: Number(random(100) >= 50 + strengthOf(a) - strengthOf(b)),
  }),
  outcome: ({ winner }) => ({ winner, reason: "roll" }),
  bots: [{ rating: 800, bot: "random" }],
});

test("two parts that are strong only together are named as a pair, and a strong part's partners are not", async () => {
  const config = ownConfig({ matches_per_pair: 40 });
  const together = loadEngine(contest((ids) => (ids.includes("c") && ids.includes("f") ? 30 : 0)));
  const [summary] = await gate({ game: together, config });
  expect(summary.culprits.pair).toEqual(["c", "f"]);
  // 30 of a loadout's 34 opponents lack the pair, and lose 80% of the time.
  expect(summary.pairs[0].rate).toBeCloseTo((30 * 0.8 + 4 * 0.5) / 34, 1);
  expect(summary.loadouts.filter(({ faults }) => faults.includes("over 65%"))).toHaveLength(5);

  const alone = loadEngine(contest((ids) => (ids.includes("c") ? 40 : 0)));
  expect((await gate({ game: alone, config }))[0].culprits).toEqual({
    part: "c",
    move: null,
    pair: null,
  });
});

test("the row on mixes counts the loadouts that it marks", async () => {
  const game = loadEngine(
    contest((ids) => (ids.includes("a") && ids.includes("b") && ids.includes("c") ? 50 : 0)),
  );
  const [{ verdicts, loadouts }] = await gate({ game, config: ownConfig() });
  expect(verdicts[1]).toMatchObject({
    what: "loadouts in the smallest unbeatable mix",
    value: 1,
    orMore: false,
    pass: false,
  });
  expect(
    loadouts.filter(({ faults }) => faults.includes("unbeatable alone")).map(({ name }) => name),
  ).toEqual(["a, b, c"]);
});

test("a job for your own engine runs only where that engine is given, however it is cut", async () => {
  const make = (catalog) => loadEngine(brawl, catalog);
  const [game, config] = [make(brawlCatalog()), ownConfig({ loadouts: 3 })];
  const job = gatesJob(game, config);
  const sent = JSON.parse(JSON.stringify(job.job));
  expect(() => gatesTask(sent)).toThrow('not started with the engine "brawl", version "1"');
  expect(() => gatesTask(sent, () => loadEngine(nim()))).toThrow("not started with");
  const play = gatesTask(sent, make);
  for (const [from, to] of [
    [2, job.count],
    [0, 2],
  ])
    job.accept(play(from, to), from, to);
  expect(job.result()).toEqual(playGates(game, config));
  const report = await gateReport(job.result());
  expect(loadReport(JSON.parse(reportText(report))).custom).toMatchObject({
    name: "brawl",
    version: "1",
    matches: 12,
  });
});

test("an engine that fails in the gates says in which match", () => {
  const game = loadEngine(nim({ play: () => undefined, bots: [{ rating: 800, bot: "random" }] }));
  expect(() => playGates(game, ownConfig())).toThrow(
    /failed in a against b, at seed \d+: play must return/,
  );
});

test("a sweep's row is what the gates give on that catalog, and seeds are shared", async () => {
  const load = (catalog) =>
    loadEngine(({ bonus }) => contest((ids) => (ids.includes("c") ? bonus : 0)), catalog);
  const config = ownConfig({ matches_per_pair: 12 });
  const run = (vary) =>
    runSweep(planSweep({ bonus: 0, unused: 1 }, config, { vary, seeds: [7, "8"], load }), gate);
  const { rows, passing } = await run("bonus=0..40:20");
  const [direct] = await gate({
    game: load({ bonus: 20, unused: 1 }),
    config: { ...config, seed: "8" },
  });
  expect(rows[3]).toMatchObject({ value: 20, seed: "8", verdicts: direct.verdicts });
  expect(passing).toContain(0);
  expect(passing).not.toContain(40);
  const still = (await run("unused=1,2")).rows;
  expect(still[0].verdicts).toEqual(still[2].verdicts);
});

test("a sweep of a lane's number plays no duel, and a value that the catalog refuses plays nothing", () => {
  const plan = (vary) => planSweep(starterJson(), configWith(), { vary });
  expect(
    plan("tank.hp=100,200").points.map(({ game }) => [
      game.species,
      game.lane.cards.get("tank").hp,
    ]),
  ).toEqual([
    [null, 100],
    [null, 200],
  ]);
  expect(() => plan("tank.spd=19..21:1")).toThrow("With lane.units.tank.spd at 21");
});

test.each([
  ["Lazy_A.hp=100..110", "duel.species.lazy_a.stats.hp", [100, 103, 105, 108, 110]],
  ["duel.bots.2.blunder_ppm = 1, 2", "duel.bots.2.blunder_ppm", [1, 2]],
  ["lane.units[0].atk=0.1..0.3:0.1", "lane.units.ram.atk", [0.1, 0.2, 0.3]],
])("%s is read", (text, name, values) => {
  expect(readVariation(starterJson(), text)).toMatchObject({ name, values });
});

test.each([
  ["hp=1,2", "Name one"],
  ["tnak.hp=1,2", 'Did you mean "tank.hp"'],
  ["tank.hp=1,000", "Expected from..to"],
  ["tank.hp=5..1", "empty"],
  ["tank.hp=1..5:0", "above 0"],
  ["tank.hp=1..1000000000:1", "at most 100"],
  ["tank.hp", "Expected a number's name"],
])("%s is refused", (text, words) => {
  expect(() => readVariation(starterJson(), text)).toThrow(words);
});
