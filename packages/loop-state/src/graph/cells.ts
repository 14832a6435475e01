// The cells of tables, by the names that `--set`, `--vary` and profiles give them.

import type { Table } from "../rules/script.ts";
import { keyOf } from "../rules/tables.ts";
import type { Plan } from "./plan.ts";

export interface TableCell {
  /** `levels[19].xp`, or for a plain table `regen[2]`. */
  readonly id: string;
  readonly table: Table;
  readonly row: number;
  readonly column: string;
}

export function cellId({ id, keys }: Table, row: number, column: string): string {
  return `${id}[${keys[row]}]${column && `.${column}`}`;
}

/** The cell of that name, if there is one that holds a number or nothing. */
export function findCell({ script }: Plan, name: string): TableCell | undefined {
  const [, id, written, column = ""] = /^\s*([^[\]]+?)\s*\[(.+)\](?:\.(\S+))?\s*$/.exec(name) ?? [];
  const table = script.tables.get(id);
  const cells = table?.columns.get(column);
  if (!table || !cells || cells.some((cell) => typeof cell === "string")) return undefined;
  const row = table.keys.indexOf(keyOf(written.trim().replace(/^(["'])(.*)\1$/, "$2")));
  return row < 0 ? undefined : { id: cellId(table, row, column), table, row, column };
}

/** The ids of a table's cells that hold numbers, column by column. */
export function cellIdsOf(table: Table): string[] {
  return [...table.columns].flatMap(([column, cells]) =>
    cells.flatMap((cell, row) => (typeof cell === "number" ? cellId(table, row, column) : [])),
  );
}
