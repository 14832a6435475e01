import {
  type Cell,
  cellAt,
  type DecimalMark,
  foldName,
  isNumberCell,
  numberReader,
  type Problem,
  type ProblemCode,
  ProblemError,
  quote,
  type Row,
} from "@tickwork/documents";
import { groupBy } from "../collections.ts";
import { numberOf } from "../expression/parse.ts";
import { findCell } from "../graph/cells.ts";
import { asObject } from "../graph/json.ts";
import type { Graph } from "../graph/load.ts";
import { Hints } from "../hints.ts";

/** A kind of player: values for Parameters, or starting values for Pools, by id. */
export interface Profile {
  readonly name: string;
  readonly values: Readonly<Record<string, number>>;
}

const PROFILES_MAX = 100;

/** Finds a table's cell, or a Parameter or Pool by its id or label, however that is spaced or capitalised. */
class Names {
  private readonly ids: string[];
  private readonly folded: Map<string, { id: string }[]>;
  private readonly plan: Graph["plan"];
  private readonly hints = new Hints();

  constructor({ parameters, pools, plan }: Graph) {
    const nodes = [...parameters, ...pools.filter(({ family }) => !family)];
    this.plan = plan;
    this.ids = nodes.map(({ id }) => id);
    const spellings = nodes.flatMap(({ id, label }) =>
      [...new Set([id, label].map(foldName))].map((name) => ({ id, name })),
    );
    this.folded = groupBy(spellings, ({ name }) => name);
  }

  find(name: string): string | undefined {
    const cell = name.includes("[") ? findCell(this.plan, name) : undefined;
    if (cell) return cell.id;
    const matches = this.folded.get(foldName(name.replace(/^@/, ""))) ?? [];
    return matches.length === 1 ? matches[0].id : matches.find(({ id }) => id === name)?.id;
  }

  unknown(name: string): Problem {
    const hint = this.hints.about(name, () => this.ids);
    return {
      code: "unknown-name",
      message: `There is no single Parameter, Pool or cell ${quote(name)}.${hint}`,
    };
  }
}

function requireFew(profiles: number): void {
  if (profiles <= PROFILES_MAX) return;
  const message = `${profiles} profiles are over the limit of ${PROFILES_MAX}.`;
  throw new ProblemError({ code: "too-large", message });
}

function settle(profiles: Profile[], problems: Problem[]): Profile[] {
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
  const entries = entriesAt(graph.document.profiles, ["profiles"]);
  requireFew(entries.length);
  const profiles = entries.map(([name, given]) => {
    const values = entriesAt(given, ["profiles", name]).map(([key, value]) => {
      const path = ["profiles", name, key];
      const id = names.find(key);
      if (id === undefined) problems.push({ ...names.unknown(key), path });
      if (numberOf(value) === undefined)
        problems.push({
          code: "bad-field",
          message: `Expected a number, not ${quote(value)}.`,
          path,
        });
      return [id, numberOf(value)];
    });
    return { name, values: Object.fromEntries(values) };
  });
  return settle(profiles, problems);
}

/** What people call a row or column that explains the values, and holds none. */
export const NOTES =
  /^(notes?|comments?|descriptions?|units?|remarks?|category|group|section|type|label|source|notiz(en)?|bemerkung(en)?|kommentar|einheit|commentaires?|notas?|备注|備考|メモ):?$/i;
