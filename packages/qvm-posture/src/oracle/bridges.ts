// Hands the helper's results to the three helpers that read them. Their own code is not known.
import { outcomeOf } from "./posture.ts";
import { BASE_STATE, type PostureOutcome, type PostureState, type Vector } from "./state.ts";

export interface Bridge<Float = number> {
  readonly id: string;
  readonly variant: string;
  readonly input: PostureState;
  readonly content: {
    readonly height: number;
    readonly sampleZ: Vector<Float>;
    readonly contents: Vector;
    readonly level: number;
  };
  readonly ground: {
    readonly mins: Vector<Float>;
    readonly maxs: Vector<Float>;
    readonly start: Vector<Float>;
    readonly end: Vector<Float>;
    readonly normal: Vector<Float>;
    readonly walkable: boolean;
    /** The game passes these two as well, to unknown effect. */
    readonly level: number;
    readonly flags: number;
  };
  readonly scale: { readonly resource: number; readonly speed: number; readonly scale: Float };
}

const f = Math.fround;

const VARIANTS: Record<string, Partial<PostureState>> = {
  standing: {},
  "crouch-grounded": { up: -127, resource: 2999 },
  "crouch-airborne": { up: -127, resource: 2999, ground: 1023 },
  "hold-crouch": { flags: 1, up: -127 },
  "stand-blocked": { flags: 1, trace0: 1 },
  stand: { flags: 1 },
  swimming: { animation: 153 },
  "early-return": { type: 3 },
};
const CONTENTS: readonly Vector[] = [
  [0, 0, 0],
  [32, 0, 0],
  [32, 32, 32],
];
const NORMALS: readonly Vector[] = [
  [0, 0, 1],
  [f(0.8), 0, f(0.6)],
];

/** Lava, slime and water. */
const LIQUID = 56;
const WALKABLE_NORMAL_Z = f(0.7);
const GROUND_PROBE_DEPTH = 0.25;
/** The one command for which the speeds are known: this, with right 0, up 0 and buttons 256. */
const FORWARD = 81;

/** The 48 bridges, at the origin: variants by contents by normals, last axis fastest. */
export function bridges(): Bridge[] {
  return Object.entries(VARIANTS)
    .flatMap(([variant, fields]) => {
      const input = { ...BASE_STATE, ...fields };
      const outcome = outcomeOf(input);
      return CONTENTS.map((contents) => sampleContent(outcome.height, contents)).flatMap(
        (content) =>
          NORMALS.map((normal) => ({
            variant,
            input,
            content,
            ground: traceGround(outcome, content.level, normal),
            scale: scaleCommand(outcome.resource),
          })),
      );
    })
    .map((bridge, i) => ({ id: `bridge/${i}`, ...bridge }));
}

function sampleContent(height: number, contents: Vector): Bridge["content"] {
  const dry = contents.findIndex((content) => (content & LIQUID) === 0);
  const sampleZ = [-23, -24 + Math.trunc((height + 24) / 2), height] as const;
  return { height, sampleZ, contents, level: dry < 0 ? contents.length : dry };
}

function traceGround(
  { mins, maxs, flags }: PostureOutcome,
  level: number,
  normal: Vector,
): Bridge["ground"] {
  const walkable = normal[2] >= WALKABLE_NORMAL_Z;
  return {
    mins,
    maxs,
    start: [0, 0, 0],
    end: [0, 0, -GROUND_PROBE_DEPTH],
    normal,
    walkable,
    level,
    flags,
  };
}

export function scaleCommand(resource: number): Bridge["scale"] {
  const speed = resource > 10 ? 340 : 220;
  return { resource, speed, scale: f(f(speed * FORWARD) / f(127 * FORWARD)) };
}
