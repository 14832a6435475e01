import { type Problem, ProblemError, quote } from "@tickwork/documents";
import { idOf } from "./ids.ts";
import type { Order } from "./order.ts";
import type { LogSummary, ReadPull } from "./pull-log.ts";
import { type Compare, FIELDS, type Shelf, Sorter } from "./sorter.ts";
import { countOf, listOf } from "./words.ts";

/** The next pull of a player. One object is used again for each. */
export interface Turn {
  player: number;
  /** Its place among the player's pulls, from 0. */
  nth: number;
  result: number;
  source: number;
  line: number;
  /** In seconds, or 0 if the log has no times. */
  time: number;
  /** Seconds since the player's last pull. */
  pause: number;
  /** The pulls that the log lacks just before it, or NaN if it lacks some but cannot say how many. */
  skipped: number;
}

// A record's fields. Once the dates' reading is settled, the second one's place holds the row's rank.
const [PLAYER, TIME, RANK, ID_HIGH, ID_LOW, SEQUENCE, PLACE, RESULT] = [0, 1, 2, 3, 4, 5, 6, 7];
/** A place is a source and a line in it. */
const LINES = 2 ** 32;
const HOUR = 3600;
const GAPS_SHOWN = 5;

/** A field that is NaN orders nothing. */
const byId: Compare = (a, i, b, j) =>
  a[i] - b[j] ||
  Number(Number.isNaN(a[i + ID_HIGH])) - Number(Number.isNaN(b[j + ID_HIGH])) ||
  a[i + ID_HIGH] - b[j + ID_HIGH] ||
  a[i + ID_LOW] - b[j + ID_LOW] ||
  a[i + PLACE] - b[j + PLACE];
const byIdInTime: Compare = (a, i, b, j) =>
  a[i] - b[j] || a[i + TIME] - b[j + TIME] || byId(a, i, b, j);
const byTime =
  (way: number): Compare =>
  (a, i, b, j) =>
    a[i] - b[j] ||
    a[i + TIME] - b[j + TIME] ||
    a[i + SEQUENCE] - b[j + SEQUENCE] ||
    way * (a[i + RANK] - b[j + RANK]);
const byRank: Compare = (a, i, b, j) => a[i] - b[j] || a[i + RANK] - b[j + RANK];
const [FORWARDS, TIES_REVERSED] = [byTime(1), byTime(-1)];

/** Each player's pulls, oldest first and each once, however the log's files had them. */
export class History {
  /** Whether only the order of the rows puts pulls of one moment in order. */
  hasOpenTies = false;
  /** Whether the game's own unbroken pull numbers show that no pull is missing or there twice. */
  isProvenWhole = false;
  /** Whether an id or a number would show a pull that is there twice. */
  showsRepeats = false;
  private readonly shelves: () => Shelf;
  private sorter: Sorter;
  private compare = FORWARDS;
  private log!: LogSummary;
  private isCounted = false;
  private readonly record = new Float64Array(FIELDS);
  /** Each player's least and greatest pull number. */
  private readonly spans: [number, number][] = [];
  private readonly repeats = { count: 0, names: new Set<string>(), first: 0 };

  constructor(shelves: () => Shelf) {
    this.shelves = shelves;
    this.sorter = new Sorter(shelves());
  }

  add({ player, moment, id, sequence, source, line, result }: ReadPull): void {
    const { record, spans } = this;
    record[PLAYER] = player;
    record[TIME] = moment[0];
    record[RANK] = moment[1];
    record[ID_HIGH] = id[0];
    record[ID_LOW] = id[1];
    record[SEQUENCE] = sequence;
    record[PLACE] = source * LINES + line;
    record[RESULT] = result;
    this.sorter.add(record);
    spans[player] ??= [sequence, sequence];
    if (sequence < spans[player][0]) spans[player][0] = sequence;
    if (sequence > spans[player][1]) spans[player][1] = sequence;
  }

