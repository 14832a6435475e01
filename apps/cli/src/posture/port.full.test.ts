import { expect, test } from "vitest";
import { tickworkJson } from "../testing/cli.ts";

test("the Python port passes the checker", async () => {
  const args = ["posture", "check", "--random", "5000", "python3", "fixtures/posture/port.py"];
  expect(await tickworkJson(args)).toMatchObject({ probes: 5420, mismatches: [] });
});
