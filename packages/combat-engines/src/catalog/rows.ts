// Reads a catalog that may have any shape. Whatever has the wrong type is passed over, since the
// schema reports it, so that one kind of fault never hides the other.
import { type Path, type ProblemCode, quote } from "@tickwork/documents";

export type Fields = Readonly<Record<string, unknown>>;
export type Row = Fields & { readonly path: Path };
export type Fault = (code: ProblemCode, path: Path, message: string) => void;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const fields = (value: unknown): Fields => (isFields(value) ? value : {});
export const items = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
/** NaN for what is no number, which makes every comparison false. */
export const numeric = (value: unknown): number => (typeof value === "number" ? value : Number.NaN);
export const rows = (list: unknown, ...path: Path): Row[] =>
  items(list).map((row, i) => ({ ...fields(row), path: [...path, i] }));

export function byId(list: readonly Row[], what: string, fault: Fault): Map<string, Row> {
  const found = new Map<string, Row>();
  for (const row of list) {
    if (typeof row.id !== "string") continue;
    if (!found.has(row.id)) found.set(row.id, row);
    else fault("duplicate-id", [...row.path, "id"], `Another ${what} has the id ${quote(row.id)}.`);
  }
  return found;
}
