import { expect, test } from "vitest";
import { mark, session } from "../testing/toy.ts";

const arc = (stages, more = "") =>
  `arcs: [{ id: a, title: A, ${more} stages: [${stages.map((it, i) => `{ id: s${i}, title: S, ${it} }`)}] }]`;

test("an arc passes several stages in a turn, and skips a false one", () => {
  const it = session(
    arc([
      `when: always, on_enter: [${mark(1)}], on_exit: [${mark(2)}]`,
      "when: never",
      `when: always, on_enter: [${mark(3)}]`,
    ]),
  ).wait();
  expect([it.result.milestones_reached, it.log, it.state.arcs.a.stage]).toEqual([
    ["s0", "s2"],
    123,
    "s2",
  ]);
  expect(it.wait().result.milestones_reached).toEqual([]);
});

test.each([
  ["", "", ["s0", "s1"]],
  ["", "repeatable: true,", ["s0", "s1", "s0", "s1"]],
  ["once_per_game: false", "", ["s0", "s1", "s0"]],
])("a stage {%s} in an arc {%s} returns only once seen false", (ofStage, ofArc, history) => {
  const it = session(
    arc([`when: location.id == "hall", ${ofStage}`, `when: location.id == "yard"`], ofArc),
  );
  it.wait().wait().go("yard").go("hall").wait().go("yard");
  expect(it.state.arcs.a.history.flat()).toEqual(history);
});

test("the current stage is not entered again", () => {
  const it = session(arc([`when: location.id == "hall"`], "repeatable: true,"));
  expect(it.wait().go("yard").go("hall").state.arcs.a.history.flat()).toEqual(["s0"]);
});
