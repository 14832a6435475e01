// The values of a program as the optimiser sees them on one path: each worked out once, with a
// range that the tests passed on the way have narrowed.
import { OPERATIONS } from "./operations.ts";
import {
  type Expr,
  type Operation,
  type Operator,
  type Statement,
  slotOf,
  statement,
} from "./program.ts";
import {
  between,
  exactly,
  includes,
  join,
  meet,
  ordered,
  type Range,
  rangeOf,
  TEST,
} from "./ranges.ts";

export interface Value {
  /** A constant, or a slot that is set once. */
  readonly expr: Expr;
  range: Range;
  readonly op?: Operation["op"];
  readonly ref?: number;
  readonly args: readonly Value[];
  /** It is at most the greater of 1 and an earlier value of this slot, plus `by`. */
  rise?: { readonly slot: number; readonly by: number };
}

export function constant(value: number): Value {
  return { expr: value, range: exactly(value), args: [] };
}

export function constantOf({ range, expr }: Value): number | undefined {
  if (typeof expr === "number") return expr;
  return range.low === range.high && !range.mayBeNaN ? range.low : undefined;
}

const nameOf = ({ expr }: Value): string => (typeof expr === "number" ? `${expr}` : `s${expr.ref}`);
const isSame = (a: Value, b: Value): boolean => a === b || Object.is(a.expr, b.expr);
const isNumber = ({ range }: Value): boolean => !range.mayBeNaN;
const isOrdinary = ({ range }: Value): boolean =>
  !range.mayBeNaN && range.low > -Infinity && range.high < Infinity;

const isSmallWhole = ({ range }: Value): boolean =>
  range.whole && !range.mayBeNaN && Math.max(-range.low, range.high) < 2 ** 40;

export class Values {
  /** By new slot, all that it can hold. */
  readonly ranges: Range[] = [];
  /** Where new statements go. */
  out: Statement[] = [];
  private readonly known = new Map<string, Value>();
  private readonly undo: (() => void)[] = [];

  /** Runs `walk`, and then forgets what it learned. */
  scoped<Result>(walk: () => Result): Result {
    const mark = this.undo.length;
    const result = walk();
    while (this.undo.length > mark) this.undo.pop()?.();
    return result;
  }

  onLeaving(forget: () => void): void {
    this.undo.push(forget);
  }

  newSlot(range: Range): Operation {
    return slotOf(this.ranges.push(range) - 1);
  }

  define(expr: Operation, range: Range, args: readonly Value[] = []): Value {
    const slot = this.newSlot(range);
    this.out.push(statement("set", slot.ref, [expr]));
    return { expr: slot, range, op: expr.op, ref: expr.ref, args };
  }

  /** The operation's value, which is worked out again only if `version` differs. */
  shared(op: Operation["op"], ref: number, args: Value[], range: Range, version = 0): Value {
    if (range.low === range.high && !range.mayBeNaN) return constant(range.low);
    const key = `${op} ${ref} ${version} ${args.map(nameOf).join(" ")}`;
    const earlier = this.known.get(key);
    if (earlier) return this.settled(earlier);
    const value = this.define({ op, ref, args: args.map(({ expr }) => expr) }, range, args);
    this.known.set(key, value);
    this.undo.push(() => this.known.delete(key));
    return value;
  }

  /** The constant that the value has become on this path, or else the value. */
  settled(value: Value): Value {
    const known = typeof value.expr === "number" ? undefined : constantOf(value);
    return known === undefined ? value : constant(known);
  }

  apply(op: Operator, ...args: Value[]): Value {
    const [a, b, c] = args;
    if (args.every(({ expr }) => typeof expr === "number"))
      return constant(OPERATIONS[op](a.expr as number, b?.expr as number, c?.expr as number));
    if (op === "select") return this.select(a, b, c);
    const simpler = this.rewrite(op, a, b);
    if (simpler) return this.settled(simpler);
    let range = rangeOf(op, a.range, b?.range);
    if (op === "subtract" && range.low < 0 && this.isAtMost(b, a)) range = { ...range, low: 0 };
    if (op === "multiply" && isSame(a, b) && range.low < 0) range = { ...range, low: 0 };
    const value = this.shared(op, 0, args, range);
    if (typeof value.expr !== "number") value.rise ??= riseOf(op, a, b);
    return value;
  }

