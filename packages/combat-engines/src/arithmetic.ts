/** The id of a type: one of the built-in six, or of a catalog's own `types`. */
export type Temperament = string;

/** A type, with its row of the chart. */
export interface TypeRow {
  readonly id: Temperament;
  readonly name?: string;
  readonly strong_against?: readonly Temperament[];
  readonly weak_against?: readonly Temperament[];
}

const WHEEL = ["lazy", "playful", "curious", "sassy", "shy", "chaotic"];

/** Each beats the next two on the wheel, and loses to the two before it. */
export const BUILT_IN_TYPES: readonly TypeRow[] = WHEEL.map((id, i) => {
  const ahead = (steps: number): Temperament => WHEEL[(i + steps) % WHEEL.length];
  return { id, strong_against: [ahead(1), ahead(2)], weak_against: [ahead(4), ahead(5)] };
});

/** Advantage, neither, or disadvantage. */
export type Chart = 1 | 0 | -1;

/** Points `[x, y]` with x strictly rising. */
export type Table = readonly (readonly [number, number])[];

const INT32_MAX = 2 ** 31 - 1;

/** Give a catalog's `types` for its own chart. Throws a RangeError for a type that is not there. */
export function chart(
  attacker: Temperament | null,
  defender: Temperament | null,
  types: readonly TypeRow[] = BUILT_IN_TYPES,
): Chart {
  if (attacker === null || defender === null) return 0;
  const [row] = [attacker, defender].map((id) => {
    const found = types.find((type) => type.id === id);
    if (found) return found;
    throw new RangeError(`There is no type "${id}".`);
  });
  if (row.strong_against?.includes(defender)) return 1;
  return row.weak_against?.includes(defender) ? -1 : 0;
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
