import { appended } from "../collections.ts";
import type { Arc } from "../content/schema.ts";
import { holds } from "../expression/expression.ts";
import { runEffects } from "../rules/effects.ts";
import { put, type Turn } from "../turn/turn.ts";

export function advanceArcs(turn: Turn): void {
  for (const arc of turn.game.arcs.all) {
    for (const stage of arc.stages) {
      const progress = turn.state.arcs[arc.id];
      const isSpent = progress.spent.includes(stage.id);
      if (isSpent && stage.once_per_game && !arc.repeatable) continue;
      // A stage is spent while it holds. Once seen false it may be entered again.
      if (holds(turn, stage) === isSpent) continue;
      const spent = isSpent
        ? progress.spent.filter((id) => id !== stage.id)
        : [...progress.spent, stage.id];
      put(turn, "arcs", arc.id, { ...progress, spent });
      if (!isSpent && progress.stage !== stage.id) enter(turn, arc, stage);
    }
  }
}

function enter(turn: Turn, arc: Arc, stage: Arc["stages"][number]): void {
  const { stage: previous, history, spent } = turn.state.arcs[arc.id];
  runEffects(turn, arc.stages.find(({ id }) => id === previous)?.on_exit ?? []);
  runEffects(turn, stage.on_enter);
  put(turn, "arcs", arc.id, { stage: stage.id, history: appended(history, stage.id), spent });
  turn.milestones.push(stage.id);
}
