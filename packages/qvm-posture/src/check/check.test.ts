import { describe, expect, test } from "vitest";
import { checkPosture, checkQvm, loadQvm, posture } from "../index.ts";
import { outcomeOf } from "../oracle/posture.ts";
import { postureState } from "../oracle/state.ts";
import { fixture, patched } from "../testing/bytecode.ts";
import { ROWS } from "../testing/rows.ts";
import { differences } from "./compare.ts";
import { readOffsets } from "./layout.ts";
import { HelperRig } from "./rig.ts";

const fields = ({ mismatches }) => [
  ...new Set(mismatches.flatMap((each) => each.differences.map(({ field }) => field))),
];

describe("a function", () => {
  test("that agrees has no mismatch, on random probes too", async () =>
    expect(await checkPosture(posture, { random: 300 })).toMatchObject({
      probes: 720,
      mismatches: [],
    }));

  test("gets each differing field with the input and both values", async () => {
    const port = (state) => ({
      ...posture(state),
      ...(state.animation === 281 && { height: 1, maxs: [15, 15, -0] }),
    });
    const { mismatches } = await checkPosture(port);
    expect(mismatches).toHaveLength(4);
    expect(mismatches[0]).toMatchObject({
      id: "animation/24",
      input: { animation: 281 },
      differences: [
        { field: "height", expected: 38, actual: 1 },
        {
          field: "maxs[2]",
          expected: { value: 45, bits: "0x42340000" },
          actual: { bits: "0x80000000" },
        },
      ],
    });
  });

  test.each([
    ["requests", (outcome) => ({ ...outcome, requests: outcome.requests.toReversed() })],
    ["animation", (outcome) => ({ ...outcome, animation: 36 })],
  ])("is caught changing %s", async (field, change) =>
    expect(fields(await checkPosture((state) => change(posture(state))))).toEqual([field]),
  );

  test("that squares in double precision is caught by random probes", async () => {
    const port = (state) => {
      const outcome = posture(state);
      const argument = state.vx * state.vx + state.vy * state.vy;
      return {
        ...outcome,
        requests: outcome.requests.map((each) =>
          each.kind === "sqrt" ? { ...each, argument } : each,
        ),
      };
    };
    expect(
      (await checkPosture(port, { random: 200 })).mismatches.filter(({ id }) =>
        id.startsWith("random"),
      ),
    ).not.toEqual([]);
  });

  test.each([
    [() => ({ flags: "1" }), 'probe transition/0: flags  Expected a number, not "1"'],
    [() => null, "Expected an object, not null"],
    [() => Promise.reject(new Error("boom")), "threw on probe transition/0: Error: boom"],
  ])("that is broken gives a problem, not a mismatch (%#)", (port, message) =>
    expect(checkPosture(port)).rejects.toThrow(message),
  );
});

describe("a bytecode file", () => {
  const sound = loadQvm(fixture("qvm/posture.qvm"));
  const faulty = loadQvm(fixture("qvm/posture-faulty.qvm"));
  const indices = { helper: 20, animationHelper: 503 };
  const replacing = (from, to) =>
    patched("qvm/posture.qvm", (lines) => {
      lines[lines.indexOf(from, 20)] = to;
    });

  test("passes, with its frame pointer found and the whole helper run", () =>
    expect(checkQvm(sound, { ...indices, random: 2000 })).toMatchObject({
      probes: 2420,
      mismatches: [],
      warnings: [],
      helper: { first: 20, last: 502 },
      framePointer: { address: 1724 },
      traceLocal: 40,
      coverage: { instructions: 483, ran: 483, notRun: [] },
    }));

  test("with two planted faults fails exactly 10 probes", () => {
    const report = checkQvm(faulty, { helper: 20, animationHelper: 501 });
    expect([report.mismatches.length, fields(report)]).toEqual([10, ["resource", "eflags"]]);
  });

  test("with those faults fails 267 of the 2,000 rows: 43 on resource and 232 on eflags", () => {
    const rig = new HelperRig(faulty, {
      helper: 20,
      animationHelper: 501,
      framePointer: 1724,
      offsets: readOffsets(),
      budget: 1000,
    });
    const wrong = ROWS.map(({ state }) => postureState(state))
      .map((input) =>
        differences(outcomeOf(input), rig.observe({ id: "", input }).outcome).map(
          ({ field }) => field,
        ),
      )
      .filter((names) => names.length > 0);
    const on = (name) => wrong.filter((names) => names.includes(name)).length;
    expect([wrong.length, on("resource"), on("eflags")]).toEqual([267, 43, 232]);
  });

  test("that writes another word is caught, even if the value stays", () => {
    const { mismatches } = checkQvm(replacing("CONST 92", "CONST 96"), indices);
    expect(mismatches).toHaveLength(26);
    expect(mismatches[0].differences).toContainEqual({
      field: "ps+96",
      expected: "0, not written",
      actual: 0,
    });
  });

  test("that traces from another pointer is caught", () =>
    expect(fields(checkQvm(replacing("CONST 20", "CONST 24"), indices)).join()).toMatch(
      /^requests\[0\]\.(start|end)/,
    ));

  test("with up at another offset passes once that is given", () => {
    const moved = patched("qvm/posture.qvm", (lines) => {
      for (let i = 20; i < 503; i++) if (lines[i] === "CONST 27") lines[i] = "CONST 26";
    });
    expect(checkQvm(moved, indices).coverage.notRun).not.toEqual([]);
    expect(checkQvm(moved, { ...indices, offsets: { up: 26 } }).mismatches).toEqual([]);
  });

  test.each([
    [{}, /cannot start at 47422: the code ends at 1404.*bounds: 20\./],
    [{ ...indices, helper: 21 }, /is CONST, not ENTER, inside the function at 20/],
    [{ ...indices, animationHelper: 501 }, /animation helper cannot start at 501.*calls: 503\./],
    [{ ...indices, helper: 503 }, /cannot both be 503/],
    [{ ...indices, helper: 0 }, /reads no global address/],
    [{ helper: 503, animationHelper: 0 }, /reads addresses 4, 1724 equally often/],
    [{ ...indices, framePointer: 65_533 }, /cannot be at 65533/],
    [{ ...indices, budget: 100 }, /probe transition\/0 with budget-exhausted/],
    [{ ...indices, offsets: { vx: 12 } }, /offsets.vx.*overlap flags/],
    [{ ...indices, offsets: { vx: 33 } }, /multiple of 4/],
  ])("with %j gets a message that names the cause", (options, message) =>
    expect(() => checkQvm(sound, options)).toThrow(message),
  );

  test.each([
    [{ animationHelper: 0 }, "wrong-animation-helper"],
    [{ framePointer: 1728 }, "wrong-helper"],
  ])("with %j warns of the likely cause", (options, code) =>
    expect(checkQvm(sound, { ...indices, ...options }).warnings).toMatchObject([{ code }]),
  );
});
