import type { Problem } from "@tickwork/documents";
import type { Catalog } from "./catalog/load.ts";
import { type Engine, type Input, inputProblems } from "./input.ts";
import type { BattleError, IllegalAction } from "./outcome.ts";

const ILLEGAL: Record<IllegalAction["detail"], string> = {
  choices_exhausted: "has no action left in its list",
  unknown_move: "chooses a move that its active pet does not have",
  stamina: "chooses a move that costs more stamina than its pet has",
  tick: "has an entry that is out of order, or outside ticks 0 to 2399",
  not_in_hand: "plays a card that is not in its hand",
  capacity: "plays a card that costs more capacity than it has",
  position: "plays a card at a position that it may not use",
};

export function illegalActionText(engine: Engine, { detail, at, slot }: IllegalAction): string {
  return `In ${engine === "duel" ? "round" : "tick"} ${at}, slot ${slot} ${ILLEGAL[detail]}.`;
}

/** The error that `replay` gave for this input, in words and by path. */
export function replayProblems(catalog: Catalog, input: unknown, error: BattleError): Problem[] {
  if (error.category === "invalid_input") return inputProblems(catalog, input);
  const { detail, at, slot } = error;
  const checked = input as Input;
  const isDuel = checked.engine === "duel";
  // A tick may have several entries, and the error does not say which.
  const entries = isDuel
    ? [at]
    : checked.inputs.lists[slot].flatMap(({ tick }, i) => (tick === at ? i : []));
  const entry = entries.length === 1 && detail !== "choices_exhausted" ? entries : [];
  const message = illegalActionText(checked.engine, error);
  return [{ code: detail, message, path: ["inputs", "lists", slot, ...entry] }];
}
