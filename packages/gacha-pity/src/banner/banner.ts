import type { Problem } from "@tickwork/documents";

/** A loaded banner. Treat it as opaque: only `name`, `currency` and `warnings` are promised. */
export interface Banner {
  readonly id?: string;
  readonly name: string;
  readonly currency?: string;
  /** Rules that load but can never act, and rates that do not add up. */
  readonly warnings: readonly Problem[];
  readonly pityGroup: string;
  /** What pull logs call its pity pool, and what it featured when. */
  readonly pools: readonly string[];
  readonly periods: readonly Period[];
  /** Rarest first. The last takes what is left. */
  readonly tiers: readonly Tier[];
  readonly items: readonly Item[];
  readonly ceiling?: Ceiling;
  readonly softCeiling?: Ceiling;
  readonly gifts: readonly Gift[];
  readonly box?: { readonly refill: "empty" | "copy" };
  /** What the player buys, in order. After the last comes `repeatFrom`. */
  readonly steps: readonly Step[];
  readonly repeatFrom: number;
  /** The purchase of one pull. A step-up banner has none. */
  readonly single?: Step;
}

export interface Period {
  /** The log's names for it. With none, the dates alone tell. */
  readonly banners: readonly string[];
  /** In seconds. `to` is the first moment after it. */
  readonly from: number;
  readonly to: number;
  /** For each tier, the log's names for what was featured, if the file says. */
  readonly featured: readonly (readonly string[] | undefined)[];
}

export interface Tier {
  readonly id: string;
  readonly items: readonly Item[];
  readonly featured?: Featured;
  readonly resetByHigher: boolean;
  readonly hardPity?: number;
  /** What pull logs may call it. */
  readonly aliases: readonly string[];
  readonly base: number;
  readonly ramp: Ramp;
  /** With this, a whole purchase is made at the rate of the misses that it began with. */
  readonly batchRamp?: BatchRamp;
  /** More misses than this change no chance. */
  readonly missesMax: number;
}

/** Each pull from `from` on adds `add` to the rate, until the next segment. */
export type Ramp = readonly { readonly from: number; readonly add: number }[];

/** Each `pulls` misses add `add` to the rate, and `certainAfter` times that many make it 1. */
export interface BatchRamp {
  readonly pulls: number;
  readonly add: number;
  readonly certainAfter?: number;
}

export interface Featured {
  readonly chance: number;
  /** The hit after this many losses in a row is featured. */
  readonly guarantee?: number;
  readonly lossStreak?: { readonly winAt: number; readonly start: number; readonly fall: number };
  readonly fatePoints?: number;
}

export interface Item {
  /** Two tiers may each have an item of one id. */
  readonly id: string;
  /** Its place in the banner's items. */
  readonly index: number;
  readonly tier: number;
  /** False if it stands for all of a pool whose items the file does not list. */
  readonly isNamed: boolean;
  readonly isFeatured: boolean;
  readonly isCopy: boolean;
  /** Its share of the hits that win the featured roll, that lose it, and that must be a copy. */
  readonly featuredShare: number;
  readonly otherShare: number;
  readonly copyShare: number;
  /** How many a full box holds. */
  readonly count: number;
}

export interface Ceiling {
  readonly pulls: number;
  readonly repeat: boolean;
}

/** An extra copy at pull `first`, and then `every` so many pulls, `limit` times in all. */
export interface Gift {
  readonly kind: "gift" | "spark";
  readonly first: number;
  readonly every: number;
  readonly limit: number;
}

/** For each tier, its rate by the misses so far. The last rate holds from there on. */
export type Curves = readonly (readonly number[])[];

export interface Step {
  /** Bonus pulls included. */
  readonly pulls: number;
  readonly price: number;
  readonly curves: Curves;
  /** The curves of those pulls of the step, from 0, that have rates of their own. */
  readonly slots: ReadonlyMap<number, Curves>;
  readonly changesRates: boolean;
  readonly floor?: Floor;
}

export interface Floor {
  readonly tier: number;
  readonly featured: boolean;
  readonly upgrade: "ifMissed" | "always";
  /** The pull of the step that is upgraded, from 0: the last that is paid for. */
  readonly offset: number;
}

/** Every set of curves that some pull of these steps is made on. */
export function curvesOf(steps: readonly Step[]): Curves[] {
  return [...new Set(steps)].flatMap(({ curves, slots }) => [curves, ...slots.values()]);
}

/** Whether a pull's chances depend on the purchase that it is part of. */
export function dependsOnPurchase({ steps }: Banner): boolean {
  return steps.some(({ pulls, floor, changesRates }) => floor || (pulls > 1 && changesRates));
}

/** Whether it sells a batch or steps, and not single pulls alone. */
export function hasBatch({ steps, single }: Banner): boolean {
  return steps[0] !== single;
}

/** What a player counts as a copy: the rarest tier's copies, and the same items from any other tier. */
export function copiesOf({ items }: Banner): Item[] {
  const ids = new Set(items.filter(({ isCopy }) => isCopy).map(({ id }) => id));
  return items.filter(({ id }) => ids.has(id));
}

/** Chances this close are one chance, written two ways. */
export const EPSILON = 1e-12;
