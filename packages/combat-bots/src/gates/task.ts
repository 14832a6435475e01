// Plays the matches of the gates.

import { loadCatalog, type Outcome, type Pair } from "@tickwork/combat-engines";
import { SplitMix64 } from "@tickwork/determinism";
import { ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import type { BattleEngine, MatchSetup } from "../engine/interface.ts";
import { messageOf } from "../engine/load.ts";
import { type AnyGatesConfig, loadAnyGatesConfig } from "./config.ts";
import { pairAt } from "./loadouts.ts";
import { planRuns, type Run, stretchesOf } from "./plan.ts";

/** How much one move did for one side, in a match whose moves are counted. */
type MoveUse = [loadout: number, move: string, points: number];

/** One entry for each run that a range touches. */
export type GatesPart = {
  /**
   * Four for each pair, in order: the wins of the first side, those of the second, those of slot 0,
   * and the decisive endings. The first side is loadout i, or in a level run the higher level.
   */
  counts: number[];
  moves: MoveUse[];
}[];
export const COUNTS_PER_PAIR = 4;

type Ranges = (from: number, to: number) => GatesPart;

const jobSchema = z.object({
  catalog: z.unknown(),
  config: z.unknown(),
  engine: z.object({ name: z.string(), version: z.string(), hash: z.string() }).optional(),
});

/**
 * The task behind `gatesJob`: it checks the job, and then plays ranges of its items. A job only
 * names an engine of your own, so `engineFor` must make that engine from the job's catalog.
 */
export function gatesTask(
  job: unknown,
  engineFor?: (catalog: unknown) => BattleEngine | undefined,
): Ranges {
  const { catalog, engine, ...rest } = validate(jobSchema, job, { code: "bad-job" });
  const config = loadAnyGatesConfig(rest.config);
  const game = engine ? engineFor?.(catalog) : loadCatalog(catalog);
  if (game && (!engine || game.hash === engine.hash))
    return gateRanges(config, planRuns(game, config));
  const message = `This worker was not started with the engine ${quote(engine?.name)}, version ${quote(engine?.version)}, as it is now. Start each worker with --engine and the same file.`;
  throw new ProblemError({ code: "unknown-engine", message });
}

export function gateRanges(config: AnyGatesConfig, runs: readonly Run[]): Ranges {
  const matches = config.matches_per_pair;
  return (from, to) =>
    Array.from(stretchesOf(runs, from, to), ({ run, first, end }) => {
      const seeds = SplitMix64.labelled(run.label)(BigInt(config.seed)).skip(first * matches);
      const counts: number[] = [];
      const moves: MoveUse[] = [];
      for (let pair = first; pair < end; pair++)
        counts.push(...playPair(run, pair, seeds, matches, moves));
      return { counts, moves };
    });
}

const entryOrderOf = SplitMix64.labelled("gate_order");

function playPair(
  run: Run,
  pair: number,
  seeds: SplitMix64,
  matches: number,
  moves: MoveUse[],
): number[] {
  const { engine, loadouts, watchEvery } = run;
  const [i, j] = pairAt(loadouts.length, pair);
  const levelsByTrialSlot = [run.levels, [run.levels[1], run.levels[0]]] as const;
  const ending = engine.decisive?.reason ?? null;
  const counts = [0, 0, 0, 0];
  let seed = 0n;
  try {
    for (let match = 0; match < matches; match++) {
      const slot = match % 2;
      const trialSlot = run.kind === "level" && match % 4 >= 2 ? 1 - slot : slot;
      seed = seeds.nextBigInt();
      const order = engine.ordered ? entryOrderOf(seed) : null;
      const sideI = engine.snapshotOf(order ? order.shuffle(loadouts[i].slice()) : loadouts[i]);
      const sideJ = engine.snapshotOf(order ? order.shuffle(loadouts[j].slice()) : loadouts[j]);
      const setup: MatchSetup = { seed, snapshots: slot === 0 ? [sideI, sideJ] : [sideJ, sideI] };
      const levels = levelsByTrialSlot[trialSlot];
      const { winner, reason } =
        watchEvery > 0 && (pair * matches + match) % watchEvery === 0
          ? playWatched(engine, setup, levels, slot === 0 ? [i, j] : [j, i], moves)
          : engine.playBots(setup, levels);
      if (winner !== "draw") counts[winner === trialSlot ? 0 : 1]++;
      if (winner === 0) counts[2]++;
      if (reason === ending) counts[3]++;
    }
  } catch (error) {
    const where = `${loadouts[i].join(", ")} against ${loadouts[j].join(", ")}, at seed ${seed}`;
    throw new ProblemError({
      code: "engine-failed",
      message: `The engine failed in ${where}: ${messageOf(error)}`,
    });
  }
  return counts;
}

function playWatched(
  engine: BattleEngine,
  setup: MatchSetup,
  levels: Pair<number>,
  loadouts: Pair<number>,
  moves: MoveUse[],
): Outcome {
  const sides = [new Map<string, number>(), new Map<string, number>()];
  const outcome = engine.playBots(setup, levels, (slot, move, weight = 1) => {
    if (weight > 0) sides[slot].set(move, (sides[slot].get(move) ?? 0) + weight);
  });
  for (const [slot, weights] of sides.entries()) {
    let total = 0;
    for (const weight of weights.values()) total += weight;
    for (const [id, weight] of weights)
      moves.push([loadouts[slot], id, Math.ceil((1000 * weight) / total)]);
  }
  return outcome;
}
