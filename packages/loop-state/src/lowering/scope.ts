// Where an expression is being lowered: what it may name, and what happens if it has no value.
import { type ProblemCode, quote } from "@tickwork/documents";
import type { Each, Expression, Span, Written } from "../expression/syntax.ts";
import { isFault, registersIn } from "../graph/formulas.ts";
import type { Formula } from "../graph/plan.ts";
import type { Variable } from "../program/builder.ts";
import { and, not, or, truth } from "../program/operations.ts";
import type { Expr, Fault, Wording } from "../program/program.ts";
import { hasNumberKeys, isPlain, type Term } from "../rules/script.ts";
import { problemIn } from "../rules/statements.ts";
import { lowerExpression } from "./expression.ts";
import type { Lowering } from "./lowering.ts";
import type { Readings } from "./registers.ts";
import { keyOf, namesOf, UNKNOWN, type Value } from "./values.ts";

type Readable = "parameters" | "traits" | "state" | "step" | "luck";

/** What each kind of expression is called, and what it may read besides numbers and tables. */
const SETTINGS = {
  set: { what: "A family's set", reads: [] },
  timing: { what: "A number of steps", reads: ["parameters"] },
  overall: { what: "Outside its statistics, a metric", reads: ["parameters"] },
  calendar: { what: "The installs", reads: ["parameters", "step"] },
  trait: { what: "A trait", reads: ["parameters", "traits", "luck"] },
  start: { what: "A starting value or capacity", reads: ["parameters", "traits"] },
  diagram: { what: 'A flow or a node\'s "if"', reads: ["parameters", "traits", "state", "step"] },
  register: { what: "A Register", reads: ["parameters", "traits", "state", "step"] },
  metric: { what: "A metric", reads: ["parameters", "traits", "state", "step"] },
  rule: { what: "A rule", reads: ["parameters", "traits", "state", "step", "luck"] },
} satisfies Record<string, { what: string; reads: Readable[] }>;

const CHAINING = ["+", "-", "*", "/", "and", "or"];

export type Setting = keyof typeof SETTINGS;

export interface Context {
  readonly written: Written;
  readonly locals: ReadonlyMap<string, Value>;
  readonly readings?: Readings;
  /** In a Register, a missing value is noted and the run goes on. */
  readonly lenient?: {
    readonly register: string;
    readonly member: Expr;
    readonly failed: Variable;
  };
  /** Parts whose values come from elsewhere, such as a metric's `first(…)`. */
  readonly given?: ReadonlyMap<Expression, Value>;
}

/** A part of a fault's message: text, or a value to show. */
export type Shown = string | Value;

export class Scope {
  readonly model: Lowering;
  readonly setting: Setting;
  readonly context: Context;
  private latest: { of: Expression; value: Value } | undefined;

  constructor(model: Lowering, setting: Setting, context: Partial<Context> = {}) {
    this.model = model;
    this.setting = setting;
    this.context = { written: { text: "" }, locals: new Map(), ...context };
  }

  but(changes: Partial<Context>): Scope {
    return new Scope(this.model, this.setting, { ...this.context, ...changes });
  }

  /** With a name for an element or a `let`. */
  with(declared: Pick<Each, "name" | "start" | "end"> & Partial<Written>, value: Value): Scope {
    const { name } = declared;
    const { locals, written } = this.context;
    if (locals.has(name) || this.model.names.has(name))
      this.but({ written: declared.text === undefined ? written : (declared as Written) }).refuse(
        declared,
        `${quote(name)} is already a name. Choose another.`,
        "bad-id",
      );
    return this.but({
      locals: new Map(locals).set(name, { ...value, expr: this.model.b.let(value.expr) }),
    });
  }

  /** A scope in which the Registers that these expressions read have just been worked out. */
  reading(formulas: readonly Formula[]): Scope {
    return this.but({
      readings: this.model.registers.prepare(formulas.flatMap(({ uses }) => uses)),
    });
  }

  /** For lowering these parts of a text. */
  at(written: Written, parts: readonly Expression[]): Scope {
    const { registers, plan } = this.model;
    const named = this.may("state") && !this.context.readings ? registersIn(parts, plan.nodes) : [];
    return this.but({ written, readings: this.context.readings ?? registers.prepare(named) });
  }

  formula(formula: Formula | Term): Value {
    const { body } = formula;
    if (!isFault(body)) return this.at(formula, [body]).value(body);
    const start = (body.column ?? 1) - 1;
    return this.but({ written: formula }).refuse(
      { start, end: start },
      `${body.message}.`,
      body.code,
    );
  }

