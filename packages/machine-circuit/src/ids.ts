import * as z from "zod";
import { LIMITS } from "./limits.ts";

export function isId(value: unknown): value is string {
  if (typeof value !== "string" || value.length > 2 * LIMITS.idLength) return false;
  if (value.length > LIMITS.idLength && [...value].length > LIMITS.idLength) return false;
  return /[!-\uffff]/.test(value);
}

export const idSchema = z
  .string()
  .refine(isId, `Expected an id: up to ${LIMITS.idLength} characters, not all blank.`);

export const idSetSchema = z
  .array(idSchema)
  .max(LIMITS.capabilities)
  .refine((ids) => new Set(ids).size === ids.length, "An id is listed twice.");

export const counterSchema = z.int().min(0).max(LIMITS.counter);
export const revisionSchema = z.int().min(1);
export const fractionSchema = z.number().min(0).max(1);

export function isFraction(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

/** Orders by code point. `<` orders by UTF-16 unit, which puts emoji before U+FFFD. */
export function compareIds(a: string, b: string): number {
  for (let i = 0; i < a.length && i < b.length; i++) {
    const gap = (a.codePointAt(i) as number) - (b.codePointAt(i) as number);
    if (gap !== 0) return gap;
  }
  return a.length - b.length;
}

/** A map's entries in the order of their ids. */
export function inIdOrder<Value>(map: ReadonlyMap<string, Value>): [string, Value][] {
  return [...map].sort(([a], [b]) => compareIds(a, b));
}
