import { atPlayersPace, runClock } from "../rules/clock.ts";
import { type ActionType, isConversation } from "../turn/action.ts";
import type { Turn } from "../turn/turn.ts";

export function advanceTime(turn: Turn, type: ActionType): void {
  const cost = costOf(turn, type);
  turn.isCostSettled = true;
  runClock(turn, cost);
  const cooling = Object.entries(turn.state.cooldowns);
  if (cooling.length === 0) return;
  const left = cooling.filter(([, turns]) => turns > 1).map(([id, turns]) => [id, turns - 1]);
  turn.state.cooldowns = Object.fromEntries(left);
}

function costOf(turn: Turn, type: ActionType): number {
  const { game, state, before, journey } = turn;
  const { time_cost, time_category } = turn.offer?.rule ?? {};
  if (time_cost !== undefined || journey)
    return atPlayersPace(turn, (time_cost ?? 0) + (journey?.active ?? 0)) + (journey?.passive ?? 0);

  const { categories, defaults } = game.definition.time;
  const key = isConversation(type) ? "conversation" : type === "choice" ? "choice" : "default";
  const category =
    time_category ?? game.nodes.at(before.node).time_behavior?.[key] ?? defaults[key];
  const cost = atPlayersPace(turn, categories[category]);
  if (key !== "conversation") return cost;

  const cap = game.nodes.at(state.node).time_behavior?.cap_per_visit ?? defaults.cap_per_visit;
  const allowed = cap === 0 ? cost : Math.min(cost, Math.max(0, cap - state.visit_minutes));
  state.visit_minutes += allowed;
  return allowed;
}
