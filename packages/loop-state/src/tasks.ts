import { doHere, type RunBatch } from "@tickwork/determinism";
import { measuringTask } from "./metrics/task.ts";
import { simulationTask } from "./monte-carlo/task.ts";
import { totalsTask } from "./totals/task.ts";

/** The tasks that a batch can name. Each checks its job, and then does any range of it. */
export const TASKS: Readonly<
  Record<string, (job: unknown) => (from: number, to: number) => unknown>
> = {
  "loop.simulate": simulationTask,
  "loop.measure": measuringTask,
  "loop.totals": totalsTask,
};

export const runHere: RunBatch = async (batch) => doHere(batch, TASKS[batch.task](batch.job));
