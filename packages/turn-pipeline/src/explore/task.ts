import { parseDocument, validate } from "@tickwork/documents";
import * as z from "zod";
import type { Game } from "../content/game.ts";
import { loadGame } from "../content/load.ts";
import { LIMITS } from "../limits.ts";
import { actionSchema } from "../turn/action.ts";
import { goalsOf } from "./player.ts";
import { playRun } from "./run.ts";
import { shorten } from "./shorten.ts";
import { Tally } from "./tally.ts";

const ids = z.array(z.string());
const witness = z.object({
  run: z.int(),
  seed: z.int(),
  rank: z.int(),
  actions: z.array(actionSchema).max(LIMITS.exploreTurns),
});

// The game travels as text, since a store of JSON may reorder keys, and their order is a rule.
const jobSchema = z.discriminatedUnion("work", [
  z.object({
    work: z.literal("play"),
    game: z.string(),
    seed: z.int(),
    turns: z.int().min(1).max(LIMITS.exploreTurns),
    firstRun: z.int().min(0).max(LIMITS.exploreRuns),
    seen: z.object({ nodes: ids, moves: ids }),
  }),
  z.object({
    work: z.literal("shorten"),
    game: z.string(),
    targets: z.array(
      z.object({
        kind: z.enum(["ending", "dead-end", "warning", "rejection"]),
        id: z.string(),
        witnesses: z.array(witness),
      }),
    ),
  }),
]);

/** Every round of an exploration brings the same game. */
let latest: { text: string; game: Game } | undefined;

/** Checks a job of `explore`, and gives the function that does a range of its items. */
export function explorationTask(json: unknown): (from: number, to: number) => unknown {
  const job = validate(jobSchema, json, { code: "bad-option" });
  if (latest?.text !== job.game)
    latest = { text: job.game, game: loadGame(parseDocument(job.game).value) };
  const { game } = latest;
  if (job.work === "shorten")
    return (from, to) => job.targets.slice(from, to).map((target) => shorten(game, target));

  const seen = { nodes: new Set(job.seen.nodes), moves: new Set(job.seen.moves) };
  const round = { seed: job.seed, turns: job.turns, seen, goals: goalsOf(game, seen) };
  return (from, to) => {
    const tally = new Tally();
    for (let i = from; i < to; i++) tally.add(playRun(game, round, job.firstRun + i));
    return tally.part();
  };
}
