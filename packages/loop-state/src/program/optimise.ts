// Finds the range of every value in a whole run, and rewrites the program with what that shows:
// tests that are decided go, as do clamps that never bind and faults that cannot come. In the
// result each statement has one operation, and each slot a range.

import { Facts, type Findings, type Knob } from "./facts.ts";
import {
  type Block,
  type Expr,
  isConstant,
  type Operation,
  type Program,
  type Statement,
  statement,
} from "./program.ts";
import { ANY, between, exactly, join, type Range, TEST } from "./ranges.ts";
import { isReported, slice } from "./slice.ts";
import { constant, constantOf, type Value, Values } from "./values.ts";

export interface Optimised extends Program {
  /** By slot. */
  readonly ranges: readonly Range[];
  /** By array, all that its cells can hold. */
  readonly cellRanges: readonly Range[];
  /** For each variable of the program that was given, the slot that holds it now. */
  readonly homes: ReadonlyMap<number, Operation>;
}

export function optimise(program: Program, knobs: readonly Knob[] = []): Optimised {
  const body = slice(program.body, isReported);
  const facts = new Facts(program, body, knobs);
  let walk: Walk;
  do {
    facts.startPass();
    walk = new Walk(facts, body);
  } while (facts.changed);
  // The ranges hold now, but loops have made them wide. One more pass draws them in again.
  facts.narrow(walk);
  const { values, homes } = new Walk(facts, body);
  const { out, ranges } = values;
  return {
    ...program,
    body: slice(out, isReported),
    slots: ranges.length,
    arrays: facts.specs,
    ranges,
    cellRanges: facts.arrays.map((range) => range ?? ANY),
    homes,
  };
}

/** A variable on the current path: its value if that is at hand, and else only its range. */
interface Holding {
  readonly value?: Value;
  readonly range: Range;
  /** The statement that stored `value`, and its block. */
  readonly store?: { readonly block: Statement[]; readonly at: number };
}

const DROPPED = statement("if", 0, [0], [[], []]);

/**
 * Rewrites an assignment as `x = x + by` if it can. SIMD lanes do that with a mask, and need no
 * copy of the old value.
 */
function inPlace(
  home: Operation,
  before: Value,
  { op, args: [a, b], expr }: Value,
  isTest: boolean,
): Operation | undefined {
  if ((op === "add" || op === "subtract" || op === "or") && a === before)
    return { op, ref: 0, args: [home, b.expr] };
  return isTest && before.expr === 0 ? { op: "or", ref: 0, args: [home, expr] } : undefined;
}

/** One pass over the program, which writes its optimised form. */
class Walk implements Findings {
  readonly values = new Values();
  readonly reached = new Map<Statement, Map<number, Range>>();
  readonly growth = new Map<number, { peak: number; total: number }>();
  private readonly facts: Facts;
  private readonly holdings = new Map<number, Holding>();
  readonly homes = new Map<number, Operation>();
  private readonly versions = new Map<number, number>();
  private stores = 0;
  /** How often the current statement can run. */
  private times = 1;

  constructor(facts: Facts, body: Block) {
    this.facts = facts;
    this.block(body);
  }

  /** Whether the block's end can be reached. */
  private block(block: Block): boolean {
    return block.every((each) => this.statement(each));
  }

  private nested(walk: () => void): Block {
    const { values } = this;
    const [outer, inner] = [values.out, [] as Statement[]];
    values.out = inner;
    values.scoped(walk);
    values.out = outer;
    return inner;
  }

  private hold(slot: number, holding: Holding): void {
    const before = this.holdings.get(slot);
    this.holdings.set(slot, holding);
    this.values.onLeaving(() =>
      before ? this.holdings.set(slot, before) : this.holdings.delete(slot),
    );
  }

  private rangeOf(slot: number): Range | undefined {
    const holding = this.holdings.get(slot);
    return holding?.value?.range ?? holding?.range;
  }

