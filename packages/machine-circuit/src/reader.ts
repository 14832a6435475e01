import {
  check,
  didYouMean,
  type Path,
  type Problem,
  type ProblemCode,
  ProblemError,
  quote,
} from "@tickwork/documents";
import * as z from "zod";
import { type ErrorCode, REASONS } from "./codes.ts";
import type { Result } from "./result.ts";

const listSchema = z.array(z.unknown());

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * A place in a saved record. Each field has its own fault code and the checks have a fixed order,
 * so a record is read field by field. A bad field reads as undefined and the reading goes on.
 */
export class Reader {
  readonly value: unknown;
  readonly path: Path;
  readonly faults: Problem[];

  constructor(value: unknown, path: Path = [], faults: Problem[] = []) {
    this.value = value;
    this.path = path;
    this.faults = faults;
  }

  raw(key: string): unknown {
    return isObject(this.value) ? this.value[key] : undefined;
  }

  at(key: string): Reader {
    return new Reader(this.raw(key), [...this.path, key], this.faults);
  }

  fault(code: ProblemCode, message: string, ...keys: Path): undefined {
    this.faults.push({ code, message, path: [...this.path, ...keys] });
  }

  /** A fault in the standard words for its code, after the value that it is about. */
  refuse(code: ErrorCode, key?: string): undefined {
    if (key === undefined) return this.fault(code, REASONS[code]);
    return this.fault(code, `${quote(this.raw(key))}: ${REASONS[code]}`, key);
  }

  /** Notes the failure of an operation, at the key that `keys` gives for its code. */
  accept(result: Result<unknown>, keys: Partial<Record<ErrorCode, string>> = {}): boolean {
    if (!result.ok) this.refuse(result.code, keys[result.code]);
    return result.ok;
  }

  /** Requires an object with exactly these keys. False if it is no object at all. */
  hasKeys(code: ProblemCode, keys: readonly string[]): boolean {
    if (!isObject(this.value)) {
      this.fault(code, `Expected an object, not ${quote(this.value)}.`);
      return false;
    }
    for (const key of keys) if (this.value[key] === undefined) this.fault(code, "Missing.", key);
    for (const key of Object.keys(this.value)) {
      if (keys.includes(key)) continue;
      this.fault(code, `Unknown key ${quote(key)}.${didYouMean(key, keys)}`, key);
    }
    return true;
  }

  /** A missing field is no new fault: `hasKeys` has noted it. */
  field<Schema extends z.ZodType>(
    key: string,
    schema: Schema,
    code: ProblemCode,
  ): z.output<Schema> | undefined {
    const value = this.raw(key);
    if (value === undefined) return undefined;
    // Most fields are sound, and need neither a path nor the wording of a fault.
    const result = schema.safeParse(value);
    return result.success ? result.data : this.at(key).whole(schema, code);
  }

  /** The named fields, if all of them are sound. */
  fields<Shape extends Record<string, z.ZodType>>(
    shape: Shape,
    code: ProblemCode,
  ): { [Key in keyof Shape]: z.output<Shape[Key]> } | undefined {
    const entries = Object.keys(shape).map((key) => [key, this.field(key, shape[key], code)]);
    return entries.some(([, value]) => value === undefined)
      ? undefined
      : Object.fromEntries(entries);
  }

  whole<Schema extends z.ZodType>(schema: Schema, code: ProblemCode): z.output<Schema> | undefined {
    const result = check(schema, this.value, { path: this.path, code });
    if (result.ok) return result.data;
    for (const problem of result.problems) this.faults.push(problem);
    return undefined;
  }

  /** The items of a list, or undefined if it is none or is too long. */
  list(key: string, most: number, code: ProblemCode): Reader[] | undefined {
    const items = this.field(key, listSchema, code);
    if (items && items.length > most)
      return this.fault(code, `Expected at most ${most} items, not ${items.length}.`, key);
    return items && this.at(key).items();
  }

  items(): Reader[] {
    const items = Array.isArray(this.value) ? this.value : [];
    return Array.from(items, (item, i) => new Reader(item, [...this.path, i], this.faults));
  }

  /** What was read, or a ProblemError with every fault. */
  finish<Value>(value: Value | undefined): Value {
    if (this.faults.length > 0) throw new ProblemError(this.faults);
    return value as Value;
  }
}
