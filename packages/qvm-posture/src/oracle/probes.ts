import { SplitMix64 } from "@tickwork/determinism";
import { floatFromBits, floatToBits } from "../binary32.ts";
import { BASE_STATE, type PostureState } from "./state.ts";

export interface Probe {
  /** The group and a number from 0 within it, such as `speed/12`. */
  readonly id: string;
  readonly input: PostureState;
}

type Axis = readonly Partial<PostureState>[];

const axis = (name: keyof PostureState, ...values: number[]): Axis =>
  values.map((value) => ({ [name]: value }));

const VELOCITIES: Axis = [
  { vx: 299 },
  { vx: 300 },
  { vy: -300 },
  { vx: 180, vy: 240 },
  // One step under 240, where only binary32 rounding brings the speed to 300.
  { vx: 180, vy: floatFromBits(0x436fffff) },
  { vz: 400 },
  { vx: 400, vy: -400 },
];

const GROUPS: Record<string, readonly Axis[]> = {
  transition: [
    axis("flags", 0, 1, 2, 3, 4, 9),
    axis("up", -1, 0),
    axis("level", 0, 1, 2),
    axis("timer", 0, 1),
    axis("ground", 0, 1023),
    axis("trace0", 0, 1),
  ],
  early: [
    [{ type: 3 }, { f240: 1 }, { type: 3, f240: 1 }, { type: 4 }],
    axis("flags", 0, 1),
    axis("up", -127, 0),
  ],
  resource: [
    axis("resource", -1, 0, 2999, 3000, 3001, 30000, 16777219, 2147483647),
    axis("ground", 0, 1023),
    axis("flags", 0, 1),
    axis("up", -127),
  ],
  animation: [
    axis("animation", 1, 24, 25, 26, 128, 153, 281),
    axis("flags", 0, 1),
    axis("trace0", 0, 1),
  ],
  speed: [VELOCITIES, axis("up", -11, -10, -9, 0), axis("eflags", 4, 5)],
};

/** The 420 probes. Each group is a product over the base state, last axis fastest. */
export function standardProbes(): Probe[] {
  return Object.entries(GROUPS).flatMap(([group, axes]) =>
    axes
      .reduce<PostureState[]>(
        (states, steps) => states.flatMap((state) => steps.map((step) => ({ ...state, ...step }))),
        [BASE_STATE],
      )
      .map((input, i) => ({ id: `${group}/${i}`, input })),
  );
}

/** Random states that lean to the rule's boundaries. Probe `i` does not depend on `count`. */
export function randomProbes(count: number, seed: number): Probe[] {
  const random = SplitMix64.stream(seed, "posture");
  const pick = (...values: number[]): number => values[random.bound(values.length)];
  const word = (...usual: number[]): number =>
    random.bound(12) === 0 ? random.next() | 0 : pick(...usual);
  const velocity = (): { vx: number; vy: number } => {
    const vx = Math.fround((random.bound(2 ** 25) / 2 ** 24 - 1) * 300);
    if (random.bound(3) === 0)
      return { vx: Math.fround(vx * pick(1, 2, 1e-25, 1e30)), vy: pick(0, 200) };
    // Within a few steps of a speed of 300, where the order of rounding decides.
    const onCircle = floatToBits(Math.sqrt(300 * 300 - vx * vx));
    return { vx, vy: pick(1, -1) * floatFromBits(Math.max(0, onCircle + random.bound(7) - 3)) };
  };
  return Array.from({ length: count }, (_, i) => ({
    id: `random/${i}`,
    input: {
      type: word(0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4),
      f240: random.bound(16) === 0 ? word(1, -1) : 0,
      flags: word(0, 0, 0, 1, 1, 1, 2, 3, 4, 5, 8, 9, 0x4010, 0x4011),
      up: pick(-128, -127, -11, -10, -9, -1, 0, 0, 1, 127, random.bound(256) - 128),
      level: word(-1, 0, 0, 1, 1, 2, 3),
      timer: word(0, 0, 0, 0, 0, 0, 0, 1, 200, -1),
      ground: word(0, 1022, 1023, 1023, 1024),
      resource: word(-1, 0, 2999, 3000, 3001, 30000, 2 ** 24 + random.bound(2 ** 26)),
      animation: word(0, 24, 25, 25, 26, 128, 153, 281),
      eflags: word(0, 1, 5, -1),
      w92: word(99),
      client: word(7, 0, 63),
      mask: word(BASE_STATE.mask),
      trace0: word(0, 0, 1, -1),
      ...velocity(),
      vz: pick(0, 400, -400),
    },
  }));
}
