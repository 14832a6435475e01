import { setTimeout as sleep } from "node:timers/promises";
import { validate } from "@tickwork/documents";
import OpenAI, { APIError } from "openai";
import * as z from "zod";
import { plainText } from "../models/plain-text.ts";
import type { Message } from "./prompts.ts";
import { Secret } from "./secret.ts";

export interface EndpointOptions {
  /** Such as `http://localhost:11434/v1`. There is no default. */
  readonly baseUrl: string;
  /** With none, no Authorization header is sent. */
  readonly apiKey?: string;
  /** The longest wait for a reply, for its next chunk, or before a retry. Default 60. */
  readonly timeoutSeconds?: number;
  /** Further tries of a call that failed before any of its prose was shown. Default 2. */
  readonly retries?: number;
}

function isPlainUrl(text: string): boolean {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return !!url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

// Neither message repeats the value, which may be a secret.
const optionsSchema = z.object({
  baseUrl: z.string().refine(isPlainUrl, "Expected an http or https URL with no user or password."),
  apiKey: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, "Expected a key of ASCII characters, with no space.")
    .optional(),
  timeoutSeconds: z.number().positive().max(86_400).default(60),
  retries: z.int().min(0).max(10).default(2),
});

type Call = (signal: AbortSignal) => AsyncIterable<string>;

const MESSAGE_LENGTH_MAX = 300;

export class Endpoint {
  readonly #client: OpenAI;
  readonly #secret: Secret;
  readonly #timeoutSeconds: number;
  readonly #retries: number;

  constructor(options: EndpointOptions) {
    const { baseUrl, apiKey, timeoutSeconds, retries } = validate(optionsSchema, options, {
      code: "bad-option",
    });
    this.#secret = new Secret(apiKey);
    this.#timeoutSeconds = timeoutSeconds;
    this.#retries = retries;
    // Each null stops the client from taking that setting from the environment.
    this.#client = new OpenAI({
      baseURL: baseUrl,
      apiKey: apiKey || "none",
      defaultHeaders: apiKey ? {} : { Authorization: null },
      adminAPIKey: null,
      organization: null,
      project: null,
      logLevel: "off",
      fetchOptions: { redirect: "error" },
      // The client's own timeout ends with the headers, and its wait before a retry has no bound
      // and cannot be aborted. So `#retried` does both.
      timeout: 2000 * Math.ceil(timeoutSeconds),
      maxRetries: 0,
    });
  }

  stream(model: string, messages: Message[], signal?: AbortSignal): AsyncIterable<string> {
    const { completions } = this.#client.chat;
    const prose = this.#retried(signal, async function* (signal) {
      let finish: string | null | undefined;
      for await (const chunk of await completions.create(
        { model, messages, stream: true },
        { signal },
      )) {
        const choice = chunk.choices?.[0];
        finish ||= choice?.finish_reason;
        yield textOf(choice?.delta?.content);
      }
      // The client ends a stream that was cut short as quietly as a whole one.
      if (!finish) throw new Error("The reply was cut short.");
      if (finish === "content_filter")
        throw new Error("The server's content filter stopped the reply.");
    });
    return this.#secret.maskAll(prose);
  }

  async whole(model: string, messages: Message[], signal?: AbortSignal): Promise<string> {
    const { completions } = this.#client.chat;
    let text = "";
    const chunks = this.#retried(signal, async function* (signal) {
      const reply = await completions.create({ model, messages }, { signal });
      yield textOf(reply?.choices?.[0]?.message?.content);
    });
    for await (const chunk of chunks) text += chunk;
    return this.#secret.mask(text);
  }

  async *#retried(outer: AbortSignal | undefined, call: Call): AsyncIterable<string> {
    const limit = 1000 * this.#timeoutSeconds;
    for (let tries = 1; ; tries++) {
      outer?.throwIfAborted();
      const controller = new AbortController();
      const stop = (): void => controller.abort();
      const timer = setTimeout(stop, limit);
      outer?.addEventListener("abort", stop);
      let hasBegun = false;
      let wait: number;
      try {
        for await (const chunk of call(controller.signal)) {
          timer.refresh();
          const text: string = hasBegun ? chunk : chunk.trimStart();
          hasBegun ||= text !== "";
          if (text !== "") yield text;
        }
        if (hasBegun) return;
        throw new Error("The reply was empty.");
      } catch (error) {
        outer?.throwIfAborted();
        wait = waitAfter(error, tries);
        if (hasBegun || tries > this.#retries || wait > Math.max(limit, BACKOFF_MAX)) {
          const why = controller.signal.aborted
            ? `The server was silent for ${this.#timeoutSeconds} s.`
            : this.#secret.mask(plainText(reasonOf(error))).slice(0, MESSAGE_LENGTH_MAX);
          // No `cause`: it may hold the key.
          throw new Error(tries > 1 ? `${why} (${tries} tries)` : why);
        }
      } finally {
        clearTimeout(timer);
        outer?.removeEventListener("abort", stop);
      }
      await sleep(wait, undefined, { signal: outer });
    }
  }
}

function textOf(content: unknown): string {
  return typeof content === "string" ? plainText(content) : "";
}

const BACKOFF_MAX = 8000;

/** Milliseconds before the next try. The statuses are those that the official client retries. */
function waitAfter(error: unknown, tries: number): number {
  const { status, headers } = error instanceof APIError ? error : ({} as Partial<APIError>);
  if (status !== undefined && status < 500 && ![408, 409, 429].includes(status)) return Infinity;
  const asked = headers?.get("retry-after") ?? "";
  const wait = /^[\d.]+$/.test(asked) ? 1000 * Number(asked) : Date.parse(asked) - Date.now();
  return Number.isNaN(wait) ? Math.min(500 * 2 ** (tries - 1), BACKOFF_MAX) : Math.max(0, wait);
}

function reasonOf(error: unknown): string {
  if (error instanceof APIError && error.status !== undefined)
    return `The server answered ${error.message}`;
  if (error instanceof SyntaxError) return "The reply is not in the format of chat completions.";
  let root = error as Error & { code?: string };
  while (root.cause instanceof Error) root = root.cause;
  return root === error ? root.message : `The connection failed: ${root.message || root.code}.`;
}
