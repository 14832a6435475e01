// A match played by the rules of a turn.
import type { Outcome, Pair, Slot } from "@tickwork/combat-engines";
import { SplitMix64 } from "@tickwork/determinism";
import type { TurnRules } from "./definition.ts";
import { botsOf, chooseMove, randomOf } from "./generic-bots.ts";
import { type Match, type MatchSetup, STEPS_MAX } from "./interface.ts";
import { textOf } from "./json.ts";

const TURN_LIMIT: Outcome = { winner: "draw", reason: "turn_limit" };

export function turnMatch(
  rules: TurnRules<unknown, unknown, unknown>,
  { seed, snapshots }: MatchSetup,
): Match {
  const stream = (label: string) => randomOf(SplitMix64.stream(seed, label));
  const luck = stream("rules");
  const botDraws = [stream("bot:0"), stream("bot:1")];
  const bots = botsOf(rules);
  const lists: Pair<unknown[]> = [[], []];
  let state = rules.start(snapshots, luck);

  const outcome = (): Outcome | null =>
    rules.outcome(state) ?? (lists[0].length < STEPS_MAX ? null : TURN_LIMIT);
  const legalMoves = (slot: Slot): readonly unknown[] => {
    if (outcome()) return [];
    const moves = rules.legalMoves(state, slot);
    return moves.length > 0 ? moves : [null];
  };
  /** The engine's own copy of a move, so that it never handles what a client sent. */
  const own = (slot: Slot, move: unknown): unknown => {
    const moves = legalMoves(slot);
    if (moves.includes(move)) return move;
    const text = textOf(move);
    return moves.find((each) => textOf(each) === text);
  };

  return {
    outcome,
    // Copies, so that a screen which sorts or marks them cannot put the match out of step.
    legalMoves: (slot) => structuredClone(legalMoves(slot)),
    // A fresh stream each time, so that looking at the match never changes it.
    view: (slot) => structuredClone(rules.guess ? rules.guess(state, slot, stream("view")) : state),
    botMove: (slot, level) => chooseMove(rules, bots[level - 1], state, slot, botDraws[slot]),
    play(asked) {
      const moves = [own(0, asked[0]), own(1, asked[1])] as const;
      const slot = moves.indexOf(undefined);
      if (slot >= 0) {
        const message = `Slot ${slot}'s move is not among its legal moves.`;
        return { ok: false, code: "illegal_move", message, slot: slot as Slot };
      }
      state = rules.play(state, moves, luck);
      if (state === undefined) throw new Error("play must return the next state.");
      lists[0].push(moves[0]);
      lists[1].push(moves[1]);
      return { ok: true, value: { events: [] } };
    },
    log: () => ({ seed: String(seed), snapshots, lists, outcome: outcome(), state }),
  };
}
