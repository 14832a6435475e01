export { type GuardOptions, type GuardResult, guardHistory, type Violation } from "./guard.ts";
export { gateReport } from "./nash.ts";
