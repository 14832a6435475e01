// A graph's run on the interpreter, with the notes that reports and explanations are made from.
import type { Graph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { runningDiagnostic } from "../graph/warnings.ts";
import type { Event } from "../lowering/events.ts";
import { Lowering, type Queue } from "../lowering/lowering.ts";
import type { QueueLayout } from "../runtime/program.ts";
import { Runner } from "../runtime/runner.ts";
import { LiveBlocks } from "./layout.ts";

const machines = { explain: new WeakMap<Graph, Machine>(), run: new WeakMap<Graph, Machine>() };

export class Machine extends Runner<Event, QueueLayout & Queue> {
  readonly graph: Graph;
  readonly model: Lowering;

  /** A graph keeps its machines, so whoever takes one must start it. With `explain`, it makes notes. */
  static of(graph: Graph, purpose: "explain" | "run"): Machine {
    const machine =
      machines[purpose].get(graph) ?? new Machine(graph, new Lowering(graph, { purpose }));
    machines[purpose].set(graph, machine);
    machine.listener = undefined;
    return machine;
  }

  private constructor(graph: Graph, model: Lowering) {
    super(new LiveBlocks(graph, model).finish(), graph.locate);
    this.graph = graph;
    this.model = model;
  }

  /** The warnings that came up in the last step. */
  get diagnostics(): Diagnostic[] {
    const { warnings } = this.layout;
    return [...this.interpreter.warned].map((each) => runningDiagnostic(warnings[each]));
  }
}
