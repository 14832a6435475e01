import { quote, validate } from "@tickwork/documents";
import * as z from "zod";

/** A whole number from 0 to 2^64 - 1. Above 2^53 a number loses digits, so give those as text. */
export type Seed = number | bigint | string;

const isSeed = (text: string): boolean =>
  /^(0|[1-9]\d{0,19})$/.test(text) && BigInt(text) < 2n ** 64n;

const expecting =
  (how: string) =>
  ({ input }: { input?: unknown }): string =>
    `Expected a whole number from 0 to 2^64 - 1, ${how}${input === undefined ? "" : `, not ${quote(input)}`}.`;

const stored = { error: expecting("in quotes and with no leading zero") };
const typed = { error: expecting("with no leading zero, and in quotes if it is over 2^53") };

/** A seed as logs and tickets store it. */
export const seedSchema = z.string(stored).refine(isSeed, stored);

/** A seed as a person or a program gives it. It comes out in the stored form. */
export const typedSeedSchema = z
  .union([z.string(), z.number()], typed)
  .refine(
    (seed) => (typeof seed === "string" ? isSeed(seed) : Number.isSafeInteger(seed) && seed >= 0),
    typed,
  )
  .transform(String);

/** Throws a ProblemError. */
export function readSeed(seed: Seed): string {
  const value = typeof seed === "bigint" ? String(seed) : seed;
  return validate(typedSeedSchema, value, { code: "shape", path: ["seed"] });
}