const CORNER = /^(param(eter)?s?|names?|keys?|variables?|settings?|profiles?|players?)$/i;
const ROW_NUMBERS = /^(|#|no\.?|nr\.?|id|row|index)$/i;

interface SheetOptions {
  readonly decimalMark?: DecimalMark;
  /** The CSV file's, which helps to tell its decimal mark. */
  readonly separator?: string;
}

/**
 * Profiles from a sheet that has Parameters down the side and profiles across, or the other way
 * round. An empty cell keeps the model's value. Only titles, units and notes are passed over.
 */
export function profilesFromSheet(
  graph: Graph,
  rows: readonly Row[],
  options: SheetOptions = {},
): Profile[] {
  const names = new Names(graph);
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  if (rows.length * width > 1e6)
    throw new ProblemError({
      code: "too-large",
      message: "The sheet is over the limit of a million cells.",
    });
  const across = rows.map((row) => Array.from({ length: width }, (_, i) => cellAt(row, i)));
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
  const isSideways =
    row.count === column.count
      ? down[column.at].some(isNumberCell) && !across[row.at].some(isNumberCell)
      : row.count > column.count;
  const records = isSideways
    ? down.map((cells) => ({ name: cells[row.at], cells: cells.slice(row.at + 1) }))
    : across.map((cells) => ({ name: cells[column.at], cells: cells.toSpliced(column.at, 1) }));
  return readRecords(records, names, options);
}

/** A row, or a column of a sheet that lies sideways: a name, and a cell for each profile. */
interface SheetRecord {
  readonly name: Cell;
  readonly cells: readonly Cell[];
}

const isFilled = ({ text }: Cell): boolean => text !== "";

function problemAt({ line, column }: Cell, code: ProblemCode, message: string): Problem {
  return { code, message, line, column };
}

/** Which of the records above the first Parameter names the profiles. */
function headerAmong(above: readonly SheetRecord[], first: SheetRecord): SheetRecord {
  const valued = first.cells.flatMap((cell, at) => (isNumberCell(cell) ? [at] : []));
  let candidates = above.filter(
    ({ name, cells }) => cells.some(isFilled) && !NOTES.test(name.text),
  );
  const signs: ((record: SheetRecord) => boolean)[] = [
    ({ name }) => CORNER.test(name.text),
    ({ cells }) => !cells.some(isNumberCell),
    ({ cells }) => valued.every((at) => isFilled(cells[at])),
    ({ name }) => isFilled(name),
  ];
  for (const sign of signs) if (candidates.some(sign)) candidates = candidates.filter(sign);
  if (candidates.length === 1) return candidates[0];
  const [one, other] = candidates.map(({ cells }) => quote(cells.find(isFilled)?.text));
  const message = one
    ? `Either ${one} or ${other} could name a profile. Write "Parameter" beside the profiles' names.`
    : "The sheet needs a heading that names each profile.";
  throw new ProblemError(problemAt(first.name, "bad-sheet", message));
}

function holdsNoValues(heading: Cell, cells: readonly Cell[]): boolean {
  const filled = cells.filter(isFilled);
  if (NOTES.test(heading.text)) return filled.length === 0 || !filled.every(isNumberCell);
  if (!isFilled(heading) && !filled.some(({ text }) => /\d/.test(text) || isNumberCell(text)))
    return true;
  const start = Number(filled[0]?.text);
  const counts = start <= 1 && filled.every(({ text }, i) => text === String(start + i));
  return counts && ROW_NUMBERS.test(heading.text) && (isFilled(heading) || heading.column === 1);
}

function readRecords(all: readonly SheetRecord[], names: Names, options: SheetOptions): Profile[] {
  const first = all.findIndex(({ name }) => names.find(name.text) !== undefined);
  const header = headerAmong(all.slice(0, first), all[first]);
  const start = all.indexOf(header) + 1;
  const records = all
    .slice(start)
    .map((record) => ({ ...record, id: names.find(record.name.text) }));
  const named = records.filter(({ id }) => id !== undefined);
  const columns = header.cells.flatMap((heading, at) =>
    holdsNoValues(
      heading,
      named.map(({ cells }) => cells[at]),
    )
      ? []
      : [{ heading, at }],
  );
  requireFew(columns.length);

  const problems: Problem[] = [];
  const seen = new Set<string | undefined>();
  records.forEach(({ name, cells, id }, i) => {
    if (id !== undefined && seen.has(id))
      problems.push(problemAt(name, "bad-sheet", `${quote(id)} is given twice.`));
    seen.add(id);
    const values = columns.map(({ at }) => cells[at]).filter(isFilled);
    if (id !== undefined || values.length === 0) return;
    const explains = NOTES.test(name.text) || (!isFilled(name) && start + i < first);
    const repeatsHeader = columns.every(({ heading, at }) => cells[at].text === heading.text);
    if (repeatsHeader || (explains && !values.some(isNumberCell))) return;
    problems.push(
      isFilled(name)
        ? { ...names.unknown(name.text), line: name.line, column: name.column }
        : problemAt(values[0], "bad-sheet", `${quote(values[0].text)} belongs to no Parameter.`),
    );
  });

  const read = numberReader(
    named.flatMap(({ cells }) => columns.map(({ at }) => cells[at])),
    options.decimalMark,
    options.separator,
  );
  const profiles = columns.map(({ heading, at }, i) => {
    const given = named.map(({ id, cells }) => ({ id, ...cells[at] })).filter(isFilled);
    if (!isFilled(heading)) {
      const message = `The value ${quote(given[0].text)} belongs to no profile: it has no heading.`;
      problems.push(problemAt(given[0], "bad-sheet", message));
    } else if (columns.findIndex((other) => other.heading.text === heading.text) < i) {
      const message = `Two profiles are called ${quote(heading.text)}.`;
      problems.push(problemAt(heading, "bad-sheet", message));
    }
    const hint = given.some(({ text }) => /^\W*\d|^[#=]/.test(text))
      ? ""
      : ` If ${quote(heading.text)} is no profile, call it "Notes".`;
    const values = given.map((cell) => {
      const value = read(cell);
      if (typeof value === "string")
        problems.push(
          problemAt(cell, "bad-number", `${cell.id} of ${quote(heading.text)}: ${value}${hint}`),
        );
      return [cell.id, value];
    });
    return { name: heading.text, values: Object.fromEntries(values) };
  });
  if (profiles.length === 0)
    problems.push(problemAt(all[first].name, "bad-sheet", "The sheet holds no numbers."));
  return settle(profiles, problems);
}
