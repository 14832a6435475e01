import { expect, test } from "vitest";
import { playGates, summariseGates } from "../index.ts";
import { gateReport } from "../node/index.ts";
import { configWith, starter } from "../testing/fixtures.ts";

test("the starter catalog gives the counts of an independent prototype", async () => {
  const tallies = playGates(starter, configWith());
  const report = await gateReport(tallies);
  const { duel, lane } = report;
  const figures = ({ slot0_wins, nash_support, levels }) => [
    slot0_wins,
    nash_support.length,
    ...levels.map(({ wins }) => wins),
  ];
  expect(figures(duel)).toEqual([258_249, 39, 415_356, 365_745, 356_013]);
  expect(figures(lane)).toEqual([4809, 5, 7867, 9016, 6383]);
  expect([lane.core_kills, lane.no_bypass.core_kills, report.pass]).toEqual([5346, 38, true]);
  const best = summariseGates(starter, tallies, report).map(({ loadouts }) => loadouts[0].rate);
  expect(best.map((rate) => (100 * rate).toFixed(1))).toEqual(["63.4", "64.4"]);
}, 900_000);
