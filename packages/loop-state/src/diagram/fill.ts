// How much a group moves: its lanes are filled one after another, within the group's limits.
import { type Actor, type Edge, EPSILON } from "../graph/plan.ts";
import { isSizedWhole } from "../graph/shapes.ts";
import type { Lowering } from "../lowering/lowering.ts";
import { nothingIfTiny } from "../lowering/pools.ts";
import type { Variable } from "../program/builder.ts";
import {
  and,
  any,
  divide,
  equal,
  greater,
  least,
  less,
  min,
  multiply,
  not,
  or,
  select,
  subtract,
} from "../program/operations.ts";
import { type Expr, isConstant } from "../program/program.ts";
import { Amounts, type Flows, joinRatios, scale, spread } from "./amounts.ts";
import type { Group, Inlet, Lane } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { type Limit, limitsOf } from "./limits.ts";
import { inOrder } from "./ordering.ts";

/** What the earlier lanes have left of a limit. */
type Slacks = (limit: Limit) => Expr;

interface Strain {
  readonly limit: Limit;
  readonly load: Expr;
  readonly slack: Expr;
  readonly isExceeded: Expr;
}

export function moveGroup(model: Lowering, ledger: Ledger, group: Group): void {
  const { b, schedule, members, inlets } = group;
  if (inlets.every(({ member }) => group.isBlocked(member) === 1)) return;
  const amounts = new Filler(model, ledger, group).fill();
  inOrder(b, members, schedule.turn, (member) => {
    for (const edge of member.takes) ledger.book(edge, amounts.on(edge));
    const { outputs, probabilistic } = member;
    if (!probabilistic)
      for (const edge of group.outputs(member)) ledger.book(edge, amounts.on(edge));
    else if (amounts.at(member) !== 0)
      b.switch(schedule.pick(member), outputs.length, (index) => {
        if (schedule.live(outputs[index]) !== 0) ledger.book(outputs[index], amounts.at(member));
      });
  });
}

class Filler {
  private readonly model: Lowering;
  private readonly ledger: Ledger;
  private readonly group: Group;
  private readonly flows: Flows;
  private readonly limits: readonly Limit[];
  /** The `pullAll` members. */
  private readonly strict: readonly Actor[];
  /**
   * For `--explain` and ledgers: how much of the last lane did not fit into each Pool, and all
   * that the lane brought.
   */
  private readonly overflows = new Map<Limit, { excess: Variable; load: Variable }>();

  constructor(model: Lowering, ledger: Ledger, group: Group) {
    const { b, members, schedule } = group;
    this.model = model;
    this.ledger = ledger;
    this.group = group;
    const flows = new Map<Edge, Expr>();
    for (const member of members) {
      const isMember = group.has(member);
      for (const edge of member.takes) flows.set(edge, ledger.read(edge, isMember));
      for (const edge of group.outputs(member))
        flows.set(edge, ledger.read(edge, and(isMember, schedule.live(edge))));
    }
    this.flows = (edge) => flows.get(edge) ?? 0;
    this.limits = limitsOf(group, ledger, this.flows);
    this.strict = members.filter(({ allOrNothing }) => allOrNothing);
    for (const limit of model.keepsAccounts ? this.limits : [])
      if (limit.subject.kind === "room")
        this.overflows.set(limit, { excess: b.variable(0), load: b.variable(0) });
  }

  /** Fills the lanes. While a `pullAll` member is short, drops the lanes that reach it and fills again. */
  fill(): Amounts {
    const { group, strict } = this;
    const { b, inlets, schedule } = group;
    const total = new Amounts(group, group.members);
    const kept = new Map(inlets.map((inlet) => [inlet, b.variable(less(inlet.order, Infinity))]));
    const isKept = (inlet: Inlet): Expr => kept.get(inlet)?.value ?? 0;
    const [isShort, wasShort] = [b.variable(1), b.variable(0)];

    // A member that lies below a merging Gate stops the whole group.
    const merges = new Map(
      strict.length > 0 ? group.members.map((member) => [member, group.isMerging(member)]) : [],
    );
    const belowMerge = group.reach(merges).reaches;
    const several = strict.length > 0 && !group.isOneLane ? inlets : [];
    const lanes = new Map(several.map((inlet) => [inlet, group.laneOf(inlet)]));
    const drops = (member: Actor, inlet: Inlet): Expr =>
      or(belowMerge(member), lanes.get(inlet)?.reaches(member) ?? 1);
    const needsRetry = strict.some((member) => inlets.some((inlet) => drops(member, inlet) !== 1));

    const attempt = (): void => {
      this.fillLanes(total, isKept);
      isShort.set(0);
      if (strict.length === 0) return;
      const remaining = group.lane(inlets, isKept);
      inOrder(
        b,
        strict,
        (member) => select(remaining.reaches(member), schedule.turn(member), Infinity),
        (member) => {
          const lacks = this.lacks(member, total, isKept);
          b.when(and(not(isShort.value), lacks), () => {
            b.note({ kind: "short", actor: member });
            isShort.set(1);
            wasShort.set(1);
            if (needsRetry)
              for (const [inlet, each] of kept)
                each.set(and(each.value, not(drops(member, inlet))));
          });
        },
      );
      total.change((amount) => select(isShort.value, 0, amount));
    };
    if (needsRetry) b.loop(strict.length + 1, attempt, isShort);
    else attempt();

    for (const [{ subject }, { excess, load }] of this.overflows) {
      if (subject.kind !== "room") continue;
      const isStopped = and(wasShort.value, equal(total.on(subject.edge), 0));
      this.ledger.turnAway(subject.edge, select(isStopped, load.value, excess.value));
    }
    return total;
  }

