import { expect, test } from "vitest";
import { after, mark, session } from "../testing/toy.ts";

const library = (fields) =>
  `modifiers: { library: [{ id: m, on_enter: [${mark(1)}], on_exit: [${mark(2)}], ${fields} }] }`;
const holders = (it) => Object.keys(it.result.state_summary.modifiers);

test("a condition with no {character} gives it to everyone, and runs the hooks once", () => {
  const it = session(library(`when: location.id == "yard"`));
  expect([holders(it.go("yard")), it.log]).toEqual([["player", "ann"], 1]);
  expect([holders(it.go("hall")), it.log]).toEqual([[], 12]);
});

test("{character} is tested for each", () => {
  const it = session(library(`when: "meters.{character}.trust == 10"`)).wait();
  expect([holders(it), it.log]).toEqual([["ann"], 1]);
});

test("a false condition does not remove what an effect applied", () => {
  const it = after(
    "{ type: apply_modifier, target: player, modifier_id: m }",
    library("when: never"),
  );
  expect(holders(it.wait())).toEqual(["player"]);
});

test("one that expires while its condition holds returns on the next turn", () => {
  const it = session(library("when: always, duration: 3"));
  expect([it.wait().log, it.wait().log, it.wait().log]).toEqual([1, 12, 121]);
});

test("an automatic newcomer loses a tie", () => {
  const rivals =
    "modifiers: { stacking: { g: highest }, library: [{ id: a, group: g, when: always }, { id: b, group: g, when: always }] }";
  expect(session(rivals).wait().result.state_summary.modifiers.player).toEqual(["a"]);
});