  number(formula: Formula | Term): Expr {
    const value = this.formula(formula);
    return isFault(formula.body) ? 0 : this.but({ written: formula }).asNumber(value, formula.body);
  }

  value(expression: Expression): Value {
    if (this.latest?.of === expression) return this.latest.value;
    // `a + b + c + …` parses as a deep tree. A loop over its terms avoids a stack overflow.
    const chain = [expression];
    for (
      let part = expression;
      part.type === "apply" && CHAINING.includes(part.name);
      chain.push(part)
    )
      [part] = part.operands;
    let value = UNKNOWN;
    for (const part of chain.reverse()) {
      const lowered = this.context.given?.get(part) ?? lowerExpression(this, part);
      value = { ...lowered, expr: this.model.b.let(lowered.expr) };
      this.latest = part === expression ? undefined : { of: part, value };
    }
    return value;
  }

  numberOf(expression: Expression): Expr {
    return this.asNumber(this.value(expression), expression);
  }

  test(expression: Expression): Expr {
    return this.model.b.let(truth(this.numberOf(expression)));
  }

  asNumber(value: Value, at: Span): Expr {
    if (value.type === "number" || value.type === "unknown") return value.expr;
    const text = this.textOf(at);
    if (value.type === "text")
      return this.refuse(at, `${quote(text)} is text, and a number is needed here.`).expr;
    const { table } = value.of;
    if (hasNumberKeys(table) && !value.isLookedUp) return this.model.b.let(keyOf(value).expr);
    const columns = [...table.columns].filter(([, cells]) =>
      cells.some((cell, row) => typeof cell === "number" && cell !== table.keys[row]),
    );
    const mended = isPlain(table)
      ? `${table.id}[${text}]`
      : columns
          .slice(0, 3)
          .map(([name]) => `${text}.${name}`)
          .join(" or ");
    return this.refuse(
      at,
      `${quote(text)} is a row of ${quote(table.id)}, and a number is needed here.${mended && ` Write ${mended}.`}${hasNumberKeys(table) ? "" : " To keep a row in a Pool, give its table number keys."}`,
    ).expr;
  }

  textOf({ start, end }: Span): string {
    return this.context.written.text.slice(start, end);
  }

  may(readable: Readable): boolean {
    return (SETTINGS[this.setting].reads as Readable[]).includes(readable);
  }

  /** Refuses the part unless this kind of expression may read such a thing. */
  allows(readable: Readable, at: Span): boolean {
    if (this.may(readable)) return true;
    const { what } = SETTINGS[this.setting];
    const text = quote(this.textOf(at));
    const why =
      readable === "luck"
        ? `cannot draw, as ${text} would. Draw in a rule or a trait`
        : `cannot read ${text}, which is not known yet when it is worked out`;
    const mend =
      this.setting === "start" && readable === "state"
        ? ' For a limit that changes, use a rule, as in "do: energy = min(energy, 10 * level)".'
        : "";
    this.refuse(at, `${what} ${why}.${mend}`);
    return false;
  }

  /** A problem that the text shows without running. If the model runs all the same, it is a fault. */
  refuse(at: Span, message: string, code: ProblemCode = "bad-expression"): Value {
    this.model.report(problemIn(this.context.written, at.start, message, code), this.setting);
    this.check(1, at, [message], { code });
    return UNKNOWN;
  }

  /** If the test holds, the part has no value. The message is the part's text, followed by `why`. */
  require(isBad: Expr, at: Span, why: readonly Shown[], code: ProblemCode = "no-value"): void {
    if (isBad !== 0) this.check(isBad, at, [`${quote(this.textOf(at))} `, ...why], { code });
  }

  check(
    isBad: Expr,
    at: Span,
    shown: readonly Shown[],
    more: Pick<Fault, "code" | "register">,
  ): void {
    const { b, texts } = this.model;
    const { written, lenient } = this.context;
    const values = shown.filter((part) => typeof part !== "string");
    // A fault about a Register starts with the member's number, which finds the cause and is not shown.
    const wording: Wording = shown
      .slice(more.register === undefined ? 0 : 1)
      .map((part) =>
        typeof part === "string"
          ? part
          : { arg: values.indexOf(part), names: namesOf(part, texts) },
      );
    const fault: Fault = {
      ...more,
      path: written.path,
      offset: at.start,
      isInKey: written.isInKey,
      wording,
    };
    const args = values.map(({ expr }) => expr);
    if (!lenient) {
      b.fault(isBad, fault, args);
      return;
    }
    const { register, member, failed } = lenient;
    const test = b.let(isBad);
    b.noteAlways(
      { kind: "no-value", register, fault },
      [member, ...args],
      and(test, not(failed.value)),
    );
    failed.set(or(failed.value, test));
  }
}
