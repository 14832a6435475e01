import type { Path } from "@tickwork/documents";
import { fill, tell } from "../expression/template.ts";
import type { Scope, Turn } from "../turn/turn.ts";

/** A node as a player reads it. */
export interface Scene {
  readonly id: string;
  readonly title: string;
  readonly beats: readonly string[];
  readonly isEnding: boolean;
}

export function sceneAt(scope: Scope, id: string, shown?: Path[]): Scene {
  const { title, beats, type } = scope.game.nodes.at(id);
  return {
    id,
    title: fill(scope, title),
    beats: tell(scope, beats, shown),
    isEnding: type === "ending",
  };
}

/** If this turn entered the current node, adds it to the turn's scenes as it reads now. */
export function closeScene(turn: Turn): void {
  const isNew = turn.nodesEntered.length > 0 || turn.isOpening;
  if (isNew) turn.scenes.push(sceneAt(turn, turn.state.node, turn.shown));
}
