// A banner as a state machine. Draws, odds, plans and audits all follow from the functions here.
import { type Banner, type Ceiling, EPSILON, type Floor, type Item } from "./banner/banner.ts";

/** All that a banner remembers of one player. */
export interface Counters {
  pulls: number;
  /** For each tier: pulls since its last hit, featured rolls lost in a row, and its loss streak. */
  readonly misses: number[];
  readonly losses: number[];
  readonly streaks: number[];
  fatePoints: number;
  sinceCopy: number;
  hasCopy: boolean;
  /** The purchase under way, the pulls made of it, and whether they have met its floor. */
  step: number;
  offset: number;
  floorMet: boolean;
  /** The `misses` that the purchase under way began with. Empty between purchases, or if no rate holds. */
  held: readonly number[];
  /** For each item of a box, how many are gone. */
  readonly drawn: number[];
}

const NONE: readonly number[] = [];

export function freshCounters({ tiers, items, box }: Banner): Counters {
  return {
    pulls: 0,
    misses: tiers.map(() => 0),
    losses: tiers.map(() => 0),
    streaks: tiers.map(({ featured }) => featured?.lossStreak?.start ?? 0),
    fatePoints: 0,
    sinceCopy: 0,
    hasCopy: false,
    step: 0,
    offset: 0,
    floorMet: false,
    held: NONE,
    drawn: box ? items.map(() => 0) : [],
  };
}

export function copyOf(at: Counters): Counters {
  return {
    pulls: at.pulls,
    misses: at.misses.slice(),
    losses: at.losses.slice(),
    streaks: at.streaks.slice(),
    fatePoints: at.fatePoints,
    sinceCopy: at.sinceCopy,
    hasCopy: at.hasCopy,
    step: at.step,
    offset: at.offset,
    floorMet: at.floorMet,
    held: at.held,
    drawn: at.drawn.slice(),
  };
}

export function isLive(ceiling: Ceiling | undefined, at: Counters): ceiling is Ceiling {
  return ceiling !== undefined && (ceiling.repeat || !at.hasCopy);
}

export function isAtCeiling({ ceiling }: Banner, at: Counters): boolean {
  return isLive(ceiling, at) && at.sinceCopy + 1 >= ceiling.pulls;
}

/** The floor that upgrades the next pull, if one does. */
export function dueFloor({ steps }: Banner, at: Counters): Floor | undefined {
  const { floor } = steps[at.step];
  if (floor === undefined || floor.offset !== at.offset) return undefined;
  return floor.upgrade === "always" || !at.floorMet ? floor : undefined;
}

export function meets(floor: Floor, item: Item): boolean {
  return (
    item.tier < floor.tier || (item.tier === floor.tier && (item.isFeatured || !floor.featured))
  );
}

function inBox(items: readonly Item[], at: Counters, fromTier = 0): number {
  let left = 0;
  for (const item of items) if (item.tier >= fromTier) left += item.count - at.drawn[item.index];
  return left;
}

/** The misses that set the tier's rate on the next pull. */
export function ratedMisses({ tiers }: Banner, at: Counters, tier: number): number {
  return tiers[tier].batchRamp && at.held.length > 0 ? at.held[tier] : at.misses[tier];
}

/** The chance that the next pull is of this tier, where the rarer tiers have `left` so much. */
export function tierChance(banner: Banner, at: Counters, tier: number, left: number): number {
  if (left === 0) return 0;
  if (banner.box)
    return left * (inBox(banner.tiers[tier].items, at) / inBox(banner.items, at, tier));
  if (isAtCeiling(banner, at) || dueFloor(banner, at)?.tier === tier) return left;
  const { curves, slots } = banner.steps[at.step];
  const curve = ((slots.size > 0 && slots.get(at.offset)) || curves)[tier];
  const rate = curve[Math.min(ratedMisses(banner, at, tier), curve.length - 1)];
  return rate > left - EPSILON ? left : rate;
}

/** The three rules that make a hit a copy, and the three that make it featured. */
export type Promising =
  "ceiling" | "soft ceiling" | "fate points" | "floor" | "guarantee" | "loss streak";

