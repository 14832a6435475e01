// A result that is not finite is a fault.

/** So that `ceil(100 * 1.1)` is 110, as a designer means it. */
const WHOLE_TOLERANCE = 1e-12;

export function floor(x: number): number {
  const above = Math.ceil(x);
  const isNearer = above - x <= 0.5;
  return isNearer && above - x <= WHOLE_TOLERANCE * Math.abs(x) ? above : Math.floor(x);
}

export function ceil(x: number): number {
  return -floor(-x);
}

export function mod(a: number, b: number): number {
  return a - b * Math.floor(a / b);
}

/** Square and multiply, because `Math.pow` differs between runtimes. */
export function pow(x: number, n: number): number {
  if (!Number.isInteger(n) || n < 0) return Number.NaN;
  let bit = 1;
  while (bit * 2 <= n) bit *= 2;
  let result = 1;
  for (let rest = n; bit >= 1; bit /= 2) {
    result *= result;
    if (rest >= bit) {
      result *= x;
      rest -= bit;
    }
  }
  return result;
}
