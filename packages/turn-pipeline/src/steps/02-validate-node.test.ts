import { expect, test } from "vitest";
import { after, codeOf, goto, session } from "../testing/toy.ts";

test("the turn that enters an ending completes, and the next is rejected", () => {
  const it = after(goto("end"));
  expect([it.state.node, it.clock, it.choices]).toEqual(["end", "08:05", []]);
  expect(codeOf(it.wait)).toBe("game_over");
});

test("a node that the game lacks is rejected", () => {
  const it = session();
  it.state = { ...it.state, node: "lost" };
  expect(codeOf(it.wait)).toBe("node_missing");
});
