import { expect, test } from "vitest";
import { quantileRank } from "./index.ts";

test("a percentile is the first sample that reaches it, as whole numbers work it out", () => {
  for (const count of [1, 2, 3, 10, 99, 100, 1000, 123_456_700])
    for (let percent = 0; percent <= 100; percent++) {
      const reaching = (BigInt(count * percent) + 99n) / 100n;
      expect(quantileRank(count, percent / 100)).toBe(Math.max(0, Number(reaching) - 1));
    }
});
