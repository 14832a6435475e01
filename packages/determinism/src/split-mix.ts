import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { fnv64Words } from "./fnv.ts";
import { joinWords, productHigh } from "./uint64.ts";

/** A whole number in 0..2^64 - 1. A string holds its decimal digits. */
export type Seed = number | bigint | string;

const WORD = 2 ** 32;

/** SplitMix64 (Steele, Lea and Flood, 2014) on 32-bit words. It is also a pure-rand generator. */
export class SplitMix64 implements RandomGenerator {
  private high: number;
  private low: number;
  private outputHigh = 0;
  private outputLow = 0;

  private constructor(high: number, low: number) {
    this.high = high | 0;
    this.low = low | 0;
  }

  static fromSeed(seed: Seed): SplitMix64 {
    if (typeof seed === "number" && Number.isSafeInteger(seed) && seed >= 0) {
      return new SplitMix64(Math.floor(seed / WORD), seed);
    }
    const exact = typeof seed === "bigint" || (typeof seed === "string" && /^\d+$/.test(seed));
    const value = exact ? BigInt(seed) : -1n;
    if (value !== BigInt.asUintN(64, value)) {
      throw new RangeError(`A seed is a whole number from 0 to 2^64 - 1, not ${seed}.`);
    }
    return new SplitMix64(Number(value >> 32n), Number(value & 0xffffffffn));
  }

  /** Resumes from what `getState` returned. */
  static fromState(state: readonly number[]): SplitMix64 {
    return new SplitMix64(state[0], state[1]);
  }

  /** The stream of one purpose under a seed. Drawing from it shifts no other label's stream. */
  static stream(seed: Seed, label: string): SplitMix64 {
    return SplitMix64.labelled(label)(SplitMix64.fromSeed(seed));
  }

  /** `stream` for hot loops: hashes the label once. The root generator is left as it was. */
  static labelled(label: string): (root: SplitMix64) => SplitMix64 {
    if (label === "") throw new RangeError("A stream's label cannot be empty.");
    const [high, low] = fnv64Words(label);
    return (root) => {
      const stream = root.clone();
      stream.advance();
      stream.high = stream.outputHigh ^ high;
      stream.low = stream.outputLow ^ low;
      return stream;
    };
  }

  private advance(): void {
    let low = (this.low + 0x7f4a7c15) | 0;
    let high = (this.high + (0x9e3779b9 | 0) + (low >>> 0 < 0x7f4a7c15 ? 1 : 0)) | 0;
    this.low = low;
    this.high = high;

    low ^= (low >>> 30) | (high << 2);
    high = productHigh(high ^ (high >>> 30), low, 0xbf58476d | 0, 0x1ce4e5b9);
    low = Math.imul(low, 0x1ce4e5b9);

    low ^= (low >>> 27) | (high << 5);
    high = productHigh(high ^ (high >>> 27), low, 0x94d049bb | 0, 0x133111eb);
    low = Math.imul(low, 0x133111eb);

    this.outputLow = low ^ ((low >>> 31) | (high << 1));
    this.outputHigh = high ^ (high >>> 31);
  }

  /** The high word of the next output, signed as pure-rand requires. */
  next(): number {
    this.advance();
    return this.outputHigh;
  }

  nextBigInt(): bigint {
    this.advance();
    return joinWords(this.outputHigh, this.outputLow);
  }

  /** An unbiased whole number in [0, n), for n in 1..2^32. Always draws, even for n = 1. */
  bound(n: number): number {
    if (!(Number.isInteger(n) && n >= 1 && n <= WORD)) {
      throw new RangeError(`A bound is a whole number from 1 to 2^32, not ${n}.`);
    }
    // The outputs to discard lie below 2^64 mod n, so their high word is 0.
    do this.advance();
    while (this.outputHigh === 0 && this.outputLow >>> 0 < Number(2n ** 64n % BigInt(n)));
    // Long division in steps that stay below 2^52, where doubles are exact.
    const upper = remainder((this.outputHigh >>> 0) * 0x10000 + (this.outputLow >>> 16), n);
    return remainder(upper * 0x10000 + (this.outputLow & 0xffff), n);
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
    return this.bound(1_000_000) < ppm;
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
    return new SplitMix64(this.high, this.low);
  }

  getState(): readonly number[] {
    return [this.high, this.low];
  }
}

function remainder(dividend: number, divisor: number): number {
  return dividend - Math.floor(dividend / divisor) * divisor;
}
