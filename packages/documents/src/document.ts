import { CORE_SCHEMA, dump, loadAll, mergeTag, YAMLException } from "js-yaml";
import type * as z from "zod";
import { validate } from "./check.ts";
import { hintAt } from "./hints.ts";
import { Positions } from "./positions.ts";
import { type Problem, type ProblemCode, ProblemError } from "./problem.ts";

export const DOCUMENT_LIMITS = {
  /** Characters of text. */
  size: 32 * 2 ** 20,
  depth: 100,
  /** Values, counting each use of a YAML alias in full. */
  values: 5_000_000,
} as const;

export interface ParseOptions {
  /** Named in problems. A name that ends in `.json` is held to strict JSON. */
  readonly file?: string;
}

/** A parsed file that can still say where each of its values stands. */
export interface Document {
  readonly value: unknown;
  readonly file?: string;
  /** Gives a problem that has a path this document's file, line and column. */
  locate(problem: Problem): Problem;
  /** Calls `load` on the value, and locates the problems that it throws. */
  load<Result>(load: (value: unknown) => Result): Result;
}

/** Parses JSON or YAML. Throws a ProblemError for bad syntax, a repeated key or a broken limit. */
export function parseDocument(text: string, { file }: ParseOptions = {}): Document {
  const source = text.replace(/^\uFEFF/, "");
  const positions = new Positions(source);
  const refuse: Refuse = (code, message, offset) => {
    const position = offset === undefined ? {} : positions.ofOffset(offset);
    return new ProblemError({ code, message, file, ...position });
  };
  if (source.length > DOCUMENT_LIMITS.size) {
    throw refuse("too-large", `The text is over the limit of ${DOCUMENT_LIMITS.size >> 20} MiB.`);
  }
  // JSON goes through the YAML parser too: unlike JSON.parse, it sees repeated keys and depth.
  const isJson = file !== undefined && /\.json$/i.test(file);
  const value = parseYaml(source, refuse, isJson);
  if (isJson) requireJson(source, refuse);
  requireBounded(value, refuse);

  const locate = (problem: Problem): Problem =>
    problem.file !== undefined || problem.line !== undefined || problem.column !== undefined
      ? problem
      : {
          ...problem,
          file,
          ...(problem.path && positions.ofPath(problem.path, problem.offset, problem.isInKey)),
        };
  return {
    value,
    file,
    locate,
    load(load) {
      try {
        return load(value);
      } catch (error) {
        throw error instanceof ProblemError ? new ProblemError(error.problems.map(locate)) : error;
      }
    },
  };
}

/** Reads JSON or YAML into checked data, or throws a ProblemError with every problem located. */
export function readDocument<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  options?: ParseOptions,
): z.output<Schema> {
  return parseDocument(text, options).load((value) => validate(schema, value));
}

/** YAML that `parseDocument` reads back as the value. Values `inlineFrom` levels deep take one line. */
export function writeYaml(
  value: unknown,
  { inlineFrom = 2 }: { inlineFrom?: number } = {},
): string {
  return dump(value, {
    schema: SCHEMA,
    flowLevel: inlineFrom,
    flowBracketPadding: true,
    lineWidth: -1,
    noRefs: true,
  });
}

type Refuse = (code: ProblemCode, message: string, offset?: number) => ProblemError;

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);

function parseYaml(source: string, refuse: Refuse, isJson: boolean): unknown {
  let documents: unknown[];
  try {
    // The parser counts the root and the innermost scalar as levels.
    documents = loadAll(source, { schema: SCHEMA, maxDepth: DOCUMENT_LIMITS.depth + 2 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes("maxDepth")) throw refuse("too-deep", TOO_DEEP, error.mark?.position);
    const isCut = error.reason.startsWith("unexpected end of the stream");
    if (isJson && !isCut) requireJson(source, refuse);
    const message = isCut
      ? "The file ends before a bracket or quote is closed. Is it cut short?"
      : `This cannot be parsed: ${error.reason}.${hintAt(source, error.mark?.position ?? 0)}`;
    throw refuse("syntax", message, error.mark?.position);
  }
  const filled = documents.filter((document) => document !== null);
  if (filled.length === 0) throw refuse("empty", "The file is empty.");
  if (filled.length > 1) throw refuse("syntax", 'Expected one document, but "---" starts another.');
  return filled[0];
}

/** As YAML, a missing comma or a comment in JSON would quietly become part of a text value. */
function requireJson(source: string, refuse: Refuse): void {
  try {
    JSON.parse(source);
  } catch (error) {
    const [reason, offset] = (error as SyntaxError).message.split(/(?: in JSON)? at position /);
    const message = `This is not JSON: ${reason.replace(/ is not valid JSON$/, "").replace(/\s+/g, " ")}.`;
    throw refuse("syntax", message, offset === undefined ? undefined : Number.parseInt(offset, 10));
  }
}

const TOO_DEEP = `Values are nested over the limit of ${DOCUMENT_LIMITS.depth} levels.`;

/** Aliases can make a short text stand for a huge or endless value. */
function requireBounded(root: unknown, refuse: Refuse): void {
  let values = 0;
  const visit = (value: unknown, depth: number): void => {
    if (++values > DOCUMENT_LIMITS.values) {
      const limit = `${DOCUMENT_LIMITS.values / 1e6} million values`;
      throw refuse(
        "too-large",
        `The file, with its aliases written out, is over the limit of ${limit}.`,
      );
    }
    if (typeof value !== "object" || value === null) return;
    if (depth > DOCUMENT_LIMITS.depth) throw refuse("too-deep", TOO_DEEP);
    for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(root, 1);
}
