import {
  didYouMean,
  foldName,
  type Problem,
  type ProblemCode,
  ProblemError,
  quote,
} from "@tickwork/documents";
import type { Banner, Item, Period } from "../banner/banner.ts";
import { GAMES, NO, wordsOf, YES } from "./layouts.ts";
import { listOf } from "./words.ts";

/** How much a row tells of a hit. */
export const DETAIL = { tier: 0, featured: 1, item: 2 } as const;
export type Detail = (typeof DETAIL)[keyof typeof DETAIL];

/** What a row says of a pull, in the log's words. `flag` is undefined where no column holds one. */
export interface Wording {
  readonly tier: string;
  readonly name: string;
  readonly flag?: string;
  readonly banner: string;
  readonly game: string;
  /** Undefined if that depends on how its date is read. */
  readonly periods?: readonly Period[];
}

export interface Result {
  readonly item: Item;
  /** What the log calls the drop, and the banner that it came from. */
  readonly name: string;
  readonly banner: string;
  /** Where it counts as featured or not only for being none of some names: those names. */
  readonly isNoneOf?: readonly string[];
  readonly isByPeriod?: boolean;
}

export const NO_TIER = "The tier is missing, and no item of the banner tells it.";

const DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven"];
const FLAGS = new Map([
  ...wordsOf(YES).map((word) => [word, true] as const),
  ...wordsOf(NO).map((word) => [word, false] as const),
]);

/** `five`, `5`, `5★`, `5-star`, `五星` and `★★★★★` are one name. */
function foldTier(name: string): string {
  const folded = foldName(name).replaceAll("\uFE0F", "");
  const bare = folded.replace(/[★☆⭐*星성]|stars?$|rank$|级$|[.,]0+$/gu, "");
  if (bare === "" && /^[★☆⭐*]+$/u.test(folded)) return String(folded.length);
  const digit = Math.max(DIGITS.indexOf(bare), [..."〇一二三四五六七"].indexOf(bare));
  return digit >= 0 ? String(digit) : bare;
}

/** What the log has shown of one tier. */
class Seen {
  detail: Detail = DETAIL.item;
  /** The log's name for the tier. */
  name?: string;
  readonly flags = new Set<boolean | "blank">();
  /** Folded names that the banner file has, the log's that it lacks, and those that they were held against. */
  readonly known = new Set<string>();
  readonly unknown = new Set<string>();
  readonly sought = new Set<string>();
  readonly bannersWithFeatured = new Set<string>();
}

/** Turns a log's words for a pull into one of the banner's items, and keeps track of how sure that is. */
export class ResultReader {
  private readonly banner: Banner;
  private readonly byName = new Map<string, Item[]>();
  private readonly seen: Seen[];

  constructor(banner: Banner) {
    this.banner = banner;
    this.seen = banner.tiers.map(() => new Seen());
    for (const item of banner.items)
      this.byName.set(foldName(item.id), [...(this.byName.get(foldName(item.id)) ?? []), item]);
  }

  /** The result, or what is wrong with the row. */
  read(wording: Wording): Result | string {
    const { tiers, items } = this.banner;
    const { tier: tierCell, name } = wording;
    const ids = tiers.map(({ id }) => id);
    const called = tierCell === "" ? undefined : this.tierCalled(tierCell, wording.game);
    if (called === -1)
      return `The banner has no tier ${quote(tierCell)}.${didYouMean(tierCell, ids) || ' List it in the "aliases" of its tier.'}`;
    const alike = this.byName.get(foldName(name)) ?? [];
    const inTier = alike.filter(({ tier }) => tier === (called ?? tier));
    const exact = inTier.filter(({ id }) => id === name);
    const [named, other] = exact.length > 0 ? exact : inTier;
    if (other && other.tier !== named.tier)
      return `The banner has ${quote(name)} in several tiers, and the row does not say which.`;
    if (!named && alike.some(({ isNamed }) => isNamed))
      return `The banner has ${quote(name)} in ${quote(ids[alike[0].tier])}, not in ${quote(tierCell)}.`;
    const tier = named?.tier ?? called;
    const result = tier === undefined ? undefined : this.inTier(tier, named, wording);
    if (result) return result;
    if (tier === undefined && !items.every(({ isNamed }) => isNamed)) return NO_TIER;
    if (name === "") return "The tier and the item are both missing.";
    return `The banner has no item ${quote(name)}.${didYouMean(
      name,
      items.map(({ id }) => id),
    )}`;
  }

  private tierCalled(cell: string, game: string): number {
    const find = (name: string): number => {
      const by = (fold: (name: string) => string): number =>
        this.banner.tiers.findIndex(({ id, aliases }) =>
          [id, ...aliases].some((each) => fold(each) === fold(name)),
        );
      return by(String) >= 0 ? by(String) : by(foldTier);
    };
    const ranks = GAMES[game]?.find((each) => find(Object.values(each).at(-1) ?? "") >= 0);
    return find(ranks && Object.hasOwn(ranks, cell) ? ranks[cell] : cell);
  }

