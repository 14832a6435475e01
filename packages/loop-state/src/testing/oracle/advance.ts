import { ProblemError, quote } from "@tickwork/documents";
import { byId } from "../../collections.ts";
import type { Graph } from "../../graph/load.ts";
import type { Actor, Plan, Trigger } from "../../graph/plan.ts";
import { type Pass, type PassInput, runPass, type Shipment } from "./pass.ts";

const ROUNDS_MAX = 100_000;

export interface Pulse {
  readonly trigger: Trigger;
  readonly deliveryStep: number;
}

/** A run's state, in the plan's terms. */
export interface Frame {
  readonly step: number;
  /** By Pool index. */
  readonly values: readonly number[];
  readonly ended: boolean;
  /** In id order. */
  readonly fired: readonly Actor[];
  /** By delivery step, then edge id. */
  readonly pulses: readonly Pulse[];
  /** By arrival step, then edge id. */
  readonly shipments: readonly Shipment[];
}

export function firstFrame(plan: Plan): Frame {
  const values = plan.pools.map((pool) => pool.initial);
  return { step: 0, values, ended: false, fired: [], pulses: [], shipments: [] };
}

/** One whole step: the main pass, then rounds for as long as a `repeat` node fires. */
export function advance(graph: Graph, before: Frame, luck, watch?: (pass: Pass) => void): Frame {
  let frame = before;
  for (let round = 0, more = true; more; round++) {
    const next = takePass(graph, frame, round, luck);
    watch?.(next.pass);
    ({ frame, more } = next);
  }
  return queuePulses(graph.plan, frame);
}

const NONE: ReadonlySet<unknown> = new Set();

/** The main pass of the next step, for round 0, or a round of the frame's own step. */
function takePass(
  graph: Graph,
  frame: Frame,
  round: number,
  luck,
): { frame: Frame; pass: Pass; more: boolean } {
  const { plan, parameterValues: parameters } = graph;
  const step = round === 0 ? frame.step + 1 : frame.step;
  const delivered = frame.pulses.filter((pulse) => pulse.deliveryStep === step);
  const triggered =
    delivered.length > 0 ? new Set(delivered.map(({ trigger }) => trigger.to)) : NONE;
  const arrivals = frame.shipments.filter((shipment) => shipment.arrivalStep === step);
  const input: PassInput = {
    step,
    round,
    values: frame.values,
    parameters,
    luck,
    triggered,
    arrivals,
  };
  const pass = runPass(plan, round > 0 && plan.round ? plan.round : plan.main, input);

  if (round > ROUNDS_MAX && pass.fired.length > 0) {
    const names = pass.fired
      .slice(0, 10)
      .map(({ id }) => quote(id))
      .join(", ");
    const message = `At step ${step}, ${names} still fired after ${ROUNDS_MAX} rounds. A node that repeats needs a Pool that runs out, or an "if" that turns false.`;
    throw new ProblemError({ code: "repeat-limit", message });
  }
  const ended = pass.fired.some((actor) => actor.kind === "end");
  const next: Frame = {
    step,
    values: pass.values,
    ended,
    fired: round === 0 ? pass.fired : [...new Set([...frame.fired, ...pass.fired])].sort(byId),
    pulses: frame.pulses.slice(delivered.length),
    shipments: ship(frame.shipments.slice(arrivals.length), pass),
  };
  return {
    frame: next,
    pass,
    more: !ended && plan.round !== undefined && (round === 0 || pass.fired.length > 0),
  };
}

function ship(underWay: Shipment[], { fired, ledger, input }: Pass): Shipment[] {
  const sent = fired.flatMap((actor) =>
    actor.outputs.filter(({ transit, index }) => transit > 0 && ledger.carried[index] > 0),
  );
  if (sent.length === 0) return underWay;
  for (const edge of sent) {
    const arrivalStep = input.step + edge.transit;
    const at = underWay.findLastIndex(
      (other) => other.edge === edge && other.arrivalStep === arrivalStep,
    );
    const amount = (at < 0 ? 0 : underWay[at].amount) + ledger.carried[edge.index];
    underWay[at < 0 ? underWay.length : at] = { edge, arrivalStep, amount };
  }
  return underWay.sort((a, b) => a.arrivalStep - b.arrivalStep || a.edge.index - b.edge.index);
}

/** Ends a step: each trigger whose source fired in it queues a pulse. */
function queuePulses(plan: Plan, frame: Frame): Frame {
  const fired = new Set<unknown>(frame.fired);
  const queued = plan.stateEdges.flatMap((edge) =>
    edge.mode === "trigger" && fired.has(edge.from)
      ? { trigger: edge, deliveryStep: frame.step + edge.delay + 1 }
      : [],
  );
  if (queued.length === 0) return frame;
  const pulses = [...frame.pulses, ...queued].sort(
    (a, b) => a.deliveryStep - b.deliveryStep || byId(a.trigger, b.trigger),
  );
  return { ...frame, pulses };
}
