// Reads one answer of the chat completions API, streamed or whole, as servers really send it.
import { createParser } from "eventsource-parser";
import { isTable, type Table } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import { plainText } from "../models/plain-text.ts";
import { parsed } from "../models/reply-object.ts";

/** A fault that the server reported. If `isFinal` is true, trying again cannot help. */
export class ServerFault extends Error {
  readonly status: number | undefined;
  readonly isFinal: boolean;
  readonly retryAfter: string | null | undefined;

  constructor(
    message: string,
    more: Partial<Pick<ServerFault, "status" | "isFinal" | "retryAfter">> = {},
  ) {
    super(message);
    const { status } = more;
    this.status = status;
    // The statuses that are tried again are those that OpenAI's own client tries again.
    this.isFinal =
      more.isFinal ?? (status !== undefined && status < 500 && ![408, 409, 429].includes(status));
    this.retryAfter = more.retryAfter;
  }
}

/** A stream spends a few hundred characters on each token. */
const BODY_LENGTH_MAX = 500 * LIMITS.text;
const NOT_COMPLETIONS = "The reply is not in the format of chat completions.";

const fieldsOf = (value: unknown): Table<unknown> => (isTable(value) ? value : {});

/**
 * The reply's text, chunk by chunk. `onBytes` is called whenever bytes arrive, keep-alive comments
 * included.
 */
export async function* textOf(response: Response, onBytes: () => void): AsyncIterable<string> {
  const isWhole = !response.ok || /json/i.test(response.headers.get("content-type") ?? "");
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(data) });
  const reply = new Completion();
  let body = "";
  for await (const text of bodyOf(response, onBytes)) {
    if (isWhole) body += text;
    else parser.feed(text);
    for (const data of events.splice(0)) {
      if (data.trim() === "[DONE]") return reply.requireWhole();
      if (data.trim() !== "") yield reply.add(parsed(data));
    }
  }
  if (!response.ok) {
    const { status, statusText, headers } = response;
    const why = messageIn(parsed(body)) || body.trim() || statusText;
    throw new ServerFault(`The server answered ${status} ${why}`, {
      status,
      retryAfter: headers.get("retry-after"),
    });
  }
  const text = isWhole ? reply.add(parsed(body), "stop") : "";
  reply.requireWhole();
  yield text;
}

async function* bodyOf({ body }: Response, onBytes: () => void): AsyncIterable<string> {
  // Safari cannot loop over a stream with `for await`.
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let length = 0;
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    onBytes();
    length += read.value.length;
    if (length > BODY_LENGTH_MAX)
      throw new ServerFault("The reply is too long.", { isFinal: true });
    yield read.value;
  }
  // Some servers leave out the blank line that ends the last event.
  yield "\n\n";
}

function messageIn(json: unknown): string {
  const { error, message, detail } = fieldsOf(Array.isArray(json) ? json[0] : json);
  const said = fieldsOf(error).message ?? error ?? message ?? detail ?? "";
  return typeof said === "string" ? said : JSON.stringify(said);
}

class Completion {
  private finish: string | undefined;
  private refusal = "";

  /** Takes a chunk, or a whole completion, and gives its text. */
  add(json: unknown, usualFinish?: string): string {
    if (!isTable(json)) throw new Error(NOT_COMPLETIONS);
    const choice = fieldsOf(Array.isArray(json.choices) ? json.choices[0] : undefined);
    const failed = [json, choice].find(({ error, object }) => error || object === "error");
    if (failed) {
      const code = Number(fieldsOf(failed.error).code ?? failed.code);
      const status = code >= 400 && code < 600 ? code : undefined;
      throw new ServerFault(`The server reported an error: ${messageIn(failed)}`, { status });
    }
    if (usualFinish && !Array.isArray(json.choices)) throw new Error(NOT_COMPLETIONS);
    const { content, refusal } = fieldsOf(choice.delta ?? choice.message);
    const parts = [content]
      .flat()
      .map((it) => (typeof it === "string" ? { text: it } : fieldsOf(it)));
    for (const said of [refusal, ...parts.map((part) => part.refusal)])
      if (typeof said === "string") this.refusal += said;
    this.finish =
      ((choice.finish_reason && `${choice.finish_reason}`) as string) || this.finish || usualFinish;
    // A part of another type holds the model's thinking, or an image.
    const texts = parts.filter(({ type = "text" }) => type === "text" || type === "output_text");
    return plainText(texts.map(({ text }) => (typeof text === "string" ? text : "")).join(""));
  }

  requireWhole(): void {
    const { finish, refusal } = this;
    const final = (message: string): Error => new ServerFault(message, { isFinal: true });
    if (refusal !== "") throw final(`The model refused: ${refusal}`);
    if (finish === undefined) throw new Error("The reply was cut short.");
    if (finish === "content_filter") throw final("The server's content filter stopped the reply.");
    if (/length|max_tokens/i.test(finish))
      throw final(
        "The reply was cut off at the limit on its length. Raise max_tokens, or the server's context size.",
      );
    // Servers name a natural end `stop`, `eos`, `eos_token`, `end_turn`, `stop_sequence` or `COMPLETE`.
    if (!/^(stop|eos|end|complete)/i.test(finish))
      throw new Error(`The reply was cut off: its finish_reason is "${finish}".`);
  }
}
