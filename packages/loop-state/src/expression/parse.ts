import { nearest, quote } from "@tickwork/documents";
import {
  type Application,
  type Expression,
  FUNCTIONS,
  isIdentifier,
  METRIC_FUNCTIONS,
} from "./syntax.ts";
import { ParseError, type ParseFault, readToken, type Token } from "./tokens.ts";

/** `plain` is Loop Studio's arithmetic, and `full` is our language. `metric` adds statistics. */
export type Dialect = "plain" | "full" | "metric";

export type Parsed<Result> = { readonly value: Result } | { readonly fault: ParseFault };

export const NESTING_MAX = 100;
export const OPERATIONS_MAX = 2000;

/** Reads the whole text with `read`. */
export function parseWith<Result>(
  text: string,
  dialect: Dialect,
  read: (parser: Parser) => Result,
): Parsed<Result> {
  try {
    const parser = new Parser(text, dialect);
    if (parser.atEnd()) throw new ParseError("EXPR_EMPTY", "the expression is empty", 0);
    const value = read(parser);
    if (!parser.atEnd()) throw parser.unexpected();
    return { value };
  } catch (error) {
    if (error instanceof ParseError) return { fault: error.fault };
    throw error;
  }
}

export function parseExpression(text: string, dialect: Dialect): Parsed<Expression> {
  return parseWith(text, dialect, (parser) => parser.expression());
}

const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];
const KEYWORDS = ["and", "or", "not"];

export class Parser {
  token: Token;
  private readonly text: string;
  private readonly dialect: Dialect;
  /** Where the last token that was taken ends. */
  private end = 0;
  private nesting = 0;
  private operations = 0;

  constructor(text: string, dialect: Dialect) {
    this.text = text;
    this.dialect = dialect;
    this.token = readToken(text, 0, dialect !== "plain");
  }

  expression(): Expression {
    return this.chain(["or"], () => this.chain(["and"], () => this.negation()));
  }

  private negation(): Expression {
    const { start } = this.token;
    if (!this.accept(["not"])) return this.comparison();
    return this.apply("not", [this.nested(() => this.negation())], start);
  }

  private comparison(): Expression {
    const { start } = this.token;
    const left = this.sum();
    // In a metric, a lone `=` can only mean a test.
    const operator = this.accept(this.dialect === "metric" ? [...COMPARISONS, "="] : COMPARISONS);
    if (!operator) return left;
    const compared = this.apply(operator === "=" ? "==" : operator, [left, this.sum()], start);
    if (this.at(COMPARISONS))
      throw this.mistake('join two comparisons with "and", as in a < b and b < c');
    return compared;
  }

  private sum(): Expression {
    return this.chain(["+", "-"], () => this.chain(["*", "/"], () => this.signed()));
  }

  private signed(): Expression {
    const { start } = this.token;
    if (!this.accept(["-"])) return this.power();
    const operand = this.nested(() => this.signed());
    if (operand.type === "apply" && operand.name === "^" && operand.end === this.end) {
      const [base, exponent] = operand.operands.map((part) =>
        this.text.slice(part.start, part.end),
      );
      const message = `spreadsheets and Python read this differently, so write -(${base} ^ ${exponent}) or (-${base}) ^ ${exponent}`;
      throw new ParseError("EXPR_SYNTAX", message, start);
    }
    return this.apply("negate", [operand], start);
  }

  private power(): Expression {
    const { start } = this.token;
    const base = this.member();
    return this.accept(["^"])
      ? this.apply("^", [base, this.nested(() => this.signed())], start)
      : base;
  }

  /** A value with any keys and columns after it. */
  member(): Expression {
    const { start } = this.token;
    let value = this.primary();
    for (let open = this.token.start; this.at(["[", "."]); open = this.token.start) {
      value = this.accept(["["])
        ? this.apply("[]", [value, this.closed(open, () => this.expression(), "]")], start)
        : this.column(value, start);
    }
    return value;
  }

  private column(row: Expression, start: number): Expression {
    this.advance();
    const word = this.name("a column");
    return { ...this.apply(".", [row], start), word };
  }

  private primary(): Expression {
    const { type, text, start, end } = this.token;
    if (this.accept(["("])) return this.closed(start, () => this.expression());
    if (type === "end" || type === "symbol" || (type === "word" && KEYWORDS.includes(text)))
      throw this.unexpected();
    this.advance();
    if (type === "number") return this.number(text, start);
    if (type === "text") return { type, value: text, start, end };
    const open = this.token.start;
    if (type === "word" && this.accept(["("])) return this.call(text, start, open);
    return { type: "reference", id: text, start, end };
  }

  private number(text: string, start: number): Expression {
    const dice = this.token.start === this.end ? /^d(\d+)$/i.exec(this.token.text) : null;
    if (dice) {
      const message = `dice can only be a whole flow. In a rule, write between(1, ${dice[1]}) for each die`;
      throw new ParseError("EXPR_SYNTAX", message, start);
    }
    const value = this.accept(["%"]) ? percentOf(text) : Number(text);
    if (!Number.isFinite(value))
      throw new ParseError("EXPR_NUMBER_RANGE", "the number is too large", start);
    return { type: "number", value, start, end: this.end };
  }

