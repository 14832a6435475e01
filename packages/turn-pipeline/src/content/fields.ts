// The kinds of field that a game's entities are made of.

import type { Path } from "@tickwork/documents";
import * as z from "zod";
import { isTable, own } from "../collections.ts";
import { type Condition, type Expression, expressionOf } from "../expression/expression.ts";
import { readsState } from "../expression/template.ts";
import { LIMITS } from "../limits.ts";
import { MINUTES_PER_DAY } from "../rules/calendar.ts";
import { hooked, RESERVED_ID, type Reader } from "./reader.ts";

export type IdKind =
  | "node"
  | "ending"
  | "ending_id"
  | "event"
  | "action"
  | "arc"
  | "character"
  | "party"
  | "item"
  | "clothing"
  | "outfit"
  | "slot"
  | "flag"
  | "meter"
  | "gate"
  | "modifier"
  | "zone"
  | "location"
  | "method"
  | "time category"
  | "choice"
  | "stage"
  | "meter or character.meter"
  | "item, garment or outfit"
  | "zone or location";

function mention(list: "definitions" | "references", kind: IdKind): z.ZodString {
  return hooked(z.string().min(1), {
    after(id, at, reader) {
      if (id === "__proto__") reader.findings.error("reserved-id", RESERVED_ID, at);
      else reader[list].push({ kind, id, at });
    },
  });
}

export const id = (kind: IdKind): z.ZodString => mention("definitions", kind);
export const ref = (kind: IdKind): z.ZodString => mention("references", kind);

export const text = z.string();
export const note = text.optional();

/** YAML reads an unquoted `{flags.name}` as a mapping. This gives back what the author typed. */
export function unbraced(raw: unknown): unknown {
  const [entry, ...more] = isTable(raw) ? Object.entries(raw) : [];
  const isValue = entry?.[1] === null && more.length === 0 && readsState(entry[0]);
  return isValue ? `{${entry[0]}}` : raw;
}

/** Text that a player or a model reads, which may have values in braces. */
export const prose = hooked(z.string(), {
  before: unbraced,
  after(text, at, reader) {
    if (text.includes("{")) reader.texts.push({ text, at });
  },
});

/** A list, which may also be written as its only entry. */
export function oneOrMore(entry: z.ZodString) {
  const before = (raw: unknown): unknown => (typeof raw === "string" ? [raw] : raw);
  return hooked(z.array(entry), { before }).prefault([]);
}

/** The ids that something had in earlier versions of the game, so that old saves keep it. */
export const WAS = { was: oneOrMore(text) };

export const toggle = (usual: boolean) => z.boolean().prefault(usual);
export const list = <Entry extends z.ZodType>(entry: Entry) => z.array(entry).prefault([]);
export const map = <Entry extends z.ZodType>(entry: Entry, key: z.ZodString = text) =>
  z.record(key, entry).prefault({});

export const minutes = z
  .int()
  .min(0)
  .max(LIMITS.daysPerTurn * MINUTES_PER_DAY);
export const count = z.int().min(1).max(LIMITS.count);

/** HH:MM, read as minutes since midnight. */
export const clock = hooked(
  z.string().regex(/^([01]?\d|2[0-3]):[0-5]\d$/, "Expected HH:MM, from 00:00 to 23:59."),
  {
    after: (time) => 60 * Number.parseInt(time, 10) + Number(time.slice(-2)),
  },
) as unknown as z.ZodType<number, string>;

export const DIRECTIONS = {
  n: "north",
  s: "south",
  e: "east",
  w: "west",
  ne: "northeast",
  nw: "northwest",
  se: "southeast",
  sw: "southwest",
  u: "up",
  d: "down",
} as const;

export type Direction = keyof typeof DIRECTIONS;

const SHORT_DIRECTIONS = Object.fromEntries(
  Object.entries(DIRECTIONS).flatMap(([short, long]) => [
    [short, short as Direction],
    [long, short as Direction],
  ]),
);

function directionOf(name: string): Direction | undefined {
  return own(SHORT_DIRECTIONS, name.toLowerCase().replace(/[-_ ]/g, ""));
}

export const direction = z.preprocess(
  (raw) => (typeof raw === "string" && directionOf(raw)) || raw,
  z.enum(Object.keys(SHORT_DIRECTIONS)),
) as z.ZodType<Direction>;

export const garmentCondition = z.enum(["intact", "opened", "displaced", "removed"]);
export type GarmentCondition = z.output<typeof garmentCondition>;

export const scalar = z.union([z.string(), z.number(), z.boolean()]);
export type Scalar = z.output<typeof scalar>;

export const expression = hooked(scalar.clone(), {
  after(source, at, reader) {
    const read = expressionOf(`${source}`, at);
    reader.expressions.push(read);
    return read;
  },
}) as unknown as z.ZodType<Expression, Scalar>;

export const CONDITION = {
  when: expression.optional(),
  when_all: list(expression),
  when_any: list(expression),
};

export type Placed<Shape extends z.core.$ZodShape> = z.output<z.ZodObject<Shape>> & {
  readonly at: Path;
};

/** Reports a fault of an entity, or of one of its fields. */
export type Refuse = (message: string, ...field: Path) => void;

/** An object that may have a description, and whose `rule` looks at several fields at once. */
export function entity<Shape extends z.core.$ZodShape>(
  shape: Shape,
  rule?: (value: Placed<Shape>, refuse: Refuse) => void,
  before?: (raw: unknown, at: Path, reader: Reader) => unknown,
): z.ZodType<Placed<Shape> & { readonly description?: string }, Record<string, unknown>> {
  const after = (value: unknown, at: Path, { findings }: Reader): undefined => {
    rule?.(value as Placed<Shape>, (message, ...field) =>
      findings.error("bad-field", message, [...at, ...field]),
    );
  };
  return hooked(z.strictObject({ description: note, ...shape }), { before, after }) as never;
}

/** Refuses more than one of the fields, and none of them unless they are `optional`. */
export function oneOf<Entity>(
  value: Entity,
  names: readonly (keyof Entity & string)[],
  refuse: Refuse,
  need: "optional" | "required",
): void {
  const given = names.filter((name) => {
    const field = value[name];
    return Array.isArray(field) ? field.length > 0 : field !== undefined;
  });
  if (given.length > 1) refuse(`Give only one of ${given.join(" and ")}.`, given[1]);
  if (given.length === 0 && need === "required")
    refuse(`Give one of ${names.join(", ")}.`, names[0]);
}

const CONDITION_FIELDS = ["when", "when_all", "when_any"] as const;

export function mayHaveCondition(value: Condition, refuse: Refuse): void {
  oneOf(value, CONDITION_FIELDS, refuse, "optional");
}

export function mustHaveCondition(value: Condition, refuse: Refuse): void {
  oneOf(value, CONDITION_FIELDS, refuse, "required");
}