  /** Whether a <= b, by their ranges, by how they were made, or by a test on the way here. */
  private isAtMost(a: Value, b: Value): boolean {
    if (!isNumber(a) || !isNumber(b)) return false;
    if (isSame(a, b) || a.range.high <= b.range.low) return true;
    if (a.op === "min" && a.args.every(isNumber) && a.args.some((each) => isSame(each, b)))
      return true;
    return this.known.get(`less 0 0 ${nameOf(b)} ${nameOf(a)}`)?.range.high === 0;
  }

  /** The same value by fewer or cheaper operations, if there is such a way. */
  private rewrite(op: Operator, a: Value, b: Value): Value | undefined {
    switch (op) {
      case "add":
        // A label sets a Pool by adding the difference.
        if (b.op === "subtract" && isSame(b.args[1], a) && b.args.every(isSmallWhole))
          return b.args[0];
        if (b.op === "subtract" && isSame(b.args[1], a) && b.args[0].expr === 0 && isOrdinary(a))
          return b.args[0];
        return a.expr === 0 ? b : b.expr === 0 ? a : undefined;
      case "subtract":
        if (a.expr === 0 && b.op === "subtract" && b.args[0].expr === 0) return b.args[1];
        if (isSame(a, b) && isOrdinary(a)) return constant(0);
        return b.expr === 0 ? a : this.remainder(a, b);
      case "multiply":
        return a.expr === 1 ? b : b.expr === 1 ? a : undefined;
      case "divide":
        return this.quotient(a, b);
      case "min":
        return this.isAtMost(a, b) ? a : this.isAtMost(b, a) ? b : undefined;
      case "max":
        return this.isAtMost(b, a) ? a : this.isAtMost(a, b) ? b : undefined;
      case "abs":
        return a.range.low >= 0 ? a : undefined;
      case "floor":
        return a.range.whole ? a : undefined;
      case "less":
        return this.less(a, b);
      case "atMost":
        return isNumber(a) && isNumber(b) ? this.apply("not", this.apply("less", b, a)) : undefined;
      case "equal":
        if (isSame(a, b) && isNumber(a)) return constant(1);
        if (!includes(TEST, a.range)) return undefined;
        return b.expr === 1 ? a : b.expr === 0 ? this.apply("not", a) : undefined;
      case "and":
      case "or": {
        const neutral = op === "and" ? 1 : 0;
        const isOpposite = (x: Value, y: Value): boolean => x.op === "not" && x.args[0] === y;
        if (isOpposite(a, b) || isOpposite(b, a)) return constant(1 - neutral);
        return a.expr === neutral || a === b ? b : b.expr === neutral ? a : undefined;
      }
      case "not":
        return a.op === "not" ? a.args[0] : undefined;
      default:
        return undefined;
    }
  }

  private less(a: Value, b: Value): Value | undefined {
    if (this.isAtMost(b, a)) return constant(0);
    // A whole number is compared with a whole number, so that equal tests are seen to be equal.
    if (a.range.whole && typeof b.expr === "number" && !b.range.whole)
      return this.apply("less", a, constant(Math.ceil(b.expr)));
    if (b.range.whole && isNumber(b) && typeof a.expr === "number" && Math.abs(a.expr) < 2 ** 52)
      return this.apply("not", this.apply("less", b, constant(Math.floor(a.expr) + 1)));
    return undefined;
  }

  private quotient(a: Value, b: Value): Value | undefined {
    if (b.expr === 1) return a;
    if (isSame(a, b) && isOrdinary(a) && a.range.low > 0) return constant(1);
    // A whole product that is exact divides back exactly.
    const { low, high } = a.range;
    const isExact = a.op === "multiply" && Math.max(-low, high) < 2 ** 53 && b.range.low > 0;
    if (!isExact || !a.args.every(({ range }) => range.whole && !range.mayBeNaN)) return undefined;
    return isSame(a.args[0], b) ? a.args[1] : isSame(a.args[1], b) ? a.args[0] : undefined;
  }

