import * as z from "zod";
import { EXPRESSION, FLOW_FIELDS, NODE_FIELDS, NUMBER, shortShape } from "../graph/fields.ts";
import { scriptShape } from "../rules/schema.ts";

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
const label = text.optional().describe("The name shown in tables and diagrams.");
const allow = z.array(z.string()).optional().describe("Codes of traps that are meant here.");
const slider = { min: NUMBER.optional(), max: NUMBER.optional(), step: NUMBER.optional() };

/** The keys that each section has besides its kind's fields. They change no number. */
export const EXTRAS: Record<Section, z.ZodRawShape> = {
  parameters: { label, ...slider },
  pools: { label },
  registers: { label },
  sources: { label, allow },
  gates: { label, allow },
  converters: { label, allow },
  drains: { label, allow },
  ends: { label, allow },
};

function entryOf(section: Section): z.ZodObject {
  return z.strictObject({ ...EXTRAS[section], ...shortShape(NODE_FIELDS[SECTIONS[section]]) });
}

/** What may stand under a node's id. A bare value is short for the field named in `BARE`. */
export const NODES: Record<Section, z.ZodType> = {
  parameters: z.union([NUMBER, entryOf("parameters").required({ value: true })]),
  pools: z.union([NODE_FIELDS.pool.initial.schema, z.null(), entryOf("pools")]),
  registers: z.union([EXPRESSION, entryOf("registers").required({ expr: true })]),
  sources: entryOf("sources").nullable(),
  gates: entryOf("gates").nullable(),
  converters: entryOf("converters").nullable(),
  drains: entryOf("drains").nullable(),
  ends: entryOf("ends").nullable(),
};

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
    z.strictObject({ id, ...shortShape(FLOW_FIELDS) }),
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
    ...scriptShape(mapOf),
    banners: mapOf(z.union([z.string(), z.record(z.string(), z.unknown())]))
      .nullish()
      .describe("Each is a banner file, or a banner written in place."),
    profiles: mapOf(z.record(z.string(), NUMBER).nullable()).nullish(),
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
