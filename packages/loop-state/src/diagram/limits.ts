// The limits that can hold a group back, such as a Pool that runs dry or fills up. Each compares what
// a lane needs (its load) with what is still free (the slack).
import { groupBy } from "../collections.ts";
import { type Actor, type Edge, isCapped, type Pool } from "../graph/plan.ts";
import { add, and, any, atMost, least, multiply, select, subtract } from "../program/operations.ts";
import { type Expr, isConstant } from "../program/program.ts";
import { type Amounts, type Flows, needOf } from "./amounts.ts";
import type { Group } from "./group.ts";
import type { Ledger } from "./ledger.ts";
import { inOrder } from "./ordering.ts";

/**
 * The amount of a Pool edge into a Gate; one full run of a Converter; what a Pool has to give; or
 * the room in a Pool, at the member that `edge` delivers from.
 */
export type Subject =
  | { readonly kind: "amount" | "room"; readonly edge: Edge }
  | { readonly kind: "run"; readonly converter: Actor }
  | { readonly kind: "available"; readonly pool: Pool };

export interface Limit {
  readonly subject: Subject;
  /**
   * Breaks a tie between equally tight limits: the lower rank wins. Infinity if the limit does not
   * apply now.
   */
  readonly rank: Expr;
  readonly slack: Expr;
  load(amounts: Amounts): Expr;
}

export function limitsOf(group: Group, ledger: Ledger, flows: Flows): Limit[] {
  const { b, members, has, turnCount } = group;
  const { turn, live } = group.schedule;
  const width = members.reduce(
    (most, { takes, outputs }) => Math.max(most, takes.length, outputs.length),
    1,
  );
  const rankAt = (tier: number, member: Actor, index: number, applies: Expr = 1): Expr =>
    select(
      and(has(member), applies),
      add(multiply(turn(member), width), tier * turnCount * width + index),
      Infinity,
    );
  const takes = members.flatMap((member) =>
    member.takes.map((edge, index) => ({ member, edge, index })),
  );

  /** Combines the edges' amounts in the order in which they move, since rounding depends on the order. */
  const fold = (
    start: Expr,
    combine: typeof add,
    terms: readonly { member: Actor; amount: Expr }[],
  ): Expr => {
    const some = groupBy(
      terms.filter(({ amount }) => amount !== 0),
      ({ member }) => member,
    );
    if (some.size === 0) return start;
    const total = b.variable(start);
    inOrder(
      b,
      [...some.keys()],
      (member) => (some.size === 1 ? 0 : turn(member)),
      (member) => {
        for (const { amount } of some.get(member) ?? []) total.set(combine(total.value, amount));
      },
    );
    return b.let(total.value);
  };

  const amountLimits = takes
    .filter(({ member }) => member.kind === "gate")
    .map(
      ({ member, edge, index }): Limit => ({
        subject: { kind: "amount", edge },
        rank: rankAt(0, member, index),
        slack: flows(edge),
        load: (amounts) => amounts.on(edge),
      }),
    );
  const converters = members.filter(({ kind }) => kind === "converter");
  const runLimits = converters.map(
    (converter): Limit => ({
      subject: { kind: "run", converter },
      rank: rankAt(1, converter, 0),
      slack: group.ofFirstSupply(converter, (supply) => needOf(group, flows, supply), 1),
      load: (amounts) =>
        group.ofFirstSupply(converter, ({ edges }) => amounts.sum(edges), amounts.at(converter)),
    }),
  );
  const takesByPool = groupBy(takes, ({ edge }) => edge.from);
  const stockLimits = [...takesByPool].map(
    ([pool, some]): Limit => ({
      subject: { kind: "available", pool },
      rank: least(some.map(({ member, index }) => rankAt(2, member, index))),
      slack: ledger.available(pool),
      load: (amounts) =>
        fold(
          0,
          add,
          some.map(({ member, edge }) => ({ member, amount: amounts.on(edge) })),
        ),
    }),
  );

  // Gates alone, none of them merging, cannot send back into a full Pool that they take from.
  const takesFreeRoom = b.let(
    any([...converters.map(has), ...members.map((member) => group.isMerging(member))]),
  );
  const deliveries = members.flatMap((member) =>
    group
      .outputs(member)
      .flatMap((edge, index) =>
        edge.to.kind === "pool" && isCapped(edge.to) ? { member, edge, index } : [],
      ),
  );
  const roomLimits = [...groupBy(deliveries, ({ edge }) => edge.to as Pool)].flatMap(
    ([pool, some]) => {
      const slack = ledger.room(pool);
      return [...groupBy(some, ({ member }) => member)].map(([last, own]): Limit => {
        const upToLast = (
          amounts: Amounts,
          moves: typeof some,
          counts: Expr = 1,
        ): { member: Actor; amount: Expr }[] =>
          moves.map(({ member, edge }) => ({
            member,
            amount: select(and(counts, atMost(turn(member), turn(last))), amounts.on(edge), 0),
          }));
        return {
          subject: { kind: "room", edge: own[0].edge },
          rank: least(own.map(({ edge, index }) => rankAt(3, last, index, live(edge)))),
          slack,
          load: (amounts) =>
            fold(
              fold(0, add, upToLast(amounts, some)),
              subtract,
              upToLast(amounts, takesByPool.get(pool) ?? [], takesFreeRoom),
            ),
        };
      });
    },
  );

  const limits = [...amountLimits, ...runLimits, ...stockLimits, ...roomLimits].map((limit) => ({
    ...limit,
    rank: b.let(limit.rank),
  }));
  const isRanked = limits.every(({ rank }) => isConstant(rank));
  return isRanked ? limits.sort((x, y) => (x.rank as number) - (y.rank as number)) : limits;
}
