import { validate } from "@tickwork/documents";
import * as z from "zod";
import { patientFetch } from "#fetch";
import type { Table } from "../collections.ts";
import { plainText } from "../models/plain-text.ts";
import { ServerFault, textOf } from "./completion.ts";
import { Secret } from "./secret.ts";

export interface EndpointOptions {
  /** Such as `http://localhost:11434/v1`. There is no default. */
  readonly baseUrl: string;
  /** With none, no Authorization header is sent. */
  readonly apiKey?: string;
  /** The longest silence from the server, and the longest wait before a retry. Default 60. */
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

const MESSAGE_LENGTH_MAX = 300;
const BACKOFF_MAX = 8000;

export class Endpoint {
  readonly #url: URL;
  readonly #headers: Record<string, string>;
  readonly #secret: Secret;
  readonly #timeoutSeconds: number;
  readonly #retries: number;
  /** How many of the ways to ask for JSON this server has turned down. */
  #formatsRefused = 0;

  constructor(options: EndpointOptions) {
    const { baseUrl, apiKey, timeoutSeconds, retries } = validate(optionsSchema, options, {
      code: "bad-option",
    });
    this.#url = new URL(baseUrl);
    this.#url.pathname = this.#url.pathname.replace(/\/?$/, "/chat/completions");
    this.#headers = {
      "content-type": "application/json",
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    };
    this.#secret = new Secret(apiKey);
    this.#timeoutSeconds = timeoutSeconds;
    this.#retries = retries;
  }

  /** The reply as it comes. */
  prose(request: Table<unknown>, signal?: AbortSignal): AsyncIterable<string> {
    return this.#secret.maskAll(this.#retried(signal, () => this.#call(request, signal)));
  }

  /** The whole reply, asked for in the strictest form of JSON that the server takes. */
  async json(
    request: Table<unknown>,
    schema: Table<unknown>,
    signal?: AbortSignal,
  ): Promise<string> {
    const formats = [
      { type: "json_schema", json_schema: { name: "checker_reply", schema } },
      { type: "json_object" },
      undefined,
    ];
    let format = this.#formatsRefused;
    const attempt = async (): Promise<string> => {
      try {
        const text = await joined(
          this.#call({ ...request, response_format: formats[format] }, signal),
        );
        this.#formatsRefused = format;
        return text;
      } catch (error) {
        if (!formats[format] || !mayBeAboutFormat(error)) throw error;
        format++;
        return attempt();
      }
    };
    // Nobody sees a part of this reply, so a call that breaks midway can be tried again.
    const whole = this.#retried(signal, async function* () {
      yield await attempt();
    });
    return this.#secret.mask(await joined(whole));
  }

  async *#call(request: Table<unknown>, outer: AbortSignal | undefined): AsyncIterable<string> {
    const controller = new AbortController();
    const stop = (): void => controller.abort();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onBytes = (): void => {
      clearTimeout(timer);
      timer = setTimeout(stop, 1000 * this.#timeoutSeconds);
    };
    outer?.addEventListener("abort", stop);
    try {
      outer?.throwIfAborted();
      onBytes();
      const response = await patientFetch(this.#url, {
        method: "POST",
        headers: this.#headers,
        body: JSON.stringify({ ...request, stream: true }),
        redirect: "error",
        signal: controller.signal,
      });
      onBytes();
      let hasBegun = false;
      for await (const chunk of textOf(response, onBytes)) {
        const text: string = hasBegun ? chunk : chunk.trimStart();
        hasBegun ||= text !== "";
        if (text !== "") yield text;
      }
      if (!hasBegun) throw new Error("The reply was empty.");
    } catch (error) {
      if (!controller.signal.aborted) throw error;
      throw new Error(`The server was silent for ${this.#timeoutSeconds} s.`);
    } finally {
      clearTimeout(timer);
      outer?.removeEventListener("abort", stop);
      stop();
    }
  }

  async *#retried(
    signal: AbortSignal | undefined,
    call: () => AsyncIterable<string>,
  ): AsyncIterable<string> {
    for (let tries = 1, hasBegun = false; ; tries++) {
      try {
        for await (const chunk of call()) {
          hasBegun = true;
          yield chunk;
        }
        return;
      } catch (error) {
        signal?.throwIfAborted();
        const wait = waitAfter(error, tries);
        if (
          hasBegun ||
          tries > this.#retries ||
          wait > Math.max(1000 * this.#timeoutSeconds, BACKOFF_MAX)
        ) {
          const why = this.#secret
            .mask(plainText(reasonOf(error as Error)))
            .slice(0, MESSAGE_LENGTH_MAX);
          // No `cause`: it may hold the key.
          throw new Error(tries > 1 ? `${why} (${tries} tries)` : why);
        }
        await sleep(wait, signal);
      }
    }
  }
}

async function joined(chunks: AsyncIterable<string>): Promise<string> {
  let text = "";
  for await (const chunk of chunks) text += chunk;
  return text;
}

/** Ends early if the signal is aborted. */
function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
  });
}

/** Servers have no common way to say that they lack structured output. */
function mayBeAboutFormat(error: unknown): boolean {
  if (!(error instanceof ServerFault)) return false;
  return (
    [400, 422, 501].includes(error.status ?? 0) ||
    /response_format|json_schema|json_object|grammar/i.test(error.message)
  );
}

/** Milliseconds before the next try. */
function waitAfter(error: unknown, tries: number): number {
  const fault = error instanceof ServerFault ? error : undefined;
  if (fault?.isFinal) return Infinity;
  const asked = fault?.retryAfter ?? "";
  const wait = /^[\d.]+$/.test(asked) ? 1000 * Number(asked) : Date.parse(asked) - Date.now();
  return Number.isNaN(wait) ? Math.min(500 * 2 ** (tries - 1), BACKOFF_MAX) : Math.max(0, wait);
}

function reasonOf(error: Error): string {
  // `fetch` reports every failure of the network as a TypeError.
  if (!(error instanceof TypeError)) return error.message;
  let root: Error & { code?: string } = error;
  while (root.cause instanceof Error) root = root.cause;
  return `The connection failed: ${root.message || root.code}.`;
}
