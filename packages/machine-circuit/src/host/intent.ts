import * as z from "zod";
import { WIRE_FIELDS } from "../circuit/restore.ts";
import { idSchema, isId } from "../ids.ts";
import { isObject } from "../reader.ts";
import { fail, type Result, succeed } from "../result.ts";

export const frequencySchema = z.int().min(1);

const none = z.strictObject({});
const PARAMETERS = {
  isolate: none,
  restore_power: none,
  remove: z.strictObject({ instance_id: idSchema }),
  install: z.strictObject({ instance_id: idSchema, slot_id: idSchema }),
  attach_wire: z.strictObject(WIRE_FIELDS),
  detach_wire: z.strictObject({ wire_id: idSchema }),
  replace_board: z.strictObject({ target_board_id: idSchema }),
  resume_board_job: none,
  cancel_board_job: none,
  tune: z.strictObject({
    instance_id: idSchema,
    frequency_hz: frequencySchema,
    code: idSchema.nullable(),
  }),
  configure: z.strictObject({
    instance_id: idSchema,
    settings: z.custom<Record<string, unknown>>(isObject),
  }),
  transfer: z.strictObject({ instance_id: idSchema, target_host_id: idSchema }),
};

type OperationName = keyof typeof PARAMETERS;
const SINCE_2: readonly string[] = ["replace_board", "resume_board_job", "cancel_board_job"];
const SINCE_3: readonly string[] = ["tune", "configure", "transfer"];

export type Operation<Name extends OperationName = OperationName> = {
  [Each in Name]: {
    readonly operation: Each;
    readonly parameters: z.output<(typeof PARAMETERS)[Each]>;
  };
}[Name];

/** What a player asks for. Who is asking comes from the server, in a `Caller`. */
export type Intent = Operation &
  ({ readonly schema_version: 1 | 2 } | { readonly schema_version: 3; readonly host_id: string });

const fields = { operation: z.string(), parameters: z.custom<object>(isObject) };
const envelopeSchema = z.union([
  z.strictObject({ schema_version: z.literal([1, 2]), ...fields }),
  z.strictObject({ schema_version: z.literal(3), host_id: z.string(), ...fields }),
]);

/** A checked copy of an intent of a version up to `newest`. */
export function decodeIntent(json: unknown, newest: 2 | 3): Result<Intent> {
  const { data: envelope } = envelopeSchema.safeParse(json);
  if (!envelope || envelope.schema_version > newest) return fail("invalid_maintenance_intent");
  const { schema_version: version, operation, parameters } = envelope;
  if (!Object.hasOwn(PARAMETERS, operation) || (version < 3 && SINCE_3.includes(operation)))
    return fail("unknown_maintenance_operation");
  if (version < 2 && SINCE_2.includes(operation)) return fail("unsupported_maintenance_operation");

  const schema = PARAMETERS[operation as OperationName];
  const [given, wanted] = [Object.keys(parameters), Object.keys(schema.shape)];
  if (given.length !== wanted.length || !wanted.every((key) => given.includes(key)))
    return fail("invalid_maintenance_parameters");
  const { data, error } = schema.safeParse(parameters);
  if (error?.issues.some(({ path }) => path[0] === "frequency_hz" || path[0] === "settings"))
    return fail("invalid_maintenance_parameters");
  if (!data || (envelope.schema_version === 3 && !isId(envelope.host_id)))
    return fail("invalid_maintenance_id");
  return succeed({ ...envelope, parameters: data } as Intent);
}
