import { reachable } from "../collections.ts";
import type { Subject } from "../diagram/limits.ts";
import { type Actor, type Edge, isRelay } from "../graph/plan.ts";
import { show } from "../live/faults.ts";
import type { Machine } from "../live/machine.ts";
import type { Event } from "../lowering/events.ts";

export interface Finding {
  readonly fired: boolean;
  readonly reasons: readonly string[];
}

/** The notes of one pass. */
class Pass {
  readonly round: number;
  readonly notes: { event: Event; values: number[] }[] = [];

  constructor(round: number) {
    this.round = round;
  }

  /** The values of the note of this kind about this actor or edge. */
  about(kind: Event["kind"], subject: Actor | { id: string }): number[] | undefined {
    const isIt = (event: Event): boolean =>
      ("actor" in event ? event.actor : "edge" in event ? event.edge : undefined) === subject;
    return this.notes.find(({ event }) => event.kind === kind && isIt(event))?.values;
  }

  moved(edge: Edge): number {
    return this.about("moved", edge)?.[0] ?? 0;
  }

  fired({ inputs, outputs }: Actor): boolean {
    return [...inputs, ...outputs].some((edge) => this.moved(edge) > 0);
  }

  isActive(actor: Actor): boolean {
    return this.about("actor", actor)?.[2] === 1;
  }

  /** The output that a probabilistic Gate picked. */
  pickOf(gate: Actor): Edge | undefined {
    return gate.outputs[this.about("wiring", gate)?.[2] ?? -1];
  }
}

/** Why the Source or router does or does not fire in the machine's next step. */
export function explainActor(machine: Machine, actor: Actor): Finding {
  const repeats = actor.activation === "repeat";
  const carried = new Map<Edge, number>();
  let current: Pass | undefined;
  const own: { last?: Pass } = {};
  let firings = 0;
  const close = (): void => {
    if (!current || current.round > 0 !== repeats) return;
    own.last = current;
    if (current.fired(actor)) firings++;
    for (const edge of [...actor.inputs, ...actor.outputs])
      carried.set(edge, (carried.get(edge) ?? 0) + current.moved(edge));
  };
  machine.listener = (event, values) => {
    if (event.kind === "pass") close();
    if (event.kind === "pass") current = new Pass(values[0]);
    else current?.notes.push({ event, values });
  };
  machine.advance();
  close();
  const last = own.last;
  if (!last) return { fired: false, reasons: ["An End fired before the rounds began."] };

  const moves = [...carried]
    .filter(([, amount]) => amount > 0)
    .map(([{ from, to }, amount]) =>
      to === actor
        ? `It took ${show(amount)} from ${from.id}.`
        : `It sent ${show(amount)} to ${to.id}.`,
    );
  const limits = obstacles(actor, last);
  if (firings === 0) return { fired: false, reasons: limits };
  if (!repeats)
    return { fired: true, reasons: [...conditions(actor, last, true), ...moves, ...limits] };
  const { round } = last;
  const stop = last.fired(actor)
    ? ["Then an End fired."]
    : limits.map((reason) => `In round ${round}: ${reason}`);
  return {
    fired: true,
    reasons: [`It fired in ${firings} round${firings === 1 ? "" : "s"}.`, ...moves, ...stop],
  };
}

/** The actor's conditions that hold, or those that do not. */
function conditions(actor: Actor, pass: Pass, holding: boolean): string[] {
  const { activation, activators, condition } = actor;
  const [isDue, isAllowed, isActive] = (pass.about("actor", actor) ?? []).map(Boolean);
  const timing =
    activation === "onStart"
      ? ", which acts in step 1 alone"
      : `, and ${isDue ? "a" : "no"} trigger reached it`;
  const tests = activators.flatMap((edge) => {
    const [holds, value, limit] = pass.about("activator", edge) ?? [];
    const threshold = edge.threshold ? show(limit) : "a Parameter that does not exist";
    return Boolean(holds) === holding
      ? `It needs ${edge.from.id} ${edge.comparison} ${threshold}, and ${edge.from.id} was ${show(value)}.`
      : [];
  });
  return [
    ...(isDue === holding
      ? [`It is ${activation}${activation === "automatic" ? "" : timing}.`]
      : []),
    ...tests,
    ...(condition && isAllowed && isActive === holding ? [`Its "if" was ${holding}.`] : []),
  ];
}

