// Walks a zod schema over an author's data. A plain parse gives either data or errors. A load needs
// both, to report broken references beside broken fields, and it needs each value's path.

import { check, type Path, quote } from "@tickwork/documents";
import * as z from "zod";
import { isTable, own, type Table } from "../collections.ts";
import type { Expression } from "../expression/expression.ts";
import type { Beat } from "../expression/template.ts";
import { Findings, isMisspelt } from "./findings.ts";

/** An id that defines, or refers to, something of a kind. */
export interface Mention<Kind extends string = string> {
  readonly kind: Kind;
  readonly id: string;
  readonly at: Path;
}

interface Hooks<Output> {
  /** Rewrites other spellings of a value. */
  before?(raw: unknown, at: Path, reader: Reader): unknown;
  /** Reads the value in the schema's place. */
  instead?(raw: unknown, at: Path, reader: Reader): unknown;
  /** Checks, and may replace, a value that was read. It is not called on a scalar that failed. */
  after?(value: Output, at: Path, reader: Reader): unknown;
}

const HOOKS = new WeakMap<z.core.$ZodType, Hooks<never>>();

/** Gives the schema, which must be a new one, something to do while it is read. */
export function hooked<Schema extends z.ZodType>(
  schema: Schema,
  hooks: Hooks<z.output<Schema>>,
): Schema {
  HOOKS.set(schema, hooks);
  return schema;
}

const BOOLEAN_WORDS = { yes: true, on: true, true: true, no: false, off: false, false: false };

export function booleanOf(raw: unknown): unknown {
  return typeof raw === "string" ? (own(BOOLEAN_WORDS, raw.toLowerCase()) ?? raw) : raw;
}

export const RESERVED_ID = '"__proto__" cannot be an id: JavaScript reserves it. Choose another.';

const FAILED = Symbol("failed");
const NO_ENTRIES: readonly never[] = [];

export class Reader {
  readonly findings: Findings = new Findings();
  readonly definitions: Mention[] = [];
  readonly references: Mention[] = [];
  readonly expressions: Expression[] = [];
  readonly effects: unknown[] = [];
  readonly beats: Beat[] = [];
  /** The texts that have a brace in them. */
  readonly texts: { readonly text: string; readonly at: Path }[] = [];

  /** What fails is reported and gets a stand-in of its type. Each object gains its path as `at`. */
  read<Schema extends z.ZodType>(schema: Schema, raw: unknown, at: Path = []): z.output<Schema> {
    return this.value(schema, raw, at) as z.output<Schema>;
  }

  private value(schema: z.core.$ZodType, given: unknown, at: Path): unknown {
    const hooks = HOOKS.get(schema);
    if (hooks?.instead) return hooks.instead(given, at, this);
    const raw = hooks?.before ? hooks.before(given, at, this) : given;
    const value = this.shape(schema as z.core.$ZodTypes, raw, at);
    if (value === FAILED) return schema instanceof z.ZodNumber ? Number.NaN : "";
    return hooks?.after?.(value as never, at, this) ?? value;
  }

  private shape(schema: z.core.$ZodTypes, raw: unknown, at: Path): unknown {
    const { def } = schema._zod;
    switch (def.type) {
      case "optional":
        return raw === undefined || raw === null ? undefined : this.value(def.innerType, raw, at);
      case "prefault":
        return this.value(def.innerType, raw ?? def.defaultValue, at);
      case "lazy":
        return this.value(def.getter(), raw, at);
      case "object":
        return this.object(def.shape, this.table(raw, at), at);
      case "record":
        return this.record(def, this.table(raw, at), at);
      case "array":
        if (!Array.isArray(raw)) this.scalar(schema, raw, at);
        if (!Array.isArray(raw) || raw.length === 0) return NO_ENTRIES;
        return raw.map((each, i) => this.value(def.element, each, [...at, i]));
      case "boolean":
        return this.scalar(schema, booleanOf(raw), at);
      case "string":
        return this.scalar(schema, typeof raw === "number" ? `${raw}` : raw, at);
      default:
        return this.scalar(schema, raw, at);
    }
  }

  private scalar(schema: z.core.$ZodType, raw: unknown, at: Path): unknown {
    const result = z.safeParse(schema, raw);
    if (result.success) return result.data;
    const checked = check(schema as z.ZodType, raw, { path: at });
    for (const { code, message, path = at } of checked.ok ? [] : checked.problems)
      this.findings.error(code, message, path);
    return FAILED;
  }

  private table(raw: unknown, at: Path): Table<unknown> {
    if (isTable(raw)) return raw;
    this.scalar(z.object({}), raw, at);
    return {};
  }

  private object(shape: z.core.$ZodShape, raw: Table<unknown>, at: Path): unknown {
    for (const name of Object.keys(raw)) {
      if (Object.hasOwn(shape, name) || name === "__merge__") continue;
      // PlotPlay's games have fields that nothing reads, so only a misspelling stops the load.
      const guess = { name, known: Object.keys(shape).filter((key) => !Object.hasOwn(raw, key)) };
      const [message, path] = [`The field ${quote(name)} is unknown`, [...at, name]];
      if (isMisspelt(guess)) this.findings.error("unknown-field", `${message}.`, path, guess);
      else this.findings.warn("unknown-field", `${message}, and is ignored.`, path);
    }
    const entries = Object.keys(shape).map((name) => [
      name,
      this.value(shape[name], own(raw, name), [...at, name]),
    ]);
    // Built whole: adding this many fields one by one would leave a slow, hashed object.
    return Object.fromEntries([...entries, ["at", at]]);
  }

  private record(def: z.core.$ZodRecordDef, raw: Table<unknown>, at: Path): unknown {
    const entries: [unknown, unknown][] = [];
    for (const [key, value] of Object.entries(raw)) {
      const path = [...at, key];
      if (key === "__proto__") this.findings.error("reserved-id", RESERVED_ID, path);
      else if (key !== "__merge__")
        entries.push([this.value(def.keyType, key, path), this.value(def.valueType, value, path)]);
    }
    return Object.fromEntries(entries);
  }
}
