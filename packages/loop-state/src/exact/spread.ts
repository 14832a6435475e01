/** Smaller probabilities are dropped: they are near the least double, where arithmetic is slow. */
const NEGLIGIBLE = 1e-290;

/** A state's probability, spread over the values `first`, `first + 1`, … of the counter. */
export interface Spread {
  readonly first: number;
  readonly chances: readonly number[];
  /** The extremes that the counter can have, however unlikely. */
  readonly least: number;
  readonly most: number;
}

export interface Inflow {
  readonly spread: Spread;
  readonly shift: number;
  readonly probability: number;
}

/** `spend` hears of the width of the result before it is made. */
export function combine(inflows: readonly Inflow[], spend: (width: number) => void): Spread {
  let [first, past, least, most] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { spread, shift } of inflows) {
    least = Math.min(least, spread.least + shift);
    most = Math.max(most, spread.most + shift);
    if (spread.chances.length === 0) continue;
    first = Math.min(first, spread.first + shift);
    past = Math.max(past, spread.first + shift + spread.chances.length);
  }
  const width = Math.max(0, past - first);
  spend(width);
  const sums = new Array<number>(width).fill(0);
  for (const { spread, shift, probability } of inflows) {
    const { chances } = spread;
    const offset = (spread.first + shift - first) | 0;
    for (let i = 0; i < chances.length; i++) sums[offset + i] += probability * chances[i];
  }
  let [from, to] = [0, width];
  while (to > 0 && sums[to - 1] <= NEGLIGIBLE) to--;
  while (from < to && sums[from] <= NEGLIGIBLE) from++;
  return {
    first: first + from,
    chances: to - from === width ? sums : sums.slice(from, to),
    least,
    most,
  };
}

/** Each possible value of the counter that is not negligible, and the two extremes. */
export function entriesOf({
  first,
  chances,
  least,
  most,
}: Spread): [value: number, chance: number][] {
  const likely = chances.flatMap((chance, i): [number, number][] =>
    chance > 0 ? [[first + i, chance]] : [],
  );
  return [...likely, [least, Number.MIN_VALUE], [most, Number.MIN_VALUE]];
}
