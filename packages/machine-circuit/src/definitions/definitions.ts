import { type Checked, check, type Path, ProblemError, quote } from "@tickwork/documents";
import * as z from "zod";
import type { ErrorCode } from "../codes.ts";
import { idSchema, idSetSchema, revisionSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { type Failure, fail, type Result, succeed } from "../result.ts";
import { stateFieldsSchema } from "./state.ts";

const version = z.literal(1);
const units = z.int().min(1).max(1024);

const portSchema = z
  .strictObject({
    port_id: idSchema,
    direction: z.enum(["input", "output"]),
    signal_type: z.enum(["pulse", "boolean", "number", "message"]),
    transport: z.enum(["wired", "radio"]),
  })
  .readonly();

export const moduleSchema = z
  .strictObject({
    schema_version: version,
    definition_id: idSchema,
    revision: revisionSchema,
    module_family: idSchema,
    interface_id: idSchema,
    size_units: units,
    idle_power_watts: z.number().min(0),
    required_host_capabilities: idSetSchema.readonly(),
    ports: z.array(portSchema).max(LIMITS.ports).readonly(),
    handler_id: idSchema,
    state: stateFieldsSchema.optional(),
  })
  .readonly();

const slotSchema = z
  .strictObject({
    schema_version: version,
    slot_id: idSchema,
    interface_id: idSchema,
    capacity_units: units,
    allowed_module_families: idSetSchema.min(1).readonly(),
  })
  .readonly();

export const boardSchema = z
  .strictObject({
    schema_version: version,
    definition_id: idSchema,
    revision: revisionSchema,
    mount_interface_id: idSchema,
    slots: z.array(slotSchema).min(1).max(LIMITS.slots).readonly(),
  })
  .readonly();

export type PortDefinition = z.output<typeof portSchema>;
export type ModuleDefinition = z.output<typeof moduleSchema>;
export type SlotDefinition = z.output<typeof slotSchema>;
export type BoardDefinition = z.output<typeof boardSchema>;

/** A kind of definition, with the list of ports or slots inside it. */
interface Kind<Definition> {
  readonly schema: z.ZodType<Definition>;
  readonly code: ErrorCode;
  readonly list: string;
  readonly itemCode: ErrorCode;
  readonly repeatCode: ErrorCode;
  readonly itemIds: (definition: Definition) => string[];
  /** Decoded definitions are frozen copies, so they need no second check and can be shared. */
  readonly decoded: WeakSet<object>;
}

const MODULE: Kind<ModuleDefinition> = {
  schema: moduleSchema,
  code: "invalid_module_definition",
  list: "ports",
  itemCode: "invalid_control_port",
  repeatCode: "duplicate_module_port",
  itemIds: ({ ports }) => ports.map((port) => port.port_id),
  decoded: new WeakSet(),
};

const BOARD: Kind<BoardDefinition> = {
  schema: boardSchema,
  code: "invalid_control_board",
  list: "slots",
  itemCode: "invalid_module_slot",
  repeatCode: "duplicate_control_board_slot",
  itemIds: ({ slots }) => slots.map((slot) => slot.slot_id),
  decoded: new WeakSet(),
};

function decode<Definition extends object>(
  kind: Kind<Definition>,
  json: unknown,
  path: Path = [],
): Checked<Definition> {
  if (kind.decoded.has(json as object)) return { ok: true, data: json as Definition };
  const result = check(kind.schema, json, { path, code: kind.code });
  if (!result.ok) {
    const inItems = result.problems.filter(
      (at) => at.path?.[path.length] === kind.list && at.path.length > path.length + 1,
    );
    const own = result.problems.filter((at) => !inItems.includes(at));
    return {
      ok: false,
      problems: [...own, ...inItems.map((at) => ({ ...at, code: kind.itemCode }))],
    };
  }
  const problems = kind.itemIds(result.data).flatMap((id, i, ids) => {
    const message = `${quote(id)} is listed twice.`;
    return ids.indexOf(id) < i
      ? { code: kind.repeatCode, message, path: [...path, kind.list, i] }
      : [];
  });
  if (problems.length > 0) return { ok: false, problems };
  kind.decoded.add(result.data);
  return result;
}

export function decodeModule(json: unknown, path?: Path): Checked<ModuleDefinition> {
  return decode(MODULE, json, path);
}

export function decodeBoard(json: unknown, path?: Path): Checked<BoardDefinition> {
  return decode(BOARD, json, path);
}

/** A decoding as an operation reports it: by the first code alone. */
export function asResult<Data>(checked: Checked<Data>): Result<Data> {
  return checked.ok ? succeed(checked.data) : fail(checked.problems[0].code as ErrorCode);
}

function orThrow<Data>(checked: Checked<Data>): Data {
  if (checked.ok) return checked.data;
  throw new ProblemError(checked.problems);
}

/** A frozen copy of a module definition, or a ProblemError. */
export function loadModule(json: unknown): ModuleDefinition {
  return orThrow(decodeModule(json));
}

export function loadBoard(json: unknown): BoardDefinition {
  return orThrow(decodeBoard(json));
}

export function loadSlot(json: unknown): SlotDefinition {
  return orThrow(check(slotSchema, json, { code: "invalid_module_slot" }));
}

/** Why the module does not fit the slot, if it does not. */
export function misfit(module: ModuleDefinition, slot: SlotDefinition): Failure | undefined {
  const families = slot.allowed_module_families;
  if (module.interface_id !== slot.interface_id) return fail("module_interface_mismatch");
  if (!families.includes("*") && !families.includes(module.module_family))
    return fail("module_family_mismatch");
  return module.size_units > slot.capacity_units ? fail("module_capacity_exceeded") : undefined;
}

export function isRadio(module: ModuleDefinition): boolean {
  return module.ports.some((port) => port.transport === "radio");
}

/** Whether the port holds a value from tick to tick, as against passing pulses. */
export function isLevel({ signal_type, transport }: PortDefinition): boolean {
  return transport === "wired" && (signal_type === "boolean" || signal_type === "number");
}
