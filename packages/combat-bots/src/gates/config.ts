import { careSchema, seedSchema } from "@tickwork/combat-engines/internal";
import { validate } from "@tickwork/documents";
import * as z from "zod";

const path = z.string().regex(/^\P{Cc}+$/u, "Expected a path.");

export const gatesConfigSchema = z
  .strictObject({
    v: z.literal(1),
    seed: seedSchema,
    catalog: path,
    report: path,
    guard_inputs: z.array(path),
    care: careSchema,
    policy: z.literal("max-level"),
    matches_per_pair: z
      .int()
      .min(4)
      .max(1_000_000)
      .multipleOf(4, "Expected a multiple of 4, so that each side has each slot equally often."),
    team_generator: z.enum(["all-3v3-combinations", "uniform-3-of-N"]),
    teams: z.int().min(3).nullable(),
    deck_generator: z.literal("uniform-8-of-N"),
    decks: z.int().min(1).nullable(),
  })
  .superRefine(({ team_generator, teams }, context) => {
    const isAll = team_generator === "all-3v3-combinations";
    if (isAll === (teams === null)) return;
    const message = isAll
      ? 'Expected null with "all-3v3-combinations". To sample teams, use "uniform-3-of-N".'
      : 'Expected the number of teams for "uniform-3-of-N" to sample.';
    context.addIssue({ code: "custom", path: ["teams"], message });
  });

export type GatesConfig = z.output<typeof gatesConfigSchema>;

/** Checks parsed JSON. Throws a ProblemError that lists every fault with its path. */
export function loadGatesConfig(json: unknown): GatesConfig {
  return validate(gatesConfigSchema, json);
}
