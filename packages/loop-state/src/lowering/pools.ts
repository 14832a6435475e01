import { quote } from "@tickwork/documents";
import { EPSILON, type Family, type Pool, type Start } from "../graph/plan.ts";
import type { Builder } from "../program/builder.ts";
import {
  add,
  greater,
  isFiniteNumber,
  less,
  max,
  min,
  negate,
  not,
  or,
  select,
  subtract,
} from "../program/operations.ts";
import { type Expr, load, type Operation } from "../program/program.ts";
import type { Cause } from "./events.ts";
import type { Lowering } from "./lowering.ts";
import { type Domain, keysOf } from "./values.ts";

export function nothingIfTiny(b: Builder, amount: Expr): Expr {
  const value = b.let(amount);
  return b.let(select(less(value, EPSILON), 0, value));
}

/** A slot, or for a family an array. */
export type Places = (member?: Expr) => Operation;

export function placesFor(b: Builder, domain: Domain | undefined): Places {
  if (!domain) {
    const slot = b.slot();
    return () => slot;
  }
  const array = b.array(Math.max(1, domain.count as number));
  return (member = 0) => load(array, member);
}

export function memberIds(id: string, domain: Domain | undefined): string[] {
  return domain ? keysOf(domain).map((key) => `${id}[${key}]`) : [id];
}

/** A Pool or a family of Pools in the program, and every way in which it changes. */
export class PoolStore {
  readonly id: string;
  readonly pool: Pool | Family;
  readonly domain: Domain | undefined;
  /** The members' ids. A lone Pool is its own member 0. */
  readonly members: readonly string[];
  readonly place: Places;
  /** Kept only if something reads them. */
  readonly totals: { gained?: Places; spent?: Places } = {};
  /** Whether it can start with an amount so small that the first step removes it. */
  readonly mayStartTiny: boolean;
  private readonly model: Lowering;
  private readonly starts: { initial: Places; capacity?: Places };

  constructor(model: Lowering, pool: Pool | Family, domain: Domain | undefined) {
    const { b } = model;
    const { id, initial, capacity } = pool;
    this.model = model;
    this.pool = pool;
    this.id = id;
    this.domain = domain;
    this.members = memberIds(id, domain);
    this.place = placesFor(b, domain);
    this.starts = {
      initial: placesFor(b, domain),
      capacity: typeof capacity === "number" ? undefined : placesFor(b, domain),
    };
    this.mayStartTiny =
      typeof initial !== "number" || (initial > 0 && initial < EPSILON) || model.free.has(id);
  }

  keepTotal(name: "gained" | "spent"): void {
    this.totals[name] ??= placesFor(this.model.b, this.domain);
  }

  capacity(member?: Expr): Expr {
    return this.starts.capacity?.(member) ?? (this.pool.capacity as number);
  }

  initial(member?: Expr): Expr {
    return this.starts.initial(member);
  }

  eachMember(write: (member: Expr) => void): void {
    if (this.domain) this.model.b.loop(this.domain.count, write);
    else write(0);
  }

  /** Works out each member's capacity and starting value. */
  prepare(workOut: (start: Start, member: Expr) => Expr): void {
    const { b, free } = this.model;
    const { path, initial, capacity } = this.pool;
    this.eachMember((member) => {
      const most = b.let(workOut(capacity, member));
      const first = b.let(
        free.has(this.id) ? this.model.setting(this.id, 0) : workOut(initial, member),
      );
      const wording = [
        { arg: 0, names: this.members },
        " would start at ",
        { arg: 1 },
        ", which is not from 0 to its capacity of ",
        { arg: 2 },
        ".",
      ];
      const isOutside = or(less(first, 0), greater(first, most));
      b.fault(isOutside, { code: "bad-start", path: [...path, "data", "initial"], wording }, [
        member,
        first,
        most,
      ]);
      if (this.starts.capacity) b.set(this.starts.capacity(member), most);
      b.set(this.starts.initial(member), first);
    });
  }

  start(): void {
    const { b } = this.model;
    this.eachMember((member) => {
      b.set(this.place(member), this.initial(member));
      for (const total of Object.values(this.totals)) b.set(total(member), 0);
    });
  }

  /** Counts a change into `gained` or `spent`. */
  total(change: Expr, member?: Expr): void {
    const { b } = this.model;
    const { gained, spent } = this.totals;
    if (gained) b.set(gained(member), add(gained(member), max(0, change)));
    if (spent) b.set(spent(member), add(spent(member), max(0, negate(change))));
  }

  /** Tells whoever keeps accounts of a change, and of what the capacity turned away. */
  account(cause: Cause, change: Expr, turnedAway: Expr = 0, member: Expr = 0): void {
    const { b, options } = this.model;
    b.note({ kind: "change", members: this.members, cause }, [member, change, turnedAway]);
    options.onChange?.({ model: this.model, pool: this, member, cause, change, turnedAway });
  }

  moved(cause: Cause, change: Expr): void {
    this.total(change);
    this.account(cause, change);
  }

  /** Stores a level, within 0 and the capacity. One that `isSettled` is known to lie there. */
  commit(
    level: Expr,
    { member = 0, isSettled = false }: { member?: Expr; isSettled?: boolean },
  ): Expr {
    const { b, registers } = this.model;
    const value = isSettled ? b.let(level) : nothingIfTiny(b, min(level, this.capacity(member)));
    const wording = [
      "The Pool ",
      { arg: 0, names: this.members.map(quote) },
      " grew past the largest number. Give it a capacity, or slow its growth.",
    ];
    b.fault(not(isFiniteNumber(value)), { code: "overflow", path: this.pool.path, wording }, [
      member,
    ]);
    b.set(this.place(member), value);
    registers.forget(this.id, member);
    return value;
  }

  /** A rule's change, which is clamped at once. `asked` is its size before that, if that is at hand. */
  change(rule: string, member: Expr, levelOf: (before: Expr) => Expr, asked?: Expr): void {
    const { model } = this;
    const { b } = model;
    const before = b.let(this.place(member));
    const wanted = b.let(levelOf(before));
    const after = this.commit(wanted, { member });
    const moved = subtract(after, before);
    // This shows the optimiser that a gain is never a loss, so a ledger lists no sink that cannot be.
    const change =
      asked === undefined
        ? moved
        : b.let(select(less(asked, 0), min(0, moved), select(less(0, asked), max(0, moved), 0)));
    this.total(change, member);
    if (model.keepsAccounts)
      this.account(
        { kind: "rule", id: rule, node: rule },
        change,
        max(0, subtract(wanted, this.capacity(member))),
        member,
      );
  }
}
