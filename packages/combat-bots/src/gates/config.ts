import { careSchema, typedSeedSchema } from "@tickwork/combat-engines/internal";
import { validate } from "@tickwork/documents";
import * as z from "zod";

const path = z.string().regex(/^\P{Cc}+$/u, "Expected a path.");

const matchesPerPair = z
  .int()
  .min(4)
  .max(1_000_000)
  .multipleOf(4, "Expected a multiple of 4, so that each side has each slot equally often.");

export const gatesConfigSchema = z
  .strictObject({
    v: z.literal(1),
    seed: typedSeedSchema,
    catalog: path,
    report: path,
    guard_inputs: z.array(path),
    care: careSchema,
    policy: z.literal("max-level"),
    matches_per_pair: matchesPerPair,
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

/** The config for an engine of your own. */
export const engineGatesConfigSchema = z.strictObject({
  v: z.literal(1),
  seed: typedSeedSchema,
  engine: path,
  catalog: path.optional(),
  report: path,
  guard_inputs: z.array(path).default([]),
  matches_per_pair: matchesPerPair,
  loadouts: z.int().min(3).nullable().default(null),
});

export type EngineGatesConfig = z.output<typeof engineGatesConfigSchema>;
export type AnyGatesConfig = GatesConfig | EngineGatesConfig;

/** Checks a config of either kind: one with the key `engine` is for an engine of your own. */
export function loadAnyGatesConfig(json: unknown): AnyGatesConfig {
  return "engine" in Object(json) ? validate(engineGatesConfigSchema, json) : loadGatesConfig(json);
}

/** The files that the matches depend on. */
export function sourcesOf(config: AnyGatesConfig): string[] {
  return ["engine" in config ? config.engine : undefined, config.catalog].filter(
    (file) => file !== undefined,
  );
}
