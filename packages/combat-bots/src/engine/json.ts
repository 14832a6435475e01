import { canonicalJson } from "@tickwork/determinism";

/** The same text for values that JSON stores alike, whatever the order of their keys. */
export function textOf(value: unknown): string {
  return canonicalJson(JSON.parse(JSON.stringify(value ?? null)));
}
