import type { Graph } from "../graph/load.ts";
import { type Actor, type Edge, isRelay } from "../graph/plan.ts";
import { advance, firstFrame } from "../step/advance.ts";
import type { Luck } from "../step/draw.ts";
import type { Squeeze } from "../step/fill.ts";
import { isDue, type Pass } from "../step/pass.ts";

export interface ActorAccount {
  readonly kind: "actor";
  readonly id: string;
  readonly step: number;
  readonly fired: boolean;
  readonly reasons: readonly string[];
}

const show = (value: number): string => String(Number(value.toPrecision(6)));

/** Why the Source or router did or did not fire in a step. */
export function explainActor(graph: Graph, actor: Actor, luck: Luck, step: number): ActorAccount {
  const account = (fired: boolean, reasons: string[]): ActorAccount => ({
    kind: "actor",
    id: actor.id,
    step,
    fired,
    reasons,
  });
  let frame = firstFrame(graph.plan);
  while (frame.step < step - 1 && !frame.ended) frame = advance(graph, frame, luck);
  if (frame.ended) return account(false, [`The run had ended at step ${frame.step}.`]);

  const repeats = actor.activation === "repeat";
  const carried = new Map<Edge, number>();
  let firings = 0;
  let last: Pass | undefined;
  advance(graph, frame, luck, (pass) => {
    if (pass.input.round > 0 !== repeats) return;
    last = pass;
    if (pass.ledger.fired[actor.index]) firings++;
    for (const edge of [...actor.inputs, ...actor.outputs])
      carried.set(edge, (carried.get(edge) ?? 0) + pass.ledger.carried[edge.index]);
  });
  if (!last) return account(false, ["An End fired before the rounds began."]);

  const moves = [...carried]
    .filter(([, amount]) => amount > 0)
    .map(([{ from, to }, amount]) =>
      to === actor
        ? `It took ${show(amount)} from ${from.id}.`
        : `It sent ${show(amount)} to ${to.id}.`,
    );
  const limits = obstacles(graph, actor, last);
  if (firings === 0) return account(false, limits);
  if (!repeats)
    return account(true, [...conditions(graph, actor, last, true), ...moves, ...limits]);
  const stop = last.ledger.fired[actor.index]
    ? ["Then an End fired."]
    : limits.map((reason) => `In round ${last?.input.round}: ${reason}`);
  return account(true, [
    `It fired in ${firings} round${firings === 1 ? "" : "s"}.`,
    ...moves,
    ...stop,
  ]);
}

/** The actor's conditions that hold, or those that do not. */
function conditions(
  { parameterValues }: Graph,
  actor: Actor,
  { input, readings }: Pass,
  holding: boolean,
): string[] {
  const { activation, activators, condition } = actor;
  const due = isDue(actor, input);
  const lines: string[] = [];
  if (due === holding) {
    const timing =
      activation === "onStart"
        ? ", which acts in step 1 alone"
        : due
          ? ", and a trigger reached it"
          : ", and no trigger reached it";
    lines.push(`It is ${activation}${activation === "automatic" ? "" : timing}.`);
  }
  for (const edge of activators.filter((each) => readings.holds(each) === holding)) {
    const { from, comparison, threshold } = edge;
    const limit =
      threshold &&
      show(
        (threshold.parameter ? parameterValues[threshold.parameter.index] : 0) + threshold.offset,
      );
    lines.push(
      `It needs ${from.id} ${comparison} ${limit ?? "a Parameter that does not exist"}, and ${from.id} was ${show(input.values[from.index])}.`,
    );
  }
  const value = condition && readings.formulas.get(condition);
  if (value !== undefined && (typeof value === "number" && value !== 0) === holding) {
    lines.push(
      `Its "if" ${typeof value === "number" ? `was ${holding}` : `had no value: ${value.message}`}.`,
    );
  }
  return lines;
}

