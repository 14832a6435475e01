import { expect, test } from "vitest";
import { after, mark } from "../testing/toy.ts";

const apply = (id, more = "") =>
  `{ type: apply_modifier, target: player, modifier_id: ${id}, ${more} }`;
const timed = `modifiers: { library: [{ id: m, duration: 9, on_enter: [${mark(1)}], on_exit: [${mark(2)}] }] }`;

test("a modifier lasts its duration, and expires at 0", () => {
  const it = after(apply("m"), timed);
  expect([it.you.modifiers[0].minutes, it.wait().log, it.wait().log, it.you.modifiers]).toEqual([
    4,
    1,
    12,
    [],
  ]);
});

test("applying it again takes only an explicit duration, and runs no hook", () => {
  const it = after([apply("m", "duration: 30"), apply("m")], timed);
  expect([it.you.modifiers[0].minutes, it.log]).toEqual([25, 1]);
  expect(after([apply("m"), apply("m", "duration: 100")], timed).you.modifiers[0].minutes).toBe(95);
});

test("remove_modifier runs on_exit, and warns if there is nothing to remove", () => {
  const remove = "{ type: remove_modifier, target: player, modifier_id: m }";
  const it = after([apply("m"), remove, remove], timed);
  expect([it.log, it.result.warnings.length]).toEqual([12, 1]);
});

test.each([
  ["highest", "low high", "high"],
  ["highest", "high low", "high"],
  ["lowest", "low high", "low"],
  ["lowest", "high low", "low"],
  ["highest", "low twin", "twin"],
  ["all", "high low", "high low"],
])("in a group of %s, applying %s leaves %s", (rule, applied, left) => {
  const library = `modifiers: { stacking: { g: ${rule} }, library: [{ id: low, group: g }, { id: twin, group: g }, { id: high, group: g, priority: 1 }] }`;
  const it = after(
    applied.split(" ").map((id) => apply(id)),
    library,
  );
  expect(it.result.state_summary.modifiers.player.join(" ")).toBe(left);
});
