import type { Game } from "../content/game.ts";
import { LIMITS } from "../limits.ts";
import type { Checker, Replies, Reply, Writer, WriterRequest } from "../models/models.ts";
import { plainText } from "../models/plain-text.ts";
import { ThoughtFilter } from "../models/thoughts.ts";
import type { State } from "../state/state.ts";
import type { Played } from "../steps/15-persist-state.ts";
import type { Action } from "./action.ts";
import { pipeline, type TurnOptions } from "./pipeline.ts";
import { TurnError } from "./turn.ts";

/**
 * Plays one turn at once, with no model or with replies that are already known. Throws a TurnError
 * if the turn is rejected.
 */
export function playTurn(
  game: Game,
  state: State,
  action: Action,
  options: TurnOptions & { readonly replies?: Replies } = {},
): Played {
  const steps = pipeline(game, state, action, options);
  let step = steps.next();
  while (!step.done) step = steps.next(knownReply(step.value.to, options.replies));
  return step.value;
}

/** `playTurn`, giving a rejection back instead of throwing it. */
export function attemptTurn(...turn: Parameters<typeof playTurn>): Played | TurnError {
  try {
    return playTurn(...turn);
  } catch (error) {
    if (error instanceof TurnError) return error;
    throw error;
  }
}

function knownReply(to: "writer" | "checker", replies: Replies = {}): Reply | undefined {
  if (to === "checker" && replies.checker_error !== undefined)
    return { failure: replies.checker_error };
  const text = replies[to];
  return text === undefined ? undefined : { text };
}

export interface ModelOptions extends TurnOptions {
  readonly writer?: Writer;
  /** It is asked only if there is a Writer. */
  readonly checker?: Checker;
  /** Aborting rejects the turn with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** A played turn, with the replies that `playTurn` needs to play it again. */
export interface Narrated extends Played {
  readonly replies: Replies;
}

export type TurnEvent =
  | { readonly type: "action_summary" | "narrative_chunk"; readonly content: string }
  | ({ readonly type: "complete" } & Narrated)
  | { readonly type: "error"; readonly message: string; readonly error: TurnError };

/** Plays one turn with the host's models. The chunks add up to the result's `narrative`. */
export async function* streamTurn(
  game: Game,
  state: State,
  action: Action,
  options: ModelOptions = {},
): AsyncGenerator<TurnEvent, void> {
  const { writer, checker, signal } = options;
  const replies: { -readonly [Key in keyof Replies]: Replies[Key] } = {};
  const steps = pipeline(game, state, action, options);
  try {
    let step = steps.next();
    let hasStreamed = false;
    for (let reply: Reply | undefined; !step.done; step = steps.next(reply)) {
      const request = step.value;
      reply = undefined;
      if (request.to === "writer" && writer) {
        const brief = request.brief();
        yield { type: "action_summary", content: brief.action_summary };
        replies.writer = yield* write(writer, brief, signal);
        hasStreamed = replies.writer !== "" || brief.event_beats.length > 0;
        reply = { text: replies.writer };
      } else if (request.to === "checker" && checker) {
        try {
          const answer = await checker.check(request.brief(), { signal });
          replies.checker = typeof answer === "string" ? answer : (JSON.stringify(answer) ?? "");
        } catch (error) {
          signal?.throwIfAborted();
          replies.checker_error = messageOf(error);
        }
        reply = knownReply("checker", replies);
      }
    }
    const { result } = step.value;
    if (replies.writer === undefined)
      yield { type: "action_summary", content: result.action_summary };
    if (!hasStreamed) yield { type: "narrative_chunk", content: result.narrative };
    yield { type: "complete", state: step.value.state, result, replies };
  } catch (error) {
    if (!(error instanceof TurnError)) throw error;
    yield { type: "error", message: error.message, error };
  }
}

async function* write(
  writer: Writer,
  brief: WriterRequest,
  signal: AbortSignal | undefined,
): AsyncGenerator<TurnEvent, string> {
  const beats = brief.event_beats.join("\n\n");
  if (brief.event_beats.length > 0) yield { type: "narrative_chunk", content: beats };
  const filter = new ThoughtFilter();
  let gap = brief.event_beats.length > 0 ? "\n\n" : "";
  function* show(text: string): Iterable<TurnEvent> {
    if (text === "") return;
    yield { type: "narrative_chunk", content: gap + text };
    gap = "";
  }
  try {
    const written = await writer.write(brief, { signal });
    let length = 0;
    for await (const chunk of typeof written === "string" ? [written] : written) {
      length += chunk.length;
      if (length > LIMITS.text)
        throw new Error(`Its prose is over the limit of ${LIMITS.text} characters.`);
      yield* show(filter.add(plainText(chunk)));
    }
    yield* show(filter.end());
    if (filter.isThinking || (filter.hasThought && filter.text === ""))
      throw new Error("It stopped while thinking, before its prose was whole.");
  } catch (error) {
    signal?.throwIfAborted();
    throw new TurnError("writer_failed", `The Writer failed. ${messageOf(error)}`);
  }
  return filter.text;
}

function messageOf(error: unknown): string {
  return plainText(error instanceof Error ? error.message : String(error));
}

/** `streamTurn` without the stream. Throws a TurnError if the turn is rejected. */
export async function narrateTurn(
  game: Game,
  state: State,
  action: Action,
  options?: ModelOptions,
): Promise<Narrated> {
  let last: TurnEvent | undefined;
  for await (last of streamTurn(game, state, action, options));
  if (last?.type !== "complete")
    throw last?.type === "error" ? last.error : new Error("No result.");
  return { state: last.state, result: last.result, replies: last.replies };
}
