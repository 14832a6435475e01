// What a module's definition says of its parts' state.
import { type Checked, check, type Path } from "@tickwork/documents";
import * as z from "zod";
import { idSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";

const scalar = z.union([z.boolean(), z.number(), z.string()]);

const fieldShape = z.strictObject({
  type: z.enum(["boolean", "integer", "number", "string"]),
  /** The field is a list of such values. */
  list: z.boolean().optional(),
  default: z.union([scalar, z.array(scalar).readonly()]),
  min: z.number().optional(),
  max: z.number().optional(),
  /** The only values allowed. */
  values: z.array(scalar).min(1).readonly().optional(),
  /** A player may change it, by the `configure` operation. */
  setting: z.boolean().optional(),
});

export type StateField = Readonly<z.output<typeof fieldShape>>;
export type StateFields = Readonly<Record<string, StateField>>;
export type PartState = Readonly<Record<string, StateField["default"]>>;

function valueSchema({ type, list, min, max, values }: StateField): z.ZodType {
  let number = type === "integer" ? z.int() : z.number();
  if (min !== undefined) number = number.min(min);
  if (max !== undefined) number = number.max(max);
  const string = z.string().max(LIMITS.stateLength);
  // Adding 0 turns -0, which JSON lacks, into 0.
  const typed: z.ZodType =
    type === "boolean"
      ? z.boolean()
      : type === "string"
        ? string
        : number.overwrite((it) => it + 0);
  const one = values ? typed.pipe(z.literal([...values])) : typed;
  return list ? z.array(one).max(LIMITS.stateLength) : one;
}

const fieldSchema = fieldShape
  .superRefine((field, context) => {
    const checked = check(valueSchema(field), field.default);
    for (const { message } of checked.ok ? [] : checked.problems)
      context.addIssue({ code: "custom", message, path: ["default"] });
  })
  .readonly();

export const stateFieldsSchema: z.ZodType<StateFields> = z
  .record(
    idSchema.refine((name) => !(name in {}), "JavaScript reserves this name. Choose another."),
    fieldSchema,
  )
  .refine(
    (fields) => Object.keys(fields).length <= LIMITS.stateFields,
    `Expected at most ${LIMITS.stateFields} fields.`,
  )
  .readonly();

const NO_FIELDS: StateFields = {};
const schemas = new WeakMap<StateFields, z.ZodType<PartState>>();

function stateSchemaOf(fields: StateFields = NO_FIELDS): z.ZodType<PartState> {
  let schema = schemas.get(fields);
  if (!schema) {
    const shape = Object.entries(fields).map(([name, field]) => [name, valueSchema(field)]);
    schema = z.strictObject(Object.fromEntries(shape)) as z.ZodType<PartState>;
    schemas.set(fields, schema);
  }
  return schema;
}

/** A checked copy of a whole state, with its fields in the definition's order. */
export function checkState(
  fields: StateFields | undefined,
  state: unknown,
  path?: Path,
): Checked<PartState> {
  const schema = stateSchemaOf(fields);
  const { data } = schema.safeParse(state);
  return data ? { ok: true, data } : check(schema, state, { path, code: "invalid_part_state" });
}

export function defaultState(fields: StateFields = NO_FIELDS): PartState {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.default]));
}

export function copyState(state: PartState): Record<string, PartState[string]> {
  const copy = { ...state };
  for (const name in copy) if (Array.isArray(copy[name])) copy[name] = [...(copy[name] as [])];
  return copy;
}
