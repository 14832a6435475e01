export const TEMPERAMENTS = ["lazy", "playful", "curious", "sassy", "shy", "chaotic"] as const;
export type Temperament = (typeof TEMPERAMENTS)[number];

/** Advantage, neither, or disadvantage. */
export type Chart = 1 | 0 | -1;

/** Points `[x, y]` with x strictly rising. */
export type Table = readonly (readonly [number, number])[];

const INT32_MAX = 2 ** 31 - 1;
const BY_DISTANCE: readonly Chart[] = [0, 1, 1, 0, -1, -1];

/** Each temperament beats the next two on the wheel, and loses to the two before it. */
export function chart(attacker: Temperament | null, defender: Temperament | null): Chart {
  if (attacker === null || defender === null) return 0;
  return BY_DISTANCE[(TEMPERAMENTS.indexOf(defender) - TEMPERAMENTS.indexOf(attacker) + 6) % 6];
}

/** Throws a RangeError unless `power` and `atk` are whole numbers in 0..2^31 - 1. */
export function damage(power: number, atk: number, advantage: Chart, crit: boolean): number {
  for (const value of [power, atk]) {
    if (Number.isInteger(value) && value >= 0 && value <= INT32_MAX) continue;
    throw new RangeError(`Power and atk are whole numbers from 0 to 2^31 - 1, not ${value}.`);
  }
  if (power === 0) return 0;
  // A product too large for a double to hold exactly is far past the clamp.
  let value = Math.floor((power * atk) / 64);
  if (advantage === 1) value = Math.floor((value * 13) / 10);
  if (advantage === -1) value = Math.floor((value * 10) / 13);
  if (crit) value = Math.floor((value * 3) / 2);
  return Math.min(Math.max(value, 1), INT32_MAX) | 0;
}

/** Interpolates, rounding down. Beyond either end the table is flat. */
export function tableAt(table: Table, x: number): number {
  const next = table.findIndex((point) => point[0] > x);
  if (next === 0) return table[0][1];
  if (next === -1) return table[table.length - 1][1];
  const [x0, y0] = table[next - 1];
  const [x1, y1] = table[next];
  return y0 + Math.floor(((y1 - y0) * (x - x0)) / (x1 - x0));
}
