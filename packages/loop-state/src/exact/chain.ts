// A sliced graph as a Markov chain, whose transitions the stepper works out when first needed.
import { ProblemError, quote } from "@tickwork/documents";
import { type Actor, awaitsTrigger, type Pool } from "../graph/plan.ts";
import { type Frame, firstFrame, queuePulses, takePass } from "../step/advance.ts";
import type { Luck } from "../step/draw.ts";
import { Enumerator } from "./enumerate.ts";
import type { Slice } from "./slice.ts";

export interface ChainState {
  /** Its step is 0, and its queues count from there. Pools that do not control are at their start. */
  readonly frame: Frame;
  /** The step goes on with a round. */
  readonly inRounds: boolean;
  transitions?: { readonly era: number; readonly list: Transition[] };
}

export interface Transition {
  readonly to: ChainState;
  /** The change in the carried counter. */
  readonly shift: number;
  probability: number;
}

export class Chain {
  readonly start: ChainState;
  readonly states = new Map<string, ChainState>();
  private readonly slice: Slice;
  private readonly carried: Pool | undefined;
  private readonly inKey: boolean[];
  private readonly enumerator: Enumerator;
  private readonly triggering: Set<unknown>;
  private readonly hasOnStart: boolean;

  /** `carried` is left out of the states, and its changes are reported as shifts. */
  constructor(slice: Slice, carried: Pool | undefined, spend: (passes: number) => void) {
    const { plan } = slice.graph;
    this.slice = slice;
    this.carried = carried;
    const keyed = new Set(
      slice.counters.filter((pool) => pool !== carried).map(({ index }) => index),
    );
    this.inKey = plan.pools.map(({ index }) => slice.controlling.has(index) || keyed.has(index));
    this.enumerator = new Enumerator(plan, spend);
    this.triggering = new Set(
      plan.actors.filter(awaitsTrigger).flatMap(({ triggers }) => triggers.map(({ from }) => from)),
    );
    this.hasOnStart = plan.actors.some(({ activation }) => activation === "onStart");
    this.start = this.intern(firstFrame(plan), false);
  }

  /** The ways on from a state, in the pass that computes `step`. */
  transitionsOf(state: ChainState, step: number): Transition[] {
    const era = this.slice.readsStep ? step : Number(this.hasOnStart && step === 1);
    if (state.transitions?.era !== era)
      state.transitions = { era, list: this.explore(state, step, 1) };
    return state.transitions.list;
  }

  /** `round` is used only in rounds. The stepper refuses one past its limit. */
  explore(state: ChainState, step: number, round: number): Transition[] {
    const { graph } = this.slice;
    const before = shifted(state.frame, state.inRounds ? step : step - 1);
    const merged = new Map<ChainState, Transition[]>();
    const rolls = new Map<Actor, { fired: boolean; stalled: boolean }>();
    this.enumerator.each(
      (luck) => {
        const counted: Actor[] = [];
        const noting: Luck = (draw) => {
          if (draw.step.startsWith("#"))
            counted.push(graph.plan.nodes.get(draw.elementId) as Actor);
          return luck(draw);
        };
        return { ...takePass(graph, before, state.inRounds ? round : 0, noting), counted };
      },
      ({ frame, more, pass, counted }, probability) => {
        const gain = ({ index }: Pool): number => frame.values[index] - before.values[index];
        for (const gate of counted) {
          const { fired = false, stalled = false } = rolls.get(gate) ?? {};
          rolls.set(gate, {
            fired: fired || pass.ledger.fired[gate.index],
            stalled: stalled || gain(gate.drawBy as Pool) < 1,
          });
        }
        const to = this.intern(more ? frame : queuePulses(graph.plan, frame), more);
        const shift = this.carried ? gain(this.carried) : 0;
        const list = merged.get(to) ?? [];
        merged.set(to, list);
        const same =
          list.length < 64 ? list.find((transition) => transition.shift === shift) : undefined;
        if (same) same.probability += probability;
        else list.push({ to, shift, probability });
      },
    );
    for (const [gate, { fired, stalled }] of rolls) if (fired && stalled) throw repeatedLuck(gate);
    return [...merged.values()].flat();
  }

  private intern(after: Frame, inRounds: boolean): ChainState {
    const { pools } = this.slice.graph.plan;
    const { pulses, shipments, ended } = shifted(after, 0);
    const frame: Frame = {
      step: 0,
      ended,
      values: pools.map(({ index, initial }) =>
        this.inKey[index] ? after.values[index] : initial,
      ),
      fired: inRounds ? after.fired.filter((actor) => this.triggering.has(actor)) : [],
      pulses: pulses.filter(({ trigger }) => awaitsTrigger(trigger.to as Actor)),
      shipments: shipments.filter(
        ({ edge }) => this.inKey[edge.to.index] || edge.to.index === this.carried?.index,
      ),
    };
    const key = JSON.stringify([
      ended ? 2 : Number(inRounds),
      frame.values.filter((_, index) => this.inKey[index]),
      frame.fired.map(({ index }) => index),
      frame.pulses.map(({ trigger, deliveryStep }) => [trigger.id, deliveryStep]),
      frame.shipments.map(({ edge, arrivalStep, amount }) => [edge.index, arrivalStep, amount]),
    ]);
    const state = this.states.get(key) ?? { frame, inRounds };
    this.states.set(key, state);
    return state;
  }
}

function shifted(frame: Frame, step: number): Frame {
  const by = step - frame.step;
  return {
    ...frame,
    step,
    pulses: frame.pulses.map((pulse) => ({ ...pulse, deliveryStep: pulse.deliveryStep + by })),
    shipments: frame.shipments.map((shipment) => ({
      ...shipment,
      arrivalStep: shipment.arrivalStep + by,
    })),
  };
}

export function repeatedLuck({ id, drawBy }: Actor): ProblemError {
  const message = `${quote(id)} draws by ${quote(drawBy?.id)}, which does not rise with each of its rolls, so the rolls are not independent. Count them there, or sample with "loop sim".`;
  return new ProblemError({ code: "not-exact", message });
}
