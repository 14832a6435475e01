// The lanes and limits of a group: Gates and Converters that are joined by live edges and so
// move as one. A lane's amounts are a list with one place for each edge of the group.
import { connected, groupBy, reachable, unique } from "../../collections.ts";
import type { Actor, Edge, Pool, Take } from "../../graph/plan.ts";

export interface Wiring {
  readonly live: ReadonlySet<Edge>;
  readonly blocked: ReadonlySet<Actor>;
  /** The probabilistic Gates that had to pick and had no weight. */
  readonly weightless: readonly Actor[];
}

/** An edge of the group, and its place in a lane's amounts. */
export interface Link<Kind extends Edge = Edge> {
  readonly edge: Kind;
  readonly at: number;
}

export interface Member {
  readonly node: Actor;
  readonly turn: number;
  readonly blocked: boolean;
  /** Pool edges and live edges from members, in input order. */
  readonly inputs: readonly Link[];
  readonly takes: readonly Link<Take>[];
  readonly outputs: readonly Link[];
  /** In id order. */
  readonly supplies: readonly { readonly supplier: Member; readonly links: readonly Link[] }[];
  readonly successors: Member[];
  readonly merging: boolean;
}

/** A Pool edge into a Gate, or a Converter without a supplier, whose place holds its `f`. */
export interface Inlet {
  readonly member: Member;
  readonly take?: Take;
  readonly at: number;
}

export interface Lane {
  readonly inlets: readonly Inlet[];
  /** Those it reaches, in turn order. */
  readonly members: readonly Member[];
  /** The Converters in it that have several suppliers. */
  readonly joins: readonly Member[];
  readonly blocked: boolean;
}

/** The load is the sum of the amounts at `plus`, less those at `minus`. */
export type Limit = { readonly plus: readonly number[]; readonly minus: readonly number[] } & (
  | { readonly kind: "amount"; readonly edge: Take }
  | { readonly kind: "run"; readonly member: Member }
  | { readonly kind: "available" | "room"; readonly pool: Pool }
);

export interface Group {
  readonly kind: "group";
  /** In turn order. */
  readonly members: readonly Member[];
  /** In booking order. They have the first places of a lane's amounts. */
  readonly links: readonly Link[];
  readonly places: number;
  /** In filling order. */
  readonly lanes: readonly Lane[];
  readonly limits: readonly Limit[];
}

export function wireGroup(nodes: readonly Actor[], wiring: Wiring): Group {
  const links = new Map<Edge, Link>();
  const link = <Kind extends Edge>(edge: Kind): Link<Kind> => {
    const made = { edge, at: links.size };
    links.set(edge, made);
    return made;
  };
  const byNode = new Map<Actor, Member>();
  const members = nodes.map((node, turn): Member => {
    const takes = node.takes.map(link);
    const outputs = node.outputs.filter((edge) => wiring.live.has(edge)).map(link);
    const inputs = node.inputs.flatMap((edge) => links.get(edge) ?? []);
    const feeds = groupBy(
      inputs.filter(({ edge }) => edge.from.kind !== "pool"),
      ({ edge }) => edge.from,
    );
    const supplies = [...feeds].map(([from, fed]) => ({
      supplier: byNode.get(from as Actor) as Member,
      links: fed,
    }));
    const merging = node.kind === "gate" && supplies.length + Math.min(1, takes.length) > 1;
    const blocked = wiring.blocked.has(node);
    const member = {
      node,
      turn,
      blocked,
      inputs,
      takes,
      outputs,
      supplies,
      successors: [],
      merging,
    };
    for (const { supplier } of supplies) supplier.successors.push(member);
    byNode.set(node, member);
    return member;
  });

  let places = links.size;
  const inlets = members.flatMap((member): Inlet[] => {
    if (member.node.kind === "gate")
      return member.takes.map(({ edge, at }) => ({ member, take: edge, at }));
    return member.supplies.length === 0 ? [{ member, at: places++ }] : [];
  });
  const lanes = findLanes(inlets);
  return {
    kind: "group",
    members,
    links: [...links.values()],
    places,
    lanes,
    limits: findLimits(members, inlets),
  };
}

function findLanes(inlets: readonly Inlet[]): Lane[] {
  const isJoin = (member: Member): boolean =>
    member.node.kind === "converter" && member.supplies.length > 1;
  const reach = (some: readonly Inlet[]): Member[] =>
    [
      ...reachable(
        some.map((inlet) => inlet.member),
        (member) => member.successors,
      ),
    ].sort((a, b) => a.turn - b.turn);

  const joinsOf = new Map(inlets.map((inlet) => [inlet, reach([inlet]).filter(isJoin)]));
  const meetings = groupBy(
    inlets.flatMap((inlet) => (joinsOf.get(inlet) ?? []).map((join) => ({ inlet, join }))),
    ({ join }) => join,
  );
  const partners = (inlet: Inlet): Inlet[] =>
    (joinsOf.get(inlet) ?? [])
      .flatMap((join) => meetings.get(join) ?? [])
      .map((meeting) => meeting.inlet);

  return connected(inlets, partners)
    .map((shared) => {
      const members = reach(shared);
      const lane = {
        inlets: shared,
        members,
        joins: members.filter(isJoin),
        blocked: members.some((m) => m.blocked),
      };
      const merge = members.find((member) => member.merging);
      const entries = merge?.supplies.filter(({ supplier }) => members.includes(supplier)) ?? [];
      const entry = entries.reduce(
        (first, { supplier }) => Math.min(first, supplier.turn),
        Number.MAX_VALUE,
      );
      return { lane, merge: merge?.turn ?? Number.MAX_VALUE, entry };
    })
    .sort((a, b) => a.merge - b.merge || a.entry - b.entry)
    .map(({ lane }) => lane);
}

function findLimits(members: readonly Member[], inlets: readonly Inlet[]): Limit[] {
  const placesOf = (links: readonly Link[]): number[] => links.map((link) => link.at);
  const limits: Limit[] = [];
  for (const { take, at } of inlets)
    if (take) limits.push({ kind: "amount", edge: take, plus: [at], minus: [] });

  const fractions = new Map(inlets.map(({ member, at }) => [member, [at]]));
  const converters = members.filter((member) => member.node.kind === "converter");
  for (const member of converters) {
    limits.push({
      kind: "run",
      member,
      plus: fractions.get(member) ?? placesOf(member.supplies[0].links),
      minus: [],
    });
  }
  for (const [pool, takes] of groupBy(
    members.flatMap((member) => member.takes),
    ({ edge }) => edge.from,
  )) {
    limits.push({ kind: "available", pool, plus: placesOf(takes), minus: [] });
  }

  const takesFreeRoom = converters.length > 0 || members.some((member) => member.merging);
  const totals = new Map<Pool, { plus: number[]; minus: number[] }>();
  const totalOf = (pool: Pool): { plus: number[]; minus: number[] } => {
    const total = totals.get(pool) ?? { plus: [], minus: [] };
    totals.set(pool, total);
    return total;
  };
  for (const member of members) {
    for (const { edge, at } of takesFreeRoom ? member.takes : []) totalOf(edge.from).minus.push(at);
    const deliveries = member.outputs.filter(
      ({ edge }) => edge.to.kind === "pool" && edge.to.capacity < Infinity,
    );
    for (const { edge, at } of deliveries) totalOf(edge.to as Pool).plus.push(at);
    for (const pool of unique(deliveries.map(({ edge }) => edge.to as Pool))) {
      limits.push({
        kind: "room",
        pool,
        plus: [...totalOf(pool).plus],
        minus: [...totalOf(pool).minus],
      });
    }
  }
  return limits;
}
