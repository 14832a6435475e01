import {
  type DecimalMark,
  didYouMean,
  foldName,
  isNumberCell,
  numberReader,
  type Problem,
  ProblemError,
  quote,
  type Row,
} from "@tickwork/documents";
import { groupBy } from "../collections.ts";
import { asObject } from "../graph/file.ts";
import type { Graph } from "../graph/load.ts";

/** A kind of player: values for Parameters, or starting values for Pools, by id. */
export interface Profile {
  readonly name: string;
  readonly values: Readonly<Record<string, number>>;
}

const PROFILES_MAX = 100;

/** Finds a Parameter or Pool by its id or label, however it is spaced or capitalised. */
class Names {
  private readonly ids: string[];
  private readonly folded: Map<string, { id: string }[]>;

  constructor({ parameters, pools }: Graph) {
    const nodes = [...parameters, ...pools];
    this.ids = nodes.map(({ id }) => id);
    const spellings = nodes.flatMap(({ id, label }) =>
      [...new Set([id, label].map(foldName))].map((name) => ({ id, name })),
    );
    this.folded = groupBy(spellings, ({ name }) => name);
  }

  find(name: string): string | undefined {
    const matches = this.folded.get(foldName(name.replace(/^@/, ""))) ?? [];
    return matches.length === 1 ? matches[0].id : matches.find(({ id }) => id === name)?.id;
  }

  unknown(name: string): Problem {
    return {
      code: "unknown-name",
      message: `There is no single Parameter or Pool ${quote(name)}.${didYouMean(name, this.ids)}`,
    };
  }
}

function settle(profiles: Profile[], problems: Problem[]): Profile[] {
  if (profiles.length > PROFILES_MAX)
    problems.push({
      code: "too-large",
      message: `${profiles.length} profiles are over the limit of ${PROFILES_MAX}.`,
    });
  if (problems.length > 0) throw new ProblemError(problems);
  return profiles;
}

/** The profiles that the model holds under `profiles`. */
export function profilesOf(graph: Graph): Profile[] {
  const names = new Names(graph);
  const problems: Problem[] = [];
  const entriesAt = (value: unknown, path: string[]): [string, unknown][] => {
    if (value && asObject(value) !== value)
      problems.push({
        code: "bad-field",
        message: `Expected an object, not ${quote(value)}.`,
        path,
      });
    return Object.entries(asObject(value));
  };
  const profiles = entriesAt(graph.document.profiles, ["profiles"]).map(([name, given]) => {
    const values = entriesAt(given, ["profiles", name]).map(([key, value]) => {
      const path = ["profiles", name, key];
      const id = names.find(key);
      if (id === undefined) problems.push({ ...names.unknown(key), path });
      if (!Number.isFinite(value))
        problems.push({
          code: "bad-field",
          message: `Expected a number, not ${quote(value)}.`,
          path,
        });
      return [id, value];
    });
    return { name, values: Object.fromEntries(values) };
  });
  return settle(profiles, problems);
}

interface Cell {
  readonly text: string;
  readonly line: number;
}

/**
 * Profiles from a sheet that has Parameters down the side and profiles across, or the other way
 * round. An empty cell keeps the model's value. Titles, and columns of notes, are passed over.
 */
