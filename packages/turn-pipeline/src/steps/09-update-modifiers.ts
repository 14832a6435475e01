import { type Condition, holds } from "../expression/expression.ts";
import { activeModifier, applyModifier, removeModifier } from "../rules/modifiers.ts";
import type { Turn } from "../turn/turn.ts";

export function updateModifiers(turn: Turn): void {
  for (const { modifier, personal } of turn.game.automatic) {
    // A condition that is the same for everyone is tested once, so that all agree on it.
    const forAll = !personal && holds(turn, modifier);
    for (const { id: who } of turn.game.characters.all) {
      const isDue = personal ? holds(turn, personal.get(who) as Condition) : forAll;
      const active = activeModifier(turn, who, modifier.id);
      if (isDue && !active) applyModifier(turn, who, modifier, { automatic: true });
      else if (!isDue && active?.automatic) removeModifier(turn, who, modifier);
    }
  }
}
