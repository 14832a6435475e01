import fc from "fast-check";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { expect, test } from "vitest";
import { deriveGenerator, restoreGenerator, SplitMix64 } from "./index.ts";

const seeds = fc.bigInt({ min: 0n, max: 2n ** 64n - 1n });

/** The published algorithm, on BigInt. */
function reference(seed) {
  let state = seed;
  return () => {
    state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    let z = BigInt.asUintN(64, (state ^ (state >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    return z ^ (z >> 31n);
  };
}

test("outputs and bounds equal the algorithm worked on BigInt", () => {
  fc.assert(
    fc.property(seeds, fc.integer({ min: 1, max: 2 ** 32 }), (seed, n) => {
      const [ours, theirs] = [SplitMix64.fromSeed(seed), reference(seed)];
      for (let i = 0; i < 10; i++) {
        expect(ours.nextBigInt()).toBe(theirs());
        expect(ours.bound(n)).toBe(Number(theirs() % BigInt(n)));
      }
    }),
  );
});

test("an output below 2^64 mod n is discarded", () => {
  const seed = 2n ** 64n - 0x9e3779b97f4a7c15n;
  const theirs = reference(seed);
  expect(theirs()).toBe(0n);
  expect(SplitMix64.fromSeed(seed).bound(1_000_000)).toBe(Number(theirs() % 1_000_000n));
});

test("a stream starts at the seed's first output xor the label's FNV-1a 64", () => {
  const fnvOfFoobar = 0x85944171f73967e8n;
  const theirs = reference(reference(42n)() ^ fnvOfFoobar);
  for (const seed of [42, 42n, "42"]) {
    expect(SplitMix64.stream(seed, "foobar").getState()).toEqual(
      SplitMix64.fromSeed(reference(42n)() ^ fnvOfFoobar).getState(),
    );
  }
  const n = 2n ** 63n + 1n;
  let output = theirs();
  while (output < 2n ** 64n % n) output = theirs();
  expect(SplitMix64.stream(42, "foobar").boundBigInt(n)).toBe(output % n);
});

test("a shuffle swaps each item, from the last down, with one at or before it", () => {
  const theirs = reference(7n);
  const items = [0, 1, 2, 3, 4];
  for (let i = 4; i > 0; i--) {
    const j = Number(theirs() % BigInt(i + 1));
    [items[i], items[j]] = [items[j], items[i]];
  }
  expect(SplitMix64.fromSeed(7).shuffle([0, 1, 2, 3, 4])).toEqual(items);
});

test.each([-1, 1.5, 2 ** 53, 2n ** 64n, "", "0x10"])("seed %s is refused", (seed) => {
  expect(() => SplitMix64.fromSeed(seed)).toThrow(RangeError);
});

test("an empty label and a bound of 0 are refused", () => {
  expect(() => SplitMix64.stream(1, "")).toThrow(RangeError);
  expect(() => SplitMix64.fromSeed(1).bound(0)).toThrow(RangeError);
});

test("pure-rand draws evenly from it", () => {
  const rng = SplitMix64.fromSeed(1);
  const counts = [0, 0, 0];
  for (let i = 0; i < 30_000; i++) counts[uniformInt(rng, 0, 2)]++;
  // Five standard deviations of a binomial (30000, 1/3).
  for (const count of counts) expect(Math.abs(count - 10_000)).toBeLessThan(410);
});

test("derived generators of neighbouring seeds start far apart, and resume from their state", () => {
  const firsts = Array.from({ length: 2000 }, (_, seed) => deriveGenerator(seed, "loot"));
  expect(new Set(firsts.map((rng) => uniformInt(rng, 1, 100))).size).toBe(100);
  expect(restoreGenerator(firsts[0].getState()).next()).toBe(firsts[0].next());
});
