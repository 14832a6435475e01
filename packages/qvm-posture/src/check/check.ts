import { check, formatProblem, ProblemError, readSeed, validate } from "@tickwork/documents";
import * as z from "zod";
import { floatFromBits } from "../binary32.ts";
import { branchOf, type PostureBranch } from "../oracle/explain.ts";
import { outcomeOf } from "../oracle/posture.ts";
import { type Probe, randomProbes, standardProbes } from "../oracle/probes.ts";
import { type StateRecord, stateRecord } from "../oracle/records.ts";
import { CHECK_LABELS, type Labelled } from "../oracle/reports.ts";
import type { PostureOutcome, PostureState } from "../oracle/state.ts";
import { type Difference, differences } from "./compare.ts";

const RANDOM_PROBES_MAX = 100_000;

export interface CheckOptions {
  /** Seeded random probes to run after the 420. Default 0. */
  readonly random?: number;
  readonly seed?: number | string;
  readonly onProgress?: (done: number, count: number) => void;
}

export interface Mismatch {
  readonly id: string;
  readonly input: StateRecord;
  /** The branch that the oracle takes. */
  readonly branch: PostureBranch;
  readonly differences: readonly Difference[];
}

export interface CheckReport extends Labelled {
  readonly probes: number;
  /** One for each probe that fails. */
  readonly mismatches: readonly Mismatch[];
}

/** A port of the helper. It returns a `PostureOutcome`, or a promise of one. */
export type Candidate = (state: PostureState, id: string) => unknown;

const optionsSchema = z.object({
  random: z.int().min(0).max(RANDOM_PROBES_MAX).default(0),
});

export function probesFor(options: CheckOptions): Probe[] {
  const { random } = validate(optionsSchema, options);
  return [...standardProbes(), ...randomProbes(random, readSeed(options.seed ?? 1))];
}

/** No mismatch, or the one for this probe. */
export function judge(
  { id, input }: Probe,
  actual: PostureOutcome,
  others: readonly Difference[],
): Mismatch[] {
  const all = [...differences(outcomeOf(input), actual), ...others];
  return all.length === 0
    ? []
    : [{ id, input: stateRecord(input), branch: branchOf(input), differences: all }];
}

/** Compares a port with the oracle. One that throws or answers nonsense gives a ProblemError. */
export async function checkPosture(
  candidate: Candidate,
  options: CheckOptions = {},
): Promise<CheckReport> {
  const probes = probesFor(options);
  const mismatches: Mismatch[] = [];
  for (const [done, probe] of probes.entries()) {
    const answer = readAnswer(await ask(candidate, probe), probe.id);
    // A port may hand back its whole state, and then the words that are only read are checked too.
    const changed = READ_ONLY.flatMap((field) => {
      const [expected, actual] = [probe.input[field], answer[field]];
      return actual === undefined || actual === expected ? [] : [{ field, expected, actual }];
    });
    mismatches.push(...judge(probe, answer, changed));
    options.onProgress?.(done + 1, probes.length);
  }
  return { ...CHECK_LABELS, probes: probes.length, mismatches };
}

async function ask(candidate: Candidate, { id, input }: Probe): Promise<unknown> {
  try {
    return await candidate({ ...input }, id);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    const problem = {
      code: "candidate-failed" as const,
      message: `The candidate threw on probe ${id}: ${error}`,
    };
    throw Object.assign(new ProblemError(problem), { cause: error });
  }
}

const READ_ONLY = ["type", "f240", "up", "level", "ground", "animation"] as const;

const bits = z
  .string()
  .regex(/^0x[0-9a-f]{8}$/i, 'Expected the bits of a float, such as "0x42340000".')
  .transform((text) => floatFromBits(Number(text)));
const float = z.union(
  [
    z.number(),
    z.literal([Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]),
    z.nan(),
    bits,
    z.object({ bits }).transform((record) => record.bits),
  ],
  { error: 'Expected a number, or the bits of a float such as "0x42340000".' },
);
const vector = z.tuple([float, float, float]);
// A value that is merely wrong is a mismatch, so only the unsigned spelling of a word is folded.
const word = z.number().transform((value) => (value === value >>> 0 ? value | 0 : value));

const answerSchema = z.object({
  flags: word,
  timer: word,
  resource: word,
  w92: word,
  eflags: word,
  height: word,
  mins: vector,
  maxs: vector,
  requests: z.array(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("animation"), animation: word }),
      z.object({
        kind: z.literal("trace"),
        start: z.string(),
        end: z.string(),
        mins: vector,
        maxs: vector,
        client: word,
        mask: word,
      }),
      z.object({ kind: z.literal("sqrt"), argument: float }),
    ]),
  ),
  ...(Object.fromEntries(READ_ONLY.map((name) => [name, word.optional()])) as Record<
    (typeof READ_ONLY)[number],
    z.ZodOptional<typeof word>
  >),
});

function readAnswer(answer: unknown, id: string): z.output<typeof answerSchema> {
  const checked = check(answerSchema, answer);
  if (checked.ok) return checked.data;
  throw new ProblemError(
    checked.problems.map((problem) => ({
      code: "bad-answer",
      message: `In the answer to probe ${id}: ${formatProblem(problem)}`,
    })),
  );
}
