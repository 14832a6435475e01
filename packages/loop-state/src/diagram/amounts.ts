// How a lane's amounts follow from the size of its inlets.
import { type Actor, type Edge, EPSILON, isActor } from "../graph/plan.ts";
import type { Variable } from "../program/builder.ts";
import { round } from "../program/maths.ts";
import {
  abs,
  and,
  any,
  atMost,
  countOf,
  divide,
  equal,
  greater,
  least,
  less,
  multiply,
  not,
  or,
  select,
  subtract,
} from "../program/operations.ts";
import { type Expr, isConstant } from "../program/program.ts";
import type { Group, Inlet, Lane, Supply } from "./group.ts";
import { inOrder } from "./ordering.ts";

/** The amount or rate on each edge of a group. */
export type Flows = (edge: Edge) => Expr;

/**
 * An edge; a Converter, for the fraction at which it runs as an inlet; or a probabilistic Gate,
 * for whichever output it picked.
 */
type Place = Edge | Actor;

export class Amounts {
  private readonly group: Group;
  private readonly places = new Map<Place, Variable>();

  /** An amount of 0 on each edge of these members. */
  constructor(group: Group, members: readonly Actor[]) {
    this.group = group;
    for (const member of members) {
      const own = member.probabilistic || member.kind === "converter" ? [member] : [];
      const outputs = member.probabilistic ? [] : group.outputs(member);
      for (const place of [...member.takes, ...outputs, ...own])
        this.places.set(place, group.b.variable(0));
    }
  }

  at(place: Place): Expr {
    return this.places.get(place)?.value ?? 0;
  }

  on(edge: Edge): Expr {
    const { from } = edge;
    if (!isActor(from) || !from.probabilistic) return this.at(edge);
    return select(this.group.schedule.live(edge), this.at(from), 0);
  }

  sum(edges: readonly Edge[]): Expr {
    return this.group.b.sum(edges.map((edge) => this.on(edge)));
  }

  set(place: Place, amount: Expr): void {
    this.places.get(place)?.set(amount);
  }

  change(by: (amount: Expr) => Expr): void {
    for (const each of this.places.values())
      if (each.value !== 0) each.set(by(this.group.b.let(each.value)));
  }

  add(other: Amounts): void {
    for (const [place, { value }] of other.places) this.places.get(place)?.add(value);
  }

  /** Whether any edge carries more than rounding. */
  get movesAny(): Expr {
    const onEdges = [...this.places].filter(
      ([place]) => !("kind" in place && place.kind === "converter"),
    );
    return any(onEdges.map(([, { value }]) => greater(value, EPSILON)));
  }
}

/** What a Converter needs from a supplier for one full run. */
export function needOf({ b, schedule }: Group, flows: Flows, { edges }: Supply): Expr {
  return b.sum(edges.map((edge) => select(schedule.live(edge), flows(edge), 0)));
}

/** The lane's amounts before any limit. Nothing leaves the Gate `endAt`. */
export function spread(
  group: Group,
  lane: Lane,
  flows: Flows,
  sizeOf: (inlet: Inlet) => Expr,
  endAt?: Actor,
): Amounts {
  const { b, schedule } = group;
  const amounts = new Amounts(group, lane.members);
  for (const inlet of lane.inlets)
    amounts.set(inlet.take ?? inlet.member, select(lane.has(inlet), sizeOf(inlet), 0));

  const passOn = (gate: Actor): void => {
    const outputs = group.outputs(gate);
    const throughput = amounts.sum(gate.inputs);
    if (gate.probabilistic) {
      amounts.set(gate, throughput);
      return;
    }
    const lives = outputs.map((edge) => b.let(schedule.live(edge)));
    const isSole = outputs.length === 1 ? 1 : b.let(equal(countOf(lives), 1));
    const weight = b.sum(outputs.map((edge, i) => select(lives[i], flows(edge), 0)));
    for (const [i, edge] of outputs.entries()) {
      const share = select(isSole, throughput, divide(multiply(throughput, flows(edge)), weight));
      amounts.set(edge, select(lives[i], share, 0));
    }
  };
  const convert = (converter: Actor): void => {
    const got = group.ofFirstSupply(
      converter,
      ({ edges }) => amounts.sum(edges),
      amounts.at(converter),
    );
    const need = group.ofFirstSupply(converter, (supply) => needOf(group, flows, supply), 1);
    for (const edge of [...converter.takes, ...group.outputs(converter)]) {
      const carries = and(
        lane.reaches(converter),
        edge.from === converter ? schedule.live(edge) : 1,
      );
      amounts.set(edge, select(carries, divide(multiply(flows(edge), got), need), 0));
    }
  };
  schedule.downstream(
    lane.members.filter((member) => member !== endAt),
    (member) => (member.kind === "gate" ? passOn : convert)(member),
  );
  return amounts;
}

