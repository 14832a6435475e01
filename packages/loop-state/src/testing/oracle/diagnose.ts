import { runningDiagnostic } from "../../graph/warnings.ts";
import type { Pass } from "./pass.ts";
import { branchesOf } from "./schedule.ts";

export function diagnose({ schedule, readings }: Pass) {
  const found = [...schedule.cyclic].map(({ id }) =>
    runningDiagnostic({ code: "router-cycle", id }),
  );
  for (const gate of schedule.turns) {
    if (
      !gate.probabilistic ||
      branchesOf(gate, schedule.cyclic).some((edge) => readings.flow(edge) > 0)
    )
      continue;
    found.push(runningDiagnostic({ code: "gate-no-weight", id: gate.id }));
  }
  return found;
}
