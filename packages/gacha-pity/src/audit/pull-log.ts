import {
  didYouMean,
  foldName,
  type Problem,
  ProblemError,
  quote,
  type Row,
} from "@tickwork/documents";
import type { Banner, Item } from "../banner/banner.ts";
import { type Columns, columnsOf, ROLES, type Role, requireRoles } from "./columns.ts";
import { type Order, OrderFinder } from "./order.ts";

/** How much a row tells of a hit. */
export const DETAIL = { tier: 0, featured: 1, item: 2 } as const;
export type Detail = (typeof DETAIL)[keyof typeof DETAIL];

/** Three whole numbers, so that a long log can wait on disk to be read backwards. */
export interface LoggedPull {
  readonly line: number;
  /** A place in the log's `players`. */
  readonly player: number;
  /** A place in the banner's items. */
  readonly item: number;
}

export interface LogSummary {
  /** The heading of each column that was read. */
  readonly columns: Partial<Record<Role, string>>;
  readonly players: readonly string[];
  /** For each tier, the least that any of its rows told. */
  readonly details: readonly Detail[];
  /** Undefined if the log does not show it. */
  readonly order?: Order;
}

const TITLE_ROWS_MAX = 50;
const PROBLEMS_MAX = 20;
const SPELLINGS_MAX = 10_000;
const DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven"];
const FLAGS = new Map([
  ...["true", "yes", "y", "1", "x", "wahr", "vrai", "verdadero"].map(
    (word) => [word, true] as const,
  ),
  ...["false", "no", "n", "0", "", "falsch", "faux", "falso"].map((word) => [word, false] as const),
]);

/** `five`, `5`, `5★`, `5-star` and `★★★★★` are one name. */
function foldTier(name: string): string {
  const folded = foldName(name);
  const bare = folded.replace(/[★☆*]|stars?$|\.0+$/g, "");
  if (bare === "" && /^[★☆*]+$/.test(folded)) return String(folded.length);
  return DIGITS.includes(bare) ? String(DIGITS.indexOf(bare)) : bare;
}

/** Reads the rows of an exported pull log, one at a time. */
export class PullLog {
  private readonly banner: Banner;
  private readonly named: Partial<Record<Role, string>>;
  private readonly given?: Order;
  private header?: { readonly cells: readonly string[]; readonly columns: Columns };
  private titleRows = 0;
  private readonly players = new Map<string, number>();
  private readonly details: Detail[];
  private readonly finder = new OrderFinder();
  private readonly problems: Problem[] = [];
  /** The item, or the fault, for each way that the log has written a result. */
  private readonly spellings = new Map<string, Item | string>();

  constructor(banner: Banner, options: { columns?: Record<string, string>; order?: Order } = {}) {
    requireRoles(options.columns ?? {});
    this.banner = banner;
    this.named = options.columns ?? {};
    this.given = options.order;
    this.details = banner.tiers.map(() => DETAIL.item);
  }

  /** The pull in a row, unless it is the header, lies above it, or has a fault for `end` to report. */
  read({ line, cells }: Row): LoggedPull | undefined {
    if (!this.header) {
      const columns = columnsOf(cells, this.named);
      if (columns) this.header = { cells, columns };
      else if (++this.titleRows > TITLE_ROWS_MAX) throw this.noHeader();
      return undefined;
    }
    const { columns } = this.header;
    const cell = (role: Role): string => {
      const column = columns[role];
      return column === undefined ? "" : (cells[column] ?? "");
    };
    const spelling = `${cell("tier")}\n${cell("item")}\n${cell("featured")}`;
    const item =
      this.spellings.get(spelling) ?? this.itemOf(cell("tier"), cell("item"), cell("featured"));
    if (this.spellings.size < SPELLINGS_MAX) this.spellings.set(spelling, item);
    const name = cell("player").normalize("NFKC");
    const lacksPlayer = name === "" && columns.player !== undefined;
    if (typeof item === "string" || lacksPlayer) {
      // Exports that were joined end to end repeat their header.
      if (cells.join() === this.header.cells.join()) return undefined;
      this.problems.push({
        code: "bad-row",
        line,
        message: typeof item === "string" ? item : "The player is missing.",
      });
      if (this.problems.length === PROBLEMS_MAX) throw new ProblemError(this.problems);
      return undefined;
    }
    const player = this.players.get(name) ?? this.players.size;
    if (player === this.players.size) this.players.set(name, player);
    if (!this.given)
      this.finder.add(player, line, cell("sequence"), `${cell("date")} ${cell("time")}`.trim());
    return { line, player, item: item.index };
  }

