// The generated twins of step/move.ts and step/fill.ts.
import { groupBy } from "../collections.ts";
import { type Actor, EPSILON, type Pool } from "../graph/plan.ts";
import type { Group, Lane, Limit } from "../step/group.ts";
import { loadOn, spread, sumAt } from "../step/lane.ts";
import { poolEdgesOf } from "../step/move.ts";
import type { Books } from "./books.ts";
import { allOf, anyOf, exceeds, not, show, type Term, type Test } from "./code.ts";

export function emitAlone(books: Books, actor: Actor): void {
  const { code } = books;
  const most = (pool: Pool): Term =>
    actor.kind === "source" ? books.room(pool) : books.available(pool);
  const wishes = poolEdgesOf(actor).map(({ edge, pool }) => ({
    edge,
    pool,
    amount: books.flow(edge),
  }));
  const excesses = [...(actor.allOrNothing ? groupBy(wishes, (wish) => wish.pool) : [])].map(
    ([pool, some]) => {
      const total = some.reduce((sum: Term, wish) => code.math.add(sum, wish.amount), 0);
      return exceeds(total, code.math.add(code.nothingIfTiny(most(pool)), EPSILON));
    },
  );
  code.when(not(anyOf(excesses)), () => {
    for (const { edge, pool, amount } of wishes)
      books.book([{ edge, amount: code.least(amount, most(pool)) }]);
  });
}

/** Whether the group needs a search at run time: a ratio between inlets, or lanes to give up. */
export function isTangled({ lanes, members }: Group): boolean {
  if (lanes.some((lane) => lane.joins.length > 0 && !lane.blocked)) return true;
  return members.some(({ node, merging }) => node.allOrNothing && (merging || lanes.length > 1));
}

export function emitGroup(books: Books, group: Group): void {
  const { code } = books;
  const flows = group.links.map(({ edge }) => books.flow(edge));
  const slacks = group.limits.map((limit): Term => {
    if (limit.kind === "amount") return flows[limit.plus[0]];
    if (limit.kind !== "run") return books[limit.kind](limit.pool);
    const [supply] = limit.member.supplies;
    return supply ? sumAt(code.math, flows, supply.links) : 1;
  });
  const book = (amounts: readonly Term[]): void =>
    books.book(group.links.map(({ edge, at }) => ({ edge, amount: amounts[at] })));

  const lanes = group.lanes.filter((lane) => !lane.blocked);
  if (lanes.length === 1) {
    const filling = { books, group, lane: lanes[0], flows, slacks };
    emitLane(filling, (amounts) => code.when(not(isShort(filling, amounts)), () => book(amounts)));
    return;
  }
  const totals = group.links.map(() => code.variable(0));
  const left = slacks.map((slack) => code.variable(slack));
  for (const lane of lanes) {
    emitLane({ books, group, lane, flows, slacks: left }, (amounts) => {
      code.when(anyOf(group.links.map(({ at }) => exceeds(amounts[at], EPSILON))), () => {
        for (const { at } of group.links)
          if (amounts[at] !== 0) code.line(`${totals[at]} += ${show(amounts[at])};`);
        const loads = group.limits.map((limit) => loadOn(code.math, amounts, limit));
        for (const [i, load] of loads.entries())
          if (load !== 0) code.line(`${left[i]} -= ${show(load)};`);
      });
    });
  }
  book(totals);
}

interface Filling {
  readonly books: Books;
  readonly group: Group;
  readonly lane: Lane;
  readonly flows: readonly Term[];
  readonly slacks: readonly Term[];
}

interface Bound {
  readonly limit: Limit;
  readonly load: Term;
  readonly slack: Term;
}

/** Calls `use` on each path of the generated code, with the lane's amounts on that path. */
function emitLane(
  { books, group, lane, flows, slacks }: Filling,
  use: (amounts: Term[]) => void,
): void {
  const { code } = books;
  const [{ take, at, member }] = lane.inlets;
  const isOwnPool = (limit: Limit): boolean =>
    limit.kind === "available" && limit.pool === take?.from;
  const isOwn = (limit: Limit): boolean =>
    isOwnPool(limit) || (limit.kind === "amount" && limit.edge === take);
  const left = slacks[group.limits.findIndex(isOwnPool)];

  code.when(take ? not(exceeds(EPSILON, left)) : true, () => {
    const size = take ? code.least(flows[at], left) : 1;
    const amounts = spread(group, lane, { math: code.math, flows, sizes: [size] });
    const bounds = group.limits.flatMap((limit, i): Bound[] => {
      const load = loadOn(code.math, amounts, limit);
      // The size already keeps within the inlet's own edge and Pool, unless that amount is tiny.
      const isKept =
        load === size &&
        isOwn(limit) &&
        (limit.kind !== "amount" || exceeds(flows[at], EPSILON) === true);
      return load === 0 || isKept ? [] : [{ limit, load, slack: code.nothingIfTiny(slacks[i]) }];
    });
    const binds = ({ limit, load, slack }: Bound, share = 1): Test =>
      allOf([
        exceeds(code.math.multiply(load, share), slack),
        limit.kind !== "room" || exceeds(load, EPSILON),
      ]);

    const squeeze = (): void => {
      const [slack, load] = [code.variable(1), code.variable(0)];
      for (const bound of bounds) {
        const isTighter = `(${load} === 0 || ${show(bound.slack)} / ${show(bound.load)} < ${slack} / ${load})`;
        code.when(allOf([binds(bound), bounds.length === 1 || isTighter]), () => {
          code.line(`${slack} = ${show(bound.slack)}; ${load} = ${show(bound.load)};`);
        });
      }
      code.when(`${slack} > 0`, () => {
        const scaled = new Map<Term, Term>([[0, 0]]);
        for (const amount of amounts) {
          if (!scaled.has(amount))
            scaled.set(amount, code.constant(`scale(${show(amount)}, ${slack}, ${load})`));
        }
        use(amounts.map((amount) => scaled.get(amount) ?? 0));
      });
    };
    // A pullAll Converter that waits for its inputs is common, and needs no division to tell.
    const waits = !take && member.node.allOrNothing;
    code.when(
      anyOf(bounds.map((bound) => binds(bound))),
      () =>
        code.when(waits ? not(anyOf(bounds.map((bound) => binds(bound, 0.999)))) : true, squeeze),
      () => use(amounts),
    );
  });
}

/** For a group of one lane, in which no `pullAll` Gate is merging. */
function isShort({ books, group, lane, flows, slacks }: Filling, amounts: readonly Term[]): Test {
  const { math } = books.code;
  const tests = lane.members.map((member): Test => {
    if (!member.node.allOrNothing) return false;
    if (member.node.kind === "gate") {
      if (member.takes.length === 0) return false;
      return exceeds(
        math.subtract(sumAt(math, flows, member.takes), EPSILON),
        sumAt(math, amounts, member.inputs),
      );
    }
    const i = group.limits.findIndex((limit) => limit.kind === "run" && limit.member === member);
    return exceeds(1 - EPSILON, math.divide(loadOn(math, amounts, group.limits[i]), slacks[i]));
  });
  return anyOf(tests);
}
