import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { type ProblemCode, ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { type CheckOptions, type CheckReport, checkPosture } from "../check/check.ts";
import { stateRecord } from "../oracle/records.ts";
import type { PostureState } from "../oracle/state.ts";

export interface ProgramOptions extends CheckOptions {
  /** For each answer; the first includes starting up. Default 10. */
  readonly timeoutSeconds?: number;
  /** Ends the program, and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

const optionsSchema = z.object({
  command: z.tuple([z.string().min(1)], z.string()),
  timeoutSeconds: z.number().positive().max(86_400).default(10),
});

const UNREAD_CHARACTERS_MAX = 65_536;
const STDERR_CHARACTERS_KEPT = 1000;

/** Checks a program that answers each JSON line on its stdin with one on its stdout. No shell is used. */
export async function checkProgram(
  command: readonly string[],
  options: ProgramOptions = {},
): Promise<CheckReport> {
  const { timeoutSeconds } = validate(optionsSchema, { ...options, command });
  const { signal } = options;
  signal?.throwIfAborted();
  const program = new Program(command, timeoutSeconds);
  const stop = (): void => program.stop();
  signal?.addEventListener("abort", stop);
  try {
    return await checkPosture((state, id) => program.ask(state, id), options);
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    signal?.removeEventListener("abort", stop);
    await program.finish();
  }
}

class Program {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly timeoutSeconds: number;
  private unread = "";
  private stderr = "";
  /** Why no more answers can come. */
  private ending: { code: ProblemCode; what: string } | undefined;
  private isSound = false;
  private wake = (): void => {};

  constructor([file, ...args]: readonly string[], timeoutSeconds: number) {
    this.timeoutSeconds = timeoutSeconds;
    // In a group of its own, so that a launcher such as `cargo run` is ended with what it started.
    this.child = spawn(file, args, { detached: process.platform !== "win32" });
    // A closed pipe shows as the program's exit.
    this.child.stdin.on("error", () => {});
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => {
      if (this.unread.length <= UNREAD_CHARACTERS_MAX) this.unread += text;
      this.wake();
    });
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_CHARACTERS_KEPT);
    });
    this.child.on("error", (error: NodeJS.ErrnoException) => {
      const hint = /\s/.test(file) ? " (give each word as an argument of its own)" : "";
      const reason =
        error.code === "ENOENT" ? `there is no program ${quote(file)}${hint}` : error.message;
      this.end("candidate-failed", `could not start: ${reason}`);
    });
    this.child.on("close", (code, signal) =>
      this.end("candidate-failed", signal ? `was ended by ${signal}` : `exited with code ${code}`),
    );
  }

  async ask(state: PostureState, id: string): Promise<unknown> {
    this.isSound = false;
    this.child.stdin.write(`${JSON.stringify({ id, ...stateRecord(state) })}\n`);
    const line = await this.nextLine(id);
    let answer: { id?: unknown } | null;
    try {
      answer = JSON.parse(line);
    } catch {
      const what = `printed ${quote(line)}, which is not one line of JSON (logs belong on stderr)`;
      throw this.problem("bad-answer", what, id);
    }
    // Without this, one line too many would shift every later answer.
    if (answer?.id !== id)
      throw this.problem(
        "bad-answer",
        `printed ${quote(line)}, which does not repeat the probe's "id"`,
        id,
      );
    this.isSound = true;
    return answer;
  }

  /** A program that is waiting for input gets a moment to see its end and save what it keeps. */
  async finish(): Promise<void> {
    this.child.stdin.end();
    if (this.isSound) {
      const timer = setTimeout(() => this.stop(), 1000);
      while (this.ending === undefined) await this.change();
      clearTimeout(timer);
    }
    this.stop();
  }

  stop(): void {
    const { child } = this;
    try {
      if (process.platform === "win32") child.kill();
      else if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The group has ended by itself.
    }
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    this.end("candidate-failed", "was stopped");
  }

  private async nextLine(id: string): Promise<string> {
    const silence = `gave no answer in ${this.timeoutSeconds} s (it must flush stdout after each line)`;
    const timer = setTimeout(
      () => this.end("candidate-timeout", silence),
      1000 * this.timeoutSeconds,
    );
    try {
      for (; ; await this.change()) {
        if (this.unread.length > UNREAD_CHARACTERS_MAX) {
          const what = `printed over ${UNREAD_CHARACTERS_MAX} characters, from ${quote(this.unread)}`;
          throw this.problem("bad-answer", what, id);
        }
        // This drops empty lines and a byte order mark.
        this.unread = this.unread.trimStart();
        const end = this.unread.indexOf("\n");
        if (end >= 0) {
          const line = this.unread.slice(0, end);
          this.unread = this.unread.slice(end + 1);
          return line;
        }
        if (this.ending) throw this.problem(this.ending.code, this.ending.what, id);
      }
    } finally {
      clearTimeout(timer);
    }
  }

  private change(): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
    });
  }

  private end(code: ProblemCode, what: string): void {
    this.ending ??= { code, what };
    this.wake();
  }

  private problem(code: ProblemCode, what: string, id: string): ProblemError {
    const lastLines = this.stderr
      .split(/\r?\n/)
      .filter((line) => line.trim() !== "")
      .slice(-5);
    return new ProblemError([
      { code, message: `On probe ${id} the candidate ${what}.` },
      ...lastLines.map((message) => ({ code: "candidate-stderr" as const, message })),
    ]);
  }
}