function copyRule(banner: Banner, at: Counters): Promising | undefined {
  const { softCeiling, tiers } = banner;
  if (isAtCeiling(banner, at)) return "ceiling";
  if (isLive(softCeiling, at) && at.sinceCopy >= softCeiling.pulls) return "soft ceiling";
  return at.fatePoints >= (tiers[0].featured?.fatePoints ?? Infinity) ? "fate points" : undefined;
}

/** The rule that would spare a hit of this tier its featured roll. */
export function promisingRule(banner: Banner, at: Counters, tier: number): Promising | undefined {
  const { featured } = banner.tiers[tier];
  const forCopy = tier === 0 ? copyRule(banner, at) : undefined;
  if (forCopy || !featured) return forCopy;
  const floor = dueFloor(banner, at);
  if (floor?.featured && floor.tier === tier) return "floor";
  if (at.losses[tier] >= (featured.guarantee ?? Infinity)) return "guarantee";
  return at.streaks[tier] >= (featured.lossStreak?.winAt ?? Infinity) ? "loss streak" : undefined;
}

/** For each item of the tier, the chance that a hit of the tier is that item. */
export function itemChances(banner: Banner, at: Counters, tier: number): number[] {
  const { items, featured } = banner.tiers[tier];
  if (banner.box) {
    const left = inBox(items, at);
    return items.map(({ count, index }) => (count - at.drawn[index]) / left);
  }
  if (tier === 0 && copyRule(banner, at)) return items.map(({ copyShare }) => copyShare);
  const win = featured ? (promisingRule(banner, at, tier) ? 1 : featured.chance) : 0;
  return items.map((item) => win * item.featuredShare + (1 - win) * item.otherShare);
}

/** Calls `visit` for each item that the next pull can give. */
export function forEachOutcome(
  banner: Banner,
  at: Counters,
  visit: (item: Item, chance: number) => void,
): void {
  for (let tier = 0, left = 1; left > 0; tier++) {
    const chance = tierChance(banner, at, tier, left);
    if (chance === 0) continue;
    left -= chance;
    const shares = itemChances(banner, at, tier);
    const { items } = banner.tiers[tier];
    for (let i = 0; i < items.length; i++) if (shares[i] > 0) visit(items[i], chance * shares[i]);
  }
}

/** Moves the counters, in place, past a pull that gave this item. */
export function advance(banner: Banner, at: Counters, item: Item): void {
  const { tiers, steps, box } = banner;
  const { featured } = tiers[item.tier];
  if (featured?.lossStreak) {
    const { start, fall } = featured.lossStreak;
    const rule = promisingRule(banner, at, item.tier);
    const streak = at.streaks[item.tier];
    if (rule === "loss streak") at.streaks[item.tier] = start;
    else if (!rule)
      at.streaks[item.tier] = item.isFeatured ? Math.max(0, streak - fall) : streak + 1;
  }
  if (featured) at.losses[item.tier] = item.isFeatured ? 0 : at.losses[item.tier] + 1;
  if (featured?.fatePoints) at.fatePoints = item.isCopy ? 0 : at.fatePoints + 1;

  for (let tier = 0; tier < tiers.length; tier++)
    if (at.offset === 0 && tiers[tier].batchRamp) at.held = at.misses.slice();
  for (let tier = 0; tier < tiers.length; tier++) {
    const resets = tier === item.tier || (tier > item.tier && tiers[tier].resetByHigher);
    at.misses[tier] = resets ? 0 : at.misses[tier] + 1;
  }
  at.pulls++;
  at.sinceCopy = item.isCopy ? 0 : at.sinceCopy + 1;
  at.hasCopy ||= item.isCopy;

  if (box) {
    at.drawn[item.index]++;
    if ((box.refill === "copy" && item.isCopy) || inBox(banner.items, at) === 0) at.drawn.fill(0);
  }

  const { pulls, floor } = steps[at.step];
  at.floorMet ||= floor !== undefined && meets(floor, item);
  if (++at.offset < pulls) return;
  at.step = stepAfter(banner, at.step);
  at.offset = 0;
  at.floorMet = false;
  at.held = NONE;
}

export function stepAfter({ steps, repeatFrom }: Banner, step: number): number {
  return step + 1 < steps.length ? step + 1 : repeatFrom;
}
