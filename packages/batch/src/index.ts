export { serve } from "./serve.ts";
export type { Batch, Executor, RangeRunner, RunOptions, Task, Tasks } from "./task.ts";
export { onThreads, type ThreadOptions } from "./threads.ts";