/** What stopped the actor, or kept it from moving more. */
function obstacles(actor: Actor, pass: Pass): string[] {
  if (!pass.isActive(actor)) return conditions(actor, pass, false);
  if (pass.about("cyclic", actor)) return ["It feeds itself through routers alone."];
  const shortfalls = [...actor.takes, ...actor.outputs].flatMap((edge) => {
    const [asked, most] = pass.about("shortfall", edge) ?? [];
    if (asked === undefined) return [];
    const limit =
      edge.from === actor
        ? `${edge.to.id} had room for ${show(most)}`
        : `${edge.from.id} had ${show(most)} to give`;
    return `${limit}, of the ${show(asked)} asked${actor.allOrNothing ? ", and it moves all or nothing" : ""}.`;
  });
  const reasons = isRelay(actor) ? groupObstacles(actor, pass) : shortfalls;
  if (pass.fired(actor) || reasons.length > 0) return reasons;
  if (actor.jammed) return ["It is pushAll, and has an edge that leads to no Pool."];

  const idle = (actor.kind === "source" ? actor.outputs : actor.inputs).map((edge) => {
    const { from } = edge;
    if (from === actor) return `The flow of ${edge.id} was 0.`;
    if (from.kind === "pool")
      return `${from.id} had nothing left to give, or the flow of ${edge.id} was 0. What arrives in a step waits until the next.`;
    const pick = pass.pickOf(from);
    return pick && pick !== edge && pass.fired(from)
      ? `${from.id} drew the branch to ${pick.to.id}.`
      : `Nothing came from ${from.id}.`;
  });
  return idle.length > 0 ? idle : ["No flow is joined to it."];
}

function groupObstacles(actor: Actor, pass: Pass): string[] {
  const whyBlocked = (node: Actor): string[] => {
    const [isShut, isStarved, pick] = pass.about("wiring", node) ?? [];
    if (isShut && node.probabilistic && pick < 0)
      return pass.fired(node) || node.takes.length > 0
        ? [`None of the branches of ${node.id} had a weight.`]
        : [];
    if (isShut)
      return [`${node.id} had no open way out: its outputs are 0, or lead to nodes that are off.`];
    if (!isStarved) return [];
    const suppliers = node.inputs.flatMap(({ from }) => (from.kind === "pool" ? [] : from.id));
    return [
      suppliers.length > 0
        ? `${node.id} needs something from ${suppliers.join(" and ")}, and not all of it came that way.`
        : `${node.id} has no input above 0.`,
    ];
  };
  const next = (node: Actor): Actor[] =>
    (node.probabilistic ? [pass.pickOf(node) ?? []].flat() : node.outputs)
      .map(({ to }) => to)
      .filter(isRelay)
      .filter((to) => pass.isActive(to));
  const below = reachable([actor], next);
  const blocks = pass.fired(actor) ? [] : [...below].flatMap(whyBlocked);
  const limits = pass.notes.flatMap(({ event, values: [load, slack, ...reached] }) => {
    if (event.kind === "limit" && reached[event.members.indexOf(actor)])
      return describeLimit(event.subject, load, slack);
    const isOurs =
      event.kind === "short" &&
      (below.has(event.actor) || reachable([event.actor], next).has(actor));
    return isOurs ? `${event.actor.id} is pullAll, and could not have all it asks.` : [];
  });
  return [...new Set([...blocks, ...limits])];
}

function describeLimit(subject: Subject, load: number, slack: number): string {
  const amounts = `${show(slack)}, of the ${show(load)} asked`;
  if (subject.kind === "run") return `One run of ${subject.converter.id} takes ${amounts}.`;
  if (subject.kind === "available") return `${subject.pool.id} could give ${amounts}.`;
  return subject.kind === "room"
    ? `${subject.edge.to.id} had room for ${amounts}.`
    : `${subject.edge.id} allows ${amounts}.`;
}
