import { validate } from "@tickwork/documents";
import * as z from "zod";

/** What the helper reads. Each is an int32, except `up` (int8) and the velocities (binary32). */
export interface PostureState {
  readonly type: number;
  readonly f240: number;
  readonly flags: number;
  readonly up: number;
  readonly level: number;
  readonly timer: number;
  readonly ground: number;
  readonly resource: number;
  readonly animation: number;
  readonly eflags: number;
  readonly w92: number;
  readonly client: number;
  readonly mask: number;
  /** The first word of the trace's result, if the helper asks for one. 0 means room to stand. */
  readonly trace0: number;
  readonly vx: number;
  readonly vy: number;
  readonly vz: number;
}

export type Vector<Float = number> = readonly [Float, Float, Float];

export type PostureRequest<Float = number> =
  | { readonly kind: "animation"; readonly animation: number }
  | {
      readonly kind: "trace";
      /** Both are `"position"`: the box is tested where the player is. */
      readonly start: string;
      readonly end: string;
      readonly mins: Vector<Float>;
      readonly maxs: Vector<Float>;
      readonly client: number;
      readonly mask: number;
    }
  | { readonly kind: "sqrt"; readonly argument: Float };

/** Every word that the helper may write, as it leaves it, and its requests in order. */
export interface PostureOutcome<Float = number> {
  readonly flags: number;
  readonly timer: number;
  readonly resource: number;
  readonly w92: number;
  readonly eflags: number;
  readonly height: number;
  readonly mins: Vector<Float>;
  readonly maxs: Vector<Float>;
  readonly requests: readonly PostureRequest<Float>[];
}

/** The state that every probe starts from, and that fills the fields a caller leaves out. */
export const BASE_STATE: PostureState = Object.freeze({
  type: 0,
  f240: 0,
  flags: 0,
  up: 0,
  level: 0,
  timer: 0,
  ground: 0,
  resource: 5000,
  animation: 0,
  eflags: 5,
  w92: 99,
  client: 7,
  mask: 0x2010001,
  trace0: 0,
  vx: 0,
  vy: 0,
  vz: 0,
});

const binary32 = z.number().refine((value) => Math.fround(value) === value, {
  error: ({ input }) => {
    const nearest = Math.fround(input as number);
    return Number.isFinite(nearest)
      ? `${input} is not a binary32 value; the nearest is ${nearest}.`
      : `${input} is too large for binary32.`;
  },
});

const NARROW: Record<string, z.ZodType<number>> = {
  up: z.int().min(-128).max(127),
  vx: binary32,
  vy: binary32,
  vz: binary32,
};
// A word has no negative zero.
const int32 = z.int32().transform((value) => value | 0);

const stateSchema = z.strictObject(
  Object.fromEntries(
    Object.entries(BASE_STATE).map(([name, base]) => [name, (NARROW[name] ?? int32).default(base)]),
  ),
);

/** A whole, checked state. Throws a ProblemError for a value that the game could not hold. */
export function postureState(fields: Partial<PostureState> = {}): PostureState {
  return { ...BASE_STATE, ...validate(stateSchema, fields) };
}