  /** Puts the pulls in order, and gives what it found missing or repeated. Throws for what it cannot settle. */
  settle(log: LogSummary, given: Order | undefined, isTally: boolean): Problem[] {
    this.log = log;
    const { sources } = log;
    const used = new Set<number>();
    let [rows, numbered, identified] = [0, 0, 0];
    this.sorter.update((records, at) => {
      const index = Math.floor(records[at + PLACE] / LINES);
      const { reading, hasSequence, hasIds, order, layout } = sources[index];
      const line = records[at + PLACE] - index * LINES;
      const isNewest = (given ?? order ?? layout?.order ?? log.order) === "newest";
      records[at + TIME] = reading === undefined ? 0 : records[at + TIME + reading];
      records[at + RANK] = index * LINES + (isNewest ? LINES - 1 - line : line);
      if (!hasSequence) records[at + SEQUENCE] = Number.NaN;
      if (!hasIds) records[at + ID_HIGH] = Number.NaN;
      rows++;
      used.add(index);
      numbered += Number(hasSequence);
      identified += Number(!Number.isNaN(records[at + ID_HIGH]));
    });
    if (isTally) {
      this.compare = byRank;
      return [];
    }
    const byIds = identified > 0 ? this.dropRepeatedIds() : undefined;
    this.compare = given ? byRank : (identified === rows && byIds) || FORWARDS;
    this.isCounted = numbered > 0 && !this.countsAllPlayers(rows);
    this.hasOpenTies = this.compare === FORWARDS && numbered < rows;
    this.showsRepeats = identified === rows || numbered === rows;
    this.isProvenWhole =
      this.isCounted && numbered === rows && ![...used].some((i) => sources[i].layout?.numbersRows);
    return this.survey();
  }

  forEach(visit: (turn: Turn) => void, { reversesTies = false } = {}): void {
    this.walk(reversesTies ? TIES_REVERSED : this.compare, visit);
  }

  /** Where a turn stands in its file. */
  placeOf({ source, line }: { source: number; line: number }): { file?: string; line: number } {
    return { file: this.log.sources[source].file, line };
  }

  /** One count for all players has holes in each player's numbers that are no gaps. */
  private countsAllPlayers(rows: number): boolean {
    let [least, most, spanned] = [Infinity, -Infinity, 0];
    for (const [low, high] of this.spans)
      [least, most, spanned] = [
        Math.min(least, low),
        Math.max(most, high),
        spanned + high - low + 1,
      ];
    return (
      spanned > 1.5 * rows &&
      this.spans.length > 1 &&
      Math.abs((most - least + 1) / this.log.rows - 1) < 0.05
    );
  }

  /** Gives the order that the ids allow, if they rise with time. */
  private dropRepeatedIds(): Compare | undefined {
    const kept = new Sorter(this.shelves(), byId);
    const last = new Float64Array(FIELDS).fill(Number.NaN);
    let [steps, backwards, furthestBack, areNumbers] = [0, 0, 0, true];
    this.sorter.forEach(byId, (records, at) => {
      const high = records[at + ID_HIGH];
      const isSamePlayer = records[at] === last[PLAYER];
      const pause = records[at + TIME] - last[TIME];
      if (isSamePlayer && high === last[ID_HIGH] && records[at + ID_LOW] === last[ID_LOW]) {
        // Two exports of one pull may be in two time zones.
        const isSameTime = pause % (HOUR / 4) === 0 && Math.abs(pause) <= 26 * HOUR;
        this.repeat(
          "id",
          idOf(high, last[ID_LOW]),
          last,
          records,
          at,
          isSameTime || last[TIME] * records[at + TIME] === 0,
        );
        return;
      }
      areNumbers &&= high >= 0;
      if (isSamePlayer && pause !== 0) steps++;
      if (isSamePlayer && pause < 0)
        [backwards, furthestBack] = [backwards + 1, Math.max(furthestBack, -pause)];
      for (let field = 0; field < FIELDS; field++) last[field] = records[at + field];
      kept.add(last);
    });
    this.sorter = kept;
    if (!areNumbers || backwards > steps / 4) return undefined;
    // Clocks go back an hour in autumn, and ids do not.
    return furthestBack > HOUR ? byIdInTime : byId;
  }

  /** Counts a row that repeats an earlier one. Throws if the two differ. */
  private repeat(
    role: "id" | "sequence",
    name: string | undefined,
    earlier: Float64Array,
    records: Float64Array,
    at: number,
    isSameTime: boolean,
  ): void {
    const { results, columns } = this.log;
    const [one, other] = [results[earlier[RESULT]], results[records[at + RESULT]]];
    const place = records[at + PLACE];
    // Exports in two languages have two names for one drop.
    const isSameSource = Math.floor(place / LINES) === Math.floor(earlier[PLACE] / LINES);
    if (
      !isSameTime ||
      one.item.tier !== other.item.tier ||
      (isSameSource && one.item !== other.item)
    )
      throw new ProblemError({
        code: "repeated-ids",
        ...this.at(place),
        message: `This ${quote(other.name)} has the same ${quote(columns[role])} as another pull, the ${quote(one.name)} at ${this.text(earlier[PLACE])}. If a spreadsheet rounded that column, or it does not tell pulls apart, leave it out with --column ${role}=`,
      });
    if (this.repeats.count++ === 0) this.repeats.first = place;
    if (name !== undefined && this.repeats.names.size < 3) this.repeats.names.add(name);
  }

