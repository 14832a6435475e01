import { quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import { PLAYER } from "../content/characters.ts";
import type { Modifier } from "../content/schema.ts";
import type { ActiveModifier } from "../state/state.ts";
import { type Refusal, type Scope, type Turn, updateCharacter } from "../turn/turn.ts";
import { runEffects } from "./effects.ts";

export function activeModifier(
  { state }: Scope,
  who: string,
  id: string,
): ActiveModifier | undefined {
  return state.characters[who].modifiers.find((active) => active.id === id);
}

/** An automatic modifier that names no `{character}` is everyone's, but its hooks run only once. */
function runsHooks({ game }: Turn, who: string, { id, automatic }: ActiveModifier): boolean {
  if (who === PLAYER || !automatic) return true;
  return game.automatic.some(({ modifier, personal }) => modifier.id === id && personal);
}

export function applyModifier(
  turn: Turn,
  who: string,
  modifier: Modifier,
  { duration, automatic = false }: { duration?: number | undefined; automatic?: boolean },
): Refusal {
  const { game, state } = turn;
  const { id, group } = modifier;
  const stacking = group === undefined ? "all" : own(game.definition.modifiers.stacking, group);
  if ((stacking === "highest" || stacking === "lowest") && !activeModifier(turn, who, id)) {
    const rivals = state.characters[who].modifiers
      .map((active) => game.modifiers.at(active.id))
      .filter((other) => other.group === group);
    const lead = ({ priority }: Modifier): number =>
      stacking === "highest" ? priority - modifier.priority : modifier.priority - priority;
    const winner = rivals.find((rival) => (automatic ? lead(rival) >= 0 : lead(rival) > 0));
    if (winner) return `${quote(id)} gives way to ${quote(winner.id)}, which is in the same group.`;
    for (const rival of rivals) removeModifier(turn, who, rival);
  }

  const { modifiers } = state.characters[who];
  if (activeModifier(turn, who, id)) {
    const renewed = modifiers.map((it) =>
      it.id === id ? { ...it, minutes: duration ?? it.minutes } : it,
    );
    updateCharacter(turn, who, { modifiers: renewed });
    return undefined;
  }
  const active = { id, minutes: duration ?? modifier.duration ?? null, automatic };
  updateCharacter(turn, who, { modifiers: [...modifiers, active] });
  if (runsHooks(turn, who, active)) runEffects(turn, modifier.on_enter);
  return undefined;
}

export function removeModifier(turn: Turn, who: string, modifier: Modifier): Refusal {
  const active = activeModifier(turn, who, modifier.id);
  if (!active) return `${quote(who)} does not have the modifier ${quote(modifier.id)}.`;
  const modifiers = turn.state.characters[who].modifiers.filter((other) => other !== active);
  updateCharacter(turn, who, { modifiers });
  if (runsHooks(turn, who, active)) runEffects(turn, modifier.on_exit);
  return undefined;
}

const isOver = ({ minutes }: ActiveModifier): boolean => minutes !== null && minutes <= 0;

export function expireModifiers(turn: Turn, passed: number): void {
  const { game, state } = turn;
  const expired: [who: string, id: string][] = [];
  for (const { id: who } of game.characters.all) {
    const old = state.characters[who].modifiers;
    if (!old.some(({ minutes }) => minutes !== null)) continue;
    const modifiers = old.map(({ id, minutes, automatic }) => ({
      id,
      minutes: minutes === null ? null : minutes - passed,
      automatic,
    }));
    updateCharacter(turn, who, { modifiers });
    for (const active of modifiers) if (isOver(active)) expired.push([who, active.id]);
  }
  // All are aged first, so that what an `on_exit` applies starts with its whole duration.
  for (const [who, id] of expired) {
    const active = activeModifier(turn, who, id);
    if (active && isOver(active)) removeModifier(turn, who, game.modifiers.at(id));
  }
}