  /** `x - n * floor(x / n)` of whole numbers lies from 0 to n - 1, which ranges alone miss. */
  private remainder(x: Value, multiple: Value): Value | undefined {
    const [n, times] = multiple.op === "multiply" ? multiple.args : [];
    const ratio = times?.op === "floor" ? times.args[0] : undefined;
    if (ratio?.op !== "divide" || !isSame(ratio.args[0], x) || !isSame(ratio.args[1], n))
      return undefined;
    if (!isSmallWhole(x) || !isSmallWhole(n) || n.range.low < 1) return undefined;
    return this.shared("subtract", 0, [x, multiple], between(0, n.range.high - 1, true));
  }

  private select(test: Value, yes: Value, no: Value): Value {
    if (typeof test.expr === "number") return test.expr ? yes : no;
    if (isSame(yes, no)) return yes;
    if (test.op === "not") return this.select(test.args[0], no, yes);
    if (yes.expr === 1 && no.expr === 0) return test;
    if (yes.expr === 0 && no.expr === 1) return this.apply("not", test);
    const [ifYes, ifNo] = [true, false].map((holds) =>
      this.scoped(() => {
        this.assume(test, holds);
        const [first, second] = [constantOf(yes), constantOf(no)];
        return { range: (holds ? yes : no).range, agree: first !== undefined && first === second };
      }),
    );
    if (ifYes.agree) return no;
    if (ifNo.agree) return yes;
    const value = this.shared("select", 0, [test, yes, no], join(ifYes.range, ifNo.range));
    if (typeof value.expr !== "number") value.rise ??= eitherRise(yes, no);
    return value;
  }

  private narrow(value: Value, range: Range): void {
    if (typeof value.expr === "number") return;
    const before = value.range;
    value.range = range;
    this.undo.push(() => {
      value.range = before;
    });
    if (value.op === "abs" && !range.mayBeNaN)
      this.narrow(
        value.args[0],
        meet(value.args[0].range, between(-range.high, range.high, false)),
      );
  }

  /** Learns from a test's outcome, until the scope ends. */
  assume(test: Value, holds: boolean): void {
    if (constantOf(test) !== undefined) return;
    this.narrow(test, exactly(Number(holds)));
    const { op, args } = test;
    const [a, b] = args;
    if (op === "not") this.assume(a, !holds);
    if (op === (holds ? "and" : "or")) for (const each of args) this.assume(each, holds);
    if ((op === "less" || op === "atMost") && (holds || args.every(isNumber))) {
      const [small, large] = holds ? [a, b] : [b, a];
      const [below, above] = ordered(small.range, large.range, (op === "atMost") === holds);
      this.narrow(small, below);
      this.narrow(large, above);
    }
    if (op !== "equal") return;
    if (holds) {
      const both = meet(a.range, b.range);
      for (const each of args) this.narrow(each, both);
      if (a.op === "floor" && a.args[0] === b) this.narrow(b, { ...b.range, whole: true });
    } else if (isNumber(a) && typeof b.expr === "number") {
      if (a.range.low === b.expr) this.narrow(a, ordered(b.range, a.range, false)[1]);
      else if (a.range.high === b.expr) this.narrow(a, ordered(a.range, b.range, false)[0]);
    }
  }
}

function riseOf(op: Operator, a: Value, b: Value): Value["rise"] {
  if (op === "min" && isNumber(a) && isNumber(b)) return a.rise ?? b.rise;
  if (op === "max") return eitherRise(a, b);
  const grown = (base: Value, by: number): Value["rise"] =>
    base.rise && { slot: base.rise.slot, by: base.rise.by + Math.max(0, by) };
  if (op === "add") return a.rise ? grown(a, b.range.high) : grown(b, a.range.high);
  return op === "subtract" ? grown(a, -b.range.low) : undefined;
}

/** For a value that is one of the two. */
function eitherRise(a: Value, b: Value): Value["rise"] {
  if (a.rise && a.rise.slot === b.rise?.slot) return a.rise.by > b.rise.by ? a.rise : b.rise;
  return a.range.high <= 1 ? b.rise : b.range.high <= 1 ? a.rise : undefined;
}
