// One block of the step program as the body of a C# method.
import { TESTS } from "../program/operations.ts";
import {
  type Block,
  type Expr,
  isConstant,
  type Operation,
  type Statement,
  slotOf,
} from "../program/program.ts";
import type { Note, Program } from "../runtime/program.ts";
import type { Places } from "./places.ts";
import { indented, numberLiteral } from "./words.ts";

/** What all the methods of a class share. */
export interface Context {
  readonly program: Program;
  readonly places: Places;
  /** The slots that are fields. */
  readonly shared: ReadonlySet<number>;
  /** The C# statement for a note, given a function that prints its arguments. */
  note(note: Note, arg: (at: number, as?: "index") => string): string;
}

/** How tightly C# binds, from the loosest. A part that binds less than its place needs brackets. */
const [ANY, OR, AND, SUM, PRODUCT, ATOM] = [0, 1, 2, 3, 4, 5];
const INFIX: Record<string, [string, number]> = {
  add: ["+", SUM],
  subtract: ["-", SUM],
  multiply: ["*", PRODUCT],
  divide: ["/", PRODUCT],
};
const COMPARISONS: Record<string, string> = { less: "<", atMost: "<=", equal: "==" };
const FUNCTIONS: Record<string, string> = {
  min: "Min",
  max: "Max",
  abs: "Math.Abs",
  floor: "Math.Floor",
  sqrt: "Math.Sqrt",
  exponent: "Exponent",
  powerOfTwo: "PowerOfTwo",
  random: "Draw",
};

const within = (text: string, binds: number, needed: number): string =>
  binds < needed ? `(${text})` : text;

export const braces = (body: string): string => (body ? `{\n${indented(body)}\n}` : "{\n}");

export class Method {
  private readonly context: Context;
  private readonly locals = new Map<number, string>();

  constructor(context: Context) {
    this.context = context;
  }

  /** As a double. */
  number(expr: Expr, needed = ANY): string {
    if (isConstant(expr)) {
      // A whole literal is an int in C#, and two of those would divide or overflow as ints.
      const text = numberLiteral(expr).replace(/^-?\d+$/, "$&.0");
      return within(text, expr < 0 ? SUM : ATOM, needed);
    }
    const { op, ref, args } = expr;
    const [a, b, c] = args;
    if (op === "slot") return this.locals.get(ref) ?? this.context.places.slot(ref);
    if (op === "load") return this.context.places.cell(expr, this.index(a));
    if (op in INFIX) {
      const [sign, binds] = INFIX[op];
      return within(`${this.number(a, binds)} ${sign} ${this.number(b, binds + 1)}`, binds, needed);
    }
    if (TESTS.has(op)) return within(`${this.test(expr, OR)} ? 1.0 : 0.0`, ANY, needed);
    if (op === "select")
      return within(`${this.test(a, OR)} ? ${this.number(b, OR)} : ${this.number(c)}`, ANY, needed);
    const texts = [...(op === "random" ? [ref] : []), ...args.map((arg) => this.number(arg))];
    return `${FUNCTIONS[op]}(${texts.join(", ")})`;
  }

  private index(expr: Expr): string {
    return isConstant(expr) ? String(Math.trunc(expr) + 0) : `(int)${this.number(expr, ATOM)}`;
  }

  /** As a bool. */
  private test(expr: Expr, needed = ANY): string {
    if (isConstant(expr)) return String(expr !== 0);
    const { op, args } = expr;
    const [a, b] = args;
    if (op === "less" && b === Infinity && !isConstant(a) && a.op === "abs")
      return `IsFinite(${this.number(a.args[0])})`;
    if (op in COMPARISONS && isConstant(a))
      return this.compare(b, COMPARISONS[op].replace("<", ">"), a);
    if (op in COMPARISONS) return this.compare(a, COMPARISONS[op], b);
    if (op === "and") return within(`${this.test(a, AND)} && ${this.test(b, AND)}`, AND, needed);
    if (op === "or") return within(`${this.test(a, OR)} || ${this.test(b, OR)}`, OR, needed);
    if (op !== "not") return this.compare(expr, "!=", 0);
    if (isConstant(a) || !TESTS.has(a.op)) return this.compare(a, "==", 0);
    if (a.op === "not") return this.test(a.args[0], needed);
    if (a.op === "equal") return this.compare(a.args[0], "!=", a.args[1]);
    const inner = this.test(a);
    return /^\w+\(\w+\)$/.test(inner) ? `!${inner}` : `!(${inner})`;
  }

  private compare(a: Expr, sign: string, b: Expr): string {
    return `${this.number(a, SUM)} ${sign} ${this.number(b, SUM)}`;
  }

  /** The slot as the target of an assignment, which declares it if it is a new local variable. */
  private target(slot: number, letter: string): string {
    const { shared, places } = this.context;
    if (this.locals.has(slot) || shared.has(slot) || places.isInState(slot))
      return this.number(slotOf(slot));
    this.locals.set(slot, `${letter}${this.locals.size + 1}`);
    return `double ${this.locals.get(slot)}`;
  }

  block(block: Block): string {
    return block.map((each) => this.statement(each)).join("\n");
  }

  private statement({ op, ref, args, blocks }: Statement): string {
    const [a, b] = args;
    switch (op) {
      case "set": {
        const value = this.number(a);
        return `${this.target(ref, "x")} = ${value};`;
      }
      case "store":
        return `${this.context.places.cell({ ref, args }, this.index(a))} = ${this.number(b)};`;
      case "if":
        return this.branch(a, blocks[0], blocks[1]);
      case "switch": {
        const cases = blocks.flatMap((inner, at) =>
          inner.length > 0 ? `case ${at}:\n${braces(`${this.block(inner)}\nbreak;`)}` : [],
        );
        return `switch (${this.index(a)})\n${braces(cases.join("\n"))}`;
      }
      case "loop": {
        const [first, counter] = [this.target(ref, "i"), this.number(slotOf(ref))];
        const goesOn = `${counter} < ${this.number(a)}${b === 1 ? "" : ` && ${this.test(b, AND)}`}`;
        return `for (${first} = 0; ${goesOn}; ${counter}++)\n${braces(this.block(blocks[0]))}`;
      }
      case "output":
        return `outputs[${this.index(a)}] = ${this.number(b)};`;
      case "fault": {
        const name = this.context.places.fault(this.context.program.faults[ref], args.length);
        return `throw ${name}(${args.map((arg) => this.number(arg)).join(", ")});`;
      }
      default:
        return this.context.note(this.context.program.events[ref], (at, as) =>
          as ? this.index(args[at]) : this.number(args[at]),
        );
    }
  }

  private branch(test: Expr, yes: Block, no: Block): string {
    if (yes.length === 0 && no.length > 0)
      return this.branch({ op: "not", ref: 0, args: [test] } satisfies Operation, no, yes);
    const head = `if (${this.test(test)})`;
    if (no.length > 0)
      return `${head}\n${braces(this.block(yes))}\nelse\n${braces(this.block(no))}`;
    const body = this.block(yes);
    const isBare = !/\n|^double |^if /.test(body) && body !== "";
    return `${head}\n${isBare ? indented(body) : braces(body)}`;
  }
}
