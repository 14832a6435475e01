import type { Batch } from "@tickwork/determinism";

export type { Batch };

/** Does the items from `from` up to, but not including, `to`. */
export type RangeRunner<Part = unknown> = (from: number, to: number) => Part;

/** Validates a job, which is plain data, and gets ready to do its items. */
export type Task = (job: unknown) => RangeRunner;

/** Tasks by name. Each loads only when it is needed. */
export type Tasks = Readonly<Record<string, () => Promise<Task>>>;

export interface RunOptions {
  /** Aborting rejects the run with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (done: number, count: number) => void;
}

export interface Executor {
  /** Rejects with the error of the lowest range that fails. */
  run(batch: Batch, options?: RunOptions): Promise<void>;
  /** Stops the workers, at work or not. */
  close(): Promise<void>;
}

export async function prepare(tasks: Tasks, name: string, job: unknown): Promise<RangeRunner> {
  if (!Object.hasOwn(tasks, name)) throw new Error(`There is no task "${name}".`);
  return (await tasks[name]())(job);
}