  private homeOf(slot: number, range: Range): Operation {
    const home = this.homes.get(slot) ?? this.values.newSlot(range);
    this.homes.set(slot, home);
    this.values.ranges[home.ref] = join(this.values.ranges[home.ref], range);
    return home;
  }

  private assign(slot: number, value: Value): void {
    const { range } = value;
    if (!this.facts.variables.has(slot)) {
      this.holdings.set(slot, { value, range });
      return;
    }
    const { out } = this.values;
    const before = this.holdings.get(slot);
    if (before?.value && Object.is(before.value.expr, value.expr)) return;
    const home = this.homeOf(slot, range);
    const replaces = before?.store?.block === out;
    if (replaces) out[before.store.at] = DROPPED;
    const written =
      (!replaces &&
        before?.value &&
        inPlace(home, before.value, value, this.facts.tests.has(slot))) ||
      value.expr;
    const at = out.push(statement("set", home.ref, [written])) - 1;
    this.hold(slot, { value, range, store: { block: out, at } });

    const growth = this.growth.get(slot) ?? { peak: -Infinity, total: 0 };
    this.growth.set(slot, growth);
    if (value.rise?.slot !== slot || range.high <= 2 ** 30)
      growth.peak = Math.max(growth.peak, range.high);
    else if (value.rise.by > 0) growth.total += this.times * value.rise.by;
  }

  private read(slot: number): Value {
    const { value, range } = this.holdings.get(slot) ?? { range: ANY };
    if (value) return this.values.settled(value);
    if (range.low === range.high && !range.mayBeNaN) return constant(range.low);
    const copy = this.values.define(this.homeOf(slot, range), range);
    copy.rise = { slot, by: 0 };
    this.hold(slot, { value: copy, range });
    return copy;
  }

  private evaluate(expr: Expr): Value {
    if (isConstant(expr)) return constant(expr);
    const { op, ref } = expr;
    if (op === "slot") return this.read(ref);
    const args = expr.args.map((each) => this.evaluate(each));
    if (op === "random") return this.values.shared(op, ref, args, between(0, 1 - 2 ** -53, false));
    return op === "load" ? this.load(ref, args[0]) : this.values.apply(op, ...args);
  }

  private load(array: number, index: Value): Value {
    const { facts, values, versions } = this;
    const joined = index.op === "load" ? facts.joinedTable(array, index.ref as number) : undefined;
    if (joined !== undefined) return this.load(joined, values.settled(index.args[0]));
    return values.shared("load", array, [index], facts.cell(array, index), versions.get(array));
  }

  private statement(each: Statement): boolean {
    const { op, ref, blocks } = each;
    if (op === "loop") return this.loop(each);
    const args = each.args.map((arg) => this.evaluate(arg));
    if (op === "if") return this.branch(args[0], blocks[0], blocks[1]);
    if (op === "switch") return this.cases(args[0], blocks);
    if (op === "set") {
      this.assign(ref, args[0]);
      return true;
    }
    const written = { ...each, args: args.map(({ expr }) => expr) };
    if (op === "draw") {
      const range = drawRange(each, args);
      const slot = this.values.newSlot(range);
      this.values.out.push({ ...written, ref: slot.ref });
      this.assign(ref, { expr: slot, range, args: [] });
      return true;
    }
    if (op === "store") {
      this.facts.arrays[ref] = this.facts.grown(this.facts.arrays[ref], args[1].range);
      this.versions.set(ref, ++this.stores);
    }
    this.values.out.push(written);
    return op !== "fault";
  }

