import { holds } from "../expression/expression.ts";
import { type Turn, updateCharacter } from "../turn/turn.ts";

export function evaluateGates(turn: Turn): void {
  const { game, state } = turn;
  for (const { id: who, gates } of game.characters.all) {
    for (const gate of gates) {
      const { modifiers, gates: old } = state.characters[who];
      let [isAllowed, isBarred] = [holds(turn, gate), false];
      for (const { id } of modifiers) {
        const { allow_gates, disallow_gates } = game.modifiers.at(id);
        isAllowed ||= allow_gates.includes(gate.id);
        isBarred ||= disallow_gates.includes(gate.id);
      }
      // Written at once, so that a later gate can depend on this one.
      const isOpen = isAllowed && !isBarred;
      if (old[gate.id] !== isOpen)
        updateCharacter(turn, who, { gates: { ...old, [gate.id]: isOpen } });
    }
  }
}
