// Bots for any rules that have legal moves and an outcome. They try moves with draws of their own,
// so they never learn what the match's next draws will be.
import type { Pair, Slot } from "@tickwork/combat-engines";
import { SplitMix64 } from "@tickwork/determinism";
import type { BotLevel, Random, TurnRules } from "./definition.ts";

type Rules = TurnRules<unknown, unknown, unknown>;

/** How many of the foe's replies the greedy bot weighs. */
const GREEDY_REPLIES = 8;

export function botsOf({ bots, score }: Rules): readonly BotLevel[] {
  const kinds = score ? (["random", "greedy", "search"] as const) : (["random", "search"] as const);
  return bots ?? kinds.map((bot, i) => ({ bot, rating: 800 + 200 * i }));
}

export function randomOf(dice: SplitMix64): Random {
  return (n) => dice.bound(n);
}

function pick(moves: readonly unknown[], random: Random): unknown {
  return moves.length === 0 ? null : moves[random(moves.length)];
}

export function chooseMove(
  rules: Rules,
  level: BotLevel,
  state: unknown,
  slot: Slot,
  random: Random,
): unknown {
  const { bot, playouts = 12, depth = rules.score ? 4 : 200, blunder_ppm = 0 } = level;
  const moves = rules.legalMoves(state, slot);
  const blunders = blunder_ppm > 0 && random(1_000_000) < blunder_ppm;
  if (bot === "random" || blunders || moves.length < 2) return pick(moves, random);
  const imagine = (): unknown => (rules.guess ? rules.guess(state, slot, random) : state);
  if (typeof bot === "function") return bot(imagine(), slot, random);
  if (bot === "search") return bestMove(rules, moves, slot, { imagine, random, playouts, depth });
  const replies = rules.legalMoves(imagine(), (1 - slot) as Slot).length;
  const tries = Math.max(1, Math.min(replies, GREEDY_REPLIES));
  return bestMove(rules, moves, slot, { imagine, random, playouts: tries, depth: 1 });
}

interface Search {
  imagine(): unknown;
  readonly random: Random;
  readonly playouts: number;
  readonly depth: number;
}

/** The move whose playouts win most often. Ties go to the higher score, and then to chance. */
function bestMove(rules: Rules, moves: readonly unknown[], slot: Slot, search: Search): unknown {
  const { imagine, random, playouts, depth } = search;
  const totals = moves.map((move) => ({ move, wins: 0, score: 0 }));
  const firstReply = random(2 ** 32);
  for (let playout = 0; playout < playouts; playout++) {
    // Every move meets the same reply and the same luck, so that few playouts tell them apart.
    const start = imagine();
    const replies = rules.legalMoves(start, (1 - slot) as Slot);
    const reply = replies.length === 0 ? null : replies[(firstReply + playout) % replies.length];
    const seed = random(2 ** 32);
    for (const total of totals) {
      const first: Pair<unknown> = slot === 0 ? [total.move, reply] : [reply, total.move];
      const end = playOut(rules, start, first, depth, randomOf(SplitMix64.fromSeed(seed)));
      const winner = rules.outcome(end)?.winner ?? "draw";
      if (winner !== "draw") total.wins += winner === slot ? 1 : -1;
      total.score += rules.score ? rules.score(end, slot) : 0;
    }
  }
  if (totals.some(({ score }) => Number.isNaN(score))) throw new Error("score gave no number.");
  const best = totals.reduce((a, b) =>
    b.wins > a.wins || (b.wins === a.wins && b.score > a.score) ? b : a,
  );
  const tied = totals.filter(({ wins, score }) => wins === best.wins && score === best.score);
  return tied[random(tied.length)].move;
}

/** Plays these moves, and then random ones. */
function playOut(
  rules: Rules,
  start: unknown,
  first: Pair<unknown>,
  turns: number,
  random: Random,
): unknown {
  let state = rules.play(start, first, random);
  for (let turn = 1; turn < turns && !rules.outcome(state); turn++) {
    const move0 = pick(rules.legalMoves(state, 0), random);
    state = rules.play(state, [move0, pick(rules.legalMoves(state, 1), random)], random);
  }
  return state;
}
