export { AIRLOCK } from "./airlock/prototype.ts";
export type { SystemRecord } from "./airlock/record.ts";
export { type AirlockOptions, AirlockSystem } from "./airlock/system.ts";
export type { BoardPlan, SlotMoves } from "./circuit/board-plan.ts";
export { Circuit, type Emission } from "./circuit/circuit.ts";
export type { Delivery, Handler } from "./circuit/handler.ts";
export type { Level } from "./circuit/part.ts";
export type {
  CircuitDiagnostics,
  CircuitRecord,
  HandlerFault,
  PartRecord,
  ReceiptRecord,
  WireRecord,
} from "./circuit/records.ts";
export { type RestoreCircuitOptions, restoreCircuit } from "./circuit/restore.ts";
export type { Attachment } from "./circuit/wiring.ts";
export { type ErrorCode, reasonFor } from "./codes.ts";
export { BOARDS, MODULES } from "./definitions/built-in.ts";
export { Catalog, type RadioProfile } from "./definitions/catalog.ts";
export {
  type BoardDefinition,
  loadBoard,
  loadModule,
  loadSlot,
  type ModuleDefinition,
  type PortDefinition,
  type SlotDefinition,
} from "./definitions/definitions.ts";
export type { PartState, StateField } from "./definitions/state.ts";
export { AccessControl } from "./host/access.ts";
export { alarmHandler, type Binding, latchHandler } from "./host/adapters.ts";
export type { Caller } from "./host/caller.ts";
export type {
  Actuator,
  ActuatorChange,
  ControllerChange,
  Device,
  DevicesRecord,
  NewDevice,
} from "./host/device.ts";
export type { BoardJob, HostDiagnostics, SpareRecord } from "./host/host.ts";
export type { Intent } from "./host/intent.ts";
export type { MaintenanceValue } from "./host/maintenance.ts";
export { LIMITS } from "./limits.ts";
export { fail, type Result, succeed, unwrap } from "./result.ts";
export { captureSave, checkSave, migrateSave, type Save, type SaveSummary } from "./save.ts";
export {
  DEVICE_COLUMNS,
  describeDevice,
  describeEvent,
  describePart,
  describeVerdicts,
} from "./scenario/describe.ts";
export { Recording, snapshotAt, type Tracks } from "./scenario/recording.ts";
export {
  type HostSummary,
  type RunReport,
  ScenarioRun,
  type Snapshot,
  type TimelineEvent,
  type Verdict,
} from "./scenario/run.ts";
export { loadDefinitions, loadScenario, type Scenario } from "./scenario/scenario.ts";
export { scenarioSchema } from "./scenario/schema.ts";
export type { Waveform } from "./scenario/views.ts";
export type { Outcome } from "./world/events.ts";
export type { SupplyRecord, SupplyReport } from "./world/grid.ts";
export type { NewHost } from "./world/hosts.ts";
export type { NewPart } from "./world/inventory.ts";
export type { LevelChange } from "./world/logic.ts";
export type { OwnPart } from "./world/own-part.ts";
export type { Behaviour, GameParts, PartHandler } from "./world/parts.ts";
export type { Signal, Tuning } from "./world/radio.ts";
export type { WorldHostRecord, WorldRecord } from "./world/record.ts";
export type { Placement } from "./world/site.ts";
export type { Atmosphere, GasPocket, HostPlace, Needs, Workshop } from "./world/surroundings.ts";
export { ControlWorld, type WorldOptions } from "./world/world.ts";
