import {
  numberReader,
  type Problem,
  type ProblemCode,
  ProblemError,
  quote,
  type Row,
} from "@tickwork/documents";
import type { Banner } from "../banner/banner.ts";
import { type Moment, readMoment } from "../moment.ts";
import { Calendar } from "./calendar.ts";
import { type Header, headerOf, type Named, ROLES, requireRoles } from "./columns.ts";
import { keyOf, looksRounded, restoreId } from "./ids.ts";
import type { Layout, Role } from "./layouts.ts";
import { type Order, OrderFinder, type Ordering } from "./order.ts";
import { Pools } from "./pools.ts";
import { type Detail, NO_TIER, type Result, ResultReader } from "./results.ts";
import { listOf, own } from "./words.ts";

/** A CSV file, a sheet, or a list in a JSON file. */
export interface Source {
  readonly file?: string;
  /** Whose pulls they are, and of which pool, where no column says. */
  readonly player?: string;
  readonly pool?: string;
  /** UIGF's key for the game. */
  readonly game?: string;
}

export interface LoggedPull {
  readonly line: number;
  /** A place in the log's `players`. */
  readonly player: number;
  /** A place in the banner's items. */
  readonly item: number;
}

/** A pull with all that can put it in order. What the row lacks is NaN. */
export interface ReadPull extends LoggedPull {
  /** Places in the log's `sources` and `results`. */
  readonly source: number;
  readonly result: number;
  readonly moment: Moment;
  readonly id: readonly [high: number, low: number];
  readonly sequence: number;
}

export interface ReadSource extends Ordering {
  readonly file?: string;
  readonly layout?: Layout;
  readonly hasIds: boolean;
}

export interface LogOptions {
  /** The heading of each role that the log calls something unusual. An empty one leaves the role out. */
  readonly columns?: Readonly<Record<string, string>>;
  readonly order?: Order;
  /** The pool to read, or several that share their pity. Default: the banner's. */
  readonly pools?: readonly string[];
}

export interface LogSummary {
  /** The heading of each column that was read. */
  readonly columns: Partial<Record<Role, string>>;
  readonly players: readonly string[];
  /** For each tier, the least that any of its rows told. */
  readonly details: readonly Detail[];
  /** Undefined if the log does not show it. */
  readonly order?: Order;
  readonly pools: readonly string[];
  readonly sources: readonly ReadSource[];
  /** Each with the pulls that one row of it stands for. */
  readonly results: readonly (Result & { readonly count: number })[];
  /** Of every pool. */
  readonly rows: number;
  /** What was assumed, or left out. */
  readonly notes: readonly Problem[];
}

