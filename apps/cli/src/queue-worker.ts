import { serveQueue } from "@tickwork/batch/queue";
import type { Command } from "commander";
import { WORKER } from "./locations.ts";
import { addBatchOptions, type BatchOptions, queueOptions } from "./shell/batches.ts";
import { usageError } from "./shell/errors.ts";
import { example, repeated } from "./shell/options.ts";
import { note } from "./shell/output.ts";
import { count } from "./shell/text.ts";
import { VERSION } from "./version.ts";

export function define(command: Command): void {
  addBatchOptions(command, "the Redis server whose jobs to serve")
    .option(
      "--engine <file>",
      "also serve the gates of this battle engine of your own; repeat it for more",
      repeated,
    )
    .addHelpText("after", example("worker --queue redis://localhost:6379"))
    .action(async ({ queue, threads, engine }: BatchOptions & { engine?: string[] }) => {
      if (queue === undefined)
        throw usageError("Name the server, as in --queue redis://localhost:6379.");
      if (engine) {
        const { importEngine, serveEngines } = await import("./combat/engine-file.ts");
        await Promise.all(engine.map(importEngine));
        serveEngines(engine);
      }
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