export function profilesFromSheet(
  graph: Graph,
  rows: readonly Row[],
  { decimalMark }: { decimalMark?: DecimalMark } = {},
): Profile[] {
  const names = new Names(graph);
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  if (rows.length * width > 1e6)
    throw new ProblemError({
      code: "too-large",
      message: "The sheet is over the limit of a million cells.",
    });
  const across = rows.map(({ line, cells }) =>
    Array.from({ length: width }, (_, i): Cell => ({ text: cells[i] ?? "", line })),
  );
  const down = Array.from({ length: width }, (_, i) => across.map((row) => row[i]));
  const known = (cells: Cell[]): number =>
    cells.filter(({ text }) => names.find(text) !== undefined).length;
  const best = (lists: Cell[][]): { at: number; count: number } =>
    lists
      .map((cells, at) => ({ at, count: known(cells) }))
      .reduce((a, b) => (b.count > a.count ? b : a), { at: 0, count: 0 });

  const [column, row] = [best(down), best(across)];
  if (column.count + row.count === 0) {
    const ids = graph.parameters.slice(0, 8).map(({ id }) => quote(id));
    throw new ProblemError({
      code: "unknown-name",
      message: `No cell names a Parameter of the model. It has ${ids.join(", ") || "none"}.`,
    });
  }
  // A lone name is a column's heading if numbers stand under it and none beside it.
  const hasNumber = (cells: Cell[]): boolean => cells.some(({ text }) => isNumberCell(text));
  const isSideways =
    row.count === column.count
      ? hasNumber(down[column.at]) && !hasNumber(across[row.at])
      : row.count > column.count;
  if (isSideways) {
    const records = down.map((cells) => cells.slice(row.at));
    return readGrid(records, 0, names, decimalMark);
  }
  // Numbers left of the names are row numbers, unless none stand to their right.
  if (across.some((cells) => hasNumber(cells.slice(column.at + 1))))
    return readGrid(across, column.at, names, decimalMark);
  const namesFirst = across.map((cells) => [cells[column.at], ...cells.toSpliced(column.at, 1)]);
  return readGrid(namesFirst, 0, names, decimalMark);
}

/** Reads a grid whose records each hold a name at `nameAt`, and then a value for each profile. */
function readGrid(
  grid: Cell[][],
  nameAt: number,
  names: Names,
  decimalMark?: DecimalMark,
): Profile[] {
  const hasNumbers = (record: Cell[]): boolean =>
    record.slice(nameAt + 1).some(({ text }) => isNumberCell(text));
  const first = grid.findIndex((record) => names.find(record[nameAt].text) !== undefined);
  const isHeader = (record: Cell[]): boolean =>
    record.slice(nameAt + 1).some(({ text }) => text !== "");
  const above = grid.slice(0, first);
  const plain = above.findLastIndex((record) => isHeader(record) && !hasNumbers(record));
  const headerAt = plain >= 0 ? plain : above.findLastIndex(isHeader);
  if (headerAt < 0)
    throw new ProblemError({
      code: "bad-sheet",
      message: "The sheet needs a heading that names each profile.",
      line: grid[first][nameAt].line,
    });

  const problems: Problem[] = [];
  const complain = (code: string, message: string, { line }: Cell): number =>
    problems.push({ code, message, line });
  const seen = new Set<string>();
  const records = grid.slice(headerAt + 1).flatMap((record) => {
    const cell = record[nameAt];
    const id = names.find(cell.text);
    if (id === undefined && hasNumbers(record))
      problems.push({ ...names.unknown(cell.text), line: cell.line });
    if (id === undefined) return [];
    if (seen.has(id)) complain("bad-sheet", `${quote(id)} is given twice.`, cell);
    seen.add(id);
    return [{ id, record }];
  });

  const columns = grid[headerAt].flatMap((heading, at) => {
    const cells = records
      .map(({ id, record }) => ({ id, ...record[at] }))
      .filter(({ text }) => text !== "");
    const isNotes =
      cells.length > 0
        ? !cells.some(({ text }) => /^[-+#\p{Sc}]?\s?\d|^#[A-Z]/u.test(text) || isNumberCell(text))
        : heading.text === "";
    return at <= nameAt ||
      isNotes ||
      /^(notes?|comments?|descriptions?|units?)$/i.test(heading.text)
      ? []
      : [{ heading, cells }];
  });
  const read = numberReader(
    columns.flatMap(({ cells }) => cells.map(({ text }) => text)),
    decimalMark,
  );
  const profiles = columns.map(({ heading, cells }, i) => {
    if (heading.text === "")
      complain(
        "bad-sheet",
        `The value ${quote(cells[0].text)} belongs to no profile: it has no heading.`,
        cells[0],
      );
    else if (columns.findIndex((other) => other.heading.text === heading.text) < i)
      complain("bad-sheet", `Two profiles are called ${quote(heading.text)}.`, heading);
    const values = cells.map((cell) => {
      const value = read(cell.text);
      if (typeof value === "string")
        complain("bad-number", `${cell.id} of ${quote(heading.text)}: ${value}`, cell);
      return [cell.id, value];
    });
    return { name: heading.text, values: Object.fromEntries(values) };
  });
  if (profiles.length === 0)
    complain("bad-sheet", "The sheet holds no numbers.", grid[first][nameAt]);
  return settle(profiles, problems);
}
