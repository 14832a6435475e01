import { evaluateFormulas } from "./graph/formulas.ts";
import type { Graph } from "./graph/load.ts";
import type { Diagnostic, Formula } from "./graph/plan.ts";
import { requireCount, requireWithin } from "./limits.ts";
import { advance, firstFrame } from "./step/advance.ts";
import { diagnose, keyOf } from "./step/diagnose.ts";
import { luckOf } from "./step/draw.ts";
import { Reporter, type StepReport } from "./step/report.ts";

export interface RunOptions {
  /** Default 1. */
  readonly seed?: number;
  readonly steps: number;
  /** Keep each step's report. */
  readonly reports?: boolean;
}

export interface Run {
  /** Each Pool's value at steps 0 to `steps`. An ended run repeats its last values. */
  readonly values: Record<string, number[]>;
  /** The same for Registers, with null where one has no value. */
  readonly registers: Record<string, (number | null)[]>;
  readonly endedAt: number | null;
  /** Those that running revealed, each with the step at which it first did. */
  readonly diagnostics: readonly (Diagnostic & { readonly step: number })[];
  /** From step 1 to the last step taken. */
  readonly reports?: readonly StepReport[];
}

/** One run, on the stepper. */
export function run(graph: Graph, { seed = 1, steps, reports: keepsReports }: RunOptions): Run {
  const { plan, parameterValues: parameters } = graph;
  requireCount("steps", steps, 0);
  const width =
    plan.pools.length +
    plan.registers.length +
    (keepsReports ? 10 * (plan.edges.length + plan.stateEdges.length) : 0);
  requireWithin("runValues", (steps + 1) * width, "values", "Take fewer steps.");

  const luck = luckOf(seed);
  const pools = plan.pools.map((): number[] => []);
  const registers = new Map(
    plan.registers.map((register): [Formula, (number | null)[]] => [register, []]),
  );
  const diagnostics = new Map<string, Run["diagnostics"][number]>();
  const reports: StepReport[] = [];
  let frame = firstFrame(plan);
  for (let step = 0; step <= steps; step++) {
    if (step > 0 && !frame.ended) {
      const before = frame;
      const reporter = keepsReports ? new Reporter(graph) : undefined;
      frame = advance(graph, before, luck, (pass) => {
        reporter?.add(pass);
        for (const found of diagnose(pass)) {
          if (!diagnostics.has(keyOf(found))) diagnostics.set(keyOf(found), { ...found, step });
        }
      });
      if (reporter) reports.push(reporter.finish(before, frame));
    }
    for (const [index, value] of frame.values.entries()) pools[index].push(value);
    for (const [register, value] of evaluateFormulas(plan, plan.registers, {
      ...frame,
      parameters,
    })) {
      registers.get(register)?.push(typeof value === "number" ? value : null);
    }
  }

  const byId = new Map(plan.pools.map(({ id, index }) => [id, pools[index]]));
  return {
    values: Object.fromEntries(graph.pools.map(({ id }) => [id, byId.get(id) ?? []])),
    registers: Object.fromEntries(
      graph.registers.map(({ id }) => [id, registers.get(plan.nodes.get(id) as Formula) ?? []]),
    ),
    endedAt: frame.ended ? frame.step : null,
    diagnostics: [...diagnostics.values()],
    ...(keepsReports && { reports }),
  };
}
