import { validate } from "@tickwork/documents";
import * as z from "zod";
import type { Game } from "../content/game.ts";
import { LIMITS } from "../limits.ts";
import { seedOf } from "../state/initial.ts";
import { type Exploration, reportOf } from "./report.ts";
import type { ShortPath } from "./shorten.ts";
import { type Part, Tally } from "./tally.ts";
import { explorationTask } from "./task.ts";

export type { Exploration };

/** Runs the items of `explorationTask(job)`, and hands each range's part to `accept` in order. */
export type RunBatch = (batch: {
  readonly task: "story.explore";
  readonly job: unknown;
  readonly count: number;
  accept(part: unknown, from: number, to: number): void;
}) => Promise<void>;

export interface ExploreOptions {
  /** Default 1,000. */
  readonly runs?: number;
  /** The most turns in one run. Default 200. */
  readonly turns?: number;
  /** A whole number, or its digits. Default 1. */
  readonly seed?: number | string;
  /** Default: all on this thread. */
  readonly run?: RunBatch;
}

/** Runs learn what was seen only between rounds, so no result depends on how a round is cut. */
const ROUND_RUNS = 200;

const settingsSchema = z.object({
  runs: z.int().min(1).max(LIMITS.exploreRuns).default(1000),
  turns: z.int().min(1).max(LIMITS.exploreTurns).default(200),
});

const runHere: RunBatch = async ({ job, count, accept }) =>
  accept(explorationTask(job)(0, count), 0, count);

/** Plays the game many times with no model, and reports what was and was not reached. */
export async function explore(game: Game, options: ExploreOptions = {}): Promise<Exploration> {
  const settings = {
    ...validate(settingsSchema, options, { code: "bad-option" }),
    seed: seedOf(options.seed ?? 1),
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