  /** What the whole log showed. Throws for its faulty rows, and for rows out of order. */
  end(): LogSummary {
    if (!this.header) throw this.noHeader();
    if (this.problems.length > 0) throw new ProblemError(this.problems);
    if (this.players.size === 0)
      throw new ProblemError({ code: "empty", message: "The log holds no pulls." });
    const { cells, columns } = this.header;
    const read = ROLES.flatMap((role) =>
      columns[role] === undefined ? [] : [[role, cells[columns[role]]]],
    );
    return {
      columns: Object.fromEntries(read),
      players: [...this.players.keys()],
      details: this.details,
      order: this.given ?? this.finder.order(),
    };
  }

  private noHeader(): ProblemError {
    const names = Object.values(this.named).map(quote);
    const message =
      names.length > 0
        ? `No row is a header with ${names.join(" and ")}, and a column of tiers or items.`
        : 'No row is a header with a column such as "tier", "rarity" or "item". Say what the columns are called.';
    return new ProblemError({ code: "no-header", message });
  }

  private itemOf(tierCell: string, name: string, flagCell: string): Item | string {
    const { tiers, items } = this.banner;
    const named =
      items.find(({ id }) => id === name) ??
      items.find(({ id }) => foldName(id) === foldName(name));
    const isCalled = (fold: (name: string) => string): number =>
      tiers.findIndex(({ id, aliases }) =>
        [id, ...aliases].some((each) => fold(each) === fold(tierCell)),
      );
    const called = [String, foldTier].map(isCalled).find((tier) => tier >= 0);
    const ids = tiers.map(({ id }) => id);
    if (tierCell !== "" && called === undefined)
      return `The banner has no tier ${quote(tierCell)}.${didYouMean(tierCell, ids) || ' List it in the "aliases" of its tier.'}`;
    if (named && named.tier !== (called ?? named.tier))
      return `The banner has ${quote(name)} in ${quote(ids[named.tier])}, not in ${quote(tierCell)}.`;
    if (named) return named;
    const unknown = `The banner has no item ${quote(name)}.${didYouMean(
      name,
      items.map(({ id }) => id),
    )}`;
    if (called === undefined)
      return name === "" ? "The tier and the item are both missing." : unknown;

    const tier = tiers[called];
    const hasFlag = tier.featured && this.header?.columns.featured !== undefined;
    const flag = hasFlag ? FLAGS.get(flagCell.toLowerCase()) : undefined;
    if (hasFlag && flag === undefined)
      return `Expected yes or no for "featured", not ${quote(flagCell)}.`;
    const pool = tier.items.filter(
      (item) => item.isFeatured === (flag ?? item.isFeatured) && !(name && item.isNamed),
    );
    if (pool.length === 0) return unknown;
    const isOneKind = pool.every((item) => item.isFeatured === pool[0].isFeatured);
    const detail = pool.length === 1 ? DETAIL.item : isOneKind ? DETAIL.featured : DETAIL.tier;
    if (detail < this.details[called]) this.details[called] = detail;
    // Where the row does not say which, any that can drop stands for them all.
    return pool.find((item) => item.featuredShare + item.otherShare > 0) ?? pool[0];
  }
}
