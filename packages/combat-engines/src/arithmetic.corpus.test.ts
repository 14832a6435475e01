import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpusPath } from "../../../scripts/corpus.mjs";
import { damage } from "./index.ts";

const vectors = JSON.parse(readFileSync(corpusPath("vectors/combat-arithmetic.json"), "utf8"));

test.each(vectors.damage)("damage: $name", (vector) => {
  const { base_power, attacker_atk, chart, critical, expected } = vector;
  expect(damage(base_power, attacker_atk, chart, critical)).toBe(expected);
});
