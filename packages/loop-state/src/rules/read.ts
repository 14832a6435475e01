import { check, type Path, type Problem, quote } from "@tickwork/documents";
import type * as z from "zod";
import { isIdentifier } from "../expression/syntax.ts";
import { EXPRESSION } from "../graph/fields.ts";
import { asObject, type Json } from "../graph/json.ts";
import { RULE, TIME } from "./schema.ts";
import type { Amount, Rule, Script, Table, Term } from "./script.ts";
import { Reader } from "./statements.ts";
import { readTable } from "./tables.ts";

/** Keys that a rule might be expected to have, and the test that does their job. */
const INSTEAD: Record<string, (value: unknown) => string> = {
  chance: (value) => `roll(${value})`,
  until: (value) => `step() <= ${value}`,
};

/** Reads the keys of `document` that hold units, tables, traits and rules. `taken` are the nodes' ids. */
export function readScript(
  document: Json,
  taken: ReadonlyMap<string, unknown>,
): { script: Script; problems: Problem[] } {
  const reader = new Reader();
  const { problems } = reader;
  const broken = new Set<string>();
  const owners = new Map<string, string>();
  const checked = <Data>(schema: z.ZodType<Data>, value: unknown, path: Path): Data | undefined => {
    const result = check(schema, value, { path });
    if (!result.ok) problems.push(...result.problems);
    return result.ok ? result.data : undefined;
  };
  const section = <Item>(
    key: string,
    given: unknown,
    read: (id: string, value: unknown, path: Path) => Item | undefined,
  ): Map<string, Item> => {
    const items = new Map<string, Item>();
    if (given !== undefined && given !== null && asObject(given) !== given)
      problems.push({
        code: "bad-field",
        message: `Expected an entry for each name, not ${quote(given)}.`,
        path: [key],
      });
    for (const [id, value] of Object.entries(asObject(given))) {
      const path = [key, id];
      const owner = taken.has(id) ? "a node" : owners.get(id);
      owners.set(id, `an entry of ${quote(key)}`);
      const message = owner
        ? `${quote(id)} is already the name of ${owner}. Each name stands for one thing.`
        : !id.split(".").every(isIdentifier) &&
          `${quote(id)} cannot be a name. Use letters, digits and _, with no digit first.`;
      if (message) problems.push({ code: "bad-id", message, path });
      const item = message ? undefined : read(id, value, path);
      if (item === undefined) broken.add(id);
      else items.set(id, item);
    }
    return items;
  };

  const { step: stepName = "step", ...units } =
    checked(TIME.nullish(), document.time, ["time"]) ?? {};
  const script: Script = {
    stepName,
    units: section("time", units, (_, steps) => steps as number),
    tables: section<Table>("tables", document.tables, (id, value) =>
      readTable(id, value, problems),
    ),
    traits: section<Term>("traits", document.traits, (_, value, path) => {
      const text = checked(EXPRESSION, value, path);
      return text === undefined ? text : reader.term({ text, path });
    }),
    rules: section<Rule>("rules", document.rules, (id, value, path) => {
      const strays = Object.keys(INSTEAD).filter((key) => Object.hasOwn(asObject(value), key));
      for (const key of strays) {
        const message = `A rule has no ${quote(key)}. Write if: ${INSTEAD[key](asObject(value)[key])}`;
        problems.push({ code: "bad-field", message, path: [...path, key] });
      }
      const fields = strays.length > 0 ? undefined : checked(RULE, value ?? {}, path);
      // zod passes over a key `__proto__`, so the amounts are read from the entry itself.
      return (
        fields &&
        readRule(reader, id, path, {
          ...fields,
          pay: asObject(value).pay,
          gain: asObject(value).gain,
        })
      );
    }),
    broken,
  };
  return { script, problems };
}

type Fields = Omit<z.output<typeof RULE>, "pay" | "gain"> & { pay: unknown; gain: unknown };

function readRule(reader: Reader, id: string, path: Path, fields: Fields): Rule | undefined {
  const written = (key: "every" | "from" | "for" | "if" | "choose") => ({
    text: fields[key] as string,
    path: [...path, key],
  });
  const term = (key: "every" | "from" | "if"): Term | undefined =>
    fields[key] === undefined ? undefined : reader.term(written(key));
  const complain = (at: Path, message: string): void =>
    void reader.problems.push({ code: "bad-field", message, path: [...path, ...at] });
  const amounts = (key: "pay" | "gain"): Amount[] =>
    Object.entries(asObject(fields[key])).map(([name, value]) => {
      const text = EXPRESSION.parse(value);
      const [, low, high] = /^\s*(\d+)\s*-\s*(\d+)\s*$/.exec(text) ?? [];
      if (low)
        complain(
          [key, name],
          `${quote(text)} could be a range or a subtraction. Write between(${low}, ${high}), or the one number.`,
        );
      const at = [...path, key, name];
      return {
        target: reader.term({ text: name, path: at, isInKey: true }),
        amount: reader.term({ text: low ?? text, path: at }),
      };
    });

  if (fields.from !== undefined && fields.every === undefined)
    complain(["from"], '"from" goes with "every". For every step from then on, add "every: 1".');
  if (fields.choose !== undefined && fields.for === undefined)
    complain(["choose"], '"choose" needs a "for" that lists what there is to choose from.');
  const way = /^\s*(lowest|highest|random)(?![\p{L}\p{N}_])/u.exec(fields.choose ?? "")?.[1] as
    | "lowest"
    | undefined;
  if (fields.choose !== undefined && !way)
    complain(
      ["choose"],
      `Start with lowest, highest or random, as in: choose: lowest ${fields.choose}`,
    );
  const each = fields.for === undefined ? undefined : reader.each(written("for"));
  const rule: Rule = {
    id,
    label: String(fields.label ?? id),
    path,
    activation: fields.activation ?? "automatic",
    every: term("every"),
    from: term("from"),
    each,
    test: term("if"),
    choice: way && each && { way, ...reader.term(written("choose"), (parser) => parser.advance()) },
    pay: amounts("pay"),
    gain: amounts("gain"),
    block: fields.do === undefined ? [] : reader.block(fields.do, [...path, "do"]),
    allow: fields.allow ?? [],
    was: [fields.was ?? []].flat(),
  };
  return fields.for !== undefined && !each ? undefined : rule;
}
