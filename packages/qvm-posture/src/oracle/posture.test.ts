import { describe, expect, test } from "vitest";
import { explainPosture, floatFromBits, posture } from "../index.ts";
import { ROWS } from "../testing/rows.ts";

const kinds = (state) =>
  posture(state).requests.map((request) => request.animation ?? request.kind);
const stance = (state) => [posture(state).maxs[2], posture(state).height];

test("the oracle matches all 2,000 rows that other engines printed", () => {
  expect(ROWS).toHaveLength(2000);
  const actual = ROWS.map(({ state }) => {
    const { mins, maxs, requests, ...words } = posture(state);
    const [request, trace] = ["animation", "trace"].map((kind) =>
      requests.find((each) => each.kind === kind),
    );
    return {
      ...words,
      max_z: maxs[2],
      request: request?.animation ?? 0,
      trace_max_z: trace?.maxs[2] ?? 0,
    };
  });
  expect(actual).toEqual(ROWS.map(({ expected }) => expected));
});

describe("bounds and height", () => {
  test.each([{ type: 3 }, { f240: 1 }, { f240: -1 }])(
    "%o returns early with height -16 and the first bounds, and skips all other work",
    (early) => {
      expect(posture({ ...early, up: -1 })).toEqual({
        flags: 0,
        timer: 0,
        resource: 5000,
        w92: 99,
        eflags: 5,
        height: -16,
        mins: [-15, -15, -24],
        maxs: [15, 15, 45],
        requests: [],
      });
    },
  );
  test.each([2, 4])("type %i does not return early", (type) =>
    expect(posture({ type }).height).toBe(38),
  );
  test("mask 1 selects top 24 and height 20, even when swimming", () =>
    expect(stance({ flags: 1, timer: 1, animation: 25 })).toEqual([24, 20]));
  test.each([25, 153])("animation %i selects top 10 and height -5", (animation) =>
    expect(stance({ animation })).toEqual([10, -5]),
  );
  test.each([0, 24, 26, 128, 281])("animation %i selects top 45 and height 38", (animation) =>
    expect(stance({ animation })).toEqual([45, 38]),
  );
  test("the horizontal bounds and the bottom never change", () => {
    const boxes = ROWS.map(({ state }) => posture(state)).map(
      ({ mins, maxs }) => `${mins} ${maxs.slice(0, 2)}`,
    );
    expect(new Set(boxes)).toEqual(new Set(["-15,-15,-24 15,15"]));
  });
});

describe("crouching", () => {
  test.each([{ up: -1 }, { flags: 2 }, { up: -1, level: 1 }, { up: -1, level: -1 }])(
    "%o sets mask 1, requests animation 36, sets timer 200 and costs 3000",
    (state) => {
      expect(posture(state)).toMatchObject({
        flags: (state.flags ?? 0) | 1,
        timer: 200,
        resource: 2000,
      });
      expect(kinds(state)).toEqual([36, "sqrt"]);
    },
  );
  test.each([
    { up: 0 },
    { flags: 4 },
    { flags: 8 },
    { flags: 6, up: 0 },
    { level: 2 },
    { timer: 1 },
    { timer: -1 },
  ])("%o keeps the player from crouching", (state) =>
    expect(posture({ up: -1, ...state })).toMatchObject({ height: 38, resource: 5000 }),
  );
  test.each([
    [-1, 0],
    [2999, 0],
    [3000, 0],
    [3001, 1],
    [16777219, 16774220],
    [2147483647, 2147480704],
    [-2147483648, 0],
  ])("resource %i becomes %i, through binary32 and a clamp at 0", (resource, left) =>
    expect(posture({ up: -1, resource }).resource).toBe(left),
  );
  test("ground 1023 bypasses the cost alone", () =>
    expect(posture({ up: -1, ground: 1023, resource: -1 })).toMatchObject({
      flags: 1,
      timer: 200,
      resource: -1,
    }));
  test("an existing mask 1 bypasses the cost, the request and the timer", () => {
    expect(posture({ up: -1, flags: 1 })).toMatchObject({ flags: 1, timer: 0, resource: 5000 });
    expect(kinds({ up: -1, flags: 1 })).toEqual(["sqrt"]);
  });
});

