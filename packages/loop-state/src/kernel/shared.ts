import type { Diagnostic, Edge, Plan } from "../graph/plan.ts";
import { keyOf, type RunningCode, runningDiagnostic } from "../step/diagnose.ts";
import { pickBranch } from "../step/draw.ts";
import { Ledger } from "../step/ledger.ts";
import { moveAlone, moveGroup } from "../step/move.ts";
import type { Schedule } from "../step/schedule.ts";
import { DRAW_RANGE } from "./draws.ts";
import type { Span } from "./networks.ts";

export function troublesOf({ cyclic, wiring }: Schedule): [RunningCode, string][] {
  return [
    ...[...cyclic].map(({ id }): [RunningCode, string] => ["router-cycle", id]),
    ...wiring.weightless.map(({ id }): [RunningCode, string] => ["gate-no-weight", id]),
  ];
}

/**
 * Moves a network with the stepper's own code, in a case that is tangled or not yet compiled.
 * The kernel fills in these lists before a call, and reads the ledger after it.
 */
export class Shared {
  readonly ledger: Ledger;
  readonly active: number[];
  readonly flows: number[];
  readonly draws: number[];
  readonly diagnostics = new Map<string, Diagnostic>();
  calls = 0;
  private readonly spans: readonly Span[];
  private readonly schedules = new Map<unknown, Schedule>();
  private readonly flowOf = (edge: Edge): number => this.flows[edge.index];

  constructor(plan: Plan, spans: readonly Span[]) {
    this.spans = spans;
    this.ledger = new Ledger(
      plan,
      plan.pools.map(() => 0),
    );
    this.active = plan.actors.map(() => 0);
    this.draws = plan.actors.map(() => 0);
    this.flows = plan.edges.map(({ flow }) => (flow.kind === "constant" ? flow.value : 0));
  }

  decide(spanIndex: number): void {
    const { network } = this.spans[spanIndex];
    this.calls++;
    const schedule = network.cases.find((question) => {
      if (question.kind === "active") return this.active[question.router.index];
      if (question.kind === "positive") return this.flowOf(question.edge) > 0 ? 1 : 0;
      return pickBranch(
        question.branches.map(this.flowOf),
        () => this.draws[question.gate.index] / DRAW_RANGE,
      );
    });
    this.schedules.set(network, schedule);
    for (const [code, id] of troublesOf(schedule)) {
      const diagnostic = runningDiagnostic(code, id);
      this.diagnostics.set(keyOf(diagnostic), diagnostic);
    }
  }

  move(spanIndex: number): void {
    const { ledger, flowOf } = this;
    const { network, first, last } = this.spans[spanIndex];
    for (const { index } of network.routers) ledger.fired[index] = false;
    for (const { index } of network.edges) ledger.carried[index] = 0;
    for (const { mover, slot } of this.schedules.get(network)?.moves ?? []) {
      if (slot < first || slot > last) continue;
      if (mover.kind === "group") moveGroup(mover, ledger, flowOf);
      else moveAlone(mover, ledger, flowOf);
    }
  }
}
