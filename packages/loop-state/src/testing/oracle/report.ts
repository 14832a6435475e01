import { byId } from "../../collections.ts";
import { type Graph, sortDiagnostics } from "../../graph/load.ts";
import {
  type Actor,
  awaitsTrigger,
  type Diagnostic,
  type Edge,
  type Label,
  type StateEdge,
  type Trigger,
} from "../../graph/plan.ts";
import { keyOf } from "../../graph/warnings.ts";
import type { Effect, FlowEvent, StepReport } from "../../live/report.ts";
import type { Frame } from "./advance.ts";
import { diagnose } from "./diagnose.ts";
import type { LabelEffect } from "./labels.ts";
import type { Pass } from "./pass.ts";

/** Sums the passes of one step into its report. */
export class Reporter {
  private readonly graph: Graph;
  private main: Pass | undefined;
  private readonly amounts = new Map<Edge, number>();
  private readonly labels = new Map<Label, LabelEffect>();
  private readonly activated = new Set<Actor>();
  private readonly diagnostics = new Map<string, Diagnostic>();

  constructor(graph: Graph) {
    this.graph = graph;
  }

  add(pass: Pass): void {
    this.main ??= pass;
    for (const { takes, outputs } of [...pass.activeSources, ...pass.schedule.turns]) {
      for (const edge of [...takes, ...outputs]) {
        const amount = pass.ledger.carried[edge.index];
        if (amount > 0) this.amounts.set(edge, (this.amounts.get(edge) ?? 0) + amount);
      }
    }
    for (const [label, { delta, clampAdjustment }] of pass.labels) {
      const sum = this.labels.get(label) ?? { delta: 0, clampAdjustment: 0 };
      this.labels.set(label, {
        delta: sum.delta + delta,
        clampAdjustment: sum.clampAdjustment + clampAdjustment,
      });
    }
    for (const actor of [...pass.activeSources, ...pass.schedule.active]) this.activated.add(actor);
    for (const found of diagnose(pass)) this.diagnostics.set(keyOf(found), found);
  }

  finish(before: Frame, after: Frame): StepReport {
    const main = this.main as Pass;
    const pulses = before.pulses.filter((pulse) => pulse.deliveryStep === after.step);
    const delivered = new Set(pulses.map((pulse) => pulse.trigger));
    const stateEvents = this.graph.plan.stateEdges.flatMap((edge) => {
      const effect = this.effectOf(edge, main, delivered);
      return effect
        ? { edgeId: edge.id, from: edge.from.id, to: edge.to.id, mode: edge.mode, effect }
        : [];
    });
    const arrivals = main.input.arrivals.map(({ edge, amount }) => flowEvent(edge, amount));
    return {
      events: [...this.amounts].map(([edge, amount]) => flowEvent(edge, amount)),
      ...(arrivals.length > 0 && { arrivals }),
      activated: [...this.activated].sort(byId).map(({ id }) => id),
      fired: after.fired.map(({ id }) => id),
      stateEvents,
      diagnostics: sortDiagnostics([
        ...this.graph.diagnostics.map(({ code, id, message }) => ({ code, id, message })),
        ...this.diagnostics.values(),
      ]),
    };
  }

  private effectOf(
    edge: StateEdge,
    { readings }: Pass,
    delivered: Set<Trigger>,
  ): Effect | undefined {
    if (edge.mode === "activator") return { kind: "activator", satisfied: readings.holds(edge) };
    if (edge.mode === "label") {
      const effect = this.labels.get(edge);
      const applied = edge.from.kind === "pool" ? {} : { applied: effect !== undefined };
      return { kind: "label", ...applied, delta: 0, clampAdjustment: 0, ...effect };
    }
    if (!delivered.has(edge)) return undefined;
    const { to } = edge;
    const applied =
      to.kind === "pool"
        ? this.graph.plan.stateEdges.every(
            (other) => other.mode !== "activator" || other.to !== to || readings.holds(other),
          )
        : awaitsTrigger(to) && readings.isEnabled(to);
    return { kind: "trigger", delivered: true, applied };
  }
}

function flowEvent({ id, from, to }: Edge, amount: number): FlowEvent {
  return { edgeId: id, from: from.id, to: to.id, amount };
}
