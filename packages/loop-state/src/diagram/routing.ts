// Phase 2 of a pass: the routers take their turns.
import { connected, groupBy } from "../collections.ts";
import {
  type Actor,
  EPSILON,
  fixedActivity,
  isRelay,
  isRouter,
  type Pool,
  type Stage,
} from "../graph/plan.ts";
import type { Lowering } from "../lowering/lowering.ts";
import type { Variable } from "../program/builder.ts";
import {
  add,
  and,
  any,
  atLeast,
  atMost,
  greater,
  least,
  min,
  not,
  select,
  subtract,
} from "../program/operations.ts";
import { type Expr, isConstant } from "../program/program.ts";
import { type Case, type Cases, hasFixedWeight, type Network, networkOf } from "./cases.ts";
import { moveGroup } from "./fill.ts";
import { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { eachRank } from "./ordering.ts";
import type { Readings } from "./readings.ts";
import { type Schedule, scheduleOf } from "./schedule.ts";
import { acts, type Turns } from "./turns.ts";

export interface Pass {
  readonly model: Lowering;
  readonly readings: Readings;
  readonly ledger: Ledger;
}

/** The turns of one network from `first` to `last`, between which no other network has a turn. */
interface Stretch {
  readonly network: Network;
  readonly first: number;
  last: number;
}

const stretchesByStage = new WeakMap<Stage, Stretch[]>();

/**
 * Networks that share no Pool can go in any order. So a network's turns are split only around one
 * that shares a Pool with it.
 */
function stretchesOf({ routers }: Stage, casesMax?: number): Stretch[] {
  const neighbours = ({ inputs, outputs }: Actor): Actor[] =>
    [...inputs.map(({ from }) => from), ...outputs.map(({ to }) => to)].filter(isRouter);
  const moves = connected(routers, neighbours)
    .map((network) => networkOf(network, casesMax))
    .flatMap((network) => {
      const pools = new Set(
        network.routers.flatMap(({ takes, outputs }) => [
          ...takes.map(({ from }) => from),
          ...outputs.map(({ to }) => to),
        ]),
      );
      const places = network.places.size > 0 ? [...network.places] : [network.routers[0].index];
      return places.map((place) => ({ network, pools, place }));
    });
  const stretches: Stretch[] = [];
  const lastUsers = new Map<unknown, Stretch>();
  const latest = new Map<Network, Stretch>();
  for (const { network, pools, place } of moves.sort((a, b) => a.place - b.place)) {
    const open = latest.get(network);
    if (open && [...pools].every((pool) => lastUsers.get(pool) === open)) {
      open.last = place;
      continue;
    }
    const stretch = { network, first: place, last: place };
    stretches.push(stretch);
    latest.set(network, stretch);
    for (const pool of pools) lastUsers.set(pool, stretch);
  }
  return stretches;
}

export function route(pass: Pass, stage: Stage): void {
  const stretches = stretchesByStage.get(stage) ?? stretchesOf(stage, pass.model.graph.casesMax);
  stretchesByStage.set(stage, stretches);
  const routers = new Map<Network, Router>();
  for (const stretch of stretches) {
    const router = routers.get(stretch.network) ?? new Router(pass, stretch.network);
    routers.set(stretch.network, router);
    router.write(stretch);
  }
}

/** Writes one network's moves. The first stretch draws, and later ones read what it drew. */
class Router {
  private readonly pass: Pass;
  private readonly network: Network;
  private readonly picks: Map<Actor, Variable>;
  private isFirst = true;

  constructor(pass: Pass, network: Network) {
    this.pass = pass;
    this.network = network;
    const gates = network.routers.filter(({ probabilistic }) => probabilistic);
    this.picks = new Map(gates.map((gate) => [gate, pass.model.b.variable(-1)]));
  }

  write(stretch: Stretch): void {
    this.branch(this.network.cases, stretch);
    this.isFirst = false;
  }

  private pick(gate: Actor, turns: Turns, matters: Expr): Expr {
    const stored = this.picks.get(gate) as Variable;
    if (!this.isFirst) return stored.slot;
    const picked = this.pass.readings.pick(gate, turns, matters);
    this.pass.model.b.set(stored.slot, picked);
    return picked;
  }

  private branch(cases: Cases, stretch: Stretch): void {
    if ("known" in cases) {
      this.move(cases, stretch);
      return;
    }
    const { readings, model } = this.pass;
    const { question, answers } = cases;
    const follow = (answer: number): void => {
      const next = answers.get(answer);
      if (next) this.branch(next, stretch);
    };
    if (question.kind === "pick") {
      const shift = Number(answers.has(-1));
      const picked = this.pick(question.of, question.turns, 1);
      model.b.switch(add(picked, shift), question.of.outputs.length + shift, (index) =>
        follow(index - shift),
      );
      return;
    }
    const test =
      question.kind === "active"
        ? readings.isActive(question.of)
        : readings.isPositive(question.of);
    model.b.when(
      test,
      () => follow(1),
      () => follow(0),
    );
  }

  private move({ known }: Case, { first, last }: Stretch): void {
    const { model, readings, ledger } = this.pass;
    const { b } = model;
    const schedule = scheduleOf(b, this.network.routers, {
      hasWeight: hasFixedWeight,
      isActive: (router) =>
        known.active.get(router) ?? (fixedActivity(router) ? 1 : readings.isActive(router)),
      isPositive: (edge) => known.positive.get(edge) ?? readings.isPositive(edge),
      pick: (gate, turns, matters) =>
        known.pick.get(gate) ?? (matters === 0 ? -1 : this.pick(gate, turns, matters)),
    });
    if (this.isFirst) this.report(schedule);

    eachRank(b, schedule.routers, schedule.moveTurn, (candidates, has) => {
      const place = b.let(
        least(candidates.map((router) => select(has(router), schedule.place(router), Infinity))),
      );
      b.when(and(atLeast(place, first), atMost(place, last)), () => {
        const relays = candidates.filter(isRelay);
        const isGroup = any(relays.map(has));
        b.when(isGroup, () => moveGroup(model, ledger, new Group(b, schedule, relays, has)));
        for (const sink of candidates)
          if (!isRelay(sink)) b.when(has(sink), () => moveAlone(this.pass, sink));
      });
    });
  }

  private report(schedule: Schedule): void {
    const { model, readings } = this.pass;
    const { b } = model;
    for (const actor of this.network.routers) {
      b.warn(schedule.cyclic(actor), "router-cycle", actor.id);
      b.note({ kind: "cyclic", actor }, [], schedule.cyclic(actor));
      const isActing = acts(schedule, actor);
      if (isActing === 0 || !isRelay(actor)) continue;
      if (actor.probabilistic && !hasFixedWeight(actor, schedule)) {
        const hasWeight = any(
          readings.weights(actor, schedule).map((weight) => greater(weight, 0)),
        );
        b.warn(and(isActing, not(hasWeight)), "gate-no-weight", actor.id);
      }
      const facts = [schedule.isShut(actor), schedule.isStarved(actor), schedule.pick(actor)];
      if (!facts.every(isConstant) || facts.join() !== "0,0,-1")
        b.note({ kind: "wiring", actor }, facts, isActing);
    }
  }
}

/** A Source pushes into its Pools' room. A Drain or End takes what its Pools have. */
export function moveAlone({ model, ledger }: Pass, actor: Actor): void {
  const { b } = model;
  const isSource = actor.kind === "source";
  const mostOf = (pool: Pool): Expr => (isSource ? ledger.room(pool) : ledger.available(pool));
  const wishes = (isSource ? (actor.jammed ? [] : actor.outputs) : actor.takes).map((edge) => ({
    edge,
    pool: (isSource ? edge.to : edge.from) as Pool,
    asked: ledger.read(edge),
  }));
  const fallsShort = (some: typeof wishes, asked: Expr, most: Expr, isWhole: boolean): Expr => {
    const isShort = b.let(greater(asked, add(most, EPSILON)));
    b.when(model.keepsAccounts ? isShort : 0, () => {
      for (const wish of some) {
        b.note({ kind: "shortfall", edge: wish.edge }, [asked, most]);
        if (isSource) ledger.turnAway(wish.edge, isWhole ? wish.asked : subtract(asked, most));
      }
    });
    return isShort;
  };
  const refusals = [...groupBy(actor.allOrNothing ? wishes : [], ({ pool }) => pool)].map(
    ([pool, some]) => fallsShort(some, b.sum(some.map(({ asked }) => asked)), mostOf(pool), true),
  );
  b.when(not(any(refusals)), () => {
    for (const wish of wishes) {
      const most = mostOf(wish.pool);
      fallsShort([wish], wish.asked, most, false);
      ledger.book(wish.edge, min(wish.asked, most));
    }
  });
}
