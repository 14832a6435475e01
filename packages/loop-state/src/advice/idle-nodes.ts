import { quote } from "@tickwork/documents";
import { groupBy } from "../collections.ts";
import { compare, referencesOf } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import {
  type Activator,
  type Actor,
  awaitsTrigger,
  type Edge,
  fixedSign,
  isRelay,
  type Pool,
} from "../graph/plan.ts";
import { expressionsOf } from "../rules/script.ts";

/** The Sources and routers that can never fire, each with the reason and its fix. */
export function idleNodes(
  { plan, parameterValues }: Graph,
  hasPlayer: boolean,
): Map<Actor, string> {
  const labels = plan.stateEdges.filter((edge) => edge.mode === "label");
  // Whatever a rule names, or an expression starts, may hold anything.
  const named = new Set(
    [...plan.script.rules.values()]
      .flatMap(expressionsOf)
      .flatMap(referencesOf)
      .map(({ id }) => id),
  );
  const open = plan.pools.filter(({ id, initial }) => named.has(id) || typeof initial !== "number");
  const edited = new Set<unknown>([
    ...open,
    ...labels.map(({ to }) => to),
    ...plan.edges.flatMap(({ from, to }) => [from, to]),
  ]);
  /** Pools that can hold something, and actors that can fire. It only grows. */
  const possible = new Set<Pool | Actor>([
    ...open,
    ...plan.pools.filter((pool) => pool.initial !== 0),
    ...labels
      .filter(({ operator, operand }) => operator !== "-" && operand !== 0)
      .map(({ to }) => to),
  ]);
  const carries = (edge: Edge): boolean => fixedSign(edge.flow) !== false;
  const neverHolds = ({ from, comparison, threshold }: Activator): boolean => {
    if (!threshold) return true;
    const limit =
      (threshold.parameter ? parameterValues[threshold.parameter.index] : 0) + threshold.offset;
    const capacity = typeof from.capacity === "number" ? from.capacity : Infinity;
    const tries = edited.has(from)
      ? [0, capacity, Math.min(Math.max(limit, 0), capacity)]
      : [from.initial as number];
    return !tries.some((value) => compare(comparison, value, limit));
  };

  const obstacle = (actor: Actor): string | undefined => {
    const { kind, inputs, outputs, triggers, activators } = actor;
    if (actor.jammed)
      return "it is pushAll and has an edge that leads to no Pool. Remove that edge";
    if ((kind === "source" || isRelay(actor)) && !outputs.some(carries))
      return "no flow leaves it. Add one, or use a Drain to absorb things";
    if (
      awaitsTrigger(actor) &&
      !(hasPlayer && actor.activation === "interactive") &&
      !triggers.some(({ from }) => from.kind !== "pool" && possible.has(from))
    ) {
      const where =
        actor.activation === "interactive" ? " in a simulation, where nobody clicks" : "";
      return `it is ${actor.activation}, and nothing that fires triggers it${where}. Add a trigger, or make it automatic`;
    }
    const shut = activators.find(neverHolds);
    if (shut)
      return `${quote(shut.from.id)} can never pass the test of ${quote(shut.id)}. Change the test`;
    if (kind === "source") return undefined;
    const needed = inputs.filter(carries);
    if (needed.length === 0)
      return "no flow enters it. Add one, or use a Source to make things from nothing";
    const dry = needed.filter(({ from }) => !possible.has(from));
    const starves = kind === "converter" ? dry.length > 0 : dry.length === needed.length;
    return starves
      ? `nothing ever comes from ${quote(dry[0].from.id)}. Give that a supply`
      : undefined;
  };

  const links = groupBy(
    [...plan.edges.filter(carries), ...plan.stateEdges.filter(({ mode }) => mode === "trigger")],
    ({ from }) => from,
  );
  const pending: (Pool | Actor)[] = [...plan.actors];
  for (const node of pending) {
    if (possible.has(node) || (node.kind !== "pool" && obstacle(node))) continue;
    possible.add(node);
    for (const link of links.get(node) ?? [])
      if ("flow" in link || link.to.kind !== "pool") pending.push(link.to);
  }
  return new Map(
    plan.actors
      .filter((actor) => !possible.has(actor))
      .map((actor) => [actor, obstacle(actor) ?? ""]),
  );
}
