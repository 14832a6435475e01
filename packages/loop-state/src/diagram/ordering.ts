// Order and connection among routers. Each helper works them out now if what it is given is
// constant, and otherwise writes a bounded loop that works them out in each step.
import { connected, groupBy } from "../collections.ts";
import type { Builder } from "../program/builder.ts";
import { equal, greater, least, less, min, not, or, select } from "../program/operations.ts";
import { type Expr, isConstant } from "../program/program.ts";

/**
 * For each rank in ascending order, calls `write` with the items that may have it, and a test of
 * whether one does. An item of rank Infinity takes no part.
 */
export function eachRank<Item>(
  b: Builder,
  items: readonly Item[],
  rankOf: (item: Item) => Expr,
  write: (candidates: readonly Item[], has: (item: Item) => Expr) => void,
): void {
  const ranks = new Map(items.map((item) => [item, b.let(rankOf(item))]));
  const rank = (item: Item): Expr => ranks.get(item) ?? Infinity;
  const present = items.filter((item) => rank(item) !== Infinity);
  if (present.map(rank).every(isConstant)) {
    const classes = [...groupBy(present, (item) => rank(item) as number)];
    for (const [own, some] of classes.sort(([x], [y]) => x - y))
      write(some, (item) => Number(rank(item) === own));
    return;
  }
  const current = b.variable(least(present.map(rank)));
  const goesOn = b.variable(less(current.value, Infinity));
  b.loop(
    present.length,
    () => {
      const own = b.let(current.value);
      const tests = new Map(present.map((item) => [item, b.let(equal(rank(item), own))]));
      write(present, (item) => tests.get(item) ?? 0);
      current.set(
        least(present.map(rank).map((each) => select(greater(each, own), each, Infinity))),
      );
      goesOn.set(less(current.value, Infinity));
    },
    goesOn,
  );
}

/** Calls `write` for each item, in the order of their distinct ranks. */
export function inOrder<Item>(
  b: Builder,
  items: readonly Item[],
  rankOf: (item: Item) => Expr,
  write: (item: Item) => void,
): void {
  eachRank(b, items, rankOf, (candidates, has) => {
    for (const item of candidates) b.when(has(item), () => write(item));
  });
}

/** Repeats `improve`, which tells whether it changed anything, at most `count` times. */
export function untilSettled(b: Builder, count: number, improve: () => Expr): void {
  const goesOn = b.variable(1);
  b.loop(count, () => goesOn.set(improve()), goesOn);
}

export interface Link<Item> {
  readonly ends: readonly [Item, Item];
  readonly holds: Expr;
}

/** For each item, the least value among all that the links join it to. */
export function leastConnected<Item>(
  b: Builder,
  items: readonly Item[],
  links: readonly Link<Item>[],
  ownValue: (item: Item) => Expr,
): Map<Item, Expr> {
  const possible = links.filter(({ holds }) => holds !== 0);
  if (possible.every(({ holds }) => holds === 1)) {
    const pairs = groupBy(
      possible.flatMap(({ ends }) => [ends, [ends[1], ends[0]]]),
      ([from]) => from,
    );
    const sets = connected(items, (item) => pairs.get(item)?.map(([, to]) => to) ?? []);
    return new Map(
      sets.flatMap((set) => {
        const value = b.let(least(set.map(ownValue)));
        return set.map((item): [Item, Expr] => [item, value]);
      }),
    );
  }
  const values = new Map(items.map((item) => [item, b.variable(ownValue(item))]));
  untilSettled(b, items.length, () => {
    let changed: Expr = 0;
    for (const { ends, holds } of possible) {
      const [x, y] = ends.map((end) => values.get(end));
      if (!x || !y) continue;
      const differs = b.let(select(holds, not(equal(x.value, y.value)), 0));
      b.when(differs, () => {
        const lower = b.let(min(x.value, y.value));
        x.set(lower);
        y.set(lower);
      });
      changed = b.let(or(changed, differs));
    }
    return changed;
  });
  return new Map([...values].map(([item, { value }]) => [item, b.let(value)]));
}
