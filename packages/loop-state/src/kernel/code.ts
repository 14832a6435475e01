// Generated code is made of this folder's own text and of numbers. Nothing from a user's file
// enters it: elements appear by index, and ids only as hash tables.
import { EPSILON } from "../graph/plan.ts";
import type { Arithmetic } from "../step/lane.ts";

/** A number known while generating, or the code of one: a name, or an expression in brackets. */
export type Term = number | string;

/** A truth known while generating, or the code of a test. */
export type Test = boolean | string;

export function show(term: Term): string {
  return typeof term === "number" && term < 0 ? `(${term})` : String(term);
}

export function exceeds(a: Term, b: Term): Test {
  if (typeof a === "number" && typeof b === "number") return a > b;
  return a === b || b === Infinity ? false : `${show(a)} > ${show(b)}`;
}

export function allOf(tests: readonly Test[]): Test {
  if (tests.includes(false)) return false;
  const open = [...new Set(tests)].filter((test) => test !== true);
  return open.length === 0 || `(${open.join(" && ")})`;
}

export function anyOf(tests: readonly Test[]): Test {
  if (tests.includes(true)) return true;
  const open = [...new Set(tests)].filter((test) => test !== false);
  return open.length > 0 && `(${open.join(" || ")})`;
}

export function not(test: Test): Test {
  return typeof test === "boolean" ? !test : `!(${test})`;
}

/** A list of statements under construction. */
export class Code {
  private lines: string[] = [];
  private names = 0;

  line(statement: string): void {
    this.lines.push(statement);
  }

  name(): string {
    return `x${this.names++}`;
  }

  constant(expression: string): string {
    const name = this.name();
    this.line(`const ${name} = ${expression};`);
    return name;
  }

  variable(initial: Term): string {
    const name = this.name();
    this.line(`let ${name} = ${show(initial)};`);
    return name;
  }

  /** The statements that `write` adds, taken out as one block. */
  block(write: () => void): string {
    const outer = this.lines;
    this.lines = [];
    write();
    const text = this.lines.length > 0 ? `{\n${this.lines.join("\n")}\n}` : "";
    this.lines = outer;
    return text;
  }

  when(test: Test, then: () => void, otherwise: () => void = () => {}): void {
    if (typeof test === "boolean") {
      (test ? then : otherwise)();
      return;
    }
    const [yes, no] = [this.block(then), this.block(otherwise)];
    if (yes || no) this.line(`if (${test}) ${yes || "{}"}${no && ` else ${no}`}`);
  }

  least(a: Term, b: Term): Term {
    if (typeof a === "number" && typeof b === "number") return Math.min(a, b);
    return a === b || b === Infinity
      ? a
      : this.constant(`${show(a)} < ${show(b)} ? ${show(a)} : ${show(b)}`);
  }

  nothingIfTiny(term: Term): Term {
    if (typeof term === "number") return term < EPSILON ? 0 : term;
    return this.constant(`${term} < ${EPSILON} ? 0 : ${term}`);
  }

  /** Folds only what changes no bit of a finite result. */
  readonly math: Arithmetic<Term> = {
    zero: 0,
    add: (a, b) => (a === 0 ? b : b === 0 ? a : this.operate(a, "+", b, (x, y) => x + y)),
    subtract: (a, b) => (b === 0 ? a : this.operate(a, "-", b, (x, y) => x - y)),
    multiply: (a, b) => (a === 1 ? b : b === 1 ? a : this.operate(a, "*", b, (x, y) => x * y)),
    divide: (a, b) => (b === 1 ? a : this.operate(a, "/", b, (x, y) => x / y)),
  };

  private operate(
    a: Term,
    operator: string,
    b: Term,
    fold: (a: number, b: number) => number,
  ): Term {
    if (typeof a === "number" && typeof b === "number") return fold(a, b);
    return this.constant(`${show(a)} ${operator} ${show(b)}`);
  }
}
