import { expect, test } from "vitest";
import { home, LIGHT, node, session } from "../testing/toy.ts";

const choice = (id, more = "") =>
  `{ id: ${id}, prompt: ${id.toUpperCase()}, on_select: [${LIGHT}], ${more} }`;

test("node, event, movement and action choices come in order, and the first id wins", () => {
  const { result } = session(
    node(
      "hub",
      `on_enter: [{ type: unlock, actions: [z, y, x] }], dynamic_choices: [${choice("b")}], choices: [${choice("a")}, ${choice("no", "when: never")}]`,
    ),
    `events: [{ id: e, title: E, choices: [${choice("a")}, ${choice("c")}] }]`,
    "actions: [{ id: x, prompt: X, when: never }, { id: y, prompt: Y }, { id: z, prompt: Z, category: rest }]",
  ).wait();
  expect(result.choices.map(({ id, type, category }) => `${id} ${type} ${category}`)).toEqual([
    "a node_choice dialogue",
    "b node_choice dialogue",
    "c event_choice event",
    "move_yard movement movement",
    "z unlocked_action rest",
    "y unlocked_action action",
  ]);
  expect(result.choices[3]).toMatchObject({
    prompt: "Go to Yard",
    text: "Go to Yard",
    disabled: false,
    metadata: { direction: "n" },
  });
});

test("a locked way is disabled, and one to an undiscovered place is left out", () => {
  const ways = "[{ to: yard, direction: n, locked: true }, { to: attic, direction: u }]";
  const it = session(
    home(
      `{ id: hall, name: H, connections: ${ways} }, { id: yard, name: Y }, { id: attic, name: A, access: {} }`,
    ),
  ).wait();
  expect(it.result.choices).toMatchObject([{ id: "move_yard", disabled: true }]);
  expect([it.choose("move_yard").state.location, it.result.warnings[0].code]).toEqual([
    "hall",
    "choice_not_found",
  ]);
});
