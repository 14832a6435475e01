// How much a group moves: its lanes are filled one after another, within the group's limits.
import { reachable } from "../../collections.ts";
import { EPSILON } from "../../graph/plan.ts";
import { isSizedWhole } from "../../graph/shapes.ts";
import type { Group, Lane, Limit, Member } from "./group.ts";
import { loadOn, NUMBERS, scale, spread, sumAt } from "./lane.ts";
import { type Flows, type Ledger, nothingIfTiny } from "./ledger.ts";

/** A limit that cut a lane down. */
export interface Bottleneck {
  readonly lane: Lane;
  readonly limit: Limit;
  readonly load: number;
  readonly slack: number;
}

export interface Filling {
  /** What each link carries. */
  readonly amounts: readonly number[];
  readonly bottlenecks: readonly Bottleneck[];
  /** The `pullAll` members that could not have all they ask. */
  readonly short: readonly Member[];
}

export function fillGroup(group: Group, ledger: Ledger, flows: Flows): Filling {
  const filler = new Filler(group, ledger, flows);
  const short: Member[] = [];
  for (let lanes = group.lanes; ; ) {
    const amounts = filler.fillAll(lanes);
    const member = group.members.find((each) => filler.isShort(each, lanes, amounts));
    if (!member) return { amounts, bottlenecks: filler.bottlenecks, short };
    short.push(member);
    const upstream = reachable([member], ({ supplies }) =>
      supplies.map(({ supplier }) => supplier),
    );
    const stopsAll = [...upstream].some(({ merging }) => merging);
    lanes = stopsAll ? [] : lanes.filter((lane) => !lane.members.includes(member));
  }
}

class Filler {
  readonly bottlenecks: Bottleneck[] = [];
  private readonly group: Group;
  private readonly flows: number[];
  private readonly slacks: number[];

  constructor(group: Group, ledger: Ledger, flows: Flows) {
    this.group = group;
    this.flows = group.links.map(({ edge }) => ledger.read(edge, flows));
    this.slacks = group.limits.map((limit) => {
      if (limit.kind === "amount") return this.flows[limit.plus[0]];
      if (limit.kind !== "run") return ledger[limit.kind](limit.pool);
      const [supply] = limit.member.supplies;
      return supply ? sumAt(NUMBERS, this.flows, supply.links) : 1;
    });
  }

  fillAll(lanes: readonly Lane[]): number[] {
    const total = new Array<number>(this.group.places).fill(0);
    const slacks = [...this.slacks];
    const whole = new Set<Member>();
    for (const lane of lanes) {
      const { member, take } = lane.inlets[0];
      if (lane.blocked || whole.has(member)) continue;
      const isFirst = isSizedWhole(member.node) && take === member.node.takes[0];
      const all = isFirst ? this.fillWhole(lane, slacks) : undefined;
      if (all) whole.add(member);
      const amounts = all ? this.unlessEmpty(all) : this.fill(lane, slacks);
      if (!amounts) continue;
      for (let at = 0; at < total.length; at++) total[at] += amounts[at];
      this.group.limits.forEach((limit, i) => {
        slacks[i] -= loadOn(NUMBERS, amounts, limit);
      });
    }
    return total;
  }

  /** All that the Pool edges of the lane's Gate ask for, if that fits. */
  private fillWhole(lane: Lane, slacks: readonly number[]): number[] | undefined {
    const { group, flows } = this;
    const { member } = lane.inlets[0];
    const inlets = member.takes.map(({ edge, at }) => ({ member, take: edge, at }));
    const sizes = inlets.map(({ at }) => flows[at]);
    const amounts = spread(group, { ...lane, inlets }, { math: NUMBERS, flows, sizes });
    const fits = group.limits.every((limit, i) => {
      const load = loadOn(NUMBERS, amounts, limit);
      return !(load > nothingIfTiny(slacks[i])) || (limit.kind === "room" && load <= EPSILON);
    });
    return fits ? amounts : undefined;
  }

  private unlessEmpty(amounts: number[]): number[] | undefined {
    return this.group.links.some((link) => amounts[link.at] > EPSILON) ? amounts : undefined;
  }

