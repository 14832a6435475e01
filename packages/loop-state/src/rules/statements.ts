// Reads what stands under a rule's `do`.
import { type Path, type Problem, type ProblemCode, quote } from "@tickwork/documents";
import { type Parser, parseWith } from "../expression/parse.ts";
import type { Each, Expression, Written } from "../expression/syntax.ts";
import { asObject } from "../graph/json.ts";
import type { Block, Statement, Term } from "./script.ts";

const OPERATORS = ["=", "+=", "-=", "*="];

export function problemIn(
  { text, path, isInKey }: Written,
  offset: number,
  message: string,
  code: ProblemCode = "bad-expression",
): Problem {
  return {
    code,
    message: `${quote(text)}, column ${offset + 1}: ${message}`,
    path,
    offset,
    ...(isInKey && { isInKey }),
  };
}

/** Parses texts, and keeps the problems of those that fail. */
export class Reader {
  readonly problems: Problem[] = [];

  parse<Result>(written: Written, read: (parser: Parser) => Result): Result | undefined {
    const parsed = parseWith(written.text, "full", read);
    if ("value" in parsed) return parsed.value;
    this.problems.push(problemIn(written, parsed.fault.column - 1, `${parsed.fault.message}.`));
    return undefined;
  }

  /** One that cannot be read stands as 0, so that the rest can still be checked. */
  term(written: Written, skip?: (parser: Parser) => void): Term {
    const body = this.parse(written, (parser) => {
      // A spreadsheet's formulas start with `=`.
      if (skip) skip(parser);
      else parser.accept(["="]);
      return parser.expression();
    });
    return { ...written, body: body ?? { type: "number", value: 0, start: 0, end: 0 } };
  }

  each(written: Written, skip?: (parser: Parser) => void): Each | undefined {
    return this.parse(written, (parser) => {
      skip?.(parser);
      return { ...written, ...parser.each() };
    });
  }

  block(given: unknown, path: Path): Block {
    const items: [unknown, Path][] = Array.isArray(given)
      ? given.map((item, i) => [item, [...path, i]])
      : [[given, path]];
    const block: Statement[] = [];
    for (const [item, at] of items) {
      const entries = Object.entries(asObject(item));
      if (typeof item === "string") block.push(...this.statement({ text: item, path: at }));
      else if (entries.length === 0)
        this.complain(
          at,
          `Expected a statement such as "gold += 5", not ${item === null ? "nothing" : quote(item)}.`,
        );
      if (entries.length > 1) {
        const [second] = entries[1];
        this.complain(
          [...at, second],
          `Each statement needs a dash of its own, in line with the one above. Write: - ${second}:`,
        );
      }
      for (const [head, inner] of entries)
        this.compound(block, { text: head, path: [...at, head], isInKey: true }, inner);
    }
    return block;
  }

  private complain(path: Path | undefined, message: string): void {
    this.problems.push({ code: "bad-statement", message, path });
  }

  /** `if c:`, `else if c:`, `else:` or `for x in SET:`, and its block. */
  private compound(block: Statement[], head: Written, given: unknown): void {
    const opening = /^\s*(for(?=\s)|if\b|else\s+if\b|elif\b|else\s*$)/.exec(head.text)?.[1].trim();
    const words = opening?.split(/\s+/) ?? [];
    if (/^\s*while\s/.test(head.text)) {
      const test = head.text.replace("while", "").trim();
      this.complain(
        head.path,
        `There is no "while". Make it a rule with "activation: repeat" and "if: ${test}".`,
      );
      return;
    }
    if (!opening || head.text.trim() === "if") {
      const mended = opening ? `if ${given}: ...` : `${head.text} = ${given}`;
      this.complain(
        head.path,
        `Only "if test", "else" and "for x in set" take a ":". Did you mean: - ${mended}`,
      );
      return;
    }
    const inner = this.block(given, head.path ?? []);
    const skip = (parser: Parser): void => words.forEach(() => void parser.advance());
    if (opening === "for") {
      const each = this.each(head, skip);
      if (each) block.push({ ...head, kind: "for", each, block: inner });
      return;
    }
    const branch = { test: opening === "else" ? undefined : this.term(head, skip), block: inner };
    const previous = block.at(-1);
    if (opening === "if") block.push({ ...head, kind: "if", branches: [branch] });
    else if (previous?.kind === "if" && previous.branches.at(-1)?.test)
      block[block.length - 1] = { ...previous, branches: [...previous.branches, branch] };
    else
      this.complain(
        head.path,
        `This "else" follows no "if". Its dash must be in line with the dash of its "if".`,
      );
  }

