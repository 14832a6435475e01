// Completes the keys that the schema allows at the cursor, and the names that the model has.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Text } from "@codemirror/state";
import { modelSchema } from "@tickwork/loop-state";
import { asObject, FUNCTIONS, type Json, METRIC_FUNCTIONS } from "@tickwork/loop-state/editing";
import * as z from "zod";
import { hasName, itemsOf } from "../edit/items.ts";

export interface Vocabulary {
  readonly model: Json;
  readonly columns: readonly string[];
}

let root: Json | undefined;

const choicesOf = (schema: unknown): Json[] => {
  const { anyOf } = asObject(schema);
  return Array.isArray(anyOf) ? anyOf.flatMap(choicesOf) : [asObject(schema)];
};

function schemasAt(keys: readonly string[]): Json[] {
  root ??= z.toJSONSchema(modelSchema, { io: "input", unrepresentable: "any" }) as Json;
  return keys.reduce(
    (schemas, key) =>
      schemas.flatMap(({ properties, additionalProperties }) =>
        choicesOf(asObject(properties)[key] ?? additionalProperties),
      ),
    [root],
  );
}

const KEY = /^[\s-]*([^#{]*?):(?:\s|$)/;

/** The keys above a line, found by indentation, since a text that is being typed seldom parses. */
function keysAbove(doc: Text, number: number, indent: number): string[] {
  const keys: string[] = [];
  for (let [at, depth] = [number - 1, indent]; at > 0 && depth > 0; at--) {
    const { text } = doc.line(at);
    const [own, key] = [text.search(/\S/), KEY.exec(text)?.[1]];
    if (key === undefined || own >= depth) continue;
    keys.unshift(key);
    depth = own;
  }
  return keys;
}

/** The keys that lead to the cursor, and whether a key is what stands there. */
function placeOf({ state: { doc }, pos }: CompletionContext): { keys: string[]; isKey: boolean } {
  const line = doc.lineAt(pos);
  const before = line.text.slice(0, pos - line.from);
  const keys = keysAbove(doc, line.number, before.search(/\S|$/));
  const open: (string | undefined)[] = [undefined];
  let depth = 0;
  for (const [token, key] of before.matchAll(/([^\s{},:()]+):(?=\s)|[{},()]/g)) {
    if (token === "(" || token === ")") depth += token === "(" ? 1 : -1;
    else if (token === "{") open.push(undefined);
    else if (token === "}") open.pop();
    else if (key !== undefined || (open.length > 1 && depth === 0)) open[open.length - 1] = key;
  }
  return {
    keys: [...keys, ...open.filter((key) => key !== undefined)],
    isKey: open.at(-1) === undefined && !/^\s*-/.test(before),
  };
}

export function complete(
  context: CompletionContext,
  { model, columns }: Vocabulary,
): CompletionResult | null {
  const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
  const from = word?.from ?? context.pos;
  const isColumn = /[\p{L}\]]\.$/u.test(context.state.sliceDoc(Math.max(0, from - 2), from));
  if ((!word && !isColumn && !context.explicit) || context.matchBefore(/(^|\s)#.*/)) return null;
  const result = (options: Completion[]): CompletionResult => ({
    from,
    options,
    validFor: /^[\p{L}\p{N}_]*$/u,
  });
  if (isColumn) return result(columns.map((label) => ({ label, type: "property" })));

  const { keys, isKey } = placeOf(context);
  const schemas = schemasAt(keys);
  const names: Completion[] = [
    ...itemsOf(model).flatMap(({ id, kind }) =>
      hasName(kind) ? { label: id, detail: kind, type: "variable", boost: 1 } : [],
    ),
    ...Object.keys(asObject(model.time)).flatMap((label) =>
      label === "step" ? [] : { label, detail: "unit", type: "constant" },
    ),
  ];
  if (isKey) {
    const known = schemas.flatMap(({ properties }) =>
      Object.entries(asObject(properties)).map(([label, schema]) => ({
        label,
        apply: `${label}: `,
        info: asObject(schema).description as string | undefined,
        type: "keyword",
      })),
    );
    const usesNames = /^(rules .+ (pay|gain|do)|flows|state|profiles .+)/.test(keys.join(" "));
    return result(known.length > 0 ? known : usesNames ? names : []);
  }
  const values = schemas.flatMap((schema) => (Array.isArray(schema.enum) ? schema.enum : []));
  if (values.length > 0) return result(values.map((label) => ({ label, type: "enum" })));
  if (["name", "label", "step"].includes(keys.at(-1) ?? "")) return null;
  const functions = {
    ...FUNCTIONS,
    ...(["report", "expect"].includes(keys[0]) && METRIC_FUNCTIONS),
  };
  return result([
    ...names,
    ...Object.keys(functions).map((label) => ({ label, type: "function" })),
  ]);
}
