import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";
import { loadBanner, odds, simulate } from "@tickwork/gacha-pity";
import { race, report } from "../measure.ts";

const file = parseDocument(readFileSync("fixtures/gacha/character.yaml", "utf8"));
const banner = file.load(loadBanner);

/** The mean pulls for so many copies, by a dense table over copies, guarantee and pity. */
function handWritten(copies: number): number {
  const rates = Float64Array.from({ length: 90 }, (_, misses) =>
    misses === 89 ? 1 : 0.006 + 0.06 * Math.max(0, misses - 72),
  );
  const mass = new Float64Array(180 * (copies + 1));
  const climb = (ladder: number): number => {
    let hits = mass[ladder + 89];
    for (let misses = 88; misses >= 0; misses--) {
      const hit = mass[ladder + misses] * rates[misses];
      mass[ladder + misses + 1] = mass[ladder + misses] - hit;
      hits += hit;
    }
    return hits;
  };
  mass[0] = 1;
  let mean = 0;
  for (let pull = 1; pull <= 180 * copies; pull++) {
    // Nobody is more than 180 pulls behind a copy, so the rows below are empty.
    for (let held = Math.min(copies, pull) - 1; held >= Math.floor((pull - 1) / 180); held--) {
      const row = 180 * held;
      const [even, sure] = [climb(row) / 2, climb(row + 90)];
      mass[row] = 0;
      mass[row + 90] = even;
      mass[row + 180] += even + sure;
    }
    mean += pull * mass[180 * copies];
    mass[180 * copies] = 0;
  }
  return mean;
}

assert(Math.abs(handWritten(7) - odds(banner, { copies: 7 }).pulls.mean) < 1e-9);
const seven = race({ ours: () => odds(banner, { copies: 7 }), dense: () => handWritten(7) }, 300);
report("seven copies, exact", seven.ours * 1000, "ms");
report("  / a dense programme for this banner alone", seven.ours / seven.dense, "x", "1 or less");

const seventy = race(
  { ours: () => odds(banner, { copies: 70 }), dense: () => handWritten(70) },
  10,
);
report("seventy copies / seven", seventy.ours / seven.ours, "x");
report("  the same for the dense programme", seventy.dense / seven.dense, "x");

let pulls = 0;
const { sim } = race(
  { sim: () => (pulls = 50_000 * simulate(file.value, { runs: 50_000 }).pulls.mean) },
  3,
);
report("sampled pulls, one thread", pulls / sim / 1e6, "million/s");
