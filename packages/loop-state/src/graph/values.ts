// The numbers of a model that can be changed from outside: Parameters, starting values and cells.
import { didYouMean, type Problem, ProblemError, quote } from "@tickwork/documents";
import { isPlain, type Table } from "../rules/script.ts";
import { cellIdsOf, findCell } from "./cells.ts";
import { asObject, type Json } from "./json.ts";
import { assemble, findNamed, type Graph, inspect } from "./load.ts";

/** By the id of a Parameter, a Pool or a table's cell. */
export type Values = Readonly<Record<string, number>>;

/** The id of the Parameter, Pool or cell that has this id or label. */
export function findSettable(graph: Graph, name: string): string {
  const cell = graph.plan.nodes.has(name) ? undefined : findCell(graph.plan, name);
  if (cell) return cell.id;
  const table = graph.plan.script.tables.get(name.split("[")[0].trim());
  if (!table)
    return findNamed(
      [...graph.parameters, ...graph.pools.filter(({ family }) => !family)],
      name,
      "Parameter or Pool",
    );
  const ids = cellIdsOf(table);
  const hint =
    didYouMean(name, ids) || (ids.length > 0 ? ` Name one as in ${quote(ids.at(-1))}.` : "");
  throw new ProblemError({
    code: "unknown-name",
    message: `${quote(name)} is no cell that holds a number.${hint}`,
  });
}

/** Undefined for an empty cell, and for a starting value that is an expression. */
export function settingOf(graph: Graph, id: string): number | undefined {
  const { plan, parameterValues } = graph;
  const node = plan.nodes.get(id);
  if (node?.kind === "parameter") return parameterValues[node.index];
  const cell = node ? undefined : findCell(plan, id);
  const value =
    node?.kind === "pool" ? node.initial : cell?.table.columns.get(cell.column)?.[cell.row];
  return typeof value === "number" ? value : undefined;
}

/** Throws unless each id can be set, and each value is a number. */
export function requireSettable(graph: Graph, values: Values): void {
  const { plan, checked } = graph;
  const problems = Object.entries(values).flatMap(([id, value]): Problem[] => {
    const kind = plan.nodes.get(id)?.kind;
    const cell = kind ? undefined : findCell(plan, id);
    if (kind !== "parameter" && kind !== "pool" && !cell) {
      const hint = didYouMean(
        id,
        [...plan.parameters, ...plan.pools].map((node) => node.id),
      );
      return [
        {
          code: "unknown-name",
          message: `There is no Parameter, Pool or cell ${quote(id)}.${hint}`,
        },
      ];
    }
    if (cell && checked.frozen.has(cell.id))
      return [
        {
          code: "bad-value",
          message: `${quote(id)} decides the members of a family, so only the model can change it.`,
        },
      ];
    if (cell && !isPlain(cell.table) && isKeyColumn(cell.table, cell.column))
      return [
        {
          code: "bad-value",
          message: `${quote(id)} is the key of its row, so only the model can change it.`,
        },
      ];
    return Number.isFinite(value)
      ? []
      : [
          {
            code: "bad-value",
            message: `${quote(id)} needs a finite number, not ${quote(value)}.`,
          },
        ];
  });
  if (problems.length > 0) throw new ProblemError(problems);
}

/** A sheet's first column repeats its keys. */
export function isKeyColumn({ keys, columns }: Table, column: string): boolean {
  const [[first, cells]] = columns;
  return column === first && column !== "" && cells.every((cell, row) => cell === keys[row]);
}

/** The graph with other values for Parameters or cells, or other starting values for Pools. */
export function withValues(graph: Graph, values: Values): Graph {
  const changes = new Map(Object.entries(values));
  if (changes.size === 0) return graph;
  requireSettable(graph, values);
  const { plan, file, locate } = graph;
  const kindOf = (id: string): string | undefined => plan.nodes.get(id)?.kind;
  const nodes = graph.document.nodes.map((node) => {
    const value = changes.get(node.id as string);
    const key = kindOf(node.id as string) === "pool" ? "initial" : "value";
    return value === undefined ? node : { ...node, data: { ...asObject(node.data), [key]: value } };
  });
  const document = { ...graph.document, nodes, ...changedTables(graph, changes) };
  if ([...changes.keys()].some((id) => kindOf(id) !== "parameter")) {
    const loaded = inspect(document, locate);
    if (loaded.problems.length > 0) throw new ProblemError(loaded.problems);
    return loaded.graph;
  }
  const fileNodes = file.nodes.map((node) => {
    const value = changes.get(node.id);
    return value === undefined ? node : { ...node, fields: { kind: "parameter" as const, value } };
  });
  return assemble({ ...graph, file: { ...file, document, nodes: fileNodes } });
}

function changedTables(
  { plan, document }: Graph,
  changes: ReadonlyMap<string, number>,
): { tables?: Json } {
  const edited = new Map<Table, Map<string, (string | number | null)[]>>();
  for (const [id, value] of changes) {
    const cell = plan.nodes.has(id) ? undefined : findCell(plan, id);
    if (!cell) continue;
    const { table, column, row } = cell;
    const columns =
      edited.get(table) ?? new Map([...table.columns].map(([name, cells]) => [name, [...cells]]));
    edited.set(table, columns);
    columns.get(column)?.splice(row, 1, value);
  }
  const written = [...edited].map(([{ id, keys }, columns]) => {
    const rowAt = (row: number): unknown =>
      columns.has("")
        ? columns.get("")?.[row]
        : Object.fromEntries([...columns].map(([name, cells]) => [name, cells[row]]));
    return [id, Object.fromEntries(keys.map((key, row) => [key, rowAt(row)]))];
  });
  return written.length > 0
    ? { tables: { ...asObject(document.tables), ...Object.fromEntries(written) } }
    : {};
}
