import { deserialize } from "node:v8";
import { attempt, failed, type Outcome } from "./outcome.ts";
import type { Range } from "./ranges.ts";
import { prepare, type RangeRunner, type Tasks } from "./task.ts";

export interface RangeRequest extends Range {
  readonly batchId: number;
  readonly task: string;
  /** The serialised job, in shared memory so that no range copies it. */
  readonly job: Uint8Array;
}

/** The default export of a worker file. It prepares each job once, however many ranges it does. */
export function serve(tasks: Tasks): (request: RangeRequest) => Promise<Outcome> {
  let current: { batchId: number; runner: RangeRunner } | undefined;
  return async ({ batchId, task, job, from, to }) => {
    try {
      if (current?.batchId !== batchId) {
        current = { batchId, runner: await prepare(tasks, task, deserialize(Buffer.from(job))) };
      }
    } catch (error) {
      return failed(error);
    }
    return attempt(current.runner, from, to);
  };
}
