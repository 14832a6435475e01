import { expect, test } from "vitest";
import { tickworkJson } from "../testing/cli.ts";

test("the example catalog passes every gate, and gives its report byte for byte", async () => {
  const args = ["combat", "gates", "fixtures/combat/combat-gates.json", "--check"];
  expect(await tickworkJson(args)).toMatchObject({ pass: true, unchanged: true });
}, 900_000);
