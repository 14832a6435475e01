import type { Tasks } from "@tickwork/batch";

/** All that a worker can be asked to do. A job names one of these, and is otherwise data. */
export const TASKS: Tasks = {
  "combat.gates": async () => (await import("./combat/engine-file.ts")).servedGatesTask(),
  "loop.simulate": async () => (await import("@tickwork/loop-state")).simulationTask,
  "loop.measure": async () => (await import("@tickwork/loop-state")).measuringTask,
  "loop.totals": async () => (await import("@tickwork/loop-state")).totalsTask,
  "story.explore": async () => (await import("@tickwork/turn-pipeline")).explorationTask,
  "gacha.simulate": async () => (await import("@tickwork/gacha-pity")).simulationTask,
};
