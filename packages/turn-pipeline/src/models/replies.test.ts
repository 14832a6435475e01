import fc from "fast-check";
import { expect, test } from "vitest";
import { session } from "../testing/toy.ts";
import { ThoughtFilter, withoutThoughts } from "./thoughts.ts";

const UNSAFE =
  '{"safety": {"ok": false, "reason": "A } and a \\" in <b>."}, "flags": {"lit": true}}';
const after = (checker) => session().wait({ writer: "Prose.", checker });

test.each([
  `<think>Perhaps {"safety": {"ok": true}}?</think>\n${UNSAFE}`,
  `Perhaps {"safety": {"ok": true}}?</think>${UNSAFE}`,
  `Here is the JSON: ${UNSAFE} I hope {that} helps.`,
  `<thinking>\`\`\`x\`\`\`</thinking>Sure:\n\`\`\`json\n${UNSAFE}\n\`\`\``,
])("the verdict in %j is read", (reply) => {
  expect(after(reply).result.safety).toEqual({
    ok: false,
    reason: 'A } and a " in <b>.',
    violations: [],
  });
});

test.each([
  "All is well.",
  '{"flags": {"lit": true}, "safety": {"ok": true}',
  '{safety: {"ok": false}, "inner": {"flags": {"lit": true}}}',
  `{"safety": {"ok": true}, "flags": {"lit": true}} No, wait: ${UNSAFE}`,
  '<think>{"safety": {"ok": true}, "flags": {"lit": true}}',
  '{"safety": "unsafe", "flags": {"lit": true}}',
  '{"safety": {"violations": ["gore"]}, "flags": {"lit": true}}',
  `{"result": ${UNSAFE}}`,
])("%j cannot be read, and is not safe", (reply) => {
  const { state, result } = after(reply);
  expect([state.flags.lit, result.safety]).toMatchObject([false, { ok: false, unchecked: true }]);
});

test("thinking is taken out however the chunks cut it, and other angle brackets stay", () => {
  const reply = "<think>a < b</think> One <thin line. <THINK>c</THINK>Two <";
  expect(withoutThoughts(reply)).toBe("One <thin line. Two <");
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(reply.length)), (cuts) => {
      const ends = [0, ...cuts.sort((a, b) => a - b)];
      const filter = new ThoughtFilter();
      const shown = ends.map((from, i) => filter.add(reply.slice(from, ends[i + 1]))).join("");
      expect(shown + filter.end()).toBe("One <thin line. Two <");
    }),
  );
});
