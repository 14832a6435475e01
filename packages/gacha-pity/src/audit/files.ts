// A log's file as sources of rows, be it CSV, a workbook or JSON.
import {
  foldName,
  type Problem,
  ProblemError,
  parseDocument,
  type Row,
  SHEET_LIMITS,
  splitSheetName,
} from "@tickwork/documents";
import { CsvReader, isWorkbook, readSheets } from "@tickwork/documents/sheets";
import { headerOf, type Named, rolesOf } from "./columns.ts";
import { GAMES, IDLE_SHEETS, LIST_KEYS, POOL_FILE, wordsOf } from "./layouts.ts";
import type { Source } from "./pull-log.ts";
import { listOf } from "./words.ts";

export interface LogFile {
  /** As in `wishes.csv`, or `wishes.xlsx#Sheet` for one sheet. */
  readonly name: string;
  /** Its content, in pieces of any size. */
  readonly bytes: Iterable<Uint8Array>;
}

export interface RowSink {
  readonly named: Named;
  open(source: Source): void;
  take(row: Row): void;
  note(problem: Problem): void;
}

type Kind = "csv" | "json" | "workbook";

const START_SIZE = 64;

export function readLogFile({ name, bytes }: LogFile, sink: RowSink): void {
  const { file } = splitSheetName(name);
  const { player = file, pool } = POOL_FILE.exec(file)?.groups ?? {};
  const source = { file, player: player || file, pool };
  const held: Uint8Array[] = [];
  let size = 0;
  let kind: Kind | undefined;
  const csv = new CsvReader(file, sink.take);
  const settle = (): Kind => {
    const start = joined(held);
    const isJson =
      !/\.[ct]sv$/i.test(file) &&
      /^\s*[[{]/.test(new TextDecoder().decode(start.subarray(0, START_SIZE)));
    if (isWorkbook(start)) return "workbook";
    if (isJson || /\.json$/i.test(file)) return "json";
    sink.open(source);
    csv.write(start);
    return "csv";
  };
  for (const piece of bytes) {
    if (kind === "csv") {
      csv.write(piece);
      continue;
    }
    held.push(piece);
    size += piece.length;
    if (kind === undefined && size >= START_SIZE) kind = settle();
    if (kind !== "csv" && size > SHEET_LIMITS.size) {
      const message = `A workbook or JSON file is read whole, up to ${SHEET_LIMITS.size >> 20} MiB. Split it, or save it as CSV, which may have any length.`;
      throw new ProblemError({ code: "too-large", message, file });
    }
  }
  kind ??= settle();
  if (kind === "csv") csv.end();
  else if (kind === "json") readJson(source, joined(held), sink);
  else readWorkbook(name, source, joined(held), sink);
}

function joined(pieces: readonly Uint8Array[]): Uint8Array {
  const all = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  pieces.reduce((at, piece) => {
    all.set(piece, at);
    return at + piece.length;
  }, 0);
  return all;
}

function readWorkbook(name: string, source: Source, bytes: Uint8Array, sink: RowSink): void {
  const filled = readSheets(name, bytes).filter(({ rows }) => rows.length > 0);
  const busy = filled.filter((sheet) => !wordsOf(IDLE_SHEETS).includes(foldName(sheet.name ?? "")));
  const sheets = (busy.length > 0 ? busy : filled).map((sheet) => {
    const headers = sheet.rows.slice(0, 50).map(({ cells }) => headerOf(cells, sink.named));
    return {
      ...sheet,
      header: headers.find((header) => header?.columns.tier !== undefined) ?? headers.find(Boolean),
    };
  });
  const withTiers = sheets.filter(({ header }) => header?.columns.tier !== undefined);
  const logs =
    [withTiers, sheets.filter(({ header }) => header)].find((some) => some.length > 0) ?? sheets;
  const others = sheets.filter((sheet) => !logs.includes(sheet)).map((sheet) => sheet.name ?? "");
  if (others.length > 0) {
    const message = `These sheets have no column of tiers, and are left out: ${listOf(others)}.`;
    sink.note({ code: "log-assumed", message, file: source.file });
  }
  for (const { file, name, header, rows } of logs) {
    const isPool = logs.length > 1 || header?.layout?.hasPoolSheets;
    sink.open({ ...source, file, pool: isPool ? name : undefined });
    rows.forEach(sink.take);
  }
}

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  value instanceof Object && !Array.isArray(value);

/** Strings, and whole numbers with more digits than a double keeps. */
const STRING_OR_LONG = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])\d{16,}(?![\d.eE])/g;

