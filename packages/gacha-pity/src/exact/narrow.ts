import {
  type Banner,
  type Curves,
  curvesOf,
  type Item,
  type Step,
  type Tier,
} from "../banner/banner.ts";
import { type Counters, freshCounters } from "../rules.ts";

export interface Narrowed {
  readonly banner: Banner;
  /** For each item of the full banner, the item that stands for it. */
  readonly standIns: readonly Item[];
  readonly wanted: ReadonlySet<Item>;
  project(at: Counters): Counters;
}

/**
 * The simplest banner on which the wanted items drop as they do on this one. Commoner tiers never
 * move a rarer one, so they become one; and items that the rules treat alike become one.
 */
export function narrow(full: Banner, wanted: ReadonlySet<Item>): Narrowed {
  const wantedTiers = new Set([...wanted].map(({ tier }) => tier));
  const depth = Math.max(...wantedTiers);
  const floors = full.steps.flatMap(({ floor }) => (floor && floor.tier <= depth ? floor : []));
  const keepsFeatured = (tier: number): boolean =>
    wantedTiers.has(tier) ||
    (tier === 0 && (full.ceiling !== undefined || full.box?.refill === "copy")) ||
    floors.some((floor) => floor.featured && floor.tier === tier);

  const merged = new Map<string, { -readonly [Key in keyof Item]: Item[Key] }>();
  const standIns = full.items.map((item): Item => {
    const tier = full.box ? 0 : Math.min(item.tier, depth + 1);
    const kept = keepsFeatured(item.tier);
    const [isFeatured, isCopy] = [kept && item.isFeatured, kept && item.isCopy];
    const inBothPools = isFeatured && item.otherShare > 0;
    const id = [tier, isFeatured, isCopy, wanted.has(item), inBothPools && item.index].join();
    const shares = { featuredShare: 0, otherShare: 0, copyShare: 0, count: 0, isNamed: false };
    const standIn = merged.get(id) ?? {
      id,
      index: merged.size,
      tier,
      isFeatured,
      isCopy,
      ...shares,
    };
    merged.set(id, standIn);
    standIn.count += item.count;
    standIn.featuredShare += kept ? item.featuredShare : 0;
    standIn.otherShare = kept ? standIn.otherShare + item.otherShare : 1;
    standIn.copyShare += kept ? item.copyShare : 0;
    return standIn;
  });

  const items: Item[] = [...merged.values()];
  const tiers = full.tiers.slice(0, full.box ? 1 : depth + 2).map(
    (tier, i): Tier => ({
      ...tier,
      items: items.filter((item) => item.tier === i),
      featured: keepsFeatured(i) ? tier.featured : undefined,
      missesMax: i > depth ? 0 : tier.missesMax,
      batchRamp: i > depth ? undefined : tier.batchRamp,
    }),
  );
  const narrowed = (curves: Curves): Curves => tiers.map((_, i) => (i > depth ? [1] : curves[i]));
  const steps = full.steps.map(
    (step): Step => ({
      ...step,
      curves: narrowed(step.curves),
      slots: new Map([...step.slots].map(([offset, curves]) => [offset, narrowed(curves)])),
      floor: step.floor && step.floor.tier <= depth ? step.floor : undefined,
    }),
  );
  const usual = steps[0].curves;
  const isLikeFirst = (curves: Curves): boolean =>
    curves.every((curve, i) => curve[0] === usual[i][0]);
  const isUniform =
    floors.length === 0 &&
    curvesOf(steps).every(isLikeFirst) &&
    !tiers.some((tier) => tier.batchRamp);
  const banner: Banner = {
    ...full,
    tiers,
    items,
    softCeiling: keepsFeatured(0) ? full.softCeiling : undefined,
    ...(isUniform ? { steps: [{ ...steps[0], pulls: 1 }], repeatFrom: 0 } : { steps }),
  };

  const project = (at: Counters): Counters => {
    const { drawn } = freshCounters(banner);
    for (const [i, count] of at.drawn.entries()) drawn[standIns[i].index] += count;
    const cut = (counts: number[]): number[] => counts.slice(0, tiers.length);
    const [misses, losses, streaks] = [cut(at.misses), cut(at.losses), cut(at.streaks)];
    return { ...at, misses, losses, streaks, drawn, step: isUniform ? 0 : at.step };
  };
  return {
    banner,
    standIns,
    wanted: new Set([...wanted].map(({ index }) => standIns[index])),
    project,
  };
}
