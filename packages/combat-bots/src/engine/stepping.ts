// Whole matches and replays, for an engine that only plays a step at a time.
import type { Outcome, Pair } from "@tickwork/combat-engines";
import { quote } from "@tickwork/documents";
import { type Match, type Replayed, STEPS_MAX } from "./interface.ts";

/** A winner of "A" or 2 would otherwise be counted as a loss for both. */
export function checkOutcome(outcome: Outcome): Outcome {
  const winner = outcome?.winner;
  if (winner === 0 || winner === 1 || winner === "draw") return outcome;
  const found =
    typeof outcome === "object"
      ? `its winner is ${quote(winner)}`
      : `this one is ${quote(outcome)}`;
  throw new Error(`An outcome is null, or {winner: 0, 1 or "draw", reason}, but ${found}.`);
}

/** Null while the match goes on. */
function endOf(match: Match): Outcome | null {
  const outcome = match.outcome() ?? null;
  return outcome === null ? null : checkOutcome(outcome);
}

export function stepBots(
  match: Match,
  levels: Pair<number>,
  onStep?: (moves: Pair<unknown>) => void,
): Outcome {
  for (let at = 0; ; at++) {
    const outcome = endOf(match);
    if (outcome) return outcome;
    if (at === STEPS_MAX) throw new Error(`The match has not ended after ${STEPS_MAX} steps.`);
    const moves = [match.botMove(0, levels[0]), match.botMove(1, levels[1])] as const;
    const step = match.play(moves);
    if (!step.ok) {
      const { slot, code } = step;
      throw new Error(`In step ${at}, the move of the bot in slot ${slot} was refused: ${code}.`);
    }
    onStep?.(moves);
  }
}

export function stepList(match: Match, level: number, list: readonly unknown[]): Replayed {
  const lists: Pair<unknown[]> = [[], []];
  for (let at = 0; ; at++) {
    const outcome = endOf(match);
    if (outcome) return { ok: true, value: { winner: outcome.winner, lists, log: match.log() } };
    if (at === list.length) {
      const message = "The list ends before the match does.";
      return { ok: false, code: "choices_exhausted", message, at, slot: 0 };
    }
    const moves = [list[at], match.botMove(1, level)] as const;
    const step = match.play(moves);
    if (!step.ok) return { ...step, at };
    lists[0].push(moves[0]);
    lists[1].push(moves[1]);
  }
}