describe("standing up", () => {
  test("the trace has the position twice, the standing top 45, client 7 and mask 0x2010001", () =>
    expect(posture({ flags: 1, trace0: 1 }).requests[0]).toEqual({
      kind: "trace",
      start: "position",
      end: "position",
      mins: [-15, -15, -24],
      maxs: [15, 15, 45],
      client: 7,
      mask: 0x2010001,
    }));
  test("a zero first word clears mask 1 and w92, requests animation 37 and sets timer 200", () => {
    expect(posture({ flags: 17 })).toMatchObject({ flags: 16, w92: 0, timer: 200, height: 38 });
    expect(kinds({ flags: 17 })).toEqual(["trace", 37, "sqrt"]);
  });
  test.each([1, -1])("a first word of %i keeps mask 1 and top 24", (trace0) =>
    expect(posture({ flags: 1, trace0 })).toMatchObject({
      flags: 1,
      w92: 99,
      timer: 0,
      maxs: [15, 15, 24],
    }),
  );
  test.each([
    [{ timer: 1 }, false],
    [{ ground: 1023, level: 1 }, false],
    [{ ground: 1023, level: 2 }, true],
    [{ ground: 1022 }, true],
    [{ flags: 9, up: -1 }, true],
  ])("with %o, a trace is asked for: %s", (state, traced) =>
    expect(kinds({ flags: 1, ...state }).includes("trace")).toBe(traced),
  );
});

describe("speed", () => {
  test.each([
    [{ vx: 299 }, -2],
    [{ vx: 300 }, -1],
    [{ vx: 180, vy: 240 }, -1],
    [{ vx: 180, vy: floatFromBits(0x436fffff) }, -1],
    [{ vz: 400 }, -2],
    [{ vx: 300, up: -11 }, -1],
    [{ vx: 300, up: -9 }, -2],
  ])("with up -10 and %o, eflags -1 becomes %i", (state, eflags) =>
    expect(posture({ up: -10, eflags: -1, ...state }).eflags).toBe(eflags),
  );
  test("speed never sets mask 1", () =>
    expect(posture({ up: -10, vx: 400, eflags: 4 }).eflags).toBe(4));
  test("the square root is asked of the horizontal speed squared", () =>
    expect(posture({ vx: 180, vy: 240, vz: 9 }).requests).toEqual([
      { kind: "sqrt", argument: 90_000 },
    ]));
});

test.each([
  [{ up: 128 }, "at most 127"],
  [{ up: -129 }, "at least -128"],
  [{ flags: 2 ** 31 }, "at most 2147483647"],
  [{ timer: 0.5 }, "whole number"],
  [{ vx: 0.1 }, "the nearest is 0.10000000149011612"],
  [{ vy: Number.NaN }, "not NaN"],
  [{ vz: Number.POSITIVE_INFINITY }, "not Infinity"],
  [{ flag: 1 }, 'Did you mean "flags"'],
])("%o is refused", (state, message) => expect(() => posture(state)).toThrow(message));

test.each([
  [{ f240: 2 }, "early-return", "f240 is 2"],
  [{ flags: 2, ground: 1023 }, "crouch", "free"],
  [{ flags: 1, up: -1 }, "hold-crouch", "no cost"],
  [{ flags: 9, up: -1 }, "stand", "flags has mask 8"],
  [{ flags: 1, trace0: 3 }, "stand-blocked", "trace0 is 3"],
  [{ flags: 1, ground: 1023 }, "no-transition", "ground is 1023"],
  [{ up: -1, level: 2, timer: 5 }, "no-transition", "level is 2, above 1; timer is 5"],
])("%o is explained as %s", (state, branch, reason) => {
  expect(explainPosture(state).branch).toBe(branch);
  expect(explainPosture(state).reasons.join(" ")).toContain(reason);
});
