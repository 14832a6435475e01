export { onQueue, type QueueOptions } from "./executor.ts";
export { type QueueWorker, type QueueWorkerOptions, serveQueue } from "./worker.ts";
