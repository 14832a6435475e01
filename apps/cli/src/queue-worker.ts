import { serveQueue } from "@tickwork/batch/queue";
import type { Command } from "commander";
import { WORKER } from "./locations.ts";
import { addBatchOptions, type BatchOptions, queueOptions } from "./shell/batches.ts";
import { usageError } from "./shell/errors.ts";
import { example } from "./shell/options.ts";
import { note } from "./shell/output.ts";
import { count } from "./shell/text.ts";
import { VERSION } from "./version.ts";

export function define(command: Command): void {
  addBatchOptions(command, "the Redis server whose jobs to serve")
    .addHelpText("after", example("worker --queue redis://localhost:6379"))
    .action(async ({ queue, threads }: BatchOptions) => {
      if (queue === undefined)
        throw usageError("Name the server, as in --queue redis://localhost:6379.");
      const worker = await serveQueue({ ...queueOptions(queue), worker: WORKER, threads });
      const stopped = stopSignal();
      note(
        `Worker ${worker.name}, version ${VERSION}, is serving on ${count(worker.threads, "thread")}.`,
      );
      await stopped;
      note("Finishing the ranges in hand.");
      await worker.close();
    });
}

/** The first SIGINT or SIGTERM. A second one ends the process at once. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}
