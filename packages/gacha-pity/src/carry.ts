// What passes from one banner to the next. Plans, economies and stored states all follow this.
import type { Banner } from "./banner/banner.ts";

/**
 * For each tier in `to`, the place in `from` of the tier whose pity it takes, or -1. Tiers pair up
 * by id, and those that are left by place, among the first `places` of `from`.
 */
export function matchTiers(
  from: readonly string[],
  to: readonly string[],
  places = from.length,
): number[] {
  return to.map((id, place) => {
    if (from.includes(id)) return from.indexOf(id);
    return place < places && !to.includes(from[place]) ? place : -1;
  });
}

/** `matchTiers` between two banners of a pity group. Their rarest tiers pair up, whatever their ids. */
export function carriedTiers(
  from: readonly string[],
  to: readonly string[],
  places = from.length,
): number[] {
  if (from.length === 0) return to.map(() => -1);
  const commoner = matchTiers(from.slice(1), to.slice(1), places - 1);
  return [0, ...commoner.map((place) => (place < 0 ? place : place + 1))];
}

/** How many values the rarest tier's misses, losses and streak can each take. */
export function pitySizes({ tiers: [{ missesMax, featured }] }: Banner): number[] {
  return [missesMax, featured?.guarantee ?? 0, featured?.lossStreak?.winAt ?? 0].map(
    (most) => most + 1,
  );
}

/** Why a banner cannot be designed to share the pity of `first`, which is called `name`. */
export function whyNotShared(banner: Banner, first: Banner, name: string): string | undefined {
  return `${pitySizes(banner)}` === `${pitySizes(first)}`
    ? undefined
    : `Its pity rules differ from those of ${name}, so it cannot share their count. Give it a "pityGroup" of its own.`;
}
