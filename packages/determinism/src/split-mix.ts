import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { fnv64 } from "./fnv.ts";

/** A whole number in 0..2^64 - 1. A string holds its decimal digits. */
export type Seed = number | bigint | string;

const WORD = 2 ** 32;
const GAMMA = 0x9e3779b97f4a7c15n;

// V8 turns BigInt arithmetic on typed arrays into machine words, which is three times as fast as
// arithmetic on halves. The latest output is kept here, so that its halves can be read as numbers.
const OUTPUT = new BigUint64Array([1n]);
const HALVES = new Uint32Array(OUTPUT.buffer);
const LOW = HALVES.indexOf(1);
const HIGH = 1 - LOW;

/** SplitMix64 (Steele, Lea and Flood, 2014). It is also a pure-rand generator. */
export class SplitMix64 implements RandomGenerator {
  private readonly state = new BigUint64Array(1);

  private constructor(state: bigint) {
    this.state[0] = state;
  }

  static fromSeed(seed: Seed): SplitMix64 {
    const isWhole =
      typeof seed === "bigint" ||
      (typeof seed === "string" ? /^\d+$/.test(seed) : Number.isSafeInteger(seed));
    const value = isWhole ? BigInt(seed) : -1n;
    if (value !== BigInt.asUintN(64, value)) {
      throw new RangeError(`A seed is a whole number from 0 to 2^64 - 1, not ${seed}.`);
    }
    return new SplitMix64(value);
  }

  /** Resumes from what `getState` returned. */
  static fromState([high, low]: readonly number[]): SplitMix64 {
    return new SplitMix64((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0));
  }

  /** The stream of one purpose under a seed. Drawing from it shifts no other label's stream. */
  static stream(seed: Seed, label: string): SplitMix64 {
    return SplitMix64.labelled(label)(SplitMix64.fromSeed(seed).state[0]);
  }

  /** `stream` for hot loops: it hashes the label once, and does not check the seeds. */
  static labelled(label: string): (seed: bigint) => SplitMix64 {
    if (label === "") throw new RangeError("A stream's label cannot be empty.");
    const hash = BigInt(`0x${fnv64(label)}`);
    return (seed) => {
      const stream = new SplitMix64(seed);
      stream.advance();
      stream.state[0] = OUTPUT[0] ^ hash;
      return stream;
    };
  }

  private advance(): void {
    // GAMMA is written out, because V8 keeps to machine words only for a literal.
    let z = BigInt.asUintN(64, this.state[0] + 0x9e3779b97f4a7c15n);
    this.state[0] = z;
    z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    OUTPUT[0] = z ^ (z >> 31n);
  }

  /** The high word of the next output, signed as pure-rand requires. */
  next(): number {
    this.advance();
    return HALVES[HIGH] | 0;
  }

  nextBigInt(): bigint {
    this.advance();
    return OUTPUT[0];
  }

  /** Passes over this many outputs at once. */
  skip(count: number): this {
    this.state[0] += BigInt(count) * GAMMA;
    return this;
  }

  /** An unbiased whole number in [0, n), for n in 1..2^32. Always draws, even for n = 1. */
  bound(n: number): number {
    if (!(Number.isInteger(n) && n >= 1 && n <= WORD)) {
      throw new RangeError(`A bound is a whole number from 1 to 2^32, not ${n}.`);
    }
    return n <= 2 ** 20 ? this.smallBound(n) : Number(this.boundBigInt(BigInt(n)));
  }

  private smallBound(n: number): number {
    // The outputs to discard lie below 2^64 mod n, so their high word is 0.
    do this.advance();
    while (HALVES[HIGH] === 0 && OUTPUT[0] < 2n ** 64n % BigInt(n));
    // This has the same remainder as the output, and is below 2^53, where doubles are exact.
    const folded = HALVES[HIGH] * remainder(WORD, n) + HALVES[LOW];
    return remainder(folded, n) | 0;
  }

  /** `bound` for n in 1..2^64 - 1. */
  boundBigInt(n: bigint): bigint {
    if (n < 1n || n >= 2n ** 64n) {
      throw new RangeError(`A bound is a whole number from 1 to 2^64 - 1, not ${n}.`);
    }
    const least = 2n ** 64n % n;
    let output = this.nextBigInt();
    while (output < least) output = this.nextBigInt();
    return output % n;
  }

  /** True with a chance in parts per million. Always draws, even for 0. */
  roll(ppm: number): boolean {
    return this.smallBound(1_000_000) < ppm;
  }

  /** Fisher-Yates, in place, from the last index down. */
  shuffle<Item>(items: Item[]): Item[] {
    for (let i = items.length - 1; i > 0; i--) {
      const other = this.bound(i + 1);
      const item = items[i];
      items[i] = items[other];
      items[other] = item;
    }
    return items;
  }

  clone(): SplitMix64 {
    return new SplitMix64(this.state[0]);
  }

  getState(): readonly number[] {
    OUTPUT[0] = this.state[0];
    return [HALVES[HIGH] | 0, HALVES[LOW] | 0];
  }
}

function remainder(dividend: number, divisor: number): number {
  return dividend - Math.floor(dividend / divisor) * divisor;
}
