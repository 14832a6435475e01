import { evaluateFormulas, withDependencies } from "../graph/formulas.ts";
import type { Graph } from "../graph/load.ts";
import type { Diagnostic, Formula, Pool } from "../graph/plan.ts";
import { advance, firstFrame } from "../step/advance.ts";
import { diagnose, keyOf } from "../step/diagnose.ts";
import { luckOf } from "../step/draw.ts";

/** One number to take from each run. */
export type Probe =
  /** The value at a step, or at the end of a run that ended before it. NaN if there is none. */
  | { readonly kind: "value"; readonly of: Pool | Formula; readonly step: number }
  /** The first step at which the formula is true, or Infinity. */
  | { readonly kind: "first"; readonly of: Formula };

export interface Sampling {
  readonly steps: number;
  readonly probes: readonly Probe[];
  /** Pools to record at every step. */
  readonly traced: readonly Pool[];
}

/** Makes runs and keeps only what was asked for. The kernel and the stepper are each one. */
export interface Sampler {
  /** Replaces the Parameters' values, by index. */
  setParameters(values: readonly number[]): void;
  /**
   * Writes the probes to `out` from `at`, and a row for each step taken to `trace`.
   * Returns the step at which the run ended, or 0.
   */
  run(seed: number, out: Float64Array, at: number, trace: Float64Array): number;
  /** Those that the runs so far have revealed. */
  diagnostics(): Diagnostic[];
}

export function stepperSampler(loaded: Graph, { steps, probes, traced }: Sampling): Sampler {
  const { plan } = loaded;
  const formulas = withDependencies(probes.flatMap(({ of }) => (of.kind === "formula" ? of : [])));
  const diagnostics = new Map<string, Diagnostic>();
  let graph = loaded;
  return {
    setParameters(parameterValues) {
      graph = { ...loaded, parameterValues };
    },
    run(seed, out, at, trace) {
      const luck = luckOf(seed);
      out.fill(Infinity, at, at + probes.length);
      for (let frame = firstFrame(plan); ; ) {
        const { step, values, ended } = frame;
        const results = evaluateFormulas(plan, formulas, {
          step,
          values,
          parameters: graph.parameterValues,
        });
        for (const [i, probe] of probes.entries()) {
          const result = probe.of.kind === "pool" ? values[probe.of.index] : results.get(probe.of);
          const value = typeof result === "number" ? result : Number.NaN;
          if (probe.kind === "value" && step <= probe.step) out[at + i] = value;
          if (probe.kind === "first" && Math.abs(value) > 0)
            out[at + i] = Math.min(out[at + i], step);
        }
        for (const [i, { index }] of traced.entries())
          trace[step * traced.length + i] = values[index];
        if (ended || step === steps) return ended ? step : 0;
        frame = advance(graph, frame, luck, (pass) => {
          for (const found of diagnose(pass)) diagnostics.set(keyOf(found), found);
        });
      }
    },
    diagnostics: () => [...diagnostics.values()],
  };
}
