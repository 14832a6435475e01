// Where the helper finds each word, in its frame and in the player state.
import { ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";

export const FRAME_BYTES = 256;
export const PS_BYTES = 768;

/** Recovered. */
export const FRAME = { mask: 28, mins: 184, maxs: 196, level: 212, trace: 224, f240: 240 } as const;
// biome-ignore format: a table
export const PS = {
  type: 4, flags: 12, position: 20, ground: 68, timer: 72, animation: 76,
  w92: 92, eflags: 104, client: 140, height: 164, resource: 184,
} as const;

/** Inferred from Quake III. `ps` and `up` are in the frame, the velocities in the player state. */
export type Offsets = Readonly<Record<"ps" | "up" | "vx" | "vy" | "vz", number>>;

const wordIn = (bytes: number, inferred: number): z.ZodDefault<z.ZodInt> =>
  z
    .int()
    .min(0)
    .max(bytes - 4)
    .multipleOf(4, "Expected a multiple of 4.")
    .default(inferred);

const offsetsSchema = z.strictObject({
  ps: wordIn(FRAME_BYTES, 0),
  up: z
    .int()
    .min(0)
    .max(FRAME_BYTES - 1)
    .default(27),
  vx: wordIn(PS_BYTES, 32),
  vy: wordIn(PS_BYTES, 36),
  vz: wordIn(PS_BYTES, 40),
});

const VECTORS = ["mins", "maxs", "position"];

export function readOffsets(overrides: Partial<Offsets> = {}): Offsets {
  const offsets = validate(offsetsSchema, overrides, { path: ["offsets"] });
  const { ps, up, ...velocity } = offsets;
  for (const fields of [
    { ...FRAME, ps, up },
    { ...PS, ...velocity },
  ]) {
    const owners = new Map<number, string>();
    for (const [name, offset] of Object.entries(fields)) {
      for (
        let word = offset >> 2;
        word < (offset >> 2) + (VECTORS.includes(name) ? 3 : 1);
        word++
      ) {
        const message = `At offset ${offset} it would overlap ${owners.get(word)}.`;
        if (owners.has(word))
          throw new ProblemError({ code: "bad-field", message, path: ["offsets", name] });
        owners.set(word, name);
      }
    }
  }
  return offsets;
}
