import * as z from "zod";

export const SHORT_SCHEMA = "loop-state/model/1";

/** Each section of nodes, and the kind that it holds. */
export const SECTIONS = {
  parameters: "parameter",
  pools: "pool",
  registers: "register",
  sources: "source",
  gates: "gate",
  converters: "converter",
  drains: "drain",
  ends: "end",
} as const;

export type Section = keyof typeof SECTIONS;

const text = z.union([z.string(), z.number()]);
const amount = z.number().min(0);
const label = text.optional().describe("The name shown in tables and diagrams.");

const actor = {
  label,
  activation: z.enum(["automatic", "onStart", "passive", "interactive", "repeat"]).optional(),
  if: text.optional().describe("The node is on only while this expression is not 0."),
  allow: z.array(z.string()).optional().describe("Codes of traps that are meant here."),
};
const router = z.strictObject({ ...actor, mode: z.enum(["pullAny", "pullAll"]).optional() });

/** What may stand under a node's id. A bare value is short for the field named in `BARE`. */
export const NODES = {
  parameters: z.union([
    z.number(),
    z.strictObject({
      label,
      value: z.number(),
      min: z.number().optional(),
      max: z.number().optional(),
      step: z.number().optional(),
    }),
  ]),
  pools: z.union([
    amount,
    z.null(),
    z.strictObject({ label, initial: amount.optional(), capacity: amount.optional() }),
  ]),
  registers: z.union([z.string(), z.number(), z.strictObject({ label, expr: text })]),
  sources: z.strictObject({ ...actor, mode: z.enum(["pushAny", "pushAll"]).optional() }).nullable(),
  gates: router
    .extend({
      distribution: z.enum(["deterministic", "probabilistic"]).optional(),
      drawBy: z.string().optional().describe("A Pool that counts this Gate's rolls."),
    })
    .nullable(),
  converters: router.nullable(),
  drains: router.nullable(),
  ends: router.nullable(),
} satisfies Record<Section, z.ZodType>;

export const BARE: Partial<Record<Section, string>> = {
  parameters: "value",
  pools: "initial",
  registers: "expr",
};

const id = z.string().min(1).optional().describe("Replaces the derived id, which keys the draws.");

export const EDGES = {
  flows: z.union([
    z.string(),
    z.number(),
    z.null(),
    z.strictObject({ id, flow: text.optional(), transit: z.int().min(1).optional() }),
  ]),
  state: z.union([z.string(), z.number(), z.strictObject({ id, effect: z.string() })]),
};

export const RUN = z.strictObject({
  seed: z.int().optional(),
  runs: z.int().min(1).optional(),
  steps: z.int().min(1).optional(),
  track: z.array(z.string()).optional(),
});

export const EXPECTATION = z.union([
  z.string(),
  z.strictObject({ that: z.string(), profiles: z.array(z.string()).optional() }),
]);

function shortForm(mapOf: (entry: z.ZodType) => z.ZodType) {
  const edges = (entry: z.ZodType): z.ZodType => {
    const map = mapOf(z.union([entry, z.array(entry)]));
    return z.union([map, z.array(map)]).nullish();
  };
  return z.strictObject({
    $schema: z.string().optional(),
    schema: z.literal(SHORT_SCHEMA).optional(),
    name: text.optional(),
    run: RUN.nullish(),
    ...Object.fromEntries(
      Object.entries(NODES).map(([section, entry]) => [
        section,
        z.union([mapOf(entry), z.array(z.string())]).nullish(),
      ]),
    ),
    flows: edges(EDGES.flows).describe('Resource edges, such as "gems -> buy: 160".'),
    state: edges(EDGES.state).describe('State edges, such as "hit -> pity: set 0".'),
    profiles: mapOf(z.record(z.string(), z.number()).nullable()).nullish(),
    expect: z.array(EXPECTATION).nullish(),
    studio: mapOf(z.unknown())
      .optional()
      .describe("Positions, and whatever else Loop Studio stores."),
  });
}

/** The short form, for editors. */
export const modelSchema: z.ZodType = shortForm((entry) => z.record(z.string(), entry));

/** Its outline. Entries are checked one by one, because zod passes over a key `__proto__`. */
export const OUTLINE: z.ZodType = shortForm(() => z.record(z.string(), z.unknown()));
