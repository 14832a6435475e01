// The values to use as milestones where the user names none, from a look at the first few runs.
import type { Graph } from "../graph/load.ts";
import type { MeasureOptions } from "../metrics/measure.ts";
import { ARRIVAL } from "../totals/arrivals.ts";
import { sampleTotals } from "../totals/totals.ts";

const TRIAL_RUNS = 64;
/** Up to this many whole values are all shown. */
const WHOLE_MAX = 200;
const ROUND_VALUES = 40;

const powerOfTen = (power: number): number => Number(`1e${power}`);

/** 0, and then 1, 2, 5, 10 and so on, from a thousandth to the largest numbers. */
const PROBES = [
  0,
  ...Array.from({ length: 311 }, (_, i) =>
    [1, 2, 5].map((lead) => Number(`${lead}e${i - 3}`)),
  ).flat(),
];

export async function usualLadder(
  graph: Graph,
  of: string,
  options: MeasureOptions,
): Promise<{ values: number[]; isGeometric: boolean }> {
  const { means } = await sampleTotals(
    graph,
    { kind: "arrivals", of, values: PROBES },
    { ...options, runs: Math.min(TRIAL_RUNS, options.runs), runRanges: undefined },
  );
  const reached = PROBES.filter((_, i) => means[ARRIVAL.width * i + ARRIVAL.reached] > 0);
  const spent = reached.map((_, i) => means[ARRIVAL.width * i + ARRIVAL.spent]);
  // Every run starts at this value or above, and none of these reached `beyond`.
  const start = reached[spent.findIndex((steps) => steps > 0)] ?? reached.at(-1) ?? 0;
  const beyond = PROBES[reached.length] ?? Number.MAX_VALUE;
  const top = reached.at(-1) ?? 0;
  const lived = spent.reduce((sum, steps) => sum + steps, 0);
  const farBelow = spent.reduce((sum, steps, i) => sum + (reached[i] < top / 100 ? steps : 0), 0);
  if (top >= 1e5 && farBelow > lived / 4) {
    const powers = Array.from({ length: 309 }, (_, power) => powerOfTen(power));
    return {
      values: powers.filter((value) => value > start / 10 && value <= 100 * beyond),
      isGeometric: true,
    };
  }
  const isWhole = top >= 1 && beyond <= WHOLE_MAX;
  const gap =
    isWhole || top === 0 ? 1 : (PROBES.find((each) => each * ROUND_VALUES >= beyond) ?? 1);
  // The other runs may go further than these few did.
  const [first, last] = [Math.floor(start / gap), Math.ceil(Math.max(20, (2 * beyond) / gap))];
  const values = Array.from({ length: last - first + 1 }, (_, i) =>
    Number(((first + i) * gap).toPrecision(12)),
  );
  return { values: values.filter(Number.isFinite), isGeometric: false };
}
