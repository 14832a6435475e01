/**
 * Where the quantile `q` of `count` samples stands in their rising order, from 0. It is the smallest
 * sample that at least that share of them do not exceed, so it is a value that was really drawn, and
 * tends to the quantile of the exact distribution.
 */
export function quantileRank(count: number, q: number): number {
  // 100 * 0.07 is a hair over 7 in floating point, which must not round up to 8.
  return Math.max(0, Math.ceil(count * q * (1 - 2 * Number.EPSILON)) - 1);
}
