import { ProblemError, quote } from "@tickwork/documents";
import {
  type Actor,
  awaitsTrigger,
  type Edge,
  type Label,
  type Plan,
  type Stage,
} from "../../graph/plan.ts";
import { Cases } from "./cases.ts";
import type { Filling } from "./fill.ts";
import type { Group } from "./group.ts";
import { applyLabels, type LabelEffect } from "./labels.ts";
import { Ledger, nothingIfTiny } from "./ledger.ts";
import { moveAlone, moveGroup, type Shortfall } from "./move.ts";
import { type PassStart, Readings } from "./readings.ts";
import type { Question, Schedule } from "./schedule.ts";

/** Resource under way on an edge with a transit time. */
export interface Shipment {
  readonly edge: Edge;
  readonly arrivalStep: number;
  readonly amount: number;
}

export interface PassInput extends PassStart {
  readonly triggered: ReadonlySet<unknown>;
  /** In edge id order. */
  readonly arrivals: readonly Shipment[];
}

/** A step's main pass or one of its rounds: what it committed, and all that a report needs. */
export interface Pass {
  readonly input: PassInput;
  readonly stage: Stage;
  readonly values: readonly number[];
  readonly fired: readonly Actor[];
  readonly readings: Readings;
  readonly ledger: Ledger;
  readonly activeSources: readonly Actor[];
  readonly schedule: Schedule;
  readonly fillings: ReadonlyMap<Group, Filling>;
  readonly shortfalls: readonly Shortfall[];
  readonly labels: ReadonlyMap<Label, LabelEffect>;
}

const casesByStage = new WeakMap<Stage, Cases>();

export function runPass(plan: Plan, stage: Stage, input: PassInput): Pass {
  // Phase 0: state edges.
  const opening = [...input.values];
  const labels = applyLabels(stage.phase0Labels, opening, input.values);
  const readings = new Readings(plan, input, opening);
  const ledger = new Ledger(plan, opening);
  const flows = (edge: Edge): number => readings.flow(edge);
  const isActive = (actor: Actor): boolean => isDue(actor, input) && readings.isEnabled(actor);

  const active = new Set([...stage.sources, ...stage.routers].filter(isActive));
  for (const actor of active) {
    for (const edge of actor.inputs)
      if (edge.from.kind === "pool" || actor.kind === "converter") readings.require(edge);
    for (const edge of actor.outputs)
      if (edge.to.kind === "pool" || actor.probabilistic || active.has(edge.to))
        readings.require(edge);
  }

  // Phase 1: Sources.
  const shortfalls: Shortfall[] = [];
  const activeSources = stage.sources.filter(isActive);
  for (const source of activeSources) moveAlone(source, ledger, flows, shortfalls);

  // Phase 2: routers.
  const cases = casesByStage.get(stage) ?? new Cases(stage.routers);
  casesByStage.set(stage, cases);
  const schedule = cases.find((question: Question) => {
    if (question.kind === "pick") return readings.pick(question.gate, question.branches);
    return Number(
      question.kind === "active" ? isActive(question.router) : flows(question.edge) > 0,
    );
  });
  const fillings = new Map<Group, Filling>();
  for (const { mover } of schedule.moves) {
    if (mover.kind === "group") fillings.set(mover, moveGroup(mover, ledger, flows));
    else moveAlone(mover, ledger, flows, shortfalls);
  }

  // Phase 2.5: arrivals, then the labels whose source fired.
  for (const { edge, amount } of input.arrivals) ledger.level[edge.to.index] += amount;
  const due = stage.afterPullLabels.filter(({ from }) => ledger.fired[from.index]);
  for (const [label, effect] of applyLabels(due, ledger.level, input.values))
    labels.set(label, effect);

  const values = commit(plan, ledger, input.step);
  const fired = plan.actors.filter(({ index }) => ledger.fired[index]);
  return {
    input,
    stage,
    values,
    fired,
    readings,
    ledger,
    activeSources,
    schedule,
    fillings,
    shortfalls,
    labels,
  };
}

/** Whether the actor's activation calls for it in this pass of its stage. */
function isDue(actor: Actor, { step, triggered }: PassInput): boolean {
  return awaitsTrigger(actor) ? triggered.has(actor) : actor.activation !== "onStart" || step === 1;
}

function commit(plan: Plan, { level }: Ledger, step: number): number[] {
  return plan.pools.map(({ id, index, capacity }) => {
    const value = nothingIfTiny(Math.min(level[index], capacity));
    if (Number.isFinite(value)) return value;
    const message = `At step ${step}, the Pool ${quote(id)} grew past the largest number. Give it a capacity, or slow its growth.`;
    throw new ProblemError({ code: "overflow", message });
  });
}
