export { floatFromBits, floatText, floatToBits } from "./binary32.ts";
export {
  type Candidate,
  type CheckOptions,
  type CheckReport,
  checkPosture,
  type Mismatch,
} from "./check/check.ts";
export type { Difference, FieldValue } from "./check/compare.ts";
export type { Offsets } from "./check/layout.ts";
export { checkQvm, type QvmCheckOptions, type QvmCheckReport } from "./check/qvm-check.ts";
export { explainPosture, type PostureBranch, type PostureExplanation } from "./oracle/explain.ts";
export { LEGS_CRSTAND, LEGS_STANDCR, LEGS_SWIM, posture } from "./oracle/posture.ts";
export type { FloatRecord, StateRecord } from "./oracle/records.ts";
export {
  type BridgeReport,
  bridgeReport,
  type Labelled,
  type ProbeReport,
  probeReport,
  type StateReport,
  stateReport,
} from "./oracle/reports.ts";
export {
  BASE_STATE,
  type PostureOutcome,
  type PostureRequest,
  type PostureState,
  type Vector,
} from "./oracle/state.ts";
export type { Fault, FaultCode } from "./qvm/fault.ts";
export {
  HOST_CALLS,
  hostCallName,
  MODULES,
  type Module,
  moduleByName,
  type RunOptions,
  type RunResult,
  runQvm,
} from "./qvm/host.ts";
export { type LoadOptions, loadQvm, type QvmHeader, type QvmImage } from "./qvm/image.ts";
export { describeQvm, type QvmInfo } from "./qvm/info.ts";
export { QVM_LIMITS } from "./qvm/limits.ts";
export { disassemble, functionsOf, type Instruction, type Span } from "./qvm/listing.ts";
export {
  type CallOptions,
  type CallResult,
  type HostFunction,
  Qvm,
  type QvmOptions,
} from "./qvm/machine.ts";
export type { QvmMemory } from "./qvm/memory.ts";
export { remarkOn } from "./qvm/remarks.ts";