  private branch(test: Value, yes: Block, no: Block): boolean {
    const known = constantOf(test);
    if (known !== undefined) return this.block(known ? yes : no);
    const slots = [...new Set([yes, no].flatMap((each) => [...this.facts.writesOf(each).slots]))];
    const joined = new Map<number, Range>();
    const goesOn = [yes, no].map(() => false);
    const blocks = [yes, no].map((block, side) =>
      this.nested(() => {
        this.values.assume(test, side === 0);
        goesOn[side] = this.block(block);
        if (goesOn[side]) this.collect(slots, joined);
      }),
    );
    this.values.out.push(statement("if", 0, [test.expr], blocks));
    if (goesOn[0] !== goesOn[1]) this.values.assume(test, goesOn[0]);
    for (const [slot, range] of joined) this.hold(slot, { range });
    return goesOn[0] || goesOn[1];
  }

  private cases(index: Value, cases: readonly Block[]): boolean {
    const known = constantOf(index);
    if (known !== undefined) return this.block(cases[known] ?? []);
    const joined = new Map<number, Range>();
    const blocks = cases.map((block, at) =>
      this.nested(() => {
        if (at < index.range.low || at > index.range.high) return;
        const { slots } = this.facts.writesOf(block);
        this.collect(slots, joined);
        if (this.block(block)) this.collect(slots, joined);
      }),
    );
    this.values.out.push(statement("switch", 0, [index.expr], blocks));
    for (const [slot, range] of joined) this.hold(slot, { range });
    return true;
  }

  private collect(slots: Iterable<number>, joined: Map<number, Range>): void {
    for (const slot of slots) {
      const range = this.rangeOf(slot);
      if (range) joined.set(slot, join(joined.get(slot) ?? range, range));
    }
  }

  private loop(loop: Statement): boolean {
    const { facts, values } = this;
    const [body] = loop.blocks;
    const count = this.evaluate(loop.args[0]);
    const flag = isConstant(loop.args[1]) ? undefined : loop.args[1].ref;
    if (count.range.high <= 0 || (flag !== undefined && this.rangeOf(flag)?.high === 0))
      return true;

    const { slots, arrays } = facts.writesOf(body);
    const heads = facts.heads.get(loop) ?? new Map<number, Range>();
    const reached = new Map<number, Range>();
    facts.heads.set(loop, heads);
    this.reached.set(loop, reached);
    const absorb = (): void => {
      this.collect(slots, reached);
      for (const [slot, range] of reached)
        heads.set(slot, facts.hasGivenUp ? ANY : facts.grown(heads.get(slot), range));
    };
    // A variable that the loop itself declares has no value on the way in.
    const carried = [...slots].filter((slot) => this.holdings.has(slot));
    absorb();
    for (const slot of carried) this.hold(slot, { range: heads.get(slot) as Range });
    for (const array of arrays) this.versions.set(array, ++this.stores);

    const isCarried = flag !== undefined && slots.has(flag);
    const goesOn = isCarried ? this.homeOf(flag, TEST) : this.evaluate(loop.args[1]).expr;
    const range = between(0, count.range.high - 1, true);
    const index = values.newSlot(between(0, count.range.high, true));
    const outer = this.times;
    this.times *= count.range.high;
    const block = this.nested(() => {
      this.holdings.set(loop.ref, { value: { expr: index, range, args: [] }, range });
      if (isCarried) this.hold(flag, { value: constant(1), range: exactly(1) });
      if (this.block(body)) absorb();
    });
    this.times = outer;
    values.out.push(statement("loop", index.ref, [count.expr, goesOn], [block]));
    for (const slot of carried) this.hold(slot, { range: heads.get(slot) as Range });
    return true;
  }
}

function drawRange({ draw }: Statement, args: readonly Value[]): Range {
  const [a, b] = args.map(({ range }) => range);
  switch (draw?.kind) {
    case "roll":
      return between(a.low >= 1 ? 1 : 0, a.high > 0 ? 1 : 0, true);
    case "dice":
      return between(0, a.high * (b.high - 1), true);
    case "branch":
      return between(0, args.length - (draw.memory === undefined ? 1 : 2), true);
    case "pick":
      return between(0, Math.max(0, a.high - 1), true);
    case "binomial":
      return between(0, a.high, true);
    default:
      return between(a.low, b.high, false);
  }
}
