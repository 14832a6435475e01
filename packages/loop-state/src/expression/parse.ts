import { nearest, quote } from "@tickwork/documents";
import {
  type Expression,
  FUNCTIONS,
  type FunctionName,
  METRIC_FUNCTIONS,
  type Operator,
} from "./syntax.ts";
import { ParseError, type ParseFault, readToken, type Token } from "./tokens.ts";

/**
 * `plain` is Loop Studio's arithmetic. `extended` adds functions, comparisons and logic.
 * `short` also lets a name stand without its `@`. `metric` adds statistics and `5%` to that.
 */
export type Dialect = "plain" | "extended" | "short" | "metric";

export type Parsed = { readonly expression: Expression } | { readonly fault: ParseFault };

export const NESTING_MAX = 100;
export const OPERATIONS_MAX = 2000;

export function parseExpression(text: string, dialect: Dialect): Parsed {
  try {
    return { expression: new Parser(text, dialect).parse() };
  } catch (error) {
    if (error instanceof ParseError) return { fault: error.fault };
    throw error;
  }
}

const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];
const KEYWORDS = ["and", "or", "not"];

class Parser {
  private readonly text: string;
  private readonly dialect: Dialect;
  private token: Token;
  private nesting = 0;
  private operations = 0;

  constructor(text: string, dialect: Dialect) {
    this.text = text;
    this.dialect = dialect;
    this.token = readToken(text, 0, dialect !== "plain");
  }

  parse(): Expression {
    if (this.atEnd()) throw new ParseError("EXPR_EMPTY", "the expression is empty", 0);
    const expression = this.either();
    if (!this.atEnd()) throw this.unexpected();
    return expression;
  }

  private either(): Expression {
    return this.chain(["or"], () => this.chain(["and"], () => this.negation()));
  }

  private negation(): Expression {
    if (!this.accept(["not"])) return this.comparison();
    return this.apply("not", [this.nested(() => this.negation())]);
  }

  private comparison(): Expression {
    const left = this.sum();
    const operator = this.accept(COMPARISONS);
    return operator ? this.apply(operator as Operator, [left, this.sum()]) : left;
  }

  private sum(): Expression {
    return this.chain(["+", "-"], () => this.chain(["*", "/"], () => this.signed()));
  }

  private signed(): Expression {
    if (!this.accept(["-"])) return this.primary();
    return this.apply("negate", [this.nested(() => this.signed())]);
  }

  private primary(): Expression {
    const { type, text, start, end } = this.token;
    if (this.accept(["("])) return this.closed(start, () => this.either());
    if (type === "end" || type === "symbol" || (type === "word" && KEYWORDS.includes(text))) {
      throw this.unexpected();
    }
    if (type === "number" && !Number.isFinite(Number(text))) {
      throw new ParseError("EXPR_NUMBER_RANGE", "the number is too large", start);
    }
    this.advance();
    if (type === "number") {
      const isPercent = this.dialect === "metric" && this.accept(["%"]);
      return { type, value: Number(text) / (isPercent ? 100 : 1) };
    }
    const open = this.token.start;
    if (type === "word" && this.accept(["("])) return this.call(text, start, open);
    if (type === "word" && this.dialect === "extended") {
      throw new ParseError("EXPR_SYNTAX", `a name needs its "@", as in @${text}`, start);
    }
    return { type: "reference", id: text, start, end };
  }

  private call(name: string, start: number, open: number): Expression {
    const isMetric = this.dialect === "metric";
    const known: Record<string, readonly number[]> = isMetric
      ? { ...FUNCTIONS, ...METRIC_FUNCTIONS }
      : FUNCTIONS;
    if (isMetric && /^p(\d\d?|100)$/.test(name)) {
      const operands = [
        this.closed(open, () => this.either()),
        { type: "number", value: Number(name.slice(1)) / 100 } as const,
      ];
      return this.apply("quantile", operands, start);
    }
    if (!Object.hasOwn(known, name)) {
      const match = nearest(name, [
        ...Object.keys(known),
        ...(isMetric ? ["p10", "p50", "p90", "p99"] : []),
      ]);
      const hint = match ? ` (did you mean ${quote(match)}?)` : "";
      throw new ParseError("EXPR_SYNTAX", `there is no function ${quote(name)}${hint}`, start);
    }
    const operands = this.closed(open, () => {
      const list = this.at([")"]) ? [] : [this.either()];
      while (this.accept([","])) list.push(this.either());
      return list;
    });
    const [least, most] = known[name];
    if (operands.length < least || operands.length > most) {
      const count = `${least}${most > least ? " or more" : ""} argument${least === 1 ? "" : "s"}`;
      throw new ParseError("EXPR_SYNTAX", `${name} takes ${count}`, start);
    }
    return this.apply(name as FunctionName, operands, start);
  }

  private chain(operators: readonly Operator[], operand: () => Expression): Expression {
    let left = operand();
    for (let found = this.accept(operators); found; found = this.accept(operators)) {
      left = this.apply(found as Operator, [left, operand()]);
    }
    return left;
  }

  private closed<Inner>(open: number, inner: () => Inner): Inner {
    const result = this.nested(inner);
    if (this.accept([")"])) return result;
    if (!this.atEnd()) throw this.unexpected();
    throw new ParseError("EXPR_UNCLOSED_PAREN", '"(" is never closed', open);
  }

  private nested<Inner>(inner: () => Inner): Inner {
    if (++this.nesting > NESTING_MAX) throw this.tooComplex(`${NESTING_MAX} levels of nesting`);
    const result = inner();
    this.nesting--;
    return result;
  }

  private apply(
    name: Operator | FunctionName | "negate" | "not",
    operands: Expression[],
    start?: number,
  ): Expression {
    this.operations += Math.max(1, operands.length - 1);
    if (this.operations > OPERATIONS_MAX) throw this.tooComplex(`${OPERATIONS_MAX} operations`);
    return { type: "apply", name, operands, start };
  }

  private atEnd(): boolean {
    return this.token.type === "end";
  }

  private at(texts: readonly string[]): boolean {
    return this.token.type !== "reference" && texts.includes(this.token.text);
  }

  private accept(texts: readonly string[]): string | undefined {
    return this.at(texts) ? this.advance().text : undefined;
  }

  private advance(): Token {
    const taken = this.token;
    this.token = readToken(this.text, taken.end, this.dialect !== "plain");
    return taken;
  }

  private unexpected(): ParseError {
    const { start, end } = this.token;
    const found = `${quote(this.text.slice(start, end))} is not expected here`;
    return new ParseError("EXPR_SYNTAX", this.atEnd() ? "a value is missing" : found, start);
  }

  private tooComplex(limit: string): ParseError {
    return new ParseError("EXPR_SYNTAX", `this is over the limit of ${limit}`, this.token.start);
  }
}
