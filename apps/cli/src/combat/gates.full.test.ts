import { expect, test } from "vitest";
import { tickworkJson } from "../testing/cli.ts";

test("the example catalog passes every gate, and gives its report byte for byte", async () => {
  const args = ["combat", "gates", "fixtures/combat/combat-gates.json", "--check"];
  expect(await tickworkJson(args)).toMatchObject({ pass: true, unchanged: true });
}, 900_000);

test("its lane also passes every gate at four more seeds", async () => {
  // A sweep of one lane number, at the value that it has, plays the lane alone.
  const sweep = ["--vary", "start_dds=50", "--seed", "1,7,8,2026"];
  const args = ["combat", "sweep", "fixtures/combat/combat-gates.json", ...sweep];
  expect(await tickworkJson(args)).toMatchObject({ current: 50, passing: [50] });
}, 900_000);
