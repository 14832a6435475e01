// Keeps count of what moves in one pass. A Pool's own slot holds its running level until the pass commits.
import { groupBy } from "../collections.ts";
import {
  type Actor,
  type Edge,
  EPSILON,
  isCapped,
  type Label,
  type Pool,
  type Stage,
} from "../graph/plan.ts";
import type { Lowering } from "../lowering/lowering.ts";
import { nothingIfTiny } from "../lowering/pools.ts";
import type { Variable } from "../program/builder.ts";
import {
  abs,
  add,
  any,
  atLeast,
  clamp,
  greater,
  max,
  multiply,
  negate,
  or,
  select,
  subtract,
} from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import type { Readings } from "./readings.ts";

export class Ledger {
  private readonly model: Lowering;
  private readonly stage: Stage;
  private readonly readings: Readings;
  /**
   * For each Pool: what it held after the Phase-0 labels, which is all that may be pulled in this
   * pass, and what has been pulled so far.
   */
  private readonly stocks = new Map<Pool, { opening: Expr; taken: Variable }>();
  private readonly firings = new Map<Actor, Variable>();

  /** Applies the Phase-0 labels, and starts the counts. */
  constructor(model: Lowering, stage: Stage, readings: Readings) {
    const { b } = model;
    this.model = model;
    this.stage = stage;
    this.readings = readings;
    this.applyLabels(stage.phase0Labels, () => 1);
    for (const actor of [...stage.sources, ...stage.routers]) {
      this.firings.set(actor, b.variable(0));
      for (const { from } of actor.takes)
        if (!this.stocks.has(from))
          this.stocks.set(from, { opening: b.let(this.level(from)), taken: b.variable(0) });
    }
  }

  private level(pool: Pool): Expr {
    return this.model.pool(pool).place();
  }

  private shift(pool: Pool, level: Expr): void {
    this.model.b.set(this.model.pool(pool).place(), level);
  }

  fired(actor: Actor): Expr {
    return this.firings.get(actor)?.value ?? 0;
  }

  available(pool: Pool): Expr {
    const { b } = this.model;
    const stock = this.stocks.get(pool);
    return stock ? nothingIfTiny(b, subtract(stock.opening, stock.taken.value)) : 0;
  }

  room(pool: Pool): Expr {
    const { model } = this;
    if (!isCapped(pool)) return Infinity;
    return nothingIfTiny(model.b, subtract(model.pool(pool).capacity(), this.level(pool)));
  }

  /** The number on an edge right now. Call it once a pass. */
  read(edge: Edge, isNeeded: Expr = 1): Expr {
    const { flow, from } = edge;
    if (flow.kind === "all") return this.available(from as Pool);
    if (flow.kind !== "percent") return this.readings.flow(edge, isNeeded);
    return this.model.b.let(multiply(flow.fraction, this.stocks.get(from as Pool)?.opening ?? 0));
  }

  book(edge: Edge, offered: Expr): void {
    if (offered === 0) return;
    const { model } = this;
    const { b } = model;
    const { from, to } = edge;
    const value = b.let(offered);
    const moves = b.let(greater(value, EPSILON));
    const amount = b.let(select(moves, value, 0));
    b.note({ kind: "moved", edge }, [amount], moves);
    for (const end of [from, to]) {
      const firing = this.firings.get(end as Actor);
      firing?.set(or(firing.value, moves));
    }
    if (from.kind === "pool") {
      this.stocks.get(from)?.taken.add(amount);
      this.shift(from, subtract(this.level(from), amount));
      model.pool(from).moved({ kind: "edge", id: edge.id, node: to.id }, negate(amount));
    }
    if (to.kind !== "pool") return;
    if (edge.transit === 0) this.deliver(edge, amount);
    else b.set(model.queue(edge).send, add(model.queue(edge).send, amount));
  }

  deliver({ id, from, to }: Edge, amount: Expr): void {
    this.shift(to as Pool, add(this.level(to as Pool), amount));
    this.model.pool(to as Pool).moved({ kind: "edge", id, node: from.id }, amount);
  }

  /** What an edge would have brought its Pool, but for the capacity. */
  turnAway({ id, from, to }: Edge, amount: Expr): void {
    this.model.pool(to as Pool).account({ kind: "edge", id, node: from.id }, 0, amount);
  }

  /** Applies one phase's labels in order, and then clamps each edited Pool once. */
  applyLabels(labels: readonly Label[], applies: (label: Label) => Expr): void {
    const { model } = this;
    const { b } = model;
    const operands = new Map(
      labels.map((label) => [
        label,
        label.operand === "source" ? b.let(this.level(label.from as Pool)) : label.operand,
      ]),
    );
    for (const [pool, some] of groupBy(labels, ({ to }) => to)) {
      const store = model.pool(pool);
      const before = b.let(store.place());
      const tests = some.map((label) => b.let(applies(label)));
      for (const [i, label] of some.entries()) {
        const x = operands.get(label) as Expr;
        const level = b.let(store.place());
        const delta = b.let(
          label.operator === "+"
            ? x
            : subtract(label.operator === "=" ? x : 0, label.operator === "=" ? level : x),
        );
        this.shift(pool, select(tests[i], add(level, delta), level));
        b.note({ kind: "label", label }, [delta], tests[i]);
        store.account(
          { kind: "label", id: label.id, node: label.from.id },
          select(tests[i], delta, 0),
        );
      }
      const loose = b.let(store.place());
      const clamped = b.let(select(any(tests), clamp(loose, 0, store.capacity()), loose));
      this.shift(pool, clamped);
      store.total(subtract(clamped, before));
      if (!model.keepsAccounts) continue;
      const adjustment = b.let(subtract(clamped, loose));
      b.when(atLeast(abs(adjustment), EPSILON), () => {
        const last = b.let(
          tests.reduce<Expr>((found, test, i) => b.let(select(test, i, found)), 0),
        );
        b.switch(last, some.length, (i) => {
          const { id, from } = some[i];
          b.note({ kind: "clamp", label: some[i] }, [adjustment]);
          store.account({ kind: "clamp", id, node: from.id }, adjustment);
          store.account({ kind: "label", id, node: from.id }, 0, max(0, negate(adjustment)));
        });
      });
    }
  }

  /** Clamps each level that the pass could have changed, since rounding can leave it just out of range. */
  commit(pools: Iterable<Pool>): void {
    const { phase0Labels, afterPullLabels } = this.stage;
    const labelled = new Set([...phase0Labels, ...afterPullLabels].map(({ to }) => to));
    for (const pool of pools) {
      const store = this.model.pool(pool);
      // Only amounts over 1e-9 move, so a Pool that only gains cannot be left with a tiny level.
      const onlyGrows = !this.stocks.has(pool) && !labelled.has(pool) && !store.mayStartTiny;
      store.commit(store.place(), { isSettled: onlyGrows && !isCapped(pool) });
    }
  }
}
