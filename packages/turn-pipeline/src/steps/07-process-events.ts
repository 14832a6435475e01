import { appended, including } from "../collections.ts";
import type { StoryEvent } from "../content/schema.ts";
import { holds } from "../expression/expression.ts";
import { tell } from "../expression/template.ts";
import { runEffects } from "../rules/effects.ts";
import { runFirstTrigger } from "../rules/transitions.ts";
import { drawFraction, pickWeighted, type Turn } from "../turn/turn.ts";

export function processEvents(turn: Turn): void {
  const eligible = turn.game.events.all.filter((event) => isEligible(turn, event));
  for (const event of eligible) if (event.probability === 100) fire(turn, event);
  const pool = eligible.filter(({ probability }) => probability < 100);
  if (pool.length > 0)
    fire(
      turn,
      pickWeighted(pool, (it) => it.probability, drawFraction(turn)),
    );
}

function isEligible(turn: Turn, event: StoryEvent): boolean {
  const { cooldowns, events_seen } = turn.state;
  if (event.probability <= 0 || Object.hasOwn(cooldowns, event.id)) return false;
  return !(event.once_per_game && events_seen.includes(event.id)) && holds(turn, event);
}

function fire(turn: Turn, event: StoryEvent): void {
  const { state } = turn;
  turn.events.push(event);
  state.events_history = appended(state.events_history, event.id);
  state.events_seen = including(state.events_seen, event.id);
  runEffects(turn, event.on_enter);
  runFirstTrigger(turn, event);
  runEffects(turn, event.on_exit);
  turn.beats.push(...tell(turn, event.beats, turn.shown));
  if (event.cooldown > 0) state.cooldowns = { ...state.cooldowns, [event.id]: event.cooldown };
}