const TITLE_ROWS_MAX = 50;
const PROBLEMS_MAX = 20;
/** Past this many ways to write a result, a log's own names are not kept for messages. */
const SPELLINGS_MAX = 100_000;
/** What spreadsheets and databases write for a value that they lack. */
const NOBODY = /^(NaN|NULL|null|#?[Nn]\/[Aa]|#[A-Z/0]+[!?])$/;
const NO_ID = [Number.NaN, Number.NaN] as const;

/** The source that is being read. */
class Reading {
  header?: Header;
  readonly source: Source;
  readonly finder = new OrderFinder();
  readonly titles: string[] = [];
  rows = 0;
  /** The first line that lacks each, and whether any line has it. */
  readonly blanks: { player?: number; pool?: number } = {};
  readonly filled = { player: false, pool: false, id: false };
  lacksId = false;
  areIdsRounded = true;

  constructor(source: Source) {
    this.source = source;
  }
}

/** Reads the rows of exported pull logs, one at a time. */
export class PullLog {
  readonly reader: ResultReader;
  private readonly calendar: Calendar;
  private readonly options: LogOptions;
  private readonly named: Named;
  private readonly pools: Pools;
  private reading?: Reading;
  private readonly sources: ReadSource[] = [];
  private readonly columns: LogSummary["columns"] = {};
  /** Each player's place, by name and by each spelling of it. */
  private readonly places = new Map<string, number>();
  private readonly players: string[] = [];
  private readonly results: LogSummary["results"][number][] = [];
  /** The result, or the fault, for each way that the log has written one. */
  private readonly spellings = new Map<string, number | string>();
  private readonly problems: Problem[] = [];
  private readonly notes: Problem[] = [];
  private last = { cell: "", moment: readMoment("") };
  private latest: { parts: (string | undefined)[]; place: number | string } = {
    parts: [],
    place: -1,
  };
  private rows = 0;
  private hasPlayers = false;

  constructor(banner: Banner, options: LogOptions = {}) {
    requireRoles(options.columns ?? {});
    this.calendar = new Calendar(banner.periods);
    this.options = options;
    this.named = options.columns ?? {};
    this.pools = new Pools(options.pools ?? banner.pools);
    this.reader = new ResultReader(banner);
  }

  /** Starts the next source, which has a header of its own. */
  open(source: Source): void {
    this.close();
    this.reading = new Reading(source);
  }

  /** The pull in a row, unless it is no pull, is of another pool, or has a fault for `end` to report. */
  read(row: Row): ReadPull | undefined {
    this.reading ??= new Reading({});
    const { reading } = this;
    const { line, cells } = row;
    const header = reading.rows === 0 ? this.headerAt(reading, cells) : reading.header;
    // Exports that were joined end to end repeat their header.
    if (!header || (cells[0] === header.cells[0] && cells.join() === header.cells.join()))
      return undefined;
    const { columns } = header;
    const cell = (column: number | undefined): string =>
      column === undefined ? "" : (cells[column] ?? "");
    reading.rows++;
    this.rows++;
    // A log full of faults is read on only for its pools, which are asked about first.
    if (!this.isPicked(reading, header, row) || this.problems.length === PROBLEMS_MAX)
      return undefined;

    const [date, time] = [cell(columns.date), cell(columns.time)];
    const when =
      date === "" || time === "" || date.includes(":") ? date || time : `${date} ${time}`;
    if (when !== this.last.cell) this.last = { cell: when, moment: readMoment(when) };
    const { moment } = this.last;
    const player = this.playerOf(
      reading,
      cell(columns.player),
      row.numbers?.[columns.player ?? -1],
      line,
    );
    if (player === undefined) return undefined;
    const result = this.resultOf(reading, header, cell, moment);
    if (typeof result === "string") return this.refuse("bad-row", result, line);
    const number = cell(columns.sequence);
    const sequence =
      number === ""
        ? Number.NaN
        : /\D/.test(number)
          ? (wholeNumberOf(number) ?? Number.NaN)
          : +number;
    reading.finder.add(player, line, sequence, moment);
    const id =
      columns.id === undefined ? NO_ID : idOf(reading, cell(columns.id), row.numbers?.[columns.id]);
    const { index: item } = this.results[result].item;
    return { line, player, item, source: this.sources.length, result, moment, id, sequence };
  }

  /** The header, if this row lies under it. A title can look like one, so a fuller one replaces it. */
  private headerAt(reading: Reading, cells: readonly string[]): Header | undefined {
    const found = headerOf(cells, this.named);
    const size = (header?: Header): number => Object.keys(header?.columns ?? {}).length;
    if (size(found) > size(reading.header)) {
      reading.header = found;
      return undefined;
    }
    if (!reading.header && reading.titles.push(cells.join("\n")) > TITLE_ROWS_MAX)
      throw this.noHeader(reading);
    return reading.header;
  }

  private isPicked(reading: Reading, { columns, layout }: Header, { line, cells }: Row): boolean {
    const { source } = reading;
    const isByBanner = this.options.pools !== undefined && source.pool === undefined;
    const column = columns.pool ?? (isByBanner ? columns.banner : undefined);
    const name = (column !== undefined && cells[column]) || source.pool;
    if (name === undefined) {
      reading.blanks.pool ??= line;
      return true;
    }
    reading.filled.pool = true;
    return this.pools.take(name, source.game ?? "", layout !== undefined);
  }

  private resultOf(
    { source }: Reading,
    header: Header,
    cell: (column: number | undefined) => string,
    moment: Moment,
  ): number | string {
    const { columns } = header;
    const [tier, name, banner, count] = [
      cell(columns.tier),
      cell(columns.item),
      cell(columns.banner),
      cell(columns.count),
    ];
    const flag = columns.featured === undefined ? undefined : cell(columns.featured);
    const { game = "" } = source;
    const periods = this.calendar.keyAt(moment);
    const parts = [tier, name, flag, banner, count, game, periods];
    // Most rows say what the one before did, and comparing is faster than looking up.
    if (parts.every((part, i) => part === this.latest.parts[i])) return this.latest.place;
    const spelling = parts.join("\n") + (flag === undefined ? "" : "?");
    this.latest = { parts, place: this.spellings.get(spelling) ?? -1 };
    if (this.latest.place !== -1) return this.latest.place;

    const result = this.reader.read({
      tier: own(tier),
      name: own(name),
      flag,
      banner: own(banner),
      game,
      periods: this.calendar.periodsOf(periods, banner),
    });
    const pulls = count === "" ? 1 : wholeNumberOf(count);
    let place: number | string;
    if (typeof result === "string") {
      place =
        result === NO_TIER && columns.tier === undefined
          ? `No column of tiers was found among ${listOf(header.cells)}, and the banner does not list every item. Name it with --column tier=HEADING.`
          : result;
    } else if (pulls === undefined) {
      place = `Expected a whole number under ${quote(header.cells[columns.count ?? 0])}, not ${quote(count)}.`;
    } else if (this.results.length < SPELLINGS_MAX) {
      place = this.results.push({ ...result, count: pulls }) - 1;
    } else {
      const { item, isNoneOf } = result;
      const plain = `\0${item.index} ${pulls} ${Boolean(isNoneOf)}`;
      place =
        this.spellings.get(plain) ??
        this.results.push({ ...result, name: item.id, count: pulls }) - 1;
      this.spellings.set(plain, place);
    }
    if (this.spellings.size < 2 * SPELLINGS_MAX) this.spellings.set(own(spelling), place);
    this.latest.place = place;
    return place;
  }

  private playerOf(
    reading: Reading,
    cell: string,
    stored: number | undefined,
    line: number,
  ): number | undefined {
    const isBlank = cell === "" || (cell.length < 9 && NOBODY.test(cell));
    if (isBlank) reading.blanks.player ??= line;
    else reading.filled.player = this.hasPlayers = true;
    const spelling = isBlank ? (reading.source.player ?? "") : cell;
    const known = this.places.get(spelling);
    if (known !== undefined) return known;
    const name = restoreId(own(spelling), stored)?.normalize("NFKC");
    if (name === undefined) return this.refuse("rounded-ids", roundedPlayers(cell), line);
    const place = this.places.get(name) ?? this.players.push(name) - 1;
    this.places.set(name, place).set(own(spelling), place);
    return place;
  }

  /** Each fault is reported once, where it is first met. */
  private refuse(code: ProblemCode, message: string, line?: number): undefined {
    const isNew = !this.problems.some(
      (each) => each.message === message || (code !== "bad-row" && each.code === code),
    );
    if (isNew && this.problems.length < PROBLEMS_MAX)
      this.problems.push({ code, message, file: this.reading?.source.file, line });
    return undefined;
  }

  private close(): void {
    const { reading } = this;
    if (!reading) return;
    const { header, source, blanks, filled } = reading;
    if (!header && reading.titles.length > 0) throw this.noHeader(reading);
    for (const role of ["player", "pool"] as const)
      if (filled[role] && blanks[role] !== undefined)
        this.refuse("bad-row", `The ${role} is missing.`, blanks[role]);
    for (const role of ROLES) {
      const column = header?.columns[role];
      if (column !== undefined) this.columns[role] ??= header?.cells[column];
    }
    const hasIds = filled.id && !reading.areIdsRounded;
    if (
      filled.id &&
      !hasIds &&
      reading.rows > 1 &&
      !this.notes.some(({ code }) => code === "rounded-ids")
    ) {
      const message = `A spreadsheet has rounded the ids under ${quote(this.columns.id)}, so they are left out.`;
      this.notes.push({ code: "rounded-ids", message, file: source.file });
    }
    let ordering: Ordering = { hasSequence: false };
    try {
      ordering = reading.finder.ordering(
        this.options.order !== undefined || (hasIds && !reading.lacksId),
      );
    } catch (error) {
      for (const { code, message, line } of (error as ProblemError).problems)
        this.refuse(code, message, line);
    }
    this.sources.push({ ...ordering, file: source.file, layout: header?.layout, hasIds });
    this.reading = undefined;
  }

  /** What the whole log showed. Throws for what it cannot settle. */
  end(): LogSummary {
    this.close();
    const { columns, players, sources, results, rows, notes } = this;
    const file = sources.length === 1 ? sources[0].file : undefined;
    const pools = this.pools.picked();
    if (players.length > 0 && players.every(looksRounded))
      this.refuse("rounded-ids", roundedPlayers(players[0]));
    if (this.problems.length > 0) throw new ProblemError(this.problems);
    if (players.length === 0)
      throw new ProblemError({ code: "empty", message: "The log holds no pulls.", file });
    const assume = (message: string): number => notes.push({ code: "log-assumed", message, file });
    if (
      !this.hasPlayers &&
      players.length === 1 &&
      !sources[0].layout?.isOnePlayer &&
      columns.count === undefined
    )
      assume("No column names the player, so all pulls count as one player's. See --column.");
    if (this.options.pools && this.pools.isEmpty)
      assume("No column names the pool, so every pull counts. See --column.");
    const order =
      this.options.order ??
      sources.find((source) => source.order)?.order ??
      sources[0].layout?.order;
    return {
      columns,
      players,
      details: this.reader.details(notes),
      order,
      pools,
      sources,
      results,
      rows,
      notes,
    };
  }

  private noHeader({ source, titles }: Reading): ProblemError {
    const names = Object.values(this.named).filter(Boolean);
    const widest = titles
      .map((title) => title.split("\n"))
      .reduce((a, b) => (b.length > a.length ? b : a));
    const message =
      names.length > 0
        ? `No row is a header with ${listOf(names)}, and a column of tiers or items.`
        : `No column of tiers was found among ${listOf(widest)}. Name it with --column tier=HEADING.`;
    return new ProblemError({ code: "no-header", message, file: source.file });
  }
}

function roundedPlayers(id: string): string {
  return `A spreadsheet has rounded the players' ids, as in ${quote(id)}, so several may have become one. Export the log again, with that column as text.`;
}

function idOf(reading: Reading, cell: string, stored: number | undefined): ReadPull["id"] {
  const id =
    cell.length < (reading.header?.layout?.idDigits ?? 1) && !cell.includes("+")
      ? ""
      : restoreId(cell, stored);
  reading.filled.id ||= id !== "";
  reading.areIdsRounded &&= !id || looksRounded(id);
  const key = id ? keyOf(id) : NO_ID;
  reading.lacksId ||= !(key[0] >= 0);
  return key;
}

/** A count in any locale. */
function wholeNumberOf(cell: string): number | undefined {
  const readings = ([".", ","] as const).map((mark) => numberReader([], mark)(cell));
  const wholes = new Set(
    readings.filter((value) => Number.isSafeInteger(value) && Number(value) >= 0),
  );
  // Nobody writes a count with three decimals.
  return wholes.size > 0 ? Math.max(...(wholes as Set<number>)) : undefined;
}
