import { hashDigits } from "@tickwork/determinism";
import { unique } from "../collections.ts";
import { ceil, floor, pow } from "../expression/arithmetic.ts";
import type { Graph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { keyOf } from "../step/diagnose.ts";
import { scale } from "../step/lane.ts";
import { Layout } from "./layout.ts";
import { type Span, spansOf } from "./networks.ts";
import { FAILED, generate } from "./program.ts";
import { compiledCases } from "./routing.ts";
import { type Sampler, type Sampling, stepperSampler } from "./sampler.ts";
import { Shared } from "./shared.ts";
import { SIZES, type Sizes } from "./split.ts";

/** The kernel, or the stepper where a content security policy forbids generated code. */
export function createSampler(graph: Graph, sampling: Sampling): Sampler {
  try {
    return new Kernel(graph, sampling);
  } catch (error) {
    if (error instanceof EvalError) return stepperSampler(graph, sampling);
    throw error;
  }
}

export interface Tuning {
  readonly sizes?: Sizes;
  /** Calls to the shared code after which newly met cases are compiled. */
  readonly patience?: number;
}

/** A graph compiled to JavaScript. It agrees with the stepper bit for bit. */
export class Kernel implements Sampler {
  source = "";
  readonly shared: Shared;
  private readonly graph: Graph;
  private readonly sampling: Sampling;
  private readonly sizes: Sizes;
  private readonly spans: Span[];
  private readonly parameters: Float64Array;
  private patience: number;
  private compiledCount = 0;
  private flagged: () => Diagnostic[] = () => [];
  private compiled: Sampler["run"];

  constructor(graph: Graph, sampling: Sampling, { sizes = SIZES, patience }: Tuning = {}) {
    const { plan } = graph;
    this.graph = graph;
    this.sampling = sampling;
    this.sizes = sizes;
    this.spans = [...spansOf(plan.main), ...(plan.round ? spansOf(plan.round) : [])];
    this.shared = new Shared(plan, this.spans);
    this.parameters = Float64Array.from(graph.parameterValues);
    // About what a compilation costs, so that neither waiting nor compiling can dominate.
    this.patience = patience ?? 2000 + 100 * plan.actors.length;
    this.compiled = this.compile();
  }

  setParameters(values: readonly number[]): void {
    this.parameters.set(values);
  }

  run(seed: number, out: Float64Array, at: number, trace: Float64Array): number {
    if (this.shared.calls > this.patience) this.learn();
    const endedAt = this.compiled(seed, out, at, trace);
    if (endedAt !== FAILED) return endedAt;
    // The stepper fails in the same run, and can say where and why.
    const stepper = stepperSampler(this.graph, this.sampling);
    stepper.setParameters([...this.parameters]);
    stepper.run(seed, out, at, trace);
    throw new Error(`The kernel failed on seed ${seed}, but the stepper did not.`);
  }

  diagnostics(): Diagnostic[] {
    for (const diagnostic of this.flagged())
      this.shared.diagnostics.set(keyOf(diagnostic), diagnostic);
    return [...this.shared.diagnostics.values()];
  }

  private countCompilable(): number {
    const learning = unique(this.spans.map((span) => span.network)).filter(
      (network) => !network.complete,
    );
    return learning.reduce((count, network) => count + compiledCases(network).length, 0);
  }

  private learn(): void {
    this.shared.calls = 0;
    if (this.countCompilable() === this.compiledCount) return;
    this.patience *= 2;
    this.diagnostics();
    this.compiled = this.compile();
  }

  private compile(): Sampler["run"] {
    const { shared, parameters } = this;
    const layout = new Layout(this.graph.plan, this.sampling.steps);
    const { source, arrays } = generate(layout, this.spans, this.sampling, this.sizes);
    const tails = new Int32Array(256 * layout.tails.length);
    for (const [i, { table }] of layout.tails.entries()) tails.set(table, 256 * i);
    const flags = new Uint8Array(layout.diagnostics.length);
    const queues = new Float64Array(layout.queueSize);
    const given = {
      shared,
      ledger: shared.ledger,
      parameters,
      tails,
      flags,
      queues,
      ...arrays,
      hashDigits,
      scale,
      floor,
      ceil,
      pow,
    };

    // V8 treats these as constants only if the code has one instance, so no two sources are alike.
    this.source = `"use strict"; // ${compilations++}\nconst { ${Object.keys(given).join(", ")} } = given;\n${source}`;
    this.compiledCount = this.countCompilable();
    this.flagged = () => layout.diagnostics.filter((_, i) => flags[i] === 1);
    return new Function("given", this.source)(given);
  }
}

let compilations = 0;
