import { quote } from "@tickwork/documents";

export interface ParseFault {
  readonly code: `EXPR_${string}`;
  readonly message: string;
  /** Counts from 1. */
  readonly column: number;
}

export class ParseError extends Error {
  readonly fault: ParseFault;

  constructor(code: ParseFault["code"], message: string, offset: number) {
    super(message);
    this.fault = { code, message, column: offset + 1 };
  }
}

export interface Token {
  readonly type: "number" | "reference" | "text" | "word" | "symbol" | "end";
  /** For a reference, the id; for text, what stands between the quotes. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const SPACE = /[ \t\r\n]*/y;
const NUMBER = /\d+(\.\d+)?([eE][+-]?\d+)?/y;
const NAME = /[A-Za-z_]\w*/y;
const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_]*(\.[\p{L}_][\p{L}\p{M}\p{N}_]*)*/uy;
const TEXT = /"[^"]*"|'[^']*'|“[^”]*”/y;
const FRACTION = /\.\d+/y;
const PLAIN_SYMBOL = /[-+*/()]/y;
const EXTENDED_SYMBOL = /[-+*<>=!]=|\.\.|[-+*/(),<>%^[\].=]/y;

function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

/** The token at or after `offset`. Without `extended`, only Loop Studio's tokens exist. */
export function readToken(text: string, offset: number, extended: boolean): Token {
  const start = offset + (matchAt(SPACE, text, offset)?.length ?? 0);
  if (start === text.length) return { type: "end", text: "", start, end: start };
  if (text[start] === "@") return readReference(text, start);
  const attempt = (type: Token["type"], pattern: RegExp): Token | undefined => {
    const match = matchAt(pattern, text, start);
    return match === undefined ? match : { type, text: match, start, end: start + match.length };
  };
  const written = extended ? attempt("text", TEXT) : undefined;
  if (written) return { ...written, text: written.text.slice(1, -1) };
  const token =
    attempt("number", NUMBER) ??
    (extended ? attempt("number", FRACTION) : undefined) ??
    attempt("symbol", extended ? EXTENDED_SYMBOL : PLAIN_SYMBOL) ??
    (extended ? attempt("word", WORD) : undefined);
  if (token) return token;
  const stray = String.fromCodePoint(text.codePointAt(start) ?? 0);
  const advice = extended && Object.hasOwn(INSTEAD, stray) ? ` (${INSTEAD[stray]})` : "";
  throw new ParseError("EXPR_BAD_TOKEN", `${quote(stray)} has no meaning here${advice}`, start);
}

/** What other languages and spreadsheets would have meant by it. */
const INSTEAD: Record<string, string> = {
  "&": 'write "and"',
  "|": 'write "or"',
  "!": 'write "not"',
  "?": "write if(test, a, b)",
  ";": "separate arguments with commas, and give each statement a line with a dash",
  "×": 'write "*"',
  '"': "the quote is never closed",
};

function readReference(text: string, start: number): Token {
  const name = matchAt(NAME, text, start + 1);
  if (name) return { type: "reference", text: name, start, end: start + 1 + name.length };
  if (text[start + 1] !== "{") throw new ParseError("EXPR_SYNTAX", '"@" needs a name', start);
  let id = "";
  for (let at = start + 2; at < text.length; at++) {
    if (text[at] === "}") {
      if (id === "") throw new ParseError("EXPR_SYNTAX", '"@{}" needs a name', start);
      return { type: "reference", text: id, start, end: at + 1 };
    }
    if (/\p{Cc}/u.test(text[at])) {
      throw new ParseError("EXPR_BAD_TOKEN", "a name cannot hold a control character", at);
    }
    if (text[at] === "\\" && !/[\\}]/.test(text.charAt(++at))) {
      throw new ParseError("EXPR_BAD_ESCAPE", "the only escapes are \\} and \\\\", at - 1);
    }
    id += text[at];
  }
  throw new ParseError("EXPR_UNCLOSED_REF", '"@{" is never closed', start);
}

/** Splits `@id rest` into the id and the rest, if the text starts with a well-formed reference. */
export function splitReference(text: string): [id: string, rest: string] | undefined {
  if (!text.startsWith("@")) return undefined;
  try {
    const token = readReference(text, 0);
    return [token.text, text.slice(token.end)];
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}
