// A step's report, from the notes that the interpreter makes.
import { byId } from "../collections.ts";
import { takeTurns } from "../diagram/turns.ts";
import { sortDiagnostics } from "../graph/load.ts";
import {
  type Activator,
  type Actor,
  awaitsTrigger,
  type Diagnostic,
  type Edge,
  isActor,
  type Label,
  type StateEdge,
} from "../graph/plan.ts";
import { keyOf } from "../graph/warnings.ts";
import type { Event } from "../lowering/events.ts";
import type { Queue } from "../lowering/lowering.ts";
import type { Pending } from "../runtime/runner.ts";
import type { Machine } from "./machine.ts";
import { type RuleEvent, ruleEventOf } from "./rule-events.ts";

export interface FlowEvent {
  readonly edgeId: string;
  readonly from: string;
  readonly to: string;
  readonly amount: number;
}

export type Effect =
  | { readonly kind: "trigger"; readonly delivered: true; readonly applied: boolean }
  | { readonly kind: "activator"; readonly satisfied: boolean }
  /** Only an `afterPull` label has `applied`. */
  | {
      readonly kind: "label";
      readonly applied?: boolean;
      readonly delta: number;
      readonly clampAdjustment: number;
    };

export interface StateEvent {
  readonly edgeId: string;
  readonly from: string;
  readonly to: string;
  readonly mode: Effect["kind"];
  readonly effect: Effect;
}

export interface StepReport {
  readonly events: readonly FlowEvent[];
  /** What reached its Pool after a transit time. Absent if nothing did. */
  readonly arrivals?: readonly FlowEvent[];
  readonly activated: readonly string[];
  /** The nodes that fired, in id order, and then the rules. */
  readonly fired: readonly string[];
  readonly stateEvents: readonly StateEvent[];
  /** What the rules did, in order. Absent if the model has none. */
  readonly rules?: readonly RuleEvent[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Takes one step on a machine that makes notes, and sums its passes into a report. */
export function reportStep(machine: Machine): StepReport {
  const reporter = new Reporter();
  machine.listener = (event, values) => reporter.hear(event, values);
  const arrived = machine.advance();
  reporter.closePass();
  const { graph, diagnostics } = machine;
  const { amounts, rules, activated } = reporter;
  const ends = [...amounts.keys()].flatMap(({ from, to }) => [from, to]).filter(isActor);
  const idsOf = (actors: Iterable<Actor>): string[] =>
    [...new Set(actors)].sort(byId).map(({ id }) => id);
  const arrivals = arrived.flatMap(({ queue: { edge }, amount }) =>
    "flow" in edge ? flowEvent(edge, amount) : [],
  );
  return {
    events: [...amounts].map(([edge, amount]) => flowEvent(edge, amount)),
    ...(arrivals.length > 0 && { arrivals }),
    activated: idsOf(activated),
    fired: [
      ...idsOf(ends),
      ...new Set(rules.flatMap(({ kind, rule }) => (kind === "fired" ? rule : []))),
    ],
    stateEvents: graph.plan.stateEdges.flatMap((edge) => {
      const effect = reporter.effectOf(edge, arrived);
      return effect
        ? { edgeId: edge.id, from: edge.from.id, to: edge.to.id, mode: edge.mode, effect }
        : [];
    }),
    ...(graph.rules.length > 0 && { rules }),
    diagnostics: sortDiagnostics([
      ...graph.diagnostics.map(({ code, id, message }) => ({ code, id, message })),
      ...new Map(diagnostics.map((found) => [keyOf(found), found])).values(),
    ]),
  };
}

class Reporter {
  readonly amounts = new Map<Edge, number>();
  readonly activated = new Set<Actor>();
  readonly rules: RuleEvent[] = [];
  private readonly labels = new Map<Label, { delta: number; clampAdjustment: number }>();
  private readonly satisfied = new Map<Activator, boolean>();
  /** Of the pass that is under way. */
  private pass = {
    active: [] as Actor[],
    moved: new Map<Edge, number>(),
    cyclic: new Set<Actor>(),
  };

  hear(event: Event, values: number[]): void {
    const [value] = values;
    if (event.kind === "pass") this.closePass();
    else if (event.kind === "moved") this.pass.moved.set(event.edge, value);
    else if (event.kind === "cyclic") this.pass.cyclic.add(event.actor);
    else if (event.kind === "actor" && values[2]) this.pass.active.push(event.actor);
    else if (event.kind === "activator" && !this.satisfied.has(event.edge))
      this.satisfied.set(event.edge, value === 1);
    else if (event.kind === "label" || event.kind === "clamp") {
      const sum = this.labels.get(event.label) ?? { delta: 0, clampAdjustment: 0 };
      sum[event.kind === "label" ? "delta" : "clampAdjustment"] += value;
      this.labels.set(event.label, sum);
    } else this.rules.push(...ruleEventOf(event, values));
  }

  /** Lists what moved as the turns went, whatever order the program chose for unconnected routers. */
  closePass(): void {
    const { active, moved, cyclic } = this.pass;
    const routers = active.filter((actor) => actor.kind !== "source" && !cyclic.has(actor));
    for (const { takes, outputs } of [
      ...active.filter(({ kind }) => kind === "source"),
      ...takeTurns(routers),
    ]) {
      for (const edge of [...takes, ...outputs]) {
        const amount = moved.get(edge);
        if (amount !== undefined) this.amounts.set(edge, (this.amounts.get(edge) ?? 0) + amount);
      }
    }
    for (const actor of active) this.activated.add(actor);
    this.pass = { active: [], moved: new Map(), cyclic: new Set() };
  }

  effectOf(edge: StateEdge, arrived: readonly Pending<Queue>[]): Effect | undefined {
    if (edge.mode === "activator")
      return { kind: "activator", satisfied: this.satisfied.get(edge) ?? false };
    if (edge.mode === "label") {
      const effect = this.labels.get(edge);
      const applied = edge.from.kind === "pool" ? {} : { applied: effect !== undefined };
      return { kind: "label", ...applied, delta: 0, clampAdjustment: 0, ...effect };
    }
    if (!arrived.some(({ queue }) => queue.edge === edge)) return undefined;
    const { to } = edge;
    const applied =
      to.kind === "pool"
        ? [...this.satisfied].every(([other, holds]) => other.to !== to || holds)
        : awaitsTrigger(to) && this.activated.has(to);
    return { kind: "trigger", delivered: true, applied };
  }
}

function flowEvent({ id, from, to }: Edge, amount: number): FlowEvent {
  return { edgeId: id, from: from.id, to: to.id, amount };
}
