import type { Graph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { keyOf } from "../graph/warnings.ts";
import { requireCount, requireWithin } from "../limits.ts";
import type { Seed } from "../program/luck.ts";
import type { Operation } from "../program/program.ts";
import { poolPlaces } from "./layout.ts";
import { Machine } from "./machine.ts";
import { reportStep, type StepReport } from "./report.ts";

export interface RunOptions {
  /** Default 1. */
  readonly seed?: Seed;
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

/** One run, on the interpreter. */
export function run(graph: Graph, { seed, steps, reports: keepsReports }: RunOptions): Run {
  const { plan } = graph;
  requireCount("steps", steps, 0);
  const reported = keepsReports
    ? 10 * (plan.edges.length + plan.stateEdges.length + graph.rules.length)
    : 0;
  const width = graph.pools.length + graph.registers.length + reported;
  requireWithin("runValues", (steps + 1) * width, "values", "Take fewer steps.");

  const machine = Machine.of(graph, keepsReports ? "explain" : "run");
  const places = new Map(poolPlaces(machine.model));
  const pools = graph.pools.map(({ id }) => ({
    id,
    place: places.get(id) as Operation,
    values: [] as number[],
  }));
  const registers = graph.registers.map((): (number | null)[] => []);
  const known = new Set(graph.diagnostics.map(keyOf));
  const diagnostics: Run["diagnostics"][number][] = [];
  const reports: StepReport[] = [];
  let ruleEvents = 0;
  machine.start({ seed });
  for (let step = 0; step <= steps; step++) {
    if (step > 0 && !machine.hasEnded) {
      const report = keepsReports ? reportStep(machine) : undefined;
      if (report) reports.push(report);
      else machine.advance();
      ruleEvents += report?.rules?.length ?? 0;
      requireWithin("runValues", 10 * ruleEvents, "values", "Take fewer steps.");
      for (const found of (report ?? machine).diagnostics)
        if (!known.has(keyOf(found)) && known.add(keyOf(found)))
          diagnostics.push({ ...found, step });
    }
    for (const { place, values } of pools) values.push(machine.read(place));
    for (const [column, value] of machine.registers().entries())
      registers[column].push(Number.isNaN(value) ? null : value);
  }
  return {
    values: Object.fromEntries(pools.map(({ id, values }) => [id, values])),
    registers: Object.fromEntries(graph.registers.map(({ id }, column) => [id, registers[column]])),
    endedAt: machine.hasEnded ? machine.step : null,
    diagnostics,
    ...(keepsReports && { reports }),
  };
}
