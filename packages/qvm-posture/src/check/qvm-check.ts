import { sha256 } from "@tickwork/determinism";
import { type Problem, ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import { QVM_CHECK_LABELS } from "../oracle/reports.ts";
import type { QvmImage } from "../qvm/image.ts";
import { QVM_LIMITS } from "../qvm/limits.ts";
import type { Span } from "../qvm/listing.ts";
import type { Qvm } from "../qvm/machine.ts";
import { type CheckOptions, type CheckReport, judge, probesFor } from "./check.ts";
import { type Offsets, readOffsets } from "./layout.ts";
import { calleeHint, functionAt, guessFramePointer, helperHint } from "./locate.ts";
import { HelperRig } from "./rig.ts";

export interface QvmCheckOptions extends CheckOptions {
  /** The instruction index of the posture helper. Default 47422, as in the build described. */
  readonly helper?: number;
  /** That of the animation helper, which is recorded and not run. Default 39525. */
  readonly animationHelper?: number;
  /** The address of the global that points to the frame. Default: the one that is read most. */
  readonly framePointer?: number;
  readonly offsets?: Partial<Offsets>;
  /** Instructions for each probe. Default 100,000. */
  readonly budget?: number;
}

export interface QvmCheckReport extends CheckReport {
  readonly sha256: string;
  readonly helper: Span;
  readonly animationHelper: number;
  /** `reads` is how often the helper reads a guessed address, and null for a given one. */
  readonly framePointer: { readonly address: number; readonly reads: number | null };
  readonly offsets: Offsets;
  /** Where in its stack frame the helper has a trace written. It is not compared. */
  readonly traceLocal: number | null;
  readonly coverage: {
    readonly instructions: number;
    readonly ran: number;
    readonly notRun: readonly Span[];
  };
  /** Signs that the mismatches come from a wrong index or address, and not from the rule. */
  readonly warnings: readonly Problem[];
}

const optionsSchema = z.object({
  helper: z.int().min(0).default(47422),
  animationHelper: z.int().min(0).default(39525),
  framePointer: z.int().min(0).optional(),
  budget: z.int().min(1).default(100_000),
});

/** Compares the helper in a bytecode file with the oracle. One that cannot run gives a ProblemError. */
export function checkQvm(image: QvmImage, options: QvmCheckOptions = {}): QvmCheckReport {
  const given = validate(optionsSchema, options);
  const offsets = readOffsets(options.offsets);
  const probes = probesFor(options);
  const helper = functionAt(image, given.helper, "posture helper", () => helperHint(image));
  const { animationHelper } = given;
  functionAt(image, animationHelper, "animation helper", () => calleeHint(image, helper));
  if (animationHelper === helper.first) {
    const message = `The posture helper and the animation helper cannot both be ${animationHelper}.`;
    throw new ProblemError({ code: "bad-helper", message: message + helperHint(image) });
  }
  const framePointer =
    given.framePointer === undefined
      ? guessFramePointer(image, helper)
      : { address: given.framePointer, reads: null };
  requireBelowStack(image, framePointer.address);

  const rig = new HelperRig(image, { ...given, framePointer: framePointer.address, offsets });
  const seen = { height: false, animation: false };
  const mismatches = probes.flatMap((probe, done) => {
    const { outcome, strays } = rig.observe(probe);
    seen.height ||= outcome.height !== 0;
    seen.animation ||= outcome.requests.some(({ kind }) => kind === "animation");
    options.onProgress?.(done + 1, probes.length);
    return judge(probe, outcome, strays);
  });

  const warnings: Problem[] = [];
  if (!seen.height) {
    const message = `The function at ${helper.first} never set a height, so its index or the frame pointer is likely wrong.`;
    warnings.push({ code: "wrong-helper", message: message + helperHint(image) });
  } else if (!seen.animation) {
    const message = `The helper never called ${animationHelper}, so that is likely not the animation helper.`;
    warnings.push({ code: "wrong-animation-helper", message: message + calleeHint(image, helper) });
  }
  return {
    ...QVM_CHECK_LABELS,
    sha256: sha256(image.file),
    helper,
    animationHelper,
    framePointer,
    offsets,
    traceLocal: rig.traceLocal,
    coverage: coverageOf(rig.machine, helper),
    warnings,
    probes: probes.length,
    mismatches,
  };
}

function requireBelowStack({ memoryBytes }: QvmImage, address: number): void {
  const globalsEnd = Math.max(0, memoryBytes - QVM_LIMITS.stackBytes);
  if (address >= 0 && address + 4 <= globalsEnd) return;
  throw new ProblemError({
    code: "no-frame-pointer",
    message: `The frame pointer cannot be at ${address}: the file has ${globalsEnd} bytes of memory below its stack.`,
  });
}

function coverageOf(machine: Qvm, { first, last }: Span): QvmCheckReport["coverage"] {
  const notRun: { first: number; last: number }[] = [];
  let ran = 0;
  for (let index = first; index <= last; index++) {
    const gap = notRun.at(-1);
    if (machine.hasRun(index)) ran++;
    else if (gap?.last === index - 1) gap.last = index;
    else notRun.push({ first: index, last: index });
  }
  return { instructions: last - first + 1, ran, notRun };
}
