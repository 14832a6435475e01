/** Chances by pull number, from pull `from` on. */
export interface Series {
  readonly from: number;
  readonly chances: Float64Array;
}

/** Less than this could not change a double that is near 1, even summed over many pulls. */
export const NEGLIGIBLE = 1e-20;

export const end = ({ from, chances }: Series): number => from + chances.length;

/** Without its negligible tails, and whatever lies past the horizon. */
export function trimmed({ from, chances }: Series, horizon: number): Series {
  let [low, high] = [0, Math.max(0, Math.min(chances.length, horizon + 1 - from))];
  while (low < high && chances[low] < NEGLIGIBLE) low++;
  while (high > low && chances[high - 1] < NEGLIGIBLE) high--;
  return { from: from + low, chances: chances.subarray(low, high) };
}

export function total(parts: readonly Series[]): Series {
  if (parts.length <= 1) return parts[0] ?? { from: 0, chances: new Float64Array() };
  const from = parts.reduce((least, part) => Math.min(least, part.from), Infinity);
  const chances = new Float64Array(
    parts.reduce((most, part) => Math.max(most, end(part)), 0) - from,
  );
  for (const part of parts)
    for (let i = 0; i < part.chances.length; i++) chances[part.from - from + i] += part.chances[i];
  return { from, chances };
}

/** The sum of two independent waits. Four results share each load, which is three times as fast. */
export function convolve(a: Series, b: Series): Series {
  const [x, y] = [a.chances, b.chances];
  const length = x.length + y.length - 1;
  const chances = new Float64Array(length + 3);
  const padded = new Float64Array(x.length + 6);
  padded.set(x, 3);
  for (let t = 0; t < length; t += 4) {
    let sum0 = 0;
    let sum1 = 0;
    let sum2 = 0;
    let sum3 = 0;
    const low = Math.max(0, t - x.length + 1);
    const high = Math.min(y.length - 1, t + 3);
    let x1 = padded[t - low + 4];
    let x2 = padded[t - low + 5];
    let x3 = padded[t - low + 6];
    for (let j = low; j <= high; j++) {
      const x0 = padded[t - j + 3];
      const weight = y[j];
      sum0 += weight * x0;
      sum1 += weight * x1;
      sum2 += weight * x2;
      sum3 += weight * x3;
      x3 = x2;
      x2 = x1;
      x1 = x0;
    }
    chances[t] = sum0;
    chances[t + 1] = sum1;
    chances[t + 2] = sum2;
    chances[t + 3] = sum3;
  }
  return { from: a.from + b.from, chances: chances.subarray(0, length) };
}

export function cumulative({ from, chances }: Series): Series {
  const sums = chances.slice();
  for (let i = 1; i < sums.length; i++) sums[i] += sums[i - 1];
  return { from, chances: sums };
}

export function valueAt({ from, chances }: Series, pull: number): number {
  return chances[Math.min(pull - from, chances.length - 1)] ?? 0;
}
