import { ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import { isTable, type Table } from "../collections.ts";
import type { Game } from "../content/game.ts";
import { booleanOf } from "../content/reader.ts";
import { LIMITS } from "../limits.ts";
import type { Replies } from "../models/models.ts";
import { parsed } from "../models/reply-object.ts";
import { startGame } from "../state/initial.ts";
import type { State } from "../state/state.ts";
import type { Played, TurnResult } from "../steps/15-persist-state.ts";
import { type Action, actionSchema, checkAction } from "../turn/action.ts";
import { attemptTurn } from "../turn/play.ts";
import { TurnError } from "../turn/turn.ts";
import { DIGEST_LENGTH, differingParts, digestOf } from "./digest.ts";
import { restoreSave } from "./restore.ts";
import { captureSave, requireFormat, requireGame, type Save, stampOf } from "./save.ts";

const FORMAT = "story-transcript/2";
const FORMAT_1 = "story-transcript/1";

export interface RecordedTurn {
  readonly action: Action;
  readonly replies?: Replies;
  /** Marks a turn that was recorded before the Checker had limits. */
  readonly unlimited?: true;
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

const schema = z.object({
  format: z.enum([FORMAT, FORMAT_1]),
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
      unlimited: z.literal(true).optional(),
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
  requireFormat(json, [FORMAT, FORMAT_1], "transcript");
  const { format, turns, ...rest } = validate(schema, json, { code: "bad-transcript" });
  return { format: FORMAT, ...rest, turns: format === FORMAT ? turns : turns.map(fromFormat1) };
}

/**
 * In format 1 the Checker had no limits, its JSON was bare or in a code fence, and a verdict that
 * could not be read was passed over. This restates the reply so that it applies as it did then.
 */
function fromFormat1(turn: RecordedTurn): RecordedTurn {
  const text = turn.replies?.checker;
  if (text === undefined || text.length > LIMITS.text) return turn;
  const fenced = text.slice(text.indexOf("```") + 3, Math.max(0, text.lastIndexOf("```")));
  const source = [text, fenced.replace(/^json/i, "")].find((it) => isTable(parsed(it)));
  if (source === undefined)
    return {
      ...turn,
      replies: { checker_error: "Its reply is not a JSON object.", ...turn.replies },
    };
  const { safety, ...changes } = parsed(source) as Table<unknown>;
  const isRead =
    safety === undefined || (isTable(safety) && typeof booleanOf(safety.ok) === "boolean");
  const checker = isRead ? source : JSON.stringify(changes);
  return { ...turn, replies: { ...turn.replies, checker }, unlimited: true };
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
  for (const { action, replies, unlimited, digest } of transcript.turns) {
    const turn = state.turn + 1;
    const played = attemptTurn(game, state, action, { replies, waiver: unlimited && "all" });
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
