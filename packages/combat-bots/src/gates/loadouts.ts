import type { SplitMix64 } from "@tickwork/determinism";

/** How many ways there are to pick k of n. Inexact only far above any limit. */
export function binomial(n: number, k: number): number {
  let ways = 1;
  for (let i = 1; i <= k; i++) ways = (ways * Math.max(0, n - k + i)) / i;
  return ways;
}

/** Every ascending list of k indices below n, in lexicographic order. */
export function combinations(n: number, k: number, first = 0): number[][] {
  if (k === 0) return [[]];
  return Array.from({ length: n - first - k + 1 }, (_, i) => first + i).flatMap((head) =>
    combinations(n, k - 1, head + 1).map((tail) => [head, ...tail]),
  );
}

/** `count` different ascending lists of k indices below n. There must be that many. */
export function sample(n: number, k: number, count: number, stream: SplitMix64): number[][] {
  const found = new Map<string, number[]>();
  while (found.size < count) {
    const shuffled = stream.shuffle(Array.from({ length: n }, (_, i) => i));
    const loadout = shuffled.slice(0, k).sort((a, b) => a - b);
    found.set(loadout.join(), loadout);
  }
  return [...found.values()];
}

export function pairCount(loadouts: number): number {
  return (loadouts * (loadouts - 1)) / 2;
}

/** The pair i < j that comes at this index in lexicographic order. */
export function pairAt(loadouts: number, index: number): [i: number, j: number] {
  let i = 0;
  let left = index;
  while (left >= loadouts - 1 - i) left -= loadouts - 1 - i++;
  return [i, i + 1 + left];
}
