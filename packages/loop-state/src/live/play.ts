// What a game does with a graph besides stepping it. The small runtime does the work.
import type { Graph } from "../graph/load.ts";
import { type Acted, type Action, actionsOn, actOn } from "../runtime/actions.ts";
import { Player } from "../runtime/player.ts";
import { type Restored, restoreOn } from "../runtime/restore.ts";
import type { LuckOptions } from "../runtime/runner.ts";
import type { State } from "../runtime/state.ts";
import { shipProgram } from "../shipping/ship.ts";

const players = new WeakMap<Graph, Player>();

export function playerOf(graph: Graph): Player {
  const player = players.get(graph) ?? new Player(shipProgram(graph), graph.locate);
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
