// Who moves when. This part of a pass depends on no amount, only on the answers to a few
// questions, so its result can be cached, and compiled.
import { connected, dependencyOrder, reachable } from "../../collections.ts";
import {
  type Actor,
  type Edge,
  fixedActivity,
  fixedSign,
  isRelay,
  isRouter,
} from "../../graph/plan.ts";
import { suppliersOf } from "../../graph/shapes.ts";
import { type Group, type Wiring, wireGroup } from "./group.ts";

export type Question =
  /** 1 or 0. */
  | { readonly kind: "active"; readonly router: Actor }
  /** Is the rate above 0? 1 or 0. */
  | { readonly kind: "positive"; readonly edge: Edge }
  /** The index of the branch that the Gate picks, or -1. */
  | { readonly kind: "pick"; readonly gate: Actor; readonly branches: readonly Edge[] };

/** Must give the same answer to the same question within a pass. */
export type Ask = (question: Question) => number;

export interface Move {
  /** The group, or the Drain or End that takes from its Pools. */
  readonly mover: Group | Actor;
  /** The highest actor index to have had a turn by now. Unconnected routers interleave by it. */
  readonly slot: number;
}

export interface Schedule {
  readonly active: readonly Actor[];
  readonly cyclic: ReadonlySet<Actor>;
  readonly turns: readonly Actor[];
  readonly wiring: Wiring;
  readonly moves: readonly Move[];
}

/** Schedules routers, given in id order. No edge may join them to a router left out. */
export function schedule(routers: readonly Actor[], ask: Ask): Schedule {
  const active = routers.filter(
    (router) => fixedActivity(router) ?? ask({ kind: "active", router }) === 1,
  );
  const isActive = new Set(active);
  const { cyclic } = dependencyOrder(active, (router) =>
    nextRouters(router).filter((to) => isActive.has(to)),
  );
  const turns = takeTurns(active.filter((router) => !cyclic.has(router)));
  const wiring = findLiveEdges(turns, cyclic, ask);

  const liveNeighbours = (node: Actor): Actor[] =>
    [...node.inputs, ...node.outputs]
      .filter((edge) => wiring.live.has(edge))
      .map((edge) => (edge.from === node ? edge.to : edge.from))
      .filter(isRelay);
  const groups = new Map(
    connected<Actor>(turns.filter(isRelay), liveNeighbours).map((nodes) => [nodes[0], nodes]),
  );

  const moves: Move[] = [];
  let slot = 0;
  for (const router of turns) {
    slot = Math.max(slot, router.index);
    const nodes = groups.get(router);
    const group = nodes && wireGroup(nodes, wiring);
    if (group?.lanes.some((lane) => !lane.blocked)) moves.push({ mover: group, slot });
    if (!isRelay(router) && router.takes.length > 0) moves.push({ mover: router, slot });
  }
  return { active, cyclic, turns, wiring, moves };
}

function nextRouters(router: Actor): Actor[] {
  return router.outputs.map((edge) => edge.to).filter(isRouter);
}

/** Repeatedly, the lowest id that waits for no other. */
function takeTurns(acting: readonly Actor[]): Actor[] {
  const waits = new Map(acting.map((router) => [router, 0]));
  for (const to of acting.flatMap(nextRouters)) {
    const count = waits.get(to);
    if (count !== undefined) waits.set(to, count + 1);
  }
  const turns: Actor[] = [];
  // Descending, so that the next turn is at the end.
  const ready = acting.filter((router) => waits.get(router) === 0).reverse();
  for (let router = ready.pop(); router; router = ready.pop()) {
    turns.push(router);
    for (const to of nextRouters(router)) {
      const count = waits.get(to);
      if (count !== undefined) waits.set(to, count - 1);
      if (count === 1)
        ready.splice(ready.findLastIndex((other) => other.index > to.index) + 1, 0, to);
    }
  }
  return turns;
}

/** A probabilistic Gate's outputs, less those into a router on a cycle. */
export function branchesOf(gate: Actor, cyclic: ReadonlySet<Actor>): Edge[] {
  return gate.outputs.filter(({ to }) => !cyclic.has(to as Actor));
}

function findLiveEdges(turns: readonly Actor[], cyclic: ReadonlySet<Actor>, ask: Ask): Wiring {
  const acting = new Set(turns);
  const live = new Set<Edge>();
  const blocked = new Set<Actor>();
  const weightless: Actor[] = [];
  const reached = new Set<Actor>();
  const signs = new Map<Edge, boolean>();
  const isPositive = (edge: Edge): boolean => {
    const sign = fixedSign(edge.flow) ?? signs.get(edge) ?? ask({ kind: "positive", edge }) === 1;
    signs.set(edge, sign);
    return sign;
  };
  const isOpen = ({ to }: Edge): boolean => to.kind === "pool" || acting.has(to);

  for (const node of turns.filter(isRelay)) {
    const feeds = node.inputs.filter((edge) => live.has(edge));
    const isInlet = node.kind === "gate" ? node.takes.length > 0 : feeds.length === 0;
    const needs = node.kind === "converter" ? node.inputs.filter(isPositive) : undefined;
    const starved =
      needs?.length === 0 || needs?.some((edge) => edge.from.kind !== "pool" && !live.has(edge));
    if (isInlet || feeds.some((edge) => reached.has(edge.from as Actor))) reached.add(node);

    let outputs: Edge[] = [];
    if (!node.probabilistic) {
      outputs = node.outputs.filter((edge) => isOpen(edge) && isPositive(edge));
    } else if (reached.has(node) || !ownsDownstream(node)) {
      const branches = branchesOf(node, cyclic);
      const pick = branches.length > 0 ? ask({ kind: "pick", gate: node, branches }) : -1;
      if (pick < 0) weightless.push(node);
      else if (isOpen(branches[pick])) outputs = [branches[pick]];
    }
    for (const edge of outputs) live.add(edge);
    if (outputs.length === 0 || starved) blocked.add(node);
  }
  return { live, blocked, weightless };
}

/**
 * Whether the Gate is the only way into all below it. Its pick then matters only if something
 * reaches it, so a tree of loot tables costs one draw a level.
 */
function ownsDownstream(gate: Actor): boolean {
  const below = reachable<Actor>([gate], (node) => nextRouters(node).filter(isRelay));
  below.delete(gate);
  return [...below].every(
    (node) =>
      suppliersOf(node).length === 1 && (node.kind === "converter" || node.takes.length === 0),
  );
}
