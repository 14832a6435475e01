import type * as z from "zod";
import { type Path, type Problem, ProblemError, quote } from "./problem.ts";
import { didYouMean } from "./suggest.ts";

export type Checked<Data> =
  { readonly ok: true; readonly data: Data } | { readonly ok: false; readonly problems: Problem[] };

export interface CheckOptions {
  /** Where the value stands in its document. */
  readonly path?: Path;
  /** The code of the problems. Default `bad-field`; a refinement's `params.code` wins. */
  readonly code?: Problem["code"];
}

/** Checks a value against a schema, and gives its data or every problem. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  { path = [], code = "bad-field" }: CheckOptions = {},
): Checked<z.output<Schema>> {
  const result = schema.safeParse(value, { error: describe, reportInput: true });
  if (result.success) return { ok: true, data: result.data };
  return { ok: false, problems: result.error.issues.flatMap((at) => problemsOf(at, path, code)) };
}

/** `check`, throwing a ProblemError. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  options?: CheckOptions,
): z.output<Schema> {
  const result = check(schema, value, options);
  if (!result.ok) throw new ProblemError(result.problems);
  return result.data;
}

function problemsOf(issue: z.core.$ZodIssue, parent: Path, code: Problem["code"]): Problem[] {
  const path = [...parent, ...(issue.path as Path)];
  if (issue.code === "unrecognized_keys") {
    const lines = issue.message.split("\n");
    return issue.keys.map((key, i) => ({
      code,
      message: lines[i] ?? lines[0],
      path: [...path, key],
    }));
  }
  if (issue.code === "invalid_key") return issue.issues.flatMap((at) => problemsOf(at, path, code));
  if (issue.code === "invalid_union") {
    // Where the value has the shape of just one alternative, that one's faults are the useful ones.
    const fitting = issue.errors.filter((issues) => !issues.some(isWrongShape));
    if (fitting.length === 1) return fitting[0].flatMap((at) => problemsOf(at, path, code));
  }
  const own = issue.code === "custom" ? issue.params?.code : undefined;
  return [{ code: own ?? code, message: issue.message, path }];
}

function isWrongShape(issue: z.core.$ZodIssue): boolean {
  return issue.path.length === 0 && ["invalid_type", "invalid_value"].includes(issue.code);
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "an object",
  record: "an object",
  null: "null",
};

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return expected(TYPE_NAMES[issue.expected] ?? issue.expected, issue.input);
    case "invalid_value":
      return expectedOneOf(issue.values, issue.input);
    case "invalid_union":
      return describeUnion(issue);
    case "too_small":
      return expectedBound(issue.inclusive ? "at least" : "more than", issue.minimum, issue.input);
    case "too_big":
      return expectedBound(issue.inclusive ? "at most" : "less than", issue.maximum, issue.input);
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
      return issue.keys
        .map((key) => `Unknown key ${quote(key)}.${didYouMean(key, known)}`)
        .join("\n");
    }
    default:
      return undefined;
  }
}

function describeUnion(issue: z.core.$ZodRawIssue<z.core.$ZodIssueInvalidUnion>): string {
  const { discriminator } = issue;
  if (discriminator !== undefined) {
    const values = (issue.inst as z.ZodType)._zod.propValues?.[discriminator] ?? [];
    return expectedOneOf([...values], (issue.input as Record<string, unknown>)[discriminator]);
  }
  const shapes = issue.errors.flat().flatMap((at) => {
    if (at.path.length > 0) return [];
    if (at.code === "invalid_type") return TYPE_NAMES[at.expected] ?? at.expected;
    return at.code === "invalid_value" ? at.values.map(quote) : [];
  });
  if (shapes.length === 0) return "This has none of the forms allowed here.";
  return expected([...new Set(shapes)].join(" or "), issue.input);
}

function expected(what: string, input: unknown): string {
  return input === undefined
    ? `Missing: expected ${what}.`
    : `Expected ${what}, not ${quote(input)}.`;
}

function expectedOneOf(values: readonly unknown[], input: unknown): string {
  const hint = typeof input === "string" ? didYouMean(input, values.map(String)) : "";
  const list = values.map(quote).join(", ");
  return expected(values.length > 1 ? `one of ${list}` : list, input) + hint;
}

function expectedBound(relation: string, bound: number | bigint, input: unknown): string {
  if (typeof input !== "string" && !Array.isArray(input)) {
    return expected(`${relation} ${bound}`, input);
  }
  const unit = typeof input === "string" ? "character" : "item";
  return `Expected ${relation} ${bound} ${unit}${bound === 1 ? "" : "s"}, not ${input.length}.`;
}
