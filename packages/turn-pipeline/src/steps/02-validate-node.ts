import { quote } from "@tickwork/documents";
import { type Turn, TurnError } from "../turn/turn.ts";

export function validateNode({ game, state }: Turn): void {
  const node = game.nodes.get(state.node);
  if (!node) throw new TurnError("node_missing", `The game has no node ${quote(state.node)}.`);
  if (node.type === "ending")
    throw new TurnError("game_over", `The story has ended, at ${quote(node.title)}.`);
}