  private fillLanes(total: Amounts, isKept: (inlet: Inlet) => Expr): void {
    const { group, limits } = this;
    const { b } = group;
    const left = new Map(limits.map((limit) => [limit, b.variable(limit.slack)]));
    const slacks: Slacks = (limit) => left.get(limit)?.value ?? 0;
    const accept = (amounts: Amounts): void => {
      // Tiny amounts are dropped when they move, so a group's only lane needs no test for being empty.
      const movesAny = group.isOneLane ? 1 : b.let(amounts.movesAny);
      amounts.change((amount) => select(movesAny, amount, 0));
      total.add(amounts);
      if (group.isOneLane) return;
      for (const [limit, slack] of left) {
        const load = limit.load(amounts);
        if (load !== 0) slack.set(subtract(slack.value, load));
      }
    };
    const isDone = new Map(group.members.filter(isSizedWhole).map((gate) => [gate, b.variable(0)]));

    group.eachLane((lane) => {
      const isOpen = and(
        any(lane.inlets.map((inlet) => and(lane.has(inlet), isKept(inlet)))),
        not(any(lane.members.map((member) => and(lane.reaches(member), group.isBlocked(member))))),
      );
      b.when(isOpen, () => {
        for (const inlet of lane.inlets) {
          const done = isDone.get(inlet.member);
          if (done && inlet.take === inlet.member.takes[0])
            b.when(lane.has(inlet), () => done.set(this.tryWhole(inlet.member, slacks, accept)));
        }
        const isTaken = any(
          lane.inlets.map((inlet) => and(lane.has(inlet), isDone.get(inlet.member)?.value ?? 0)),
        );
        b.when(not(isTaken), () => this.fillLane(lane, slacks, accept));
      });
    });
  }

  /** Moves all that a Gate's Pool edges ask for at once, if that fits. Tells whether it did. */
  private tryWhole(gate: Actor, slacks: Slacks, accept: (amounts: Amounts) => void): Expr {
    const { group, flows } = this;
    const lane = group.lane(
      group.inlets.filter(({ member }) => member === gate),
      () => 1,
    );
    const amounts = spread(group, lane, flows, ({ take }) => flows(take as Edge));
    const fits = group.b.let(
      not(any(this.strains(amounts, slacks).map(({ isExceeded }) => isExceeded))),
    );
    group.b.when(fits, () => accept(amounts));
    return fits;
  }

  private strains(amounts: Amounts, slacks: Slacks): Strain[] {
    const { b } = this.group;
    return this.limits.flatMap((limit) => {
      const load = b.let(limit.load(amounts));
      if (load === 0) return [];
      const slack = nothingIfTiny(b, slacks(limit));
      const counts = limit.subject.kind === "room" ? greater(load, EPSILON) : 1;
      const isExceeded = b.let(and(less(limit.rank, Infinity), greater(load, slack), counts));
      return isExceeded === 0 ? [] : { limit, load, slack, isExceeded };
    });
  }

