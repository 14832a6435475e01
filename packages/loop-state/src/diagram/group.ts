// A router holds nothing, so Gates and Converters that feed each other must move together, as a group.
// An edge is live if it carries something in this pass. An inlet is a place where resource enters the
// group. A lane is all the flow from one inlet, or from several that meet in a Converter. (These lanes
// have nothing to do with the SIMD lanes in `wasm/`.)
import { groupBy, reachable } from "../collections.ts";
import { type Actor, type Edge, isRelay, type Take } from "../graph/plan.ts";
import type { Builder } from "../program/builder.ts";
import {
  add,
  and,
  any,
  countOf,
  equal,
  greater,
  least,
  less,
  min,
  multiply,
  not,
  or,
  select,
} from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { eachRank, leastConnected } from "./ordering.ts";
import type { Schedule } from "./schedule.ts";

/** A Pool edge into a Gate, or a Converter without a supplier. */
export interface Inlet {
  readonly member: Actor;
  readonly take?: Take;
  /**
   * Its place among the inlets, by its member's turn and then by input order. Infinity if nothing
   * enters here now.
   */
  readonly order: Expr;
}

/** The edges from one router into a member. */
export interface Supply {
  readonly supplier: Actor;
  readonly edges: readonly Edge[];
  readonly live: Expr;
}

export interface Lane {
  /** The inlets that may belong to it. `has` tests whether one does in this pass. */
  readonly inlets: readonly Inlet[];
  has(inlet: Inlet): Expr;
  /** The members that it may reach, each after those that feed it, and whether it does. */
  readonly members: readonly Actor[];
  reaches(member: Actor): Expr;
}

export class Group {
  readonly b: Builder;
  readonly schedule: Schedule;
  /** The routers that may belong to it. `has` tests whether one does in this pass. */
  readonly members: readonly Actor[];
  readonly has: (member: Actor) => Expr;
  readonly inlets: readonly Inlet[];
  /** Whether all the inlets are sure to be one lane. */
  readonly isOneLane: boolean;
  /** One more than any turn. */
  readonly turnCount: number;
  private readonly positions: Map<Actor, number>;
  private readonly liveOutputs = new Map<Actor, Edge[]>();
  private readonly supplyLists = new Map<Actor, Supply[]>();
  private readonly ranks: Map<Inlet, Expr>;

  constructor(
    b: Builder,
    schedule: Schedule,
    members: readonly Actor[],
    has: (member: Actor) => Expr,
  ) {
    this.b = b;
    this.schedule = schedule;
    this.members = members;
    this.has = has;
    this.turnCount = schedule.routers.length;
    this.positions = new Map(members.map((member, at) => [member, at]));
    for (const member of members) {
      const feeds = member.inputs.filter(
        (edge) => this.positions.has(edge.from as Actor) && schedule.live(edge) !== 0,
      );
      const supplies = [...groupBy(feeds, ({ from }) => from as Actor)].map(
        ([supplier, edges]) => ({
          supplier,
          edges,
          live: b.let(any(edges.map(schedule.live))),
        }),
      );
      this.supplyLists.set(member, supplies);
      this.liveOutputs.set(
        member,
        member.outputs.filter((edge) => schedule.live(edge) !== 0),
      );
    }
    const width = members.reduce((most, { takes }) => Math.max(most, takes.length), 1);
    this.inlets = members.flatMap((member): Inlet[] => {
      const order = (isInlet: Expr, index: number): Expr =>
        b.let(select(isInlet, add(multiply(schedule.turn(member), width), index), Infinity));
      if (member.kind === "gate")
        return member.takes.map((take, index) => ({
          member,
          take,
          order: order(has(member), index),
        }));
      const own = order(and(has(member), not(this.isSupplied(member))), 0);
      return own === Infinity ? [] : [{ member, order: own }];
    });
    this.ranks = this.rankLanes(width * this.turnCount);
    this.isOneLane = new Set(this.ranks.values()).size === 1;
  }

  /** In id order. */
  supplies(member: Actor): readonly Supply[] {
    return this.supplyLists.get(member) ?? [];
  }

  /** The edges that may be live. */
  outputs(member: Actor): readonly Edge[] {
    return this.liveOutputs.get(member) ?? [];
  }

  isSupplied(member: Actor): Expr {
    return any(this.supplies(member).map(({ live }) => live));
  }

  /** What `read` gives for the member's live supplier of the lowest id. */
  ofFirstSupply(member: Actor, read: (supply: Supply) => Expr, otherwise: Expr): Expr {
    const supplies = this.supplies(member);
    const sure = supplies.findIndex(({ live }) => live === 1);
    return supplies
      .slice(0, sure < 0 ? undefined : sure + 1)
      .reduceRight(
        (rest, supply) => this.b.let(select(supply.live, read(supply), rest)),
        otherwise,
      );
  }

  private hasSeveralInputs(member: Actor, own: number): Expr {
    const lives = this.supplies(member).map(({ live }) => live);
    return lives.length + own < 2 ? 0 : and(this.has(member), greater(add(countOf(lives), own), 1));
  }

