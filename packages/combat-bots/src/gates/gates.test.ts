import { loadCatalog, outcomeOf } from "@tickwork/combat-engines";
import { SplitMix64 } from "@tickwork/determinism";
import { expect, test } from "vitest";
import {
  botMatch,
  gatesJob,
  gatesTask,
  loadGatesConfig,
  loadReport,
  playGates,
  reportText,
  summariseGates,
  workloadOf,
} from "../index.ts";
import { gateReport } from "../node/index.ts";
import {
  CARE,
  configWith,
  deck,
  fixture,
  starter,
  starterJson,
  team,
} from "../testing/fixtures.ts";
import { HOLDS } from "./report.ts";

const config = configWith({ teams: 5, decks: 3, matches_per_pair: 4 });
const tallies = playGates(starter, config);
const report = await gateReport(tallies);

test.each(["duel", "lane"])("the %s's counts are those of its logged bot matches", (engine) => {
  const loadouts = report[engine].loadouts.map(({ ids }) => ids);
  const run = (label, level, otherLevel) => {
    const seeds = SplitMix64.stream("42", `gate:${engine}:${label}`);
    const pairs = loadouts.flatMap((_, i) => loadouts.map((_, j) => [i, j]).slice(i + 1));
    return pairs.flatMap(([i, j]) =>
      [0, 1, 2, 3].map((m) => {
        const seed = String(seeds.nextBigInt());
        const order = SplitMix64.stream(seed, "gate_order");
        const sides = [i, j].map((index, side) => ({
          index,
          level: side === m >> 1 ? level : otherLevel,
          snapshot:
            engine === "duel"
              ? team(order.shuffle([...loadouts[index]]), CARE)
              : deck(loadouts[index]),
        }));
        if (m % 2 === 1) sides.reverse();
        const [snapshots, levels] = ["snapshot", "level"].map((key) =>
          sides.map((side) => side[key]),
        );
        return sides[outcomeOf(botMatch(starter, { engine, seed, snapshots, levels })).winner];
      }),
    );
  };
  const field = run("field", 4, 4);
  expect(report[engine].loadouts.map(({ wins }) => wins)).toEqual(
    loadouts.map((_, i) => field.filter((winner) => winner?.index === i).length),
  );
  const wins = run("level:3", 3, 2).filter((winner) => winner?.level === 3).length;
  expect(report[engine].levels[1]).toMatchObject({ level: 3, wins });
});

test("the counts do not depend on how the job is cut, or on the order of its parts", () => {
  const job = gatesJob(starter, config);
  const play = gatesTask(JSON.parse(JSON.stringify(job.job)));
  for (let to = job.count; to > 0; to -= 3) {
    const from = Math.max(0, to - 3);
    job.accept(JSON.parse(JSON.stringify(play(from, to))), from, to);
  }
  expect(job.result()).toEqual(tallies);
  expect(() => gatesTask({ catalog: {}, config })).toThrow();
});

test("each threshold holds exactly at its boundary", () => {
  const scores = [0, 1].map((draws) => ({ wins: 65, draws, losses: 35 - draws }));
  expect(scores.map(HOLDS.winRate)).toEqual([true, false]);
  const levels = [60, 59].map((wins) => ({ wins, draws: 100 - wins, losses: 0 }));
  expect(levels.map(HOLDS.level)).toEqual([true, false]);
  expect([40, 39].map((kills) => HOLDS.coreKills(kills, 100))).toEqual([true, false]);
  expect([9, 10].map((kills) => HOLDS.noBypass(kills, 100))).toEqual([true, false]);
});

test("a game of nothing but draws fails every gate, though no win rate is over 50%", async () => {
  const json = starterJson((each) => {
    each.duel = null;
    each.lane.tower.hp = 1e6;
  });
  const { pass, duel, lane } = await gateReport(playGates(loadCatalog(json), config));
  expect([pass, duel, lane.nash_support, lane.small_equilibrium]).toEqual([
    false,
    null,
    [0, 1, 2],
    [0],
  ]);
  expect(lane.gates).toEqual({ anti_nash: false, monotonic: false, decisive: false });
});

test("a nerf changes the report, and the summary shows whom it hurt", async () => {
  const nerfed = loadCatalog(
    starterJson(({ duel }) => {
      duel.species.find(({ id }) => id === report.duel.loadouts[0].ids[0]).stats.hp = 1;
    }),
  );
  const counts = playGates(nerfed, config);
  const after = await gateReport(counts);
  const [duel, lane] = summariseGates(
    nerfed,
    counts,
    after,
    loadReport(JSON.parse(reportText(report))),
  );
  const member = duel.members.find(({ id }) => id === report.duel.loadouts[0].ids[0]);
  expect(member.rate).toBeLessThan(member.before);
  expect(after.duel.matrix_hash).not.toBe(report.duel.matrix_hash);
  expect(lane.loadouts.every(({ rate, before }) => rate === before)).toBe(true);
  for (const { index, rate } of duel.loadouts) {
    const others = duel.matchups[index].filter((_, j) => j !== index);
    expect(others.reduce((sum, each) => sum + each) / others.length).toBeCloseTo(rate, 12);
  }
});

test("the full population is 481,800 duels and 9,920 lane matches a level, and 720 more", () => {
  expect(workloadOf(starter, configWith()).matches).toBe(4 * (481_800 + 9920) + 720);
});

test("a config that cannot be played is refused", () => {
  expect(() => loadGatesConfig(configWith({ matches_per_pair: 6 }))).toThrow("multiple of 4");
  expect(() => loadGatesConfig({ ...configWith(), teams: 9 })).toThrow("Expected null");
  expect(() => gatesJob(starter, configWith({ decks: 2 }))).toThrow("at least 3 decks");
  expect(() => gatesJob(starter, configWith({ decks: 3003 }))).toThrow("over the limit");
});

test("too few cards without bypass load, and stop only the gates", () => {
  const catalog = loadCatalog(starterJson(({ lane }) => lane.buildings.pop()));
  expect(() => gatesJob(catalog, config)).toThrow("needs 9 with bypass: false, and there are 8");
});

test("a seed may be a number", () => {
  expect(loadGatesConfig({ ...config, seed: 42 })).toEqual(config);
  expect(() => loadGatesConfig({ ...config, seed: 2 ** 60 })).toThrow(
    "in quotes if it is over 2^53",
  );
  const match = { engine: "lane", snapshots: [0, 1].map((i) => deck(report.lane.loadouts[i].ids)) };
  expect(botMatch(starter, { ...match, seed: 7 })).toEqual(
    botMatch(starter, { ...match, seed: "7" }),
  );
});

test("a report of version 1 loads, and its catalog keeps its hash", () => {
  const stored = loadReport(fixture("formats/gates-report-v1.json"));
  expect(loadCatalog(fixture("formats/catalog-v1.json")).hash).toBe(stored.catalog_hash);
});
