import * as z from "zod";
import { MODULES } from "../definitions/built-in.ts";
import { radioProfileSchema, rangeSchema } from "../definitions/catalog.ts";
import { boardSchema, moduleSchema } from "../definitions/definitions.ts";
import { actuatorChangeSchema, controllerChangeSchema } from "../host/device.ts";
import { frequencySchema } from "../host/intent.ts";
import { fractionSchema, idSchema as id, idSetSchema, revisionSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { positionSchema } from "../world/site.ts";
import { hopLimitSchema } from "../world/state.ts";
import { gasSchema, materialsSchema, playerSchema, wallSchema } from "./scenery.ts";

const tick = z.int().min(1).max(LIMITS.scenarioTicks);
const amount = z.int().min(0);
const port = z.string().describe("PART.PORT");
const state = z.record(z.string(), z.unknown()).describe("Fields of the part's state");
const revision = revisionSchema.optional();

/** A key with nothing under it, as YAML leaves when its items are commented out, is an empty list. */
function list<Item extends z.ZodType>(
  item: Item,
  most: number,
): z.ZodType<z.output<Item>[], unknown> {
  return z
    .array(item)
    .max(most)
    .nullish()
    .transform((items) => items ?? []);
}

const wireSchema = z.union([
  z.string().describe("PART.PORT -> PART.PORT"),
  z.strictObject({ id: id.optional(), from: port, to: port }),
]);

const partSchema = z.strictObject({
  id,
  module: id.describe(`${Object.keys(MODULES).join(", ")} or a definition id`),
  revision,
  slot: id.optional(),
  integrity: fractionSchema.optional(),
  device: id.optional(),
  actuator: id.optional(),
  frequency_hz: frequencySchema.optional(),
  code: id.optional(),
  state: state.optional(),
});

const deviceSchema = controllerChangeSchema.extend({
  id,
  actuators: list(z.union([id, actuatorChangeSchema.extend({ id })]), LIMITS.actuators),
});

const placement = {
  space: id.optional(),
  position_mm: positionSchema.optional(),
  supply: id.nullable().optional(),
  priority: z.int32().optional(),
};

const board = id.describe("rack, expanded, stock or a definition id");

const hostSchema = deviceSchema.extend({
  board: board.optional(),
  revision,
  board_id: id.optional(),
  capabilities: idSetSchema.optional(),
  ...placement,
  parts: list(partSchema, LIMITS.parts),
  tray: list(partSchema.omit({ slot: true }), LIMITS.tray),
  spares: list(z.strictObject({ id, board, revision }), LIMITS.spares),
  wires: list(wireSchema, LIMITS.wires),
});

const common = {
  tick: tick.describe("The command is given just before this tick runs"),
  refused: id.optional().describe("The code that the command must fail with"),
};

function command<const Name extends string, Shape extends z.ZodRawShape>(
  name: Name,
  shape: Shape,
): z.ZodObject<{ do: z.ZodLiteral<Name> } & typeof common & Shape, z.core.$strict> {
  return z.strictObject({ do: z.literal(name), ...common, ...shape }) as never;
}

const tuning = { frequency_hz: frequencySchema, code: id.optional() };

const byPlayer = {
  host: id,
  by: id.optional().describe("A player, whose reach, tools and materials count"),
};

const MAINTENANCE = [
  command("isolate", byPlayer),
  command("restore_power", byPlayer),
  command("remove", { ...byPlayer, part: id }),
  command("install", { ...byPlayer, part: id, slot: id.optional() }),
  command("attach_wire", { ...byPlayer, wire: wireSchema }),
  command("detach_wire", { ...byPlayer, wire: z.string() }),
  command("replace_board", { ...byPlayer, spare: id }),
  command("resume_board_job", byPlayer),
  command("cancel_board_job", byPlayer),
  command("tune", { ...byPlayer, part: id, ...tuning }),
  command("configure", { ...byPlayer, part: id, settings: state }),
  command("transfer", { ...byPlayer, part: id, to: id }),
] as const;

const costsSchema = z.partialRecord(
  z.enum(MAINTENANCE.map(({ shape }) => shape.do.value)),
  z.strictObject({ tools: idSetSchema.optional(), materials: materialsSchema.optional() }),
);

const commandSchema = z.discriminatedUnion("do", [
  command("emit", { from: port }),
  command("debug_pulse", { host: id }),
  command("transmit", {
    ...tuning,
    range_mm: rangeSchema,
    space: id.optional(),
    position_mm: positionSchema.optional(),
  }),
  command("set_controller", { device: id, ...controllerChangeSchema.shape }),
  command("set_actuator", { device: id, actuator: id.optional(), ...actuatorChangeSchema.shape }),
  command("set_integrity", { part: id, integrity: fractionSchema }),
  command("set_supply", { supply: id, capacity_mw: amount }),
  command("move", { host: id, ...placement }),
  command("destroy", { part: id }),
  command("press", { part: id }),
  command("set_state", { part: id, state }),
  command("set_gas", { gas: id, fuel: z.boolean().optional(), oxygen: z.boolean().optional() }),
  command("set_wall", { wall: id, open: z.boolean() }),
  command("set_player", {
    player: id,
    space: id.optional(),
    position_mm: positionSchema.optional(),
    tools: idSetSchema.optional(),
    materials: materialsSchema.optional(),
  }),
  ...MAINTENANCE,
]);

const expectationSchema = z
  .strictObject({
    tick: tick.describe("Checked after this tick. By default, at the end"),
    port,
    outcome: id.describe("delivered, none, cancelled or the code of a drop"),
    level: z.union([z.boolean(), z.number()]),
    part: id,
    state,
    gas: id,
    ignited: z.boolean(),
    player: id,
    materials: materialsSchema,
    device: id,
    actuator: id,
    latch_state: actuatorChangeSchema.shape.latch_state,
    power_state: controllerChangeSchema.shape.power_state,
    alarm_state: controllerChangeSchema.shape.alarm_state,
    host: id,
    power: z.enum(["on", "off", "shed"]),
    board_id: id,
    job: z.enum(["none", "active", "paused"]),
    pending: amount,
    delivered: amount,
    dropped: amount,
    rejected: amount,
    supply: id,
    demand_mw: amount,
    granted_mw: amount,
  })
  .partial();

export const definitionsSchema = z.object({
  modules: list(moduleSchema, LIMITS.catalog),
  boards: list(boardSchema, LIMITS.catalog),
  radios: list(radioProfileSchema, LIMITS.catalog),
});

export const scenarioSchema = z.strictObject({
  $schema: z.string().optional(),
  schema_version: z.literal(1).optional(),
  title: z.string().nullish(),
  ticks: tick.optional().describe("By default, until nothing is left to happen"),
  hop_limit: hopLimitSchema.optional(),
  ...definitionsSchema.shape,
  supplies: list(z.strictObject({ id, capacity_mw: amount }), LIMITS.supplies),
  devices: list(deviceSchema, LIMITS.devices),
  hosts: z.array(hostSchema).min(1).max(LIMITS.hosts),
  gas: list(gasSchema, LIMITS.scenery),
  walls: list(wallSchema, LIMITS.scenery),
  players: list(playerSchema, LIMITS.scenery),
  costs: costsSchema.nullish().describe("What each operation needs of a player"),
  commands: list(commandSchema, LIMITS.timelineEvents),
  expect: list(expectationSchema, LIMITS.timelineEvents),
});

export type ScenarioFile = z.output<typeof scenarioSchema>;
export type HostEntry = z.output<typeof hostSchema>;
export type DeviceEntry = z.output<typeof deviceSchema>;
export type PartEntry = z.output<typeof partSchema>;
export type WireEntry = z.output<typeof wireSchema>;
export type Command = z.output<typeof commandSchema>;
export type Expectation = z.output<typeof expectationSchema>;
