import { followGotos, runFirstTrigger } from "../rules/transitions.ts";
import type { Turn } from "../turn/turn.ts";

export function applyTransitions(turn: Turn): void {
  followGotos(turn);
  const node = turn.game.nodes.at(turn.state.node);
  if (node.type === "ending") return;
  runFirstTrigger(turn, node);
  followGotos(turn);
}
