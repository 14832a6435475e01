import { expect, test } from "vitest";
import { tickworkJson } from "../testing/cli.ts";

test("explore covers all of the example, and the thread count changes nothing", async () => {
  const explore = (threads) =>
    tickworkJson(["story", "explore", "fixtures/story/kite_fair", "--threads", threads]);
  const found = await explore("1");
  expect(JSON.stringify(await explore("3"))).toBe(JSON.stringify(found));
  for (const { reached, total } of Object.values(found.coverage)) expect(reached).toBe(total);
  expect([found.deadEnds, found.faults]).toEqual([[], []]);
});
