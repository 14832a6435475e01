// SplitMix64 again, for the inner loops of a battle. V8 turns this BigInt arithmetic on typed arrays
// into machine words, so a roll takes a third of the time of the general generator's.
import { fnv64 } from "@tickwork/determinism";

const GAMMA = 0x9e3779b97f4a7c15n;
const OUTPUT = new BigUint64Array([1n]);
const WORDS = new Uint32Array(OUTPUT.buffer);
const LOW = WORDS.indexOf(1);
const HIGH = 1 - LOW;

export class Dice {
  private readonly state = new BigUint64Array(1);

  constructor(seed: bigint) {
    this.state[0] = seed;
  }

  /** Gives the stream of this label under any seed. */
  static labelled(label: string): (seed: bigint) => Dice {
    const hash = BigInt(`0x${fnv64(label)}`);
    return (seed) => {
      const dice = new Dice(seed);
      dice.advance();
      dice.state[0] = OUTPUT[0] ^ hash;
      return dice;
    };
  }

  private advance(): void {
    let z = BigInt.asUintN(64, this.state[0] + 0x9e3779b97f4a7c15n);
    this.state[0] = z;
    z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    OUTPUT[0] = z ^ (z >> 31n);
  }

  output(): bigint {
    this.advance();
    return OUTPUT[0];
  }

  /** Passes over this many outputs. */
  skip(count: number): this {
    this.state[0] += BigInt(count) * GAMMA;
    return this;
  }

  /** An unbiased whole number in [0, n), for n in 1..2^20. */
  bound(n: number): number {
    do this.advance();
    while (WORDS[HIGH] === 0 && OUTPUT[0] < 2n ** 64n % BigInt(n));
    // The same remainder as the output's, and below 2^53.
    const folded =
      WORDS[HIGH] * (n === 1e6 ? 967_296 : 2 ** 32 - Math.floor(2 ** 32 / n) * n) + WORDS[LOW];
    return (folded - Math.floor(folded / n) * n) | 0;
  }

  roll(ppm: number): boolean {
    return this.bound(1e6) < ppm;
  }

  /** A shuffled copy. */
  shuffled<Item>(items: readonly Item[]): Item[] {
    const order = items.slice();
    for (let last = order.length - 1; last > 0; last--) {
      const pick = this.bound(last + 1);
      const item = order[pick];
      order[pick] = order[last];
      order[last] = item;
    }
    return order;
  }
}
