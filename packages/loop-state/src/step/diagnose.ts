import type { Diagnostic } from "../graph/plan.ts";
import type { Pass } from "./pass.ts";
import { branchesOf } from "./schedule.ts";

const MESSAGES = {
  "router-cycle":
    "It feeds itself through routers alone, so it moves nothing. Put a Pool on the loop.",
  "gate-no-weight": "None of its branches has a weight, so it moves nothing.",
  "if-value": 'Its "if" has no value, so the node is off.',
  "flow-value": "The flow is negative or has no value, so it counts as 0.",
};

/** The diagnostics that only running can reveal. */
export type RunningCode = keyof typeof MESSAGES;

export function runningDiagnostic(code: RunningCode, id: string): Diagnostic {
  return { code, id, message: MESSAGES[code] };
}

export function keyOf({ code, id }: Diagnostic): string {
  return `${code} ${id}`;
}

export function diagnose({ stage, schedule, readings }: Pass): Diagnostic[] {
  const found = [...schedule.cyclic].map(({ id }) => runningDiagnostic("router-cycle", id));
  for (const gate of schedule.turns) {
    if (
      !gate.probabilistic ||
      branchesOf(gate, schedule.cyclic).some((edge) => readings.flow(edge) > 0)
    )
      continue;
    found.push(runningDiagnostic("gate-no-weight", gate.id));
  }
  if (stage.formulas.length === 0) return found;
  for (const { id, condition, takes, outputs } of [...stage.sources, ...stage.routers]) {
    if (condition && typeof readings.formulas.get(condition) !== "number")
      found.push(runningDiagnostic("if-value", id));
    for (const edge of [...takes, ...outputs]) {
      const value = edge.flow.kind === "formula" ? readings.formulas.get(edge.flow.formula) : 0;
      if (typeof value !== "number" || value < 0)
        found.push(runningDiagnostic("flow-value", edge.id));
    }
  }
  return found;
}