  private inTier(
    index: number,
    named: Item | undefined,
    wording: Wording,
  ): Result | string | undefined {
    const { name, banner, periods } = wording;
    const [tier, seen] = [this.banner.tiers[index], this.seen[index]];
    seen.name ??= wording.tier || undefined;
    let isFeatured: boolean | undefined;
    let listed: string[] | undefined;
    const flag = tier.featured && wording.flag;
    if (flag) {
      isFeatured = FLAGS.get(flag.toLowerCase());
      if (isFeatured === undefined) return `Expected yes or no for "featured", not ${quote(flag)}.`;
      seen.flags.add(isFeatured);
    } else if (name !== "" && this.banner.periods.some(({ featured }) => featured[index])) {
      if (!periods)
        return "This date lies in one period or another, as its day or its month comes first. Write dates as 2025-03-01.";
      if (periods.length === 0)
        return `No period in the banner file covers this ${quote(name)}${banner ? ` from ${quote(banner)}` : ""}.`;
      if (periods.some(({ featured }) => featured[index]))
        listed = periods.flatMap(({ featured }) => featured[index] ?? []);
      isFeatured = listed?.some((each) => foldName(each) === foldName(name));
    }

    const isNamedSo =
      named &&
      (named.isFeatured === (isFeatured ?? named.isFeatured) ||
        (named.isFeatured && named.otherShare > 0));
    let pool = isNamedSo
      ? [named]
      : tier.items.filter((item) =>
          isFeatured === undefined ? !(name && item.isNamed) : item.isFeatured === isFeatured,
        );
    if (pool.length === 0) return undefined;
    const isOneKind = (): boolean => pool.every((item) => item.isFeatured === pool[0].isFeatured);
    if (flag === "" && !isOneKind()) {
      // Whether a blank means no is known only at the end of the log.
      seen.flags.add("blank");
      pool = pool.filter((item) => !item.isFeatured);
    }
    const detail = pool.length === 1 ? DETAIL.item : isOneKind() ? DETAIL.featured : DETAIL.tier;
    if (detail < seen.detail) seen.detail = detail;
    // Where the row does not say which, any that can drop stands for them all.
    const item = pool.find((each) => each.featuredShare + each.otherShare > 0) ?? pool[0];

    const isKnown = listed ? isFeatured : named !== undefined;
    const others = listed ?? tier.items.filter(({ isNamed }) => isNamed).map(({ id }) => id);
    const isByElimination = tier.featured && !flag && name !== "" && !isKnown && others.length > 0;
    if (isKnown) seen.known.add(foldName(name));
    if (item.isFeatured) seen.bannersWithFeatured.add(banner);
    if (isByElimination) {
      if (seen.unknown.size < 100) seen.unknown.add(name);
      for (const each of others) seen.sought.add(each);
    }
    const isNoneOf = isByElimination ? others : undefined;
    return { item, name: name || wording.tier, banner, isNoneOf, isByPeriod: listed !== undefined };
  }

  /** Those of these names that no pull of the tier has. */
  unseen(tier: number, names: Iterable<string>): string[] {
    return [...names].filter((name) => !this.seen[tier].known.has(foldName(name)));
  }

  tierNames(): string[] {
    return this.seen.map(({ name }, tier) => name ?? this.banner.tiers[tier].id);
  }

  /** For each tier, the least that its rows told. */
  details(notes: Problem[]): Detail[] {
    const names = this.tierNames();
    const hasFlag = (flag: boolean): boolean => this.seen.some(({ flags }) => flags.has(flag));
    return this.seen.map(({ detail, flags, sought, unknown }, tier) => {
      const note = (code: ProblemCode, fault: string): Detail => {
        notes.push({
          code,
          message: `${fault} The featured rules of ${quote(names[tier])} are untested.`,
        });
        return DETAIL.tier;
      };
      // A blank is a no only in a column that marks its yeses and nothing else.
      if (flags.has("blank") && !flags.has(true) && !flags.has(false)) return DETAIL.tier;
      if (flags.has("blank") && hasFlag(false))
        return note("featured-unknown", 'Some hits have neither yes nor no for "featured".');
      if (sought.size === 0 || this.unseen(tier, sought).length < sought.size) return detail;
      return note(
        "featured-unseen",
        `The banner file's ${listOf(sought)} never appears in the log, which has ${listOf(unknown)}. Write names as the log does.`,
      );
    });
  }

  /** Throws if the log's banners may each have featured something else, as `least` such hits on one show. */
  requireOneFeature(
    results: readonly Result[],
    counts: readonly number[],
    details: readonly Detail[],
    least: number,
  ): void {
    const strays = new Map<string, { banner: string; names: Set<string>; hits: number }>();
    for (const [i, { item, name, banner, isNoneOf, isByPeriod }] of results.entries()) {
      const isFollowed = details[item.tier] > DETAIL.tier;
      if (
        !isFollowed ||
        !isNoneOf ||
        isByPeriod ||
        this.seen[item.tier].bannersWithFeatured.has(banner)
      )
        continue;
      const stray = strays.get(`${item.tier} ${banner}`) ?? { banner, names: new Set(), hits: 0 };
      strays.set(`${item.tier} ${banner}`, {
        ...stray,
        names: stray.names.add(name),
        hits: stray.hits + counts[i],
      });
    }
    const stray = [...strays.values()].find(({ hits }) => hits >= least);
    const banners = new Set(results.map(({ banner }) => banner));
    if (!stray || banners.size < 2) return;
    throw new ProblemError({
      code: "featured-changes",
      message: `The log's banner changes (${listOf(banners)}), and ${quote(stray.banner)} gave only ${listOf(stray.names)}. What did each feature? Say so in the banner file: periods: [{ banner: ${quote(stray.banner)}, featured: [NAME] }, …]`,
    });
  }
}