  /** The lane's amounts within the slacks, or nothing if it is empty. */
  private fill(lane: Lane, slacks: readonly number[], endAt?: Member): number[] | undefined {
    const { group, flows } = this;
    const { take, at } = lane.inlets[0];
    const left =
      slacks[
        group.limits.findIndex((limit) => limit.kind === "available" && limit.pool === take?.from)
      ];
    const size = take ? Math.min(flows[at], nothingIfTiny(left)) : 1;
    const ratios = lane.joins.length > 0 ? this.joinRatios(lane) : [1];
    if (!ratios) return undefined;
    let amounts = spread(group, lane, {
      math: NUMBERS,
      flows,
      sizes: ratios.map((ratio) => size * ratio),
      endAt,
    });

    let tightest: Bottleneck | undefined;
    for (const [i, limit] of group.limits.entries()) {
      const load = loadOn(NUMBERS, amounts, limit);
      const slack = nothingIfTiny(slacks[i]);
      if (!(load > slack) || (limit.kind === "room" && load <= EPSILON)) continue;
      if (!tightest || slack / load < tightest.slack / tightest.load)
        tightest = { lane, limit, load, slack };
    }
    if (tightest) {
      const { slack, load } = tightest;
      amounts = amounts.map((amount) => (amount === 0 ? 0 : scale(amount, slack, load)));
      if (!endAt) this.bottlenecks.push(tightest);
    }
    return this.unlessEmpty(amounts);
  }

  /** The inlets' sizes, the first being 1, that give each join the same `f` from every supplier. */
  private joinRatios(lane: Lane): number[] | undefined {
    const { group, flows } = this;
    const units = lane.inlets.map((_, i) =>
      spread(group, lane, {
        math: NUMBERS,
        flows,
        sizes: lane.inlets.map((_, j) => (i === j ? 1 : 0)),
      }),
    );
    // Loading refuses the shapes in which more than one inlet would drive a supplier.
    const joins = lane.joins.map(({ supplies }) =>
      supplies.map(({ links }) => {
        const inlet = units.findIndex((unit) => sumAt(NUMBERS, unit, links) > 0);
        return {
          inlet,
          gain: inlet < 0 ? 0 : sumAt(NUMBERS, units[inlet], links) / sumAt(NUMBERS, flows, links),
        };
      }),
    );
    if (joins.flat().some(({ inlet }) => inlet < 0)) return undefined;

    const ratios = new Map([[0, 1]]);
    for (const [known, ratio] of ratios) {
      for (const drivers of joins) {
        const driver = drivers.find(({ inlet }) => inlet === known);
        if (!driver) continue;
        const f = ratio * driver.gain;
        for (const { inlet, gain } of drivers) {
          const other = ratios.get(inlet);
          if (other === undefined) ratios.set(inlet, f / gain);
          else if (Math.abs(other * gain - f) > EPSILON * f) return undefined;
        }
      }
    }
    return lane.inlets.map((_, i) => ratios.get(i) ?? 0);
  }

  isShort(member: Member, lanes: readonly Lane[], amounts: readonly number[]): boolean {
    if (!member.node.allOrNothing) return false;
    const reaching = lanes.filter((lane) => lane.members.includes(member));
    if (reaching.length === 0) return false;
    if (member.node.kind === "converter") {
      const i = this.group.limits.findIndex(
        (limit) => limit.kind === "run" && limit.member === member,
      );
      return loadOn(NUMBERS, amounts, this.group.limits[i]) / this.slacks[i] < 1 - EPSILON;
    }
    let demand = sumAt(NUMBERS, this.flows, member.takes);
    for (const lane of member.merging ? reaching : []) {
      if (lane.inlets[0].member !== member) demand += this.wouldBring(lane, member);
    }
    return sumAt(NUMBERS, amounts, member.inputs) < demand - EPSILON;
  }

  /** What the lane would bring the Gate if it were filled first and ended there. */
  private wouldBring(lane: Lane, gate: Member): number {
    const starts = lane.inlets.map(({ member }) => member);
    const reach = reachable(starts, (member) => (member === gate ? [] : member.successors));
    if ([...reach].some((member) => member.blocked && member !== gate)) return 0;
    const amounts = this.fill(lane, this.slacks, gate);
    return amounts ? sumAt(NUMBERS, amounts, gate.inputs) : 0;
  }
}
