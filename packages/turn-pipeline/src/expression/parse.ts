import { quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import { type ARITHMETIC, COMPARISONS, ExpressionFault, type Value } from "./values.ts";

type Comparison = keyof typeof COMPARISONS;
type Operator = keyof typeof ARITHMETIC;

/** Every kind keeps its operands in `parts`, so a tree can be walked without knowing them. */
export type Syntax = { readonly parts: readonly Syntax[] } & (
  | { readonly kind: "constant"; readonly value: Value }
  | { readonly kind: "path" | "call"; readonly name: string; readonly text: string }
  | { readonly kind: "compare"; readonly operators: readonly Comparison[] }
  | { readonly kind: "arithmetic"; readonly operator: Operator }
  | { readonly kind: "or" | "and" | "not" | "negate" | "list" | "member" }
);

const TOKEN =
  /\s*((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|[A-Za-z_]\w*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[=!<>]=|\S)/gsy;
const NAME = /^[A-Za-z_]/;
const KEYWORDS = ["and", "or", "not", "in"];
const CONSTANTS = { true: true, True: true, false: false, False: false, null: null, None: null };
const WHOLE = { "": true, always: true, true: true, never: false, false: false };
const ESCAPES = { n: "\n", t: "\t", r: "\r" };
const HINTS = { "=": "==", "&": "and", "|": "or", "!": "not", AND: "and", OR: "or" };

const constant = (value: Value): Syntax => ({ kind: "constant", value, parts: [] });

/** Throws an ExpressionFault for text that is no expression, or is past a limit. */
export function parse(text: string): Syntax {
  if (text.length > LIMITS.expressionLength)
    throw new ExpressionFault(`it is over the limit of ${LIMITS.expressionLength} characters`);
  const whole = own(WHOLE, text.trim().toLowerCase());
  return whole === undefined ? new Parser(text).all() : constant(whole);
}

class Parser {
  private readonly text: string;
  private readonly tokens: RegExpExecArray[];
  private next = 0;
  private depth = 0;

  constructor(text: string) {
    this.text = text;
    this.tokens = [...text.matchAll(TOKEN)];
  }

  all(): Syntax {
    const syntax = this.or();
    if (this.peek() !== "") throw this.unexpected();
    return syntax;
  }

  private or(): Syntax {
    return this.joined("or", () => this.joined("and", () => this.not()));
  }

  private joined(kind: "or" | "and", operand: () => Syntax): Syntax {
    const parts = [operand()];
    while (this.take(kind)) parts.push(operand());
    return parts.length > 1 ? { kind, parts } : parts[0];
  }

  private not(): Syntax {
    if (this.take("not")) return { kind: "not", parts: [this.nested(() => this.not())] };
    const parts = [this.sum()];
    const operators: Comparison[] = [];
    for (;;) {
      const operator = this.peek() === "not" ? `not ${this.peek(1)}` : this.peek();
      if (!Object.hasOwn(COMPARISONS, operator)) break;
      this.next += operator === "not in" ? 2 : 1;
      operators.push(operator as Comparison);
      parts.push(this.sum());
    }
    return parts.length > 1 ? { kind: "compare", operators, parts } : parts[0];
  }

  private sum(): Syntax {
    return this.chain(["+", "-"], () => this.chain(["*", "/"], () => this.unary()));
  }

  private chain(operators: readonly Operator[], operand: () => Syntax): Syntax {
    let left = operand();
    for (;;) {
      const operator = operators.find((each) => this.take(each));
      if (!operator) return left;
      left = { kind: "arithmetic", operator, parts: [left, operand()] };
    }
  }

  private unary(): Syntax {
    if (this.take("-")) return { kind: "negate", parts: [this.nested(() => this.unary())] };
    const first = this.next;
    let syntax = this.atom();
    for (let key = this.key(); key; key = this.key()) {
      syntax =
        syntax.kind === "path"
          ? { ...syntax, parts: [...syntax.parts, key], text: this.since(first) }
          : { kind: "member", parts: [syntax, key] };
    }
    return syntax;
  }

  private key(): Syntax | undefined {
    if (this.take("[")) return this.enclosed("]");
    if (!this.take(".")) return undefined;
    if (!NAME.test(this.peek())) throw this.unexpected();
    return constant(this.tokens[this.next++][1]);
  }

  private atom(): Syntax {
    if (this.take("(")) return this.enclosed(")");
    if (this.take("[")) return { kind: "list", parts: this.list("]") };
    const token = this.peek();
    if (KEYWORDS.includes(token) || !/^(\w|\.\d|["'].)/s.test(token)) throw this.unexpected();
    const first = this.next++;
    if (/^["']/.test(token))
      return constant(token.slice(1, -1).replace(/\\(.)/gs, (_, c) => own(ESCAPES, c) ?? c));
    if (!NAME.test(token)) return constant(Number(token));
    const value = own(CONSTANTS, token);
    if (value !== undefined) return constant(value);
    if (!this.take("(")) return { kind: "path", name: token, parts: [], text: token };
    return { kind: "call", name: token, parts: this.list(")"), text: this.since(first) };
  }

  private enclosed(closer: string): Syntax {
    const syntax = this.nested(() => this.or());
    if (!this.take(closer)) throw this.unexpected();
    return syntax;
  }

  private list(closer: string): Syntax[] {
    const parts: Syntax[] = [];
    while (!this.take(closer)) {
      if (parts.length > 0 && !this.take(",")) throw this.unexpected();
      parts.push(this.nested(() => this.or()));
    }
    return parts;
  }

  private nested(read: () => Syntax): Syntax {
    if (++this.depth > LIMITS.expressionDepth)
      throw new ExpressionFault(`it is nested over the limit of ${LIMITS.expressionDepth} levels`);
    const syntax = read();
    this.depth--;
    return syntax;
  }

  private peek(ahead = 0): string {
    return this.tokens[this.next + ahead]?.[1] ?? "";
  }

  private take(token: string): boolean {
    if (this.peek() !== token) return false;
    this.next++;
    return true;
  }

  private since(first: number): string {
    return this.text.slice(this.tokens[first].index, this.tokens[this.next]?.index).trim();
  }

  private unexpected(): ExpressionFault {
    const token = this.peek();
    if (token === "") return new ExpressionFault("it ends too soon");
    if (token === '"' || token === "'") return new ExpressionFault("a quote is not closed");
    const hint = own(HINTS, token);
    return new ExpressionFault(
      `${quote(token)} is out of place${hint ? ` (write ${quote(hint)})` : ""}`,
    );
  }
}