/** Scales an amount down to fit a limit. A result such as 2.9999999999999996 becomes 3. */
export function scale({ b }: Group, amount: Expr, slack: Expr, load: Expr): Expr {
  const scaled = b.let(divide(multiply(amount, slack), load));
  const whole = b.let(round(scaled));
  return select(atMost(abs(subtract(scaled, whole)), multiply(1e-14, scaled)), whole, scaled);
}

export interface Ratios {
  /** Whether the inlets can be sized so that every Converter gets its inputs in the right proportion. */
  readonly exist: Expr;
  /** Each inlet's size, relative to the first one's. */
  of(inlet: Inlet): Expr;
}

/** The inlets' sizes that give each Converter with several suppliers the same fraction from all. */
export function joinRatios(group: Group, lane: Lane, flows: Flows): Ratios {
  const { b, schedule } = group;
  const joins = lane.members.filter((member) => group.isJoin(member) !== 0);
  if (joins.length === 0) return { exist: 1, of: () => 1 };

  // Loading refuses the shapes in which more than one inlet would drive a supplier.
  const { inlets } = lane;
  const drivers = new Map(lane.members.map((member) => [member, b.variable(-1)]));
  const driverOf = ({ supplier }: Supply): Expr => drivers.get(supplier)?.value ?? -1;
  for (const [i, inlet] of inlets.entries()) {
    const driver = drivers.get(inlet.member);
    driver?.set(select(lane.has(inlet), i, driver.value));
  }
  schedule.downstream(lane.members, (member) => {
    const driver = drivers.get(member);
    driver?.set(group.ofFirstSupply(member, driverOf, driver.value));
  });
  const units = spread(group, lane, flows, () => 1);
  const feeds = new Map(
    joins.map((join) => {
      const counts = b.let(and(lane.reaches(join), group.isJoin(join)));
      const each = group.supplies(join).map((supply) => ({
        counts: b.let(and(counts, supply.live)),
        driver: b.let(driverOf(supply)),
        gain: b.let(divide(units.sum(supply.edges), needOf(group, flows, supply))),
      }));
      return [join, each];
    }),
  );
  const fails = b.variable(
    any([...feeds.values()].flat().map(({ counts, driver }) => and(counts, less(driver, 0)))),
  );

  // Start at the first inlet, and number the others in the order in which their sizes become known.
  const first = b.let(least(inlets.map((inlet) => select(lane.has(inlet), inlet.order, Infinity))));
  const numbers = inlets.map((inlet) =>
    b.variable(select(and(lane.has(inlet), equal(inlet.order, first)), 0, -1)),
  );
  const ratios = numbers.map(({ value }) => b.variable(equal(value, 0)));
  const found = b.variable(1);
  const match = (driver: Expr, gain: Expr, fraction: Expr): void =>
    b.switch(driver, inlets.length, (i) => {
      const adopt = (): void => {
        ratios[i].set(divide(fraction, gain));
        numbers[i].set(found.value);
        found.add(1);
      };
      const gap = abs(subtract(multiply(ratios[i].value, gain), fraction));
      b.when(less(numbers[i].value, 0), adopt, () =>
        fails.set(or(fails.value, greater(gap, multiply(EPSILON, fraction)))),
      );
    });
  const follow = (number: Expr): void => {
    const pickOut = (read: (i: number) => Expr, otherwise: Expr): Expr =>
      numbers.reduce(
        (rest, { value }, i) => b.let(select(equal(value, number), read(i), rest)),
        otherwise,
      );
    const [known, ratio] = [pickOut((i) => i, -2), pickOut((i) => ratios[i].value, 0)];
    inOrder(b, joins, schedule.turn, (join) => {
      const some = feeds.get(join) ?? [];
      const isOwn = some.map(({ counts, driver }) => and(counts, equal(driver, known)));
      const gain = some.reduceRight<Expr>(
        (rest, feed, i) => b.let(select(isOwn[i], feed.gain, rest)),
        0,
      );
      b.when(any(isOwn), () => {
        const fraction = b.let(multiply(ratio, gain));
        for (const feed of some) b.when(feed.counts, () => match(feed.driver, feed.gain, fraction));
      });
    });
  };
  const isFixed = [...feeds.values()]
    .flat()
    .every(({ counts, driver }) => isConstant(counts) && isConstant(driver));
  if (isFixed) for (const number of inlets.keys()) follow(number);
  else b.loop(inlets.length, follow);
  const sizes = new Map(inlets.map((inlet, i) => [inlet, b.let(ratios[i].value)]));
  return { exist: b.let(not(fails.value)), of: (inlet) => sizes.get(inlet) ?? 0 };
}
