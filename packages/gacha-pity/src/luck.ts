import { type RandomGenerator, type Seed, SplitMix64 } from "@tickwork/determinism";
import { ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";

/** A number where a number can hold it, so that `7` and `"7"` give equal results. */
export const seedSchema = z.unknown().transform((seed, context): number | string => {
  try {
    SplitMix64.fromSeed(seed as Seed);
    return Number.isSafeInteger(Number(seed)) ? Number(seed) : `${seed}`;
  } catch (error) {
    context.addIssue({ code: "custom", message: (error as RangeError).message });
    return z.NEVER;
  }
});

/** A number from 0 up to, but not including, 1. It may ignore its arguments. */
export type Randomness = (pull: number, roll: "tier" | "item") => number;

/** Rolls that depend on the seed and the pull's number alone. Whoever learns the seed foresees them. */
export function seeded(seed: Seed): Randomness {
  validate(seedSchema, seed, { path: ["seed"], code: "bad-option" });
  return (pull, roll) => {
    const stream = SplitMix64.stream(seed, `${roll} ${pull}`);
    return fraction(stream.next(), stream.next());
  };
}

/** Rolls from the host's secure generator: pass `crypto`. */
export function secure(source: {
  getRandomValues(words: Uint32Array<ArrayBuffer>): unknown;
}): Randomness {
  const words = new Uint32Array(2);
  return () => {
    source.getRandomValues(words);
    return fraction(words[0], words[1]);
  };
}

function fraction(high: number, low: number): number {
  return ((high >>> 0) * 2 ** 21 + (low >>> 11)) / 2 ** 53;
}

/** The rolls of a function or of a pure-rand generator, each checked before a pull can use it. */
export function checkedRolls(random: Randomness | RandomGenerator): Randomness {
  const refuse = (wanted: string, value: unknown): never => {
    throw new ProblemError({ code: "bad-roll", message: `${wanted}, not ${quote(value)}.` });
  };
  if (typeof random === "function")
    return (pull, roll) => {
      const value = random(pull, roll);
      const isRoll = typeof value === "number" && value >= 0 && value < 1;
      return isRoll ? value : refuse("Randomness must give a number from 0 up to 1", value);
    };
  if (typeof random?.next !== "function")
    refuse("Expected secure(crypto), seeded(seed) or a pure-rand generator", random);
  const word = (): number => {
    const value = random.next();
    const wanted = "A generator's next() must give a whole number, as pure-rand 8 does";
    return Number.isInteger(value) ? value : refuse(wanted, value);
  };
  return () => fraction(word(), word());
}