  private statement(written: Written): Statement[] {
    const { text } = written;
    const read = this.parse(written, (parser) => {
      const statement = readStatement(parser, written);
      const { start } = parser.token;
      const rest = { text: text.slice(start) };
      // Without their dashes, YAML joins the lines into one.
      if (
        !parser.atEnd() &&
        "value" in parseWith(rest.text, "full", (other) => readStart(other, rest))
      )
        throw parser.mistake(
          `each statement needs a line with a dash. Write "- ${text.slice(0, start).trim()}", and then "- ${rest.text}"`,
        );
      return statement;
    });
    return read ? [read] : [];
  }
}

/** Reads a statement, and passes over whatever follows it. */
function readStart(parser: Parser, written: Written): void {
  readStatement(parser, written);
  while (!parser.atEnd()) parser.advance();
}

function readStatement(parser: Parser, written: Written): Statement {
  if (/^\s*(if|for|while)\s+[^-+*=\s[]/.test(written.text))
    throw parser.mistake(
      'write a test as "- if test: statement", and a loop as "- for x in set: statement"',
    );
  const target = parser.member();
  const operator = parser.accept(OPERATORS);
  const [, low, high] = /^(\d+)\s*-\s*(\d+)\s*$/.exec(written.text.slice(parser.token.start)) ?? [];
  if (operator && Number(low) < Number(high))
    throw parser.mistake(
      `this could be a range or a subtraction. Write between(${low}, ${high}), or the one number`,
    );
  if (operator) return { ...written, kind: "change", target, operator, value: parser.expression() };

  const word = target.type === "reference" ? target.id : "";
  if (word === "end") return { ...written, kind: "end" };
  if (word === "let") {
    const { start, end } = parser.token;
    const name = parser.name('a name, as in "let price = 10"');
    if (!parser.accept(["="])) throw parser.mistake(`"=" is missing, as in "let ${name} = 10"`);
    return { ...written, kind: "let", name, start, end, value: parser.expression() };
  }
  if (word === "reset") {
    const targets = [parser.member()];
    while (parser.accept([","])) targets.push(parser.member());
    return { ...written, kind: "reset", targets };
  }
  if (word === "run" || word === "pull" || word === "restart")
    return { ...written, kind: "run", ...readRun(parser, word) };
  if (parser.at(["/"])) throw parser.mistake('there is no "/=". Write "x = x / 2"');
  throw parser.mistake(
    'expected "=", "+=", "-=" or "*=". A statement changes a Pool, or starts with let, run, reset, end, pull or restart',
  );
}

/** `pull event`, `pull event batch` and `restart event` run the rules that stand for a banner. */
function readRun(parser: Parser, verb: string): Pick<Statement & { kind: "run" }, "rule" | "key"> {
  const called = parser.member();
  const [rule, key]: readonly Expression[] =
    called.type === "apply" && called.name === "[]" ? called.operands : [called];
  if (rule.type !== "reference" || (key && verb !== "run"))
    throw parser.mistake(`expected a name after "${verb}"`);
  if (verb === "run") return { rule, key };
  return {
    rule: { ...rule, id: `${rule.id}.${(verb === "pull" && parser.accept(["batch"])) || verb}` },
  };
}
