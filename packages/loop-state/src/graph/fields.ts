// Every field of a node and of a resource edge, declared once. The graph file's reader, the short
// form's schema, `convert`, `diff` and the engine digest all go by these tables.
import * as z from "zod";
import { numberOf } from "../expression/parse.ts";

interface Field<Value> {
  /** What it may hold in our formats. */
  readonly schema: z.ZodType<Value>;
  /** What it may hold under Loop Studio's schemas. Absent: they ignore it. */
  readonly studio?: z.ZodType<Value>;
  /** The short form's schema, where that is stricter or takes other spellings. */
  readonly short?: z.ZodType;
  /** What leaving it out means. */
  readonly usual?: Value;
  readonly isExpression?: boolean;
}

export type Fields = Readonly<Record<string, Field<unknown>>>;

const shared = <Value>(schema: z.ZodType<Value>) => ({ schema, studio: schema });

/** YAML reads `1` and `true` as a number and a truth value, but both are fine expressions. */
export const EXPRESSION: z.ZodType<string> = z
  .union([z.string(), z.number(), z.boolean()])
  .transform((value) => (typeof value === "string" ? value : String(Number(value))));

export const NUMBER: z.ZodType<number> = z.union([
  z.number(),
  z
    .string()
    .refine((text) => numberOf(text) !== undefined, {
      error: ({ input }) =>
        `Expected a number such as 1500, 0.5 or 5%, not ${JSON.stringify(input)}.`,
    })
    .transform((text) => numberOf(text) as number),
]);

const amount = z.number().min(0);
const start = { schema: z.union([amount, z.string()]), studio: amount };
const each = {
  schema: z.string().describe('Makes a family, as in "h in 1..5" or "g in generators".'),
};
const ACTIVATIONS = ["automatic", "onStart", "passive", "interactive"] as const;
export const ACTIVATION = z.enum([...ACTIVATIONS, "repeat"]);

function actor(...modes: [string, string]) {
  return {
    activation: { schema: ACTIVATION, studio: z.enum(ACTIVATIONS), usual: "automatic" as const },
    mode: { ...shared(z.enum(["pullAny", "pullAll", "pushAny", "pushAll"])), short: z.enum(modes) },
    if: {
      schema: z.string(),
      short: EXPRESSION.describe("The node is on only while this expression is not 0."),
      isExpression: true,
    },
  };
}

const FORMER = z.union([z.string(), z.record(z.string(), z.union([z.string(), z.number()]))]);
const router = actor("pullAny", "pullAll");

export const NODE_FIELDS = {
  parameter: { value: { ...shared(z.number().catch(0)), short: NUMBER, usual: 0 } },
  pool: {
    initial: { ...start, usual: 0 },
    capacity: start,
    for: each,
    was: {
      schema: z
        .union([FORMER, z.array(FORMER)])
        .describe(
          "Its earlier ids, or the earlier keys of its members, so that old saves keep their balance.",
        ),
    },
    hidden: {
      schema: z.boolean().describe("Leaves it out of results, unless it is tracked by name."),
    },
  },
  register: {
    expr: { ...shared(z.string()), short: EXPRESSION, usual: "0", isExpression: true },
    for: each,
    hidden: { schema: z.boolean() },
  },
  source: actor("pushAny", "pushAll"),
  gate: {
    ...router,
    distribution: {
      ...shared(z.enum(["deterministic", "probabilistic"])),
      usual: "deterministic" as const,
    },
    drawBy: { schema: z.string().describe("A Pool that counts this Gate's rolls.") },
  },
  converter: router,
  drain: router,
  end: router,
} satisfies Record<string, Fields>;

export const FLOW_FIELDS = {
  flow: { ...shared(z.string()), short: z.union([z.string(), z.number()]), usual: "1" },
  transit: { schema: z.int().min(1).describe("The steps that the resource is under way.") },
} satisfies Fields;

export type NodeKind = keyof typeof NODE_FIELDS;

export type Read<Table extends Fields> = {
  readonly [Key in keyof Table]:
    | z.output<Table[Key]["schema"]>
    | (Table[Key] extends { usual: unknown } ? never : undefined);
};

export type NodeFields = {
  [Kind in NodeKind]: { readonly kind: Kind } & Read<(typeof NODE_FIELDS)[Kind]>;
}[NodeKind];

const mapped = (fields: Fields, schemaOf: (field: Field<unknown>) => z.ZodType): z.ZodRawShape =>
  Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, schemaOf(field)]));

/** In a graph file, absent and null both mean the usual value. */
export function fileShape(fields: Fields, isOurs: boolean): z.ZodRawShape {
  return mapped(fields, ({ schema, studio, usual }) => {
    const read = isOurs ? schema : (studio ?? z.unknown().transform(() => undefined));
    return read.nullish().transform((value) => value ?? usual);
  });
}

export function shortShape(fields: Fields): z.ZodRawShape {
  return mapped(fields, ({ schema, short = schema }) => short.optional());
}
