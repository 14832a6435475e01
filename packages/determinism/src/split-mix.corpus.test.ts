import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpusPath } from "../../../scripts/corpus.mjs";
import { SplitMix64 } from "./index.ts";

const { rng } = JSON.parse(readFileSync(corpusPath("vectors/combat-arithmetic.json"), "utf8"));

test("seeds, streams and bounds equal the published vectors", () => {
  const stream = (label) => SplitMix64.stream(rng.match_seed, label);
  expect(SplitMix64.fromSeed(rng.match_seed).nextBigInt()).toBe(BigInt(rng.battle_seed));
  for (const [label, first] of Object.entries(rng.substreams))
    expect(stream(label).nextBigInt()).toBe(BigInt(first));
  for (const { label, bound, expected } of rng.bounded)
    expect(stream(label).boundBigInt(BigInt(bound))).toBe(BigInt(expected));
});