/** What stopped the actor, or kept it from moving more. */
function obstacles(graph: Graph, actor: Actor, pass: Pass): string[] {
  const { schedule, ledger } = pass;
  if (!pass.activeSources.includes(actor) && !schedule.active.includes(actor))
    return conditions(graph, actor, pass, false);
  if (schedule.cyclic.has(actor)) return ["It feeds itself through routers alone."];
  const reasons = isRelay(actor) ? groupObstacles(actor, pass) : [];
  for (const { edge, asked, most } of pass.shortfalls.filter(
    ({ edge }) => edge.from === actor || edge.to === actor,
  )) {
    const limit =
      edge.from === actor
        ? `${edge.to.id} had room for ${show(most)}`
        : `${edge.from.id} had ${show(most)} to give`;
    reasons.push(
      `${limit}, of the ${show(asked)} asked${actor.allOrNothing ? ", and it moves all or nothing" : ""}.`,
    );
  }
  if (ledger.fired[actor.index] || reasons.length > 0) return reasons;

  const edges = actor.kind === "source" ? actor.outputs : actor.inputs;
  const idle = edges.map((edge) => {
    const { from, flow } = edge;
    if (flow.kind !== "all" && pass.readings.flow(edge) === 0)
      return `The flow of ${edge.id} was 0.`;
    if (from.kind === "pool")
      return `${from.id} had ${show(ledger.available(from))} left to give. What arrives in a step waits until the next.`;
    const pick = from.probabilistic
      ? from.outputs.find((other) => schedule.wiring.live.has(other))
      : undefined;
    return pick && pick !== edge && ledger.fired[from.index]
      ? `${from.id} drew the branch to ${pick.to.id}.`
      : `Nothing came from ${from.id}.`;
  });
  return actor.jammed
    ? ["It is pushAll, and has an edge that leads to no Pool."]
    : idle.length > 0
      ? idle
      : ["No flow is joined to it."];
}

function groupObstacles(actor: Actor, { schedule, fillings }: Pass): string[] {
  const { live, blocked, weightless } = schedule.wiring;
  const whyBlocked = (node: Actor): string => {
    if (weightless.includes(node)) return `None of the branches of ${node.id} had a weight.`;
    if (!node.outputs.some((edge) => live.has(edge)))
      return `${node.id} had no open way out: its outputs are 0, or lead to nodes that are off.`;
    const silent = node.inputs.find((edge) => edge.from.kind !== "pool" && !live.has(edge));
    return silent
      ? `${node.id} needs something from ${silent.from.id}, which sent nothing that way.`
      : `${node.id} has no input above 0.`;
  };
  if (blocked.has(actor) && (actor.kind === "converter" || actor.takes.length > 0))
    return [whyBlocked(actor)];

  const isOurs = ({ members }: { members: readonly { node: Actor }[] }): boolean =>
    members.some(({ node }) => node === actor);
  const [group, filling] = [...fillings].find(([each]) => isOurs(each)) ?? [];
  if (!group || !filling) {
    const next = actor.outputs.filter((edge) => live.has(edge)).map(({ to }) => to as Actor);
    return next.filter((node) => blocked.has(node)).map(whyBlocked);
  }
  const reasons = [
    ...group.lanes
      .filter(isOurs)
      .flatMap(({ members }) =>
        members.filter((member) => member.blocked).map(({ node }) => whyBlocked(node)),
      ),
    ...filling.squeezes.filter(({ lane }) => isOurs(lane)).map(describeSqueeze),
    ...filling.short.map(({ node }) => `${node.id} is pullAll, and could not have all it asks.`),
  ];
  return [...new Set(reasons)];
}

function describeSqueeze({ limit, load, slack }: Squeeze): string {
  const amounts = `${show(slack)}, of the ${show(load)} asked`;
  if (limit.kind === "amount") return `${limit.edge.id} allows ${amounts}.`;
  if (limit.kind === "run") return `One run of ${limit.member.node.id} takes ${amounts}.`;
  return limit.kind === "room"
    ? `${limit.pool.id} had room for ${amounts}.`
    : `${limit.pool.id} could give ${amounts}.`;
}
