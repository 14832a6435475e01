import { ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import type { Game } from "../content/game.ts";
import { LIMITS } from "../limits.ts";
import type { Replies } from "../models/models.ts";
import { startGame } from "../state/initial.ts";
import type { State } from "../state/state.ts";
import type { Played, TurnResult } from "../steps/15-persist-state.ts";
import { type Action, actionSchema, checkAction } from "../turn/action.ts";
import { attemptTurn } from "../turn/play.ts";
import { TurnError } from "../turn/turn.ts";
import { DIGEST_LENGTH, differingParts, digestOf } from "./digest.ts";
import { restoreSave } from "./restore.ts";
import { captureSave, requireFormat, requireGame, type Save, stampOf } from "./save.ts";

const FORMAT = "story-transcript/1";

export interface RecordedTurn {
  readonly action: Action;
  readonly replies?: Replies;
  readonly digest: string;
}

/** Plain JSON that plays a playthrough again with no model. */
export interface Transcript {
  readonly format: typeof FORMAT;
  readonly game: Save["game"];
  readonly seed: number;
  /** The save that the recording began from, if it did not begin with the game. */
  readonly from?: unknown;
  readonly turns: readonly RecordedTurn[];
}

const schema: z.ZodType<Transcript> = z.object({
  format: z.literal(FORMAT),
  game: z.object({ id: z.string(), version: z.string(), digest: z.string() }),
  seed: z.int(),
  from: z.unknown().optional(),
  turns: z.array(
    z.object({
      action: actionSchema,
      replies: z
        .object({
          writer: z.string().max(LIMITS.text).optional(),
          checker: z.string().optional(),
          checker_error: z.string().optional(),
        })
        .optional(),
      digest: z.string().length(DIGEST_LENGTH),
    }),
  ),
});

/** The entry for a turn that was played. */
export function recordTurn(
  action: Action,
  { state, replies = {} }: { readonly state: State; readonly replies?: Replies },
): RecordedTurn {
  const isSilent = Object.keys(replies).length === 0;
  return { action: checkAction(action), ...(!isSilent && { replies }), digest: digestOf(state) };
}

/** `first` is the state before the first of the turns. */
export function transcriptOf(game: Game, first: State, turns: readonly RecordedTurn[]): Transcript {
  const from = first.turn > 0 && { from: captureSave(game, first) };
  return { format: FORMAT, game: stampOf(game), seed: first.seed, ...from, turns };
}

export function loadTranscript(json: unknown): Transcript {
  requireFormat(json, FORMAT, "transcript");
  return validate(schema, json, { code: "bad-transcript" });
}

export interface Replay {
  /** The turns that came out as recorded. */
  readonly matched: number;
  /** Whether the game is other than when it was recorded. */
  readonly isEdited: boolean;
  /** The state that the recording began from, and that after the last turn that matched. */
  readonly first: State;
  readonly state: State;
  readonly difference: {
    readonly turn: number;
    readonly action: Action;
    /** Which parts of the state differ, such as "meters". None if the turn is now rejected. */
    readonly parts: readonly string[];
    readonly rejection: string | null;
    readonly result: TurnResult | null;
  } | null;
}

/** Plays the recorded turns, up to the first that differs. */
export function replayTranscript(
  game: Game,
  transcript: Transcript,
  options: { readonly ignoreText?: boolean; onTurn?(played: Played): void } = {},
): Replay {
  requireGame(game, transcript.game.id, "transcript");
  const isEdited = transcript.game.digest !== stampOf(game).digest;
  const first = firstState(game, transcript);
  let state = first;
  let difference: Replay["difference"] = null;
  for (const { action, replies, digest } of transcript.turns) {
    const turn = state.turn + 1;
    const played = attemptTurn(game, state, action, { replies });
    if (played instanceof TurnError) {
      difference = { turn, action, parts: [], rejection: played.message, result: null };
      break;
    }
    options.onTurn?.(played);
    const parts = differingParts(digest, digestOf(played.state)).filter(
      (part) => !(options.ignoreText && part === "text"),
    );
    if (parts.length > 0) {
      difference = { turn, action, parts, rejection: null, result: played.result };
      break;
    }
    state = played.state;
  }
  return { matched: state.turn - first.turn, isEdited, first, state, difference };
}

function firstState(game: Game, { from, seed }: Transcript): State {
  if (from === undefined) return startGame(game, { seed });
  try {
    return restoreSave(game, from).state;
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    throw new ProblemError(
      error.problems.map((it) => ({ ...it, path: ["from", ...(it.path ?? [])] })),
    );
  }
}
