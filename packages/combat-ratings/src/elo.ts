import { type Table, tableAt, type Winner } from "@tickwork/combat-engines";

const MILLION = 1_000_000;
const RATING_FLOOR = 400;
const PROVISIONAL_GAMES = 10;
const TIER_WIDTH = 200;

/** One player in one engine. */
export interface Standing {
  readonly rating: number;
  readonly games: number;
}

export const NEWCOMER: Standing = Object.freeze({ rating: 1000, games: 0 });

/** In parts per million. No value lies near a half, so rounding hides how runtimes differ in `**`. */
export function expectedScore(rating: number, opponentRating: number): number {
  return Math.round(MILLION / (1 + 10 ** ((opponentRating - rating) / 400)));
}

export function tierOf(rating: number): number {
  return Math.floor(rating / TIER_WIDTH);
}

export function kFactor(games: number, isBotMatch: boolean): number {
  return (games < PROVISIONAL_GAMES ? 64 : 32) / (isBotMatch ? 2 : 1);
}

function after(
  own: Standing,
  opponentRating: number,
  score: number,
  isBotMatch: boolean,
): Standing {
  const surprise = score - expectedScore(own.rating, opponentRating);
  const change = Math.round((kFactor(own.games, isBotMatch) * surprise) / MILLION);
  return { rating: Math.max(RATING_FLOOR, own.rating + change), games: own.games + 1 };
}

export interface RatedMatch {
  readonly attacker: Standing;
  /** Another player's standing, or a bot's fixed rating. */
  readonly defender: Standing | number;
  /** The attacker is slot 0. */
  readonly winner: Winner;
  readonly basePayout: number;
  /** The catalog's `payout`. */
  readonly payoutTable: Table;
}

export interface Rated {
  readonly attacker: Standing;
  /** Null for a bot. */
  readonly defender: Standing | null;
  readonly payout: number;
}

/** Both standings after a match, and what the attacker is paid. */
export function rateMatch({
  attacker,
  defender,
  winner,
  basePayout,
  payoutTable,
}: RatedMatch): Rated {
  const isBot = typeof defender === "number";
  const opponentRating = isBot ? defender : defender.rating;
  const score = winner === "draw" ? MILLION / 2 : MILLION * (1 - winner);
  const multiplier = tableAt(payoutTable, tierOf(opponentRating) - tierOf(attacker.rating));
  return {
    attacker: after(attacker, opponentRating, score, isBot),
    defender: isBot ? null : after(defender, attacker.rating, MILLION - score, false),
    payout: winner === 0 ? Number((BigInt(basePayout) * BigInt(multiplier)) / BigInt(MILLION)) : 0,
  };
}
