import { type ProblemCode, ProblemError } from "@tickwork/documents";
import { grouped, LIMITS } from "../limits.ts";
import { add, equal } from "./operations.ts";
import {
  type ArraySpec,
  type Block,
  type Draw,
  type Expr,
  type Fault,
  isConstant,
  type Operation,
  type Site,
  type Statement,
  slotOf,
  statement,
  type Tables,
} from "./program.ts";

/** Writes a step program, one statement after another. A test that is constant writes no `if`. */
export class Builder<Event = unknown> implements Tables<Event> {
  slots = 0;
  readonly arrays: ArraySpec[] = [];
  readonly sites: Site[] = [];
  readonly events: Event[] = [];
  readonly faults: Fault[] = [];
  readonly warnings: { code: ProblemCode; id: string }[] = [];
  /** How many loops enclose the statement that comes next. */
  loopDepth = 0;
  current: Statement[] = [];
  private size = 0;
  private readonly unchanging = new WeakSet<Operation>();
  readonly keepsNotes: boolean;

  constructor(keepsNotes = false) {
    this.keepsNotes = keepsNotes;
  }

  push(next: Statement): void {
    if (++this.size > LIMITS.statements) {
      const message = `The model needs a program of over ${grouped(LIMITS.statements)} statements. Split it, or put Pools between its routers.`;
      throw new ProblemError({ code: "too-large", message });
    }
    this.current.push(next);
  }

  /** The statements that `write` makes, kept apart. */
  block(write: () => void): Block {
    const [outer, inner] = [this.current, [] as Statement[]];
    this.current = inner;
    try {
      write();
    } finally {
      this.current = outer;
    }
    return inner;
  }

  /** Writes statements that `block` kept apart. */
  append(block: Block): void {
    for (const each of block) this.current.push(each);
  }

  slot(): Operation {
    return slotOf(this.slots++);
  }

  set(slot: Operation, value: Expr): void {
    if (slot.op === "load") this.push(statement("store", slot.ref, [slot.args[0], value]));
    else this.push(statement("set", slot.ref, [value]));
  }

  /** The expression's value now, to use any number of times. */
  let(value: Expr): Expr {
    if (isConstant(value) || this.unchanging.has(value)) return value;
    const slot = this.slot();
    this.set(slot, value);
    this.unchanging.add(slot);
    return slot;
  }

  variable(initial: Expr): Variable {
    return new Variable(this, initial);
  }

  /** Added from left to right. */
  sum(terms: readonly Expr[]): Expr {
    return terms.reduce<Expr>((total, term) => this.let(add(total, term)), 0);
  }

  array(length: number, isScratch = false): number {
    return this.arrays.push({ length, isScratch }) - 1;
  }

  table(values: readonly number[]): number {
    return this.arrays.push({ length: values.length, values }) - 1;
  }

  site(site: Site): number {
    return this.sites.push(site) - 1;
  }

  when(test: Expr, yes: () => void, no?: () => void): void {
    if (isConstant(test)) {
      (test ? yes : no)?.();
      return;
    }
    const blocks = [this.block(yes), no ? this.block(no) : []];
    if (blocks.some(({ length }) => length > 0)) this.push(statement("if", 0, [test], blocks));
  }

  /** Writes the case for each index from 0. Any other index does nothing. */
  switch(index: Expr, count: number, write: (index: number) => void): void {
    if (isConstant(index) || count === 1) {
      const only = isConstant(index) ? index : 0;
      if (only >= 0 && only < count) this.when(equal(index, only), () => write(only));
      return;
    }
    const blocks = Array.from({ length: count }, (_, each) => this.block(() => write(each)));
    if (blocks.some(({ length }) => length > 0)) this.push(statement("switch", 0, [index], blocks));
  }

  /** At most `count` passes, and only while `goesOn` holds. */
  loop(count: Expr, write: (index: Expr) => void, goesOn?: Variable): void {
    if (count === 0) return;
    const index = this.slot();
    this.unchanging.add(index);
    const passes = this.let(count);
    this.loopDepth++;
    try {
      const body = this.block(() => write(index));
      this.push(statement("loop", index.ref, [passes, goesOn?.slot ?? 1], [body]));
    } finally {
      this.loopDepth--;
    }
  }

  /** `sample` works the value out from `random` numbers. */
  draw(draw: Draw, args: readonly Expr[], sample: () => Expr): Expr {
    const result = this.slot();
    const block = this.block(() => this.set(result, sample()));
    this.push({ ...statement("draw", result.ref, args, [block]), draw });
    this.unchanging.add(result);
    return result;
  }

  note(event: Event, args: readonly Expr[] = [], test: Expr = 1): void {
    if (this.keepsNotes) this.noteAlways(event, args, test);
  }

  /** For what a fault's message needs. */
  noteAlways(event: Event, args: readonly Expr[], test: Expr): void {
    this.when(test, () => this.push(statement("note", this.events.push(event) - 1, args)));
  }

  warn(test: Expr, code: ProblemCode, id: string): void {
    this.when(test, () => this.push(statement("warn", this.warnings.push({ code, id }) - 1)));
  }

  /** Stops the run if the test holds. */
  fault(test: Expr, fault: Fault, args: readonly Expr[] = []): void {
    this.when(test, () => this.push(statement("fault", this.faults.push(fault) - 1, args)));
  }

  output(column: Expr, value: Expr): void {
    this.push(statement("output", 0, [column, value]));
  }
}

/** A slot that changes. While no branch or loop hides its value, reading it gives that value. */
export class Variable {
  readonly slot: Operation;
  private readonly builder: Builder;
  private readonly home: Block;
  private readonly loopDepth: number;
  private known: Expr | undefined;
  private isFrozen = false;

  constructor(builder: Builder, initial: Expr) {
    this.builder = builder;
    this.slot = builder.slot();
    this.home = builder.current;
    this.loopDepth = builder.loopDepth;
    this.set(initial);
  }

  get value(): Expr {
    const isSure = this.isFrozen || this.builder.loopDepth === this.loopDepth;
    return (isSure ? this.known : undefined) ?? this.slot;
  }

  /** Promises that it will not be set again, so that its value is known inside later loops too. */
  freeze(): void {
    this.isFrozen = true;
  }

  set(value: Expr): void {
    this.known = this.builder.current === this.home ? this.builder.let(value) : undefined;
    this.builder.set(this.slot, this.known ?? value);
  }

  add(amount: Expr): void {
    if (amount !== 0) this.set(add(this.value, amount));
  }
}