  /** The first walk, which alone reports repeats and gaps. */
  private survey(): Problem[] {
    const notes: Problem[] = [];
    let gaps = 0;
    this.walk(
      this.compare,
      () => {},
      (turn, from, to) => {
        if (++gaps > GAPS_SHOWN) return;
        const missing = Number.isNaN(turn.skipped)
          ? "pulls are"
          : `${countOf(turn.skipped, "pull")} ${turn.skipped === 1 ? "is" : "are"}`;
        notes.push({
          code: "log-gap",
          ...this.placeOf(turn),
          message: `A gap: ${quote(this.log.columns.sequence)} goes from ${from} to ${to}, so ${missing} missing. The counters of ${quote(this.log.players[turn.player])} count as unknown after it.`,
        });
      },
    );
    if (gaps > GAPS_SHOWN)
      notes.push({ code: "log-gap", message: `There are ${gaps - GAPS_SHOWN} more gaps.` });
    const { count, names, first } = this.repeats;
    const which = names.size > 0 ? `, such as ${listOf(names, String)}` : "";
    const message = `${countOf(count, "row")} repeated the id or number of another${which}. Each pull counts once.`;
    return count > 0 ? [{ code: "repeated-ids", ...this.at(first), message }, ...notes] : notes;
  }

  private walk(
    compare: Compare,
    visit: (turn: Turn) => void,
    onGap?: (turn: Turn, from: number, to: number) => void,
  ): void {
    const { results } = this.log;
    const turn: Turn = {
      player: -1,
      nth: 0,
      result: 0,
      source: 0,
      line: 0,
      time: 0,
      pause: 0,
      skipped: 0,
    };
    const last = new Float64Array(FIELDS);
    /** Some exports count each banner's pulls apart. */
    const counts = new Map<string, number>();
    this.sorter.forEach(compare, (records, at) => {
      const isFirst = records[at] !== turn.player;
      const [sequence, place, result] = [
        records[at + SEQUENCE],
        records[at + PLACE],
        records[at + RESULT],
      ];
      const pause = isFirst ? 0 : records[at + TIME] - turn.time;
      const source = Math.floor(place / LINES);
      const [banner, before] = [results[result].banner, results[turn.result].banner];
      let skipped = 0;
      if (isFirst) {
        counts.clear();
      } else if (sequence !== last[SEQUENCE] + 1) {
        if (pause === 0 && sequence === last[SEQUENCE] && banner === before) {
          if (onGap) this.repeat("sequence", String(sequence), last, records, at, true);
          return;
        }
        const isOrdered =
          compare === byRank || !Number.isNaN(records[at + ID_HIGH] + last[ID_HIGH]);
        const isNumbered = records[at + TIME] === 0 && !Number.isNaN(sequence + last[SEQUENCE]);
        if (pause === 0 && source !== turn.source && !isOrdered && !isNumbered)
          throw this.overlap(last[PLACE], place);
        if (banner !== before) counts.set(before, last[SEQUENCE]);
        const startsAgain =
          sequence <= 1 || (banner !== before && sequence === (counts.get(banner) ?? 0) + 1);
        if (this.isCounted && !Number.isNaN(sequence + last[SEQUENCE])) {
          if (startsAgain) this.isProvenWhole = false;
          else
            skipped =
              banner === before && sequence > last[SEQUENCE]
                ? sequence - last[SEQUENCE] - 1
                : Number.NaN;
        }
      }
      turn.nth = isFirst ? 0 : turn.nth + 1;
      turn.player = records[at];
      turn.result = result;
      turn.source = source;
      turn.line = place - source * LINES;
      turn.time = records[at + TIME];
      turn.pause = pause;
      turn.skipped = skipped;
      if (skipped !== 0) onGap?.(turn, last[SEQUENCE], sequence);
      for (let field = 0; field < FIELDS; field++) last[field] = records[at + field];
      visit(turn);
    });
  }

  private overlap(earlier: number, place: number): ProblemError {
    const message = `This player also has a pull at ${this.text(earlier)}, and no id or time tells which came first or whether they are one. Remove the overlap, or join the files in order.`;
    return new ProblemError({ code: "log-overlap", ...this.at(place), message });
  }

  private at(place: number): { file?: string; line: number } {
    return this.placeOf({ source: Math.floor(place / LINES), line: place % LINES });
  }

  private text(place: number): string {
    const { file, line } = this.at(place);
    return `${file}:${line}`;
  }
}
