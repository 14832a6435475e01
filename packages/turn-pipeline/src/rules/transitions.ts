import { quote } from "@tickwork/documents";
import { appended } from "../collections.ts";
import type { StoryNode } from "../content/schema.ts";
import { holds } from "../expression/expression.ts";
import { LIMITS } from "../limits.ts";
import { limitError, type Turn } from "../turn/turn.ts";
import { runEffects } from "./effects.ts";
import { closeScene } from "./scenes.ts";

export function runPendingEntry(turn: Turn): void {
  const { game, state } = turn;
  if (!state.entry_pending) return;
  state.entry_pending = false;
  runEffects(turn, game.nodes.at(state.node).on_enter);
}

export function runFirstTrigger(turn: Turn, { triggers }: Pick<StoryNode, "triggers">): void {
  const trigger = triggers.find((each) => holds(turn, each));
  if (trigger) runEffects(turn, trigger.on_select);
}

/** Follows the queued `goto`, and any that the hooks on the way queue. */
export function followGotos(turn: Turn): void {
  const { game, state } = turn;
  while (turn.queuedGoto) {
    const { node, at } = turn.queuedGoto;
    const next = game.nodes.at(node);
    turn.queuedGoto = undefined;
    if (next.id === state.node) continue;
    turn.gotos.push(at);
    closeScene(turn);
    if (turn.nodesEntered.push(next.id) > LIMITS.transitionsPerTurn) {
      const loop = [...new Set(turn.nodesEntered)].slice(-5).map(quote).join(", ");
      const message = `One turn made over ${LIMITS.transitionsPerTurn} transitions. Do the goto effects of ${loop} form a loop?`;
      throw limitError(turn, message, next.at);
    }
    runPendingEntry(turn);
    runEffects(turn, game.nodes.at(state.node).on_exit);
    state.node = next.id;
    state.nodes_history = appended(state.nodes_history, next.id);
    state.visit_minutes = 0;
    runEffects(turn, next.on_enter);
  }
}
