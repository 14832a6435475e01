// What a game does with a graph besides stepping it. The small runtime does the work.
import type { Graph } from "../graph/load.ts";
import { requireCount } from "../limits.ts";
import { readSeed } from "../program/luck.ts";
import { type Acted, type Action, actionsOn, actOn } from "../runtime/actions.ts";
import { type ProgramFile, packProgram } from "../runtime/packing.ts";
import { Player } from "../runtime/player.ts";
import { type Restored, restoreOn } from "../runtime/restore.ts";
import type { LuckOptions } from "../runtime/runner.ts";
import type { State } from "../runtime/state.ts";
import { CompiledSteps } from "../shipping/catch-up.ts";
import { shipProgram } from "../shipping/ship.ts";

const players = new WeakMap<Graph, Player>();
const kernels = new WeakMap<Graph, CompiledSteps | undefined>();

/** Fewer steps than this take less time on the interpreter than compiling would. */
const COMPILED_FROM = 1000;

function playerOf(graph: Graph): Player {
  const player = players.get(graph) ?? new Player(shipProgram(graph).program, graph.locate);
  players.set(graph, player);
  return player;
}

/** Attempts an interactive rule or node now, and lets no time pass. */
export function act(graph: Graph, state: State, name: string, options: LuckOptions = {}): Acted {
  return actOn(playerOf(graph), state, name, options);
}

/** Each action with its cost, and why it would be refused. It shows nothing of the luck to come. */
export function listActions(graph: Graph, state: State): Action[] {
  return actionsOn(playerOf(graph), state);
}

/** Checks a save, and fits it to the model as it is now. The options draw any new traits. */
export function restore(graph: Graph, saved: unknown, options: LuckOptions = {}): Restored {
  return restoreOn(playerOf(graph), saved, options);
}

/** The same as that many calls of `step`, without their reports. With a seed's luck, it runs compiled. */
export function catchUp(
  graph: Graph,
  state: State,
  steps: number,
  options: LuckOptions = {},
): { state: State } {
  requireCount("steps", steps, 0);
  const player = playerOf(graph);
  player.load(state, options);
  if (!options.luck && !state.ended) {
    if (steps >= COMPILED_FROM && !kernels.has(graph))
      kernels.set(graph, CompiledSteps.of(player.program));
    // The interpreter takes the last step, as only it can tell what fired.
    kernels.get(graph)?.advance(player, readSeed(options.seed ?? state.seed ?? 1), steps - 1);
  }
  return { state: player.finishSteps(state, steps) };
}

/** The model as plain data, for `loadProgram` in `@tickwork/loop-state/runtime`. */
export function exportProgram(graph: Graph): ProgramFile {
  return packProgram(playerOf(graph).program);
}
