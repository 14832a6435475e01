import { ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { byId } from "../collections.ts";
import type { Fault } from "../expression/evaluate.ts";
import { evaluateFormulas } from "../graph/formulas.ts";
import type { Graph } from "../graph/load.ts";
import type { Plan } from "../graph/plan.ts";
import { advance, type Frame, firstFrame } from "./advance.ts";
import { type Luck, luckOf } from "./draw.ts";
import { Reporter, type StepReport } from "./report.ts";

/** A run between two steps, as plain data. */
export interface State {
  readonly step: number;
  readonly values: Readonly<Record<string, number>>;
  readonly ended: boolean;
  readonly fired: readonly string[];
  readonly triggerQueue: readonly { edgeId: string; target: string; deliveryStep: number }[];
  /** Amounts under way on edges with a transit time. Absent if there are none. */
  readonly inTransit?: readonly { edgeId: string; arrivalStep: number; amount: number }[];
}

export interface StepOptions {
  /** Default 1. */
  readonly seed?: number;
  /** Replaces the seed's keyed draws, to script them or to use a game's own generator. */
  readonly luck?: Luck;
}

export type RegisterReading = { readonly value: number } | Fault;

export function initialState(graph: Graph): State {
  return stateOf(graph.plan, firstFrame(graph.plan));
}

/** One step, with its full report. An ended state comes back unchanged. */
export function step(
  graph: Graph,
  state: State,
  options: StepOptions = {},
): { state: State; report: StepReport } {
  if (state.ended)
    return {
      state,
      report: { events: [], activated: [], fired: [], stateEvents: [], diagnostics: [] },
    };
  const before = frameOf(graph.plan, state);
  const reporter = new Reporter(graph);
  const after = advance(graph, before, options.luck ?? luckOf(options.seed ?? 1), (pass) =>
    reporter.add(pass),
  );
  return { state: stateOf(graph.plan, after), report: reporter.finish(before, after) };
}

/** Each Register's value in this state, or why it has none. */
export function readRegisters(graph: Graph, state: State): Record<string, RegisterReading> {
  const { plan, parameterValues: parameters } = graph;
  const results = evaluateFormulas(plan, plan.registers, { ...frameOf(plan, state), parameters });
  return Object.fromEntries(
    [...results].map(([{ id }, value]) => [id, typeof value === "number" ? { value } : value]),
  );
}

function stateOf(plan: Plan, { step, values, ended, fired, pulses, shipments }: Frame): State {
  const inTransit = shipments.map(({ edge, arrivalStep, amount }) => ({
    edgeId: edge.id,
    arrivalStep,
    amount,
  }));
  return {
    step,
    values: Object.fromEntries(plan.pools.map(({ id, index }) => [id, values[index]])),
    ended,
    fired: fired.map(({ id }) => id),
    triggerQueue: pulses.map(({ trigger, deliveryStep }) => ({
      edgeId: trigger.id,
      target: trigger.to.id,
      deliveryStep,
    })),
    ...(inTransit.length > 0 && { inTransit }),
  };
}

const amount = z.number().min(0);

function frameOf(plan: Plan, state: State): Frame {
  const edges = new Map(state.inTransit ? plan.edges.map((edge) => [edge.id, edge]) : []);
  const triggers = new Map(
    plan.stateEdges.flatMap((edge) => (edge.mode === "trigger" ? [[edge.id, edge]] : [])),
  );
  const known = <Kind>(found: Kind | undefined, id: string): Kind => {
    if (found !== undefined) return found;
    throw new ProblemError({
      code: "bad-state",
      message: `The state names an edge ${quote(id)} that this graph lacks.`,
    });
  };
  return {
    step: state.step,
    values: plan.pools.map(({ id }) =>
      validate(amount, state.values[id], { code: "bad-state", path: ["values", id] }),
    ),
    ended: state.ended,
    fired: [],
    pulses: state.triggerQueue
      .map(({ edgeId, deliveryStep }) => ({
        trigger: known(triggers.get(edgeId), edgeId),
        deliveryStep,
      }))
      .sort((a, b) => a.deliveryStep - b.deliveryStep || byId(a.trigger, b.trigger)),
    shipments: (state.inTransit ?? []).map(({ edgeId, ...rest }) => ({
      edge: known(edges.get(edgeId), edgeId),
      ...rest,
    })),
  };
}
