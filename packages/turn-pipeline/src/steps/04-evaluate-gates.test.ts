import { expect, test } from "vitest";
import { after, ann, LIGHT, session } from "../testing/toy.ts";

const gates = ann(
  `gates: [{ id: chat, when: flags.lit, acceptance: A }, { id: hug, when: gates.ann.chat, refusal: R }]`,
);
const modifiers =
  "modifiers: { library: [{ id: warm, allow_gates: [chat] }, { id: cold, disallow_gates: [chat] }] }";
const apply = (id, who = "ann") => `{ type: apply_modifier, target: ${who}, modifier_id: ${id} }`;

test("a gate follows its condition within the turn, and may read an earlier gate", () => {
  expect(session(gates).wait().ann.gates).toEqual({ chat: false, hug: false });
  expect(after(LIGHT, gates).result.state_summary.gates).toEqual({
    ann: { chat: true, hug: true },
  });
});

test.each([
  [[apply("warm")], true],
  [[apply("warm", "player")], false],
  [[LIGHT, apply("cold")], false],
  [[apply("cold"), apply("warm")], false],
])("its owner's modifiers force it, and disallow wins: %j", (effects, isOpen) => {
  expect(after(effects, gates, modifiers).ann.gates.chat).toBe(isOpen);
});
