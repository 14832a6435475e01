// Makes many runs of a whole-run program: compiled where the host allows, and else interpreted.
import { findCell } from "../graph/cells.ts";
import type { Graph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import type { Values } from "../graph/values.ts";
import { keyOf, runningDiagnostic } from "../graph/warnings.ts";
import { Causes } from "../live/faults.ts";
import type { Event } from "../lowering/events.ts";
import type { Binding, Lowering } from "../lowering/lowering.ts";
import { Counter, slotsFor } from "../monte-carlo/tally.ts";
import { Interpreter, Stop } from "../program/interpreter.ts";
import { seededRandom } from "../program/luck.ts";
import { type Optimised, optimise } from "../program/optimise.ts";
import { type Cell, eachStatement, isConstant, type Program } from "../program/program.ts";
import { ANY, between, exactly, type Range } from "../program/ranges.ts";
import { hasLuck, reachedByLuck, withDraws } from "../program/slice.ts";
import { compile, type Kernel, type Lanes } from "../wasm/compile.ts";
import type { Windows } from "../wasm/outputs.ts";
import { type Observation, wholeRun } from "./whole-run.ts";

export interface SamplerOptions {
  /** The ids whose values will be changed between runs, each with whether it may be negative. */
  readonly free?: ReadonlyMap<string, boolean>;
  /** For tests and benchmarks. Default: compiled, with as many lanes as pay. */
  readonly backEnd?: Lanes | "interpreter";
  /** Columns that go into `counter`, and whose outputs then mean nothing. */
  readonly counted?: Omit<Windows, "slots">;
}

/** What the program shows of one of its outputs without running. */
export interface Column {
  /** Whether any draw can reach it. */
  readonly isLucky: boolean;
  /** It lies between these, which are infinite where no bound is known. */
  readonly least: number;
  readonly most: number;
}

/** Output `column` of the batch's run `run` is `outputs[column * stride + run]`. */
export type TakeBatch = (
  outputs: Float64Array,
  stride: number,
  first: number,
  count: number,
) => void;

/** The outputs of one batch should stay in the processor's cache. */
const BATCH_VALUES = 1 << 17;
const BATCH_MAX = 1024;
/** The whole numbers around its first value that a counted column has room for. */
const WINDOW = 256;
/** V8 moves to optimised code only between calls, so a call is kept to about this many steps. */
const CALL_STEPS = 20_000;
/** A free value may be up to this large, and a range that reaches the root of it is no real bound. */
export const FREE_MAX = 1e40;

export class Sampler {
  readonly luck: Graph["luck"];
  readonly hasLuck: boolean;
  readonly optimised: Optimised;
  /** How many runs the interpreter has had to make. */
  interpretedRuns = 0;
  private readonly graph: Graph;
  private readonly model: Lowering;
  private readonly program: Program;
  private readonly options: SamplerOptions;
  private readonly steps: number;
  private readonly batch: number;
  private readonly cells: Map<string, Cell>;
  private hasCounted = false;
  private ownCounter: Counter | undefined;
  private values: Values = {};
  private compiled: { kernel: Kernel | undefined } | undefined;
  private interpreted: { interpreter: Interpreter<Event>; run(seed: number): void } | undefined;

  constructor(graph: Graph, observation: Observation, options: SamplerOptions = {}) {
    const free = [...(options.free ?? [])];
    const { model, program } = wholeRun(graph, observation, {
      purpose: "run",
      free: options.free?.keys(),
    });
    this.graph = graph;
    this.luck = graph.luck;
    this.model = model;
    this.options = options;
    this.steps = observation.steps;
    this.cells = new Map(free.map(([id]) => [id, cellOf(model, id)]));
    this.program = program;
    const knobs = free.map(([id, mayBeNegative]) => ({
      ...(this.cells.get(id) as Cell),
      range: between(mayBeNegative ? -FREE_MAX : 0, FREE_MAX, false),
    }));
    this.optimised = optimise({ ...program, body: withDraws(program.body, "samples") }, knobs);
    this.hasLuck = hasLuck(this.optimised.body);
    this.batch =
      8 * Math.max(1, Math.floor(Math.min(BATCH_MAX, BATCH_VALUES / program.outputs) / 8));
  }

  /** For the outputs that are written by a constant column. */
  get columns(): Column[] {
    const { body, ranges } = this.optimised;
    const lucky = reachedByLuck(body);
    const columns: Column[] = [];
    eachStatement(body, (each) => {
      const [column, value] = each.args;
      if (each.op !== "output" || !isConstant(column)) return;
      const { low, high }: Range = isConstant(value) ? exactly(value) : (ranges[value.ref] ?? ANY);
      const bound = (x: number): number => (Math.abs(x) < Math.sqrt(FREE_MAX) ? x : x * Infinity);
      columns[column] = { isLucky: lucky.has(each), least: bound(low), most: bound(high) };
    });
    return columns;
  }

  get kernel(): Kernel | undefined {
    const { backEnd } = this.options;
    if (!this.compiled) {
      this.compiled = {
        kernel:
          backEnd === "interpreter"
            ? undefined
            : compile(this.optimised, this.batch, this.hasLuck ? backEnd : 1, this.windows),
      };
      this.set(this.values);
    }
    return this.compiled.kernel;
  }

  /** Absent if runs may be copied or made again, which the kernel could not count rightly. */
  private get windows(): Windows | undefined {
    const { counted } = this.options;
    const mayRerun = this.program.sites.some(
      ({ generator, clock }) => generator === "loop-studio" && clock === "count",
    );
    return counted && this.hasLuck && !mayRerun
      ? { ...counted, slots: slotsFor(counted.cells, WINDOW) }
      : undefined;
  }

  /** The values of the counted columns, from all runs since it was last taken. */
  get counter(): Counter {
    this.ownCounter ??= new Counter(this.options.counted?.cells ?? 0, WINDOW, this.kernel?.windows);
    return this.ownCounter;
  }

  /** Counts what the kernel has not, and marks the outputs as empty again. */
  private countRest(outputs: Float64Array, count: number): void {
    const { first = 0, cells = 0 } = this.options.counted ?? {};
    const { batch, counter } = this;
    const written = this.kernel?.windows?.written;
    for (let cell = 0, at = first * batch; cell < cells; cell++, at += batch) {
      if (written?.[first + cell] === 0) continue;
      counter.add(cell, outputs, at, count);
      if (written) outputs.fill(Number.NaN, at, at + batch);
    }
    written?.fill(0);
    this.hasCounted = true;
  }

  /** Changes the free values. */
  set(values: Values): void {
    this.values = values;
    for (const [id, cell] of this.cells) {
      const interpreter = this.interpreted?.interpreter;
      this.compiled?.kernel?.setCell(cell, values[id]);
      if (interpreter)
        interpreter.memory[interpreter.offsets[cell.array] + cell.index] = values[id];
    }
  }

  /** Makes the runs from `from` up to `to`. A run that fails throws its error, with its `seed`. */
  run(seedOf: (run: number) => number, from: number, to: number, take: TakeBatch): void {
    const { batch, kernel } = this;
    const outputs = kernel?.outputs ?? new Float64Array(batch * this.program.outputs);
    for (let first = from; first < to; first += batch) {
      const count = Math.min(batch, to - first);
      if (this.hasLuck) this.fill(outputs, count, (run) => seedOf(first + run));
      else if (first === from) {
        this.fill(outputs, 1, () => seedOf(from));
        for (let at = 0; at < outputs.length; at += batch)
          outputs.fill(outputs[at], at, at + batch);
      }
      this.countRest(outputs, count);
      take(outputs, batch, first, count);
    }
  }

  private fill(outputs: Float64Array, count: number, seedOf: (run: number) => number): void {
    const { kernel } = this;
    const lanes = kernel?.lanes ?? 1;
    const padded = lanes * Math.ceil(count / lanes);
    const filled = lanes * Math.floor(count / lanes);
    const stride = lanes * Math.ceil(CALL_STEPS / (lanes * this.steps));
    // Spare lanes repeat the last run, so that they can raise no fault or warning of their own.
    for (let run = 0; kernel && run < padded; run++)
      kernel.setSeed(run, seedOf(Math.min(run, count - 1)));
    for (let run = 0; run < count; ) {
      const end = Math.min(run < filled ? filled : padded, run + stride);
      // The first batch sets where the windows start, and spare lanes must not be counted.
      kernel?.windows?.isOn.fill(Number(this.hasCounted && run < filled));
      run = kernel ? kernel.run(run, end) : run;
      if (run === end) continue;
      for (const past = Math.min(count, run + lanes); run < past; run++)
        this.interpret(seedOf(run), outputs, run);
    }
  }

  private interpret(seed: number, outputs: Float64Array, run: number): void {
    this.interpretedRuns++;
    this.interpreted ??= this.startInterpreter();
    this.set(this.values);
    this.interpreted.interpreter.onOutput = (column, value) => {
      outputs[column * this.batch + run] = value;
    };
    this.interpreted.run(seed);
  }

  private startInterpreter(): NonNullable<Sampler["interpreted"]> {
    const { graph, program, model } = this;
    const interpreter = new Interpreter(model.b, [program.body]);
    const action = interpreter.action(program.body);
    const seeded = seededRandom(program.sites);
    const causes = new Causes();
    interpreter.onNote = (event, values) => causes.hear(event, values);
    const run = (seed: number): void => {
      interpreter.random = seeded(seed);
      try {
        action();
      } catch (error) {
        if (!(error instanceof Stop)) throw error;
        throw Object.assign(
          causes.error(graph, program.faults, error, interpreter.memory[model.step.ref]),
          { seed },
        );
      }
    };
    return { interpreter, run };
  }

  /** Those that the runs have revealed since this was last called. */
  takeDiagnostics(): Diagnostic[] {
    const [flags, heard] = [this.compiled?.kernel?.warned, this.interpreted?.interpreter.warned];
    const warnings = this.program.warnings.filter((_, each) => flags?.[each] || heard?.has(each));
    flags?.fill(0);
    heard?.clear();
    return [
      ...new Map(warnings.map((warning) => [keyOf(warning), runningDiagnostic(warning)])).values(),
    ];
  }
}

function cellOf(model: Lowering, id: string): Cell {
  const cell = model.settings.has(id) ? undefined : findCell(model.plan, id);
  if (!cell) return model.settings.get(id) as Cell;
  const { store } = model.names.get(cell.table.id) as Binding & { kind: "table" };
  return { array: store.column(cell.column).array, index: cell.row };
}
