import { deserialize } from "node:v8";
import { attempt, failed, type Outcome } from "./outcome.ts";
import type { Range } from "./ranges.ts";
import { Recent } from "./recent.ts";
import { prepare, type RangeRunner, type Tasks } from "./task.ts";

export interface RangeRequest extends Range {
  readonly jobId: string;
  readonly task: string;
  /** The serialised job, in shared memory so that no range copies it. */
  readonly job: Uint8Array;
}

export function inSharedMemory(bytes: Uint8Array): Uint8Array {
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}

/** The default export of a worker file. It prepares each job once, however many ranges it does. */
export function serve(tasks: Tasks): (request: RangeRequest) => Promise<Outcome> {
  const runners = new Recent<RangeRunner>();
  return ({ jobId, task, job, from, to }) =>
    runners
      .get(jobId, async () => prepare(tasks, task, deserialize(Buffer.from(job))))
      .then((runner) => attempt(runner, from, to), failed);
}