  /** Gives `accept` the lane's amounts within the slacks, unless it is empty. */
  private fillLane(
    lane: Lane,
    slacks: Slacks,
    accept: (amounts: Amounts) => void,
    endAt?: Actor,
  ): void {
    const { group, flows, limits } = this;
    const { b } = group;
    const first = b.let(
      least(lane.inlets.map((inlet) => select(lane.has(inlet), inlet.order, Infinity))),
    );
    const size = lane.inlets.reduce<Expr>((other, { take, order }) => {
      const stock =
        take &&
        limits.find(({ subject }) => subject.kind === "available" && subject.pool === take.from);
      const isFirst = lane.inlets.length === 1 ? 1 : equal(order, first);
      if (!stock || isFirst === 0) return other;
      return b.let(select(isFirst, min(flows(take), nothingIfTiny(b, slacks(stock))), other));
    }, 1);
    const ratios = joinRatios(group, lane, flows);
    b.when(ratios.exist, () => {
      const amounts = spread(
        group,
        lane,
        flows,
        (inlet) => multiply(size, ratios.of(inlet)),
        endAt,
      );
      const strains = this.strains(amounts, slacks);
      const cut = (): void =>
        b.when(any(strains.map(({ isExceeded }) => isExceeded)), () =>
          this.cut(lane, amounts, strains, !endAt),
        );
      // A purchase that is far from affordable will be dropped, so it needs no scaling first.
      const isHopeless = this.isPurchase(lane)
        ? b.let(
            any(
              strains.map(({ isExceeded, load, slack }) =>
                and(isExceeded, less(slack, multiply(load, 1 - 2 * EPSILON))),
              ),
            ),
          )
        : 0;
      b.when(isHopeless, () => amounts.change(() => 0), cut);
      accept(amounts);
    });
  }

  /** Whether the group is one lane that starts at a full run of a `pullAll` Converter. */
  private isPurchase({ inlets: [{ member, take }, ...others] }: Lane): boolean {
    return (
      !this.model.keepsAccounts &&
      this.group.isOneLane &&
      others.length === 0 &&
      !take &&
      member.allOrNothing
    );
  }

  /** Scales the amounts down to the tightest limit. */
  private cut(lane: Lane, amounts: Amounts, strains: readonly Strain[], isReal: boolean): void {
    const { group } = this;
    const { b } = group;
    const [tightest, share, slack, load, rank] = [0, Infinity, 0, 1, 0].map((each) =>
      b.variable(each),
    );
    const isRanked = this.limits.every((limit) => isConstant(limit.rank));
    for (const [i, strain] of strains.entries()) {
      b.when(strains.length === 1 ? 1 : strain.isExceeded, () => {
        const own = b.let(divide(strain.slack, strain.load));
        const winsTie = isRanked
          ? 0
          : and(equal(own, share.value), less(strain.limit.rank, rank.value));
        b.when(i === 0 ? 1 : or(less(own, share.value), winsTie), () => {
          tightest.set(i);
          share.set(own);
          slack.set(strain.slack);
          load.set(strain.load);
          rank.set(strain.limit.rank);
        });
      });
    }
    amounts.change((amount) => scale(group, amount, slack.value, load.value));
    if (!isReal || !this.model.keepsAccounts) return;
    b.switch(tightest.value, strains.length, (i) => {
      const { limit } = strains[i];
      b.note({ kind: "limit", subject: limit.subject, members: lane.members }, [
        load.value,
        slack.value,
        ...lane.members.map(lane.reaches),
      ]);
      this.overflows.get(limit)?.excess.set(subtract(load.value, slack.value));
      this.overflows.get(limit)?.load.set(load.value);
    });
  }

  /** Whether a `pullAll` member has less than all that it asks for. */
  private lacks(member: Actor, total: Amounts, isKept: (inlet: Inlet) => Expr): Expr {
    const { group, flows } = this;
    const { b } = group;
    const run = this.limits.find(
      ({ subject }) => subject.kind === "run" && subject.converter === member,
    );
    if (run) return b.let(less(divide(run.load(total), run.slack), 1 - EPSILON));

    const demand = b.variable(b.sum(member.takes.map(flows)));
    // A merging Gate also asks for what each lane would bring if it were filled first and ended there.
    b.when(group.isMerging(member), () =>
      group.eachLane((lane) => {
        const others = lane.inlets.filter((inlet) => inlet.member !== member);
        const enters = and(
          lane.reaches(member),
          any(others.map((inlet) => and(lane.has(inlet), isKept(inlet)))),
        );
        b.when(enters, () => {
          const { members, reaches } = group.lane(lane.inlets, lane.has, member);
          const isBlocked = any(
            members.map((each) =>
              each === member ? 0 : and(reaches(each), group.isBlocked(each)),
            ),
          );
          const bring = (amounts: Amounts): void =>
            demand.add(select(amounts.movesAny, amounts.sum(member.inputs), 0));
          b.when(not(isBlocked), () => this.fillLane(lane, ({ slack }) => slack, bring, member));
        });
      }),
    );
    return b.let(less(total.sum(member.inputs), subtract(demand.value, EPSILON)));
  }
}
