import { doHere, type RunBatch } from "@tickwork/determinism";
import { readSeed, validate } from "@tickwork/documents";
import * as z from "zod";
import type { Game } from "../content/game.ts";
import { LIMITS } from "../limits.ts";
import { type Exploration, reportOf } from "./report.ts";
import type { ShortPath } from "./shorten.ts";
import { type Part, Tally } from "./tally.ts";
import { explorationTask } from "./task.ts";

export type { Exploration };

export interface ExploreOptions {
  /** Default 1,000. */
  readonly runs?: number;
  /** The most turns in one run. Default 200. */
  readonly turns?: number;
  /** A whole number, or its digits. Default 1. */
  readonly seed?: number | string;
  /** Does the items of `explorationTask`. Default: all on this thread. */
  readonly run?: RunBatch;
}

/** Runs learn what was seen only between rounds, so no result depends on how a round is cut. */
const ROUND_RUNS = 200;

const settingsSchema = z.object({
  runs: z.int().min(1).max(LIMITS.exploreRuns).default(1000),
  turns: z.int().min(1).max(LIMITS.exploreTurns).default(200),
});

const runHere: RunBatch = async (batch) => doHere(batch, explorationTask(batch.job));

/** Plays the game many times with no model, and reports what was and was not reached. */
export async function explore(game: Game, options: ExploreOptions = {}): Promise<Exploration> {
  const settings = {
    ...validate(settingsSchema, options, { code: "bad-option" }),
    seed: readSeed(options.seed ?? 1),
  };
  const { runs, turns, seed } = settings;
  const { run = runHere } = options;
  const [task, text] = ["story.explore", JSON.stringify(game.document)] as const;
  const tally = new Tally();
  for (let firstRun = 0; firstRun < runs; firstRun += ROUND_RUNS) {
    const seen = { nodes: tally.ids("node"), moves: tally.ids("move") };
    await run({
      task,
      job: { work: "play", game: text, seed, turns, firstRun, seen },
      count: Math.min(ROUND_RUNS, runs - firstRun),
      accept: (part) => tally.add(part as Part),
    });
  }

  const { finds } = tally.part();
  const paths: (ShortPath | null)[] = [];
  if (finds.length > 0) {
    await run({
      task,
      job: { work: "shorten", game: text, targets: finds },
      count: finds.length,
      accept: (part) => paths.push(...(part as typeof paths)),
    });
  }
  const found = finds.flatMap((find, i) => (paths[i] ? [{ ...find, path: paths[i] }] : []));
  return reportOf(game, settings, tally, found);
}