function readJson(source: Source & { file: string }, bytes: Uint8Array, sink: RowSink): void {
  const { file } = source;
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new ProblemError({
      code: "unreadable",
      message: "This is not UTF-8 text. Save it again as UTF-8.",
      file,
    });
  }
  text = text.replace(STRING_OR_LONG, (token) => (token[0] === '"' ? token : `"${token}"`));
  if (/\.(jsonl|ndjson)$/i.test(file)) text = `[${text.trim().replace(/\}(?=\s*\n)/g, "},")}]`;
  const lists = [...listsIn(parseDocument(text, { file }).value, [], {}, sink.named)];
  if (lists.length === 0) {
    const message =
      'No list holds pulls with a field such as "rank_type", "rarity" or "item". Name it with --column tier=FIELD.';
    throw new ProblemError({ code: "no-header", message, file });
  }
  for (const { path, keys, entries, shared } of lists) {
    const key = path.findLast((step) => !step.startsWith("[")) ?? "";
    const game = Object.hasOwn(GAMES, path[0]) ? path[0] : undefined;
    const isPool =
      lists.length > 1 && key !== "" && key !== game && !wordsOf(LIST_KEYS).includes(foldName(key));
    const place = path.join(".").replaceAll(".[", "[");
    sink.open({
      ...source,
      file: place ? `${file}#${place}` : file,
      game,
      pool: isPool ? key : undefined,
    });
    sink.take({ line: 0, cells: keys });
    for (const [i, entry] of entries.entries()) {
      const values = keys.map((name) => (Object.hasOwn(entry, name) ? entry : shared)[name] ?? "");
      sink.take({
        line: i + 1,
        cells: values.map((value) => (value instanceof Object ? "" : String(value).trim())),
      });
    }
  }
}

interface List {
  readonly path: readonly string[];
  readonly keys: readonly string[];
  readonly entries: readonly Fields[];
  /** The player and the pool, where an object around the list names them. */
  readonly shared: Fields;
}

const FIELDS_MAX = 200;

function* listsIn(
  value: unknown,
  path: readonly string[],
  shared: Fields,
  named: Named,
): Generator<List> {
  if (Array.isArray(value)) {
    const entries = value.filter(isFields);
    const names = new Set<string>();
    for (const entry of entries)
      for (const name in entry)
        if (!(entry[name] instanceof Object) && names.size < FIELDS_MAX) names.add(name);
    const keys = [...new Set([...names, ...Object.keys(shared)])];
    const columns = entries.length > 0 ? headerOf(keys, named)?.columns : undefined;
    // A list of accounts or banners may have names too, and holds the lists of pulls.
    const holdsLists = (): boolean => Object.values(entries[0]).some(Array.isArray);
    if (columns && (columns.tier !== undefined || !holdsLists()))
      yield { path, keys, entries, shared };
    else
      for (const [i, each] of value.entries())
        yield* listsIn(each, [...path, `[${i}]`], shared, named);
  } else if (isFields(value)) {
    const inner = Object.entries(value).filter(([, each]) => each instanceof Object);
    if (inner.length === 0) return;
    const facts = Object.entries({ ...(isFields(value.info) && value.info), ...value }).filter(
      ([, each]) => !(each instanceof Object),
    );
    const { player, pool } = rolesOf(
      facts.map(([name]) => name),
      named,
    ).columns;
    const more = Object.fromEntries(facts.filter((_, i) => i === player || i === pool));
    for (const [name, each] of inner)
      yield* listsIn(each, [...path, name], { ...shared, ...more }, named);
  }
}
