// Works out which routers move, and when. That depends on no amount, only on a few questions: is this
// router active, is this flow above 0, which branch was picked. An answer may be a constant, or an
// expression that is known only during the step.
import { reachable } from "../collections.ts";
import { type Actor, type Edge, isRelay } from "../graph/plan.ts";
import { suppliersOf } from "../graph/shapes.ts";
import type { Builder } from "../program/builder.ts";
import { and, any, atLeast, equal, not, or } from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { leastConnected } from "./ordering.ts";
import { acts, nextRouters, type Turns, turnsOf } from "./turns.ts";

export interface Answers {
  isActive(router: Actor): Expr;
  isPositive(edge: Edge): Expr;
  /** The index of the output that the Gate picks, or -1. It draws only if `matters` holds. */
  pick(gate: Actor, turns: Turns, matters: Expr): Expr;
  /** Whether the Gate is sure to pick when it draws. */
  hasWeight(gate: Actor, turns: Turns): boolean;
}

export interface Schedule extends Turns {
  /** Whether the output of a Gate or Converter carries flow. */
  live(edge: Edge): Expr;
  pick(gate: Actor): Expr;
  /** Why a Gate or Converter can pass nothing on: it has no live output, or lacks an input. */
  isShut(router: Actor): Expr;
  isStarved(router: Actor): Expr;
  /** The turn at which it moves, which is that of its group's first member. Infinity if never. */
  moveTurn(router: Actor): Expr;
}

export function scheduleOf(b: Builder, network: readonly Actor[], answers: Answers): Schedule {
  const turns = turnsOf(b, network, answers.isActive);
  const relays = turns.routers.filter(isRelay);
  const isOpen = ({ to }: Edge): Expr => (to.kind === "pool" ? 1 : acts(turns, to));
  const picks = new Map(
    relays.flatMap((gate) => (gate.probabilistic ? [[gate as Actor, b.variable(-1)]] : [])),
  );
  const pick = (gate: Actor): Expr => picks.get(gate)?.value ?? -1;
  const live = (edge: Edge): Expr => {
    const from = edge.from as Actor;
    const isOn = and(acts(turns, from), isOpen(edge));
    if (isOn === 0) return 0;
    if (!from.probabilistic) return and(isOn, answers.isPositive(edge));
    return and(isOn, equal(pick(from), branchIndex(edge)));
  };

  const supplies = (node: Actor): Edge[] => node.inputs.filter(({ from }) => from.kind !== "pool");
  const reached = new Map(relays.map((node) => [node as Actor, b.variable(0)]));
  const drew = new Map<Actor, Expr>();
  turns.downstream(relays, (node) => {
    const isInlet =
      node.kind === "gate" ? Number(node.takes.length > 0) : not(any(supplies(node).map(live)));
    const feeds = supplies(node).map((edge) =>
      and(live(edge), reached.get(edge.from as Actor)?.value ?? 0),
    );
    const isReached = b.let(and(acts(turns, node), or(isInlet, any(feeds))));
    reached.get(node)?.set(isReached);
    if (!node.probabilistic) return;
    const matters = isReached !== 1 && ownsDownstream(node) ? isReached : acts(turns, node);
    drew.set(node, matters);
    picks.get(node)?.set(answers.pick(node, turns, matters));
  });
  for (const each of picks.values()) each.freeze();

  const isShut = (node: Actor): Expr => {
    const allOpen = node.probabilistic && node.outputs.every((edge) => isOpen(edge) === 1);
    if (!allOpen) return not(any(node.outputs.map(live)));
    return drew.get(node) === 1 && answers.hasWeight(node, turns) ? 0 : not(atLeast(pick(node), 0));
  };
  const isStarved = (node: Actor): Expr => {
    if (node.kind !== "converter") return 0;
    const silent = supplies(node).map((edge) => {
      const isLive = live(edge);
      return isLive === 1 ? 0 : and(answers.isPositive(edge), not(isLive));
    });
    return or(not(any(node.inputs.map((edge) => answers.isPositive(edge)))), any(silent));
  };
  const blocks = new Map(
    relays.map((node) => [node as Actor, [b.let(isShut(node)), b.let(isStarved(node))]]),
  );

  const links = relays.flatMap((from) =>
    from.outputs.flatMap((edge) =>
      isRelay(edge.to) ? { ends: [from, edge.to] as [Actor, Actor], holds: b.let(live(edge)) } : [],
    ),
  );
  const leaders = leastConnected<Actor>(b, relays, links, turns.turn);
  return {
    ...turns,
    live,
    pick,
    isShut: (node) => blocks.get(node)?.[0] ?? 0,
    isStarved: (node) => blocks.get(node)?.[1] ?? 0,
    moveTurn: (router) =>
      leaders.get(router) ?? (router.takes.length > 0 ? turns.turn(router) : Infinity),
  };
}

const branchIndexes = new WeakMap<Edge, number>();

function branchIndex(edge: Edge): number {
  if (!branchIndexes.has(edge))
    for (const [index, each] of (edge.from as Actor).outputs.entries())
      branchIndexes.set(each, index);
  return branchIndexes.get(edge) as number;
}

const owners = new WeakMap<Actor, boolean>();

/**
 * Whether the Gate is the only way into all below it. Its pick then matters only if something
 * reaches it, so a tree of loot tables costs one draw a level.
 */
function ownsDownstream(gate: Actor): boolean {
  if (!owners.has(gate)) {
    const below = reachable<Actor>([gate], (node) => nextRouters(node).filter(isRelay));
    below.delete(gate);
    const isFedAlone = (node: Actor): boolean =>
      suppliersOf(node).length === 1 && (node.kind === "converter" || node.takes.length === 0);
    owners.set(gate, [...below].every(isFedAlone));
  }
  return owners.get(gate) as boolean;
}