  /** A Gate with two suppliers, or with one and a Pool edge. */
  isMerging(member: Actor): Expr {
    return member.kind === "gate"
      ? this.hasSeveralInputs(member, Math.min(1, member.takes.length))
      : 0;
  }

  /** A Converter with several suppliers. */
  isJoin(member: Actor): Expr {
    return member.kind === "converter" ? this.hasSeveralInputs(member, 0) : 0;
  }

  isBlocked(member: Actor): Expr {
    return or(this.schedule.isShut(member), this.schedule.isStarved(member));
  }

  /** All that the starts reach over live edges, going no further than `endAt`. */
  reach(starts: ReadonlyMap<Actor, Expr>, endAt?: Actor): Pick<Lane, "members" | "reaches"> {
    const { b, positions } = this;
    const next = (member: Actor): Actor[] =>
      member === endAt
        ? []
        : this.outputs(member)
            .map(({ to }) => to)
            .filter(isRelay)
            .filter((to) => positions.has(to));
    const members = [...reachable(starts.keys(), next)].sort(
      (x, y) => (positions.get(x) ?? 0) - (positions.get(y) ?? 0),
    );
    const reached = new Map(members.map((member) => [member, b.variable(0)]));
    this.schedule.downstream(members, (member) => {
      const fed = this.supplies(member).map(({ supplier, live }) =>
        supplier === endAt ? 0 : and(live, reached.get(supplier)?.value ?? 0),
      );
      reached.get(member)?.set(or(starts.get(member) ?? 0, any(fed)));
    });
    for (const each of reached.values()) each.freeze();
    return { members, reaches: (member) => reached.get(member)?.value ?? 0 };
  }

  lane(inlets: readonly Inlet[], has: Lane["has"], endAt?: Actor): Lane {
    const starts = [...groupBy(inlets, ({ member }) => member)].map(
      ([member, some]): [Actor, Expr] => [member, any(some.map(has))],
    );
    return { inlets, has, ...this.reach(new Map(starts), endAt) };
  }

  /** The lane that the inlet is in. */
  laneOf(inlet: Inlet): Lane {
    const isPartner = (other: Inlet): Expr =>
      other === inlet ? 1 : equal(this.ranks.get(other) ?? 0, this.ranks.get(inlet) ?? 0);
    return this.lane(
      this.inlets.filter((other) => isPartner(other) !== 0),
      isPartner,
    );
  }

  /** In filling order. */
  eachLane(write: (lane: Lane) => void): void {
    eachRank(
      this.b,
      this.inlets,
      (inlet) => this.ranks.get(inlet) ?? Infinity,
      (inlets, has) => write(this.lane(inlets, has)),
    );
  }

  /**
   * Lanes are sorted by the first merging Gate that they reach, then by the supplier through which
   * they enter it, then by their first inlet.
   */
  private rankLanes(orderCount: number): Map<Inlet, Expr> {
    const { b, members, inlets, turnCount } = this;
    const { turn } = this.schedule;
    const joins = members.filter((member) => this.isJoin(member) !== 0);
    const merges = members.filter((member) => this.isMerging(member) !== 0);
    if (joins.length + merges.length === 0)
      return new Map(inlets.map((inlet) => [inlet, inlet.order]));

    const isInlet = (inlet: Inlet): Expr => less(inlet.order, Infinity);
    const lanes = new Map(inlets.map((inlet) => [inlet, this.lane([inlet], isInlet)]));
    const links = [...lanes].flatMap(([inlet, lane]) =>
      lane.members.map((join) => ({
        ends: [inlet, join] as [Inlet | Actor, Inlet | Actor],
        holds: b.let(and(lane.reaches(join), this.isJoin(join))),
      })),
    );
    const last = turnCount * (turnCount + 1);
    const mergeRank = ({ members: reached, reaches }: Lane): Expr => {
      const ranks = reached.map((merge) => {
        const isEntered = and(reaches(merge), this.isMerging(merge));
        if (isEntered === 0) return Infinity;
        const entries = this.supplies(merge).map(({ supplier, live }) =>
          select(and(live, reaches(supplier)), turn(supplier), Infinity),
        );
        return select(
          isEntered,
          add(multiply(turn(merge), turnCount + 1), min(least(entries), turnCount)),
          Infinity,
        );
      });
      return min(least(ranks), last);
    };
    const [byMerge, byOrder] = [mergeRank, (lane: Lane): Expr => lane.inlets[0].order].map((rank) =>
      leastConnected<Inlet | Actor>(b, [...inlets, ...joins], links, (item) => {
        const lane = lanes.get(item as Inlet);
        return lane ? rank(lane) : Infinity;
      }),
    );
    return new Map(
      inlets.map((inlet) => [
        inlet,
        b.let(add(multiply(byMerge.get(inlet) ?? 0, orderCount), byOrder.get(inlet) ?? 0)),
      ]),
    );
  }
}