  private call(name: string, start: number, open: number): Expression {
    const isMetric = this.dialect === "metric";
    const known = isMetric ? { ...FUNCTIONS, ...METRIC_FUNCTIONS } : FUNCTIONS;
    if (isMetric && /^p(\d\d?|100)$/.test(name)) {
      const share: Expression = {
        type: "number",
        value: Number(name.slice(1)) / 100,
        start,
        end: open,
      };
      return this.apply("quantile", [this.closed(open, () => this.argument()), share], start);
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
      const list = this.at([")"]) ? [] : [this.argument()];
      while (this.accept([","])) list.push(this.argument());
      return list;
    });
    const [least, most] = known[name];
    if (operands.length >= least && operands.length <= most)
      return this.apply(name, operands, start);
    const count = `${least}${most > least ? " or more" : ""} argument${least === 1 ? "" : "s"}`;
    const message =
      name === "log" && operands.length === 1
        ? "log needs its base: write ln(x), log10(x) or log(x, base)"
        : `${name} takes ${count}`;
    throw new ParseError("EXPR_SYNTAX", message, start);
  }

  private argument(): Expression {
    const { start } = this.token;
    const value = this.expression();
    if (this.accept(["for"])) {
      const { name, set } = this.each();
      const test = this.accept(["if"]) ? [this.expression()] : [];
      return { ...this.apply("for", [set, value, ...test], start), word: name };
    }
    return this.dialect === "metric" && this.accept(["if"])
      ? this.apply("where", [value, this.expression()], start)
      : value;
  }

  /** `name in SET` */
  each(): { name: string; set: Expression; start: number; end: number } {
    const { start, end } = this.token;
    const name = this.name('a name, as in "g in generators"');
    if (!this.accept(["in"])) throw this.mistake(`"in" is missing, as in "${name} in 1..5"`);
    const from = this.token.start;
    const first = this.sum();
    return {
      name,
      set: this.accept([".."]) ? this.apply("..", [first, this.sum()], from) : first,
      start,
      end,
    };
  }

  name(what: string): string {
    if (this.token.type === "word" && isIdentifier(this.token.text)) return this.advance().text;
    throw this.mistake(`expected ${what}`);
  }

  private chain(operators: readonly string[], operand: () => Expression): Expression {
    const { start } = this.token;
    let left = operand();
    for (let found = this.accept(operators); found; found = this.accept(operators)) {
      if (found === "*" && this.at(["*"])) throw this.mistake('write a power with "^"');
      left = this.apply(found, [left, operand()], start);
    }
    return left;
  }

  private closed<Inner>(open: number, inner: () => Inner, closer = ")"): Inner {
    const result = this.nested(inner);
    if (this.accept([closer])) return result;
    if (!this.atEnd()) throw this.unexpected();
    throw new ParseError("EXPR_UNCLOSED_PAREN", `"${this.text[open]}" is never closed`, open);
  }

  private nested<Inner>(inner: () => Inner): Inner {
    if (++this.nesting > NESTING_MAX)
      throw this.mistake(`this is over the limit of ${NESTING_MAX} levels of nesting`);
    const result = inner();
    this.nesting--;
    return result;
  }

  private apply(name: string, operands: Expression[], start: number): Application {
    this.operations += Math.max(1, operands.length - 1);
    if (this.operations > OPERATIONS_MAX)
      throw this.mistake(`this is over the limit of ${OPERATIONS_MAX} operations`);
    return { type: "apply", name, operands, start, end: this.end };
  }

  atEnd(): boolean {
    return this.token.type === "end";
  }

  at(texts: readonly string[]): boolean {
    const { type, text } = this.token;
    return (type === "word" || type === "symbol") && texts.includes(text);
  }

  accept(texts: readonly string[]): string | undefined {
    return this.at(texts) ? this.advance().text : undefined;
  }

  advance(): Token {
    const taken = this.token;
    this.end = taken.end;
    this.token = readToken(this.text, taken.end, this.dialect !== "plain");
    return taken;
  }

  unexpected(): ParseError {
    const { start, end } = this.token;
    if (this.atEnd()) return this.mistake("a value is missing");
    if (this.at(["="]))
      return this.mistake(
        `compare with "==": ${this.text.slice(0, start)}=${this.text.slice(start)}`,
      );
    if (this.at(["%"])) return this.mistake("for a remainder, write mod(a, b)");
    if (this.at(["if"])) return this.mistake("write a choice as if(test, a, b)");
    if (this.at([","]) && /\d,\d/.test(this.text.slice(start - 1, end + 1)))
      return this.mistake("write decimals with a point, and thousands unseparated");
    return this.mistake(`${quote(this.text.slice(start, end))} is not expected here`);
  }

  mistake(message: string): ParseError {
    return new ParseError("EXPR_SYNTAX", message, this.token.start);
  }
}

/** The decimal point is moved, so that `6.5%` is the very number that `0.065` is. */
function percentOf(digits: string): number {
  const [mantissa, exponent = "0"] = digits.split(/e/i);
  return Number(`${mantissa}e${Number(exponent) - 2}`);
}

/** A number as YAML gives it, or written as `5%`. */
export function numberOf(value: unknown): number | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  const digits =
    typeof value === "string"
      ? /^\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*%\s*$/i.exec(value)
      : null;
  return digits ? numberOf(percentOf(digits[1])) : undefined;
}
