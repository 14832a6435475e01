import { expect, test } from "vitest";
import { after, codeOf, goto, mark, node, session } from "../testing/toy.ts";

const leaving = (more) => node("hub", `on_enter: [${mark(1)}], on_exit: [${mark(3)}], ${more}`);

test("a goto runs on_exit, then on_enter, then one pass of triggers", () => {
  const it = session(
    leaving(
      `choices: [{ id: c, prompt: C, on_select: [${goto("end")}, ${goto("next")}, ${mark(2)}] }]`,
    ),
    node(
      "next",
      `on_enter: [${mark(4)}], triggers: [{ on_select: [${mark(5)}, ${goto("last")}] }, { on_select: [${mark(9)}] }]`,
    ),
    node("last", `on_enter: [${mark(6)}], triggers: [{ on_select: [${mark(7)}] }]`),
  ).choose("c");
  expect([it.log, it.state.nodes_history.flat()]).toEqual([123456, ["hub", "next", "last"]]);
  expect(it.wait().log).toBe(1234567);
});

test("the start node's on_enter runs once: on an AI action, or else before its on_exit", () => {
  const it = session(leaving(""));
  expect([it.go("yard").log, it.wait().log, it.wait().log]).toEqual([0, 1, 1]);
  expect(session(leaving(`triggers: [{ on_select: [${goto("next")}] }]`)).go("yard").log).toBe(13);
});

test("a goto to the current node does nothing, and an ending runs no trigger", () => {
  expect(session(leaving(`triggers: [{ on_select: [${goto("hub")}] }]`)).wait().log).toBe(1);
  const ending = `nodes: [{ id: end, type: ending, title: E, ending_id: e, triggers: [{ on_select: [${mark(1)}] }] }]`;
  expect(after(goto("end"), ending).log).toBe(0);
});

test("32 transitions in a turn are allowed, and 33 abort it", () => {
  const chain = (length) =>
    Array.from({ length }, (_, i) =>
      node(`n${i}`, i + 1 < length ? `on_enter: [${goto(`n${i + 1}`)}]` : ""),
    );
  expect(after(goto("n0"), ...chain(32)).state.node).toBe("n31");
  expect(codeOf(() => after(goto("n0"), ...chain(33)))).toBe("limit_exceeded");
});

test("a goto from steps 9 to 12 is followed at the end, without triggers", () => {
  const arc = `arcs: [{ id: a, title: A, stages: [{ id: s, title: S, when: always, on_enter: [${goto("next")}] }] }]`;
  const it = session(
    arc,
    node("next", `on_enter: [${mark(1)}], triggers: [{ on_select: [${mark(2)}] }]`),
  ).wait();
  expect([it.state.node, it.log]).toEqual(["next", 1]);
});
