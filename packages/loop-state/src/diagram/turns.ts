// Which routers act, and in what order.
import { dependencyOrder } from "../collections.ts";
import { type Actor, isRouter } from "../graph/plan.ts";
import type { Builder, Variable } from "../program/builder.ts";
import { all, and, any, equal, less, max, not, or, select } from "../program/operations.ts";
import { type Expr, isConstant } from "../program/program.ts";
import { inOrder, untilSettled } from "./ordering.ts";

export interface Turns {
  /** The routers that may act. Unless some may lie on a cycle, each comes after those that feed it. */
  readonly routers: readonly Actor[];
  /** Whether it is active and feeds itself through active routers. */
  cyclic(router: Actor): Expr;
  /** From 0, or Infinity for a router that does not act. */
  turn(router: Actor): Expr;
  /**
   * The highest actor index among the routers that have had a turn so far. It orders this
   * network's turns among those of other networks.
   */
  place(router: Actor): Expr;
  /** Calls `write` for each of these acting routers, after those that feed it. */
  downstream(some: readonly Actor[], write: (router: Actor) => void): void;
}

export const nextRouters = ({ outputs }: Actor): Actor[] =>
  outputs.map(({ to }) => to).filter(isRouter);
const previousRouters = ({ inputs }: Actor): Actor[] =>
  inputs.map(({ from }) => from).filter(isRouter);

/**
 * Orders the turns: next is always the lowest id that waits for no other router. They are given in
 * id order.
 */
export function takeTurns(acting: readonly Actor[]): Actor[] {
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

/** `network` is in id order, and no edge joins it to a router left out. */
export function turnsOf(
  b: Builder,
  network: readonly Actor[],
  active: (router: Actor) => Expr,
): Turns {
  const activity = new Map(network.map((router) => [router, active(router)]));
  const isActive = (router: Actor): Expr => activity.get(router) ?? 0;
  const possible = network.filter((router) => isActive(router) !== 0);
  const { cyclic } = dependencyOrder(possible, (router) =>
    nextRouters(router).filter((to) => isActive(to) !== 0),
  );
  if (!possible.map(isActive).every(isConstant)) return turnsInStep(b, possible, cyclic, isActive);

  const routers = takeTurns(possible.filter((router) => !cyclic.has(router)));
  let place = 0;
  const places = new Map(
    routers.map((router, turn) => {
      place = Math.max(place, router.index);
      return [router, { turn, place }];
    }),
  );
  return {
    routers,
    cyclic: (router) => Number(cyclic.has(router)),
    turn: (router) => places.get(router)?.turn ?? Infinity,
    place: (router) => places.get(router)?.place ?? Infinity,
    downstream: (some, write) => {
      for (const router of some) write(router);
    },
  };
}

function turnsInStep(
  b: Builder,
  possible: readonly Actor[],
  mayCycle: ReadonlySet<Actor>,
  isActive: (router: Actor) => Expr,
): Turns {
  const cyclic = cyclesInStep(b, [...mayCycle], isActive);
  const states = new Map(
    possible.map((router) => {
      const waiting = b.variable(and(isActive(router), not(cyclic.get(router) ?? 0)));
      return [router, { waiting, turn: b.variable(Infinity), place: b.variable(Infinity) }];
    }),
  );
  const [highest, found] = [b.variable(0), b.variable(1)];
  b.loop(
    possible.length,
    (turn) => {
      found.set(0);
      for (const [router, state] of states) {
        const isFree = all(
          previousRouters(router).map((from) => not(states.get(from)?.waiting.value ?? 0)),
        );
        b.when(and(not(found.value), state.waiting.value, isFree), () => {
          found.set(1);
          highest.set(max(highest.value, router.index));
          state.waiting.set(0);
          state.turn.set(turn);
          state.place.set(highest.value);
        });
      }
    },
    found,
  );
  const settled = new Map(
    [...states].map(([router, { turn, place }]) => [
      router,
      [b.let(turn.value), b.let(place.value)],
    ]),
  );
  const turn = (router: Actor): Expr => settled.get(router)?.[0] ?? Infinity;
  return {
    routers: mayCycle.size > 0 ? possible : takeTurns(possible),
    cyclic: (router) => cyclic.get(router) ?? 0,
    turn,
    place: (router) => settled.get(router)?.[1] ?? Infinity,
    downstream(some, write) {
      if (mayCycle.size > 0) inOrder(b, some, turn, write);
      else for (const router of some) write(router);
    },
  };
}

/** For each router in turn, spreads a mark from it, and sees whether the mark comes back. */
function cyclesInStep(
  b: Builder,
  routers: readonly Actor[],
  isActive: (router: Actor) => Expr,
): Map<Actor, Expr> {
  const indexes = new Map(routers.map((router, index) => [router, index]));
  const cyclic = routers.map(() => b.variable(0));
  b.loop(routers.length, (origin) => {
    const marks: Variable[] = routers.map(() => b.variable(0));
    untilSettled(b, routers.length, () => {
      const changes = routers.map((router, at) => {
        const feeds = previousRouters(router).map((from) => {
          const index = indexes.get(from);
          if (index === undefined) return 0;
          return and(isActive(from), or(marks[index].value, equal(origin, index)));
        });
        const isNew = b.let(and(not(marks[at].value), isActive(router), any(feeds)));
        marks[at].set(or(marks[at].value, isNew));
        return isNew;
      });
      return any(changes);
    });
    for (const [at, mark] of marks.entries())
      cyclic[at].set(select(equal(origin, at), mark.value, cyclic[at].value));
  });
  return new Map(routers.map((router, at) => [router, b.let(cyclic[at].value)]));
}

export const acts = (turns: Turns, router: Actor): Expr => less(turns.turn(router), Infinity);
