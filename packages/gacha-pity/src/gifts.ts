// Gifts and sparks. What a player was given is counted, so that a patch neither withholds nor repeats one.
import type { Banner } from "./banner/banner.ts";

export interface Granted {
  readonly gifts: number;
  readonly sparks: number;
  /** What those sparks cost. Each pull has earned one point. */
  readonly pointsSpent: number;
}

const NOTHING_GRANTED: Granted = { gifts: 0, sparks: 0, pointsSpent: 0 };

/** What a player has been granted after so many pulls in all, if they had `before` at some earlier pull. */
export function grantedBy(banner: Banner, pulls: number, before = NOTHING_GRANTED): Granted {
  let { sparks, pointsSpent } = before;
  let earned = 0;
  for (const { kind, first, every, limit } of banner.gifts) {
    if (kind === "spark") {
      const bought = Math.max(
        0,
        Math.min(limit - sparks, Math.floor((pulls - pointsSpent) / every)),
      );
      sparks += bought;
      pointsSpent += bought * every;
    } else if (pulls >= first) earned += Math.min(limit, 1 + Math.floor((pulls - first) / every));
  }
  return { gifts: Math.max(before.gifts, earned), sparks, pointsSpent };
}

/** The copies that `grantedBy` adds. */
export function giftsDue(banner: Banner, before: Granted, pulls: number): number {
  const { gifts, sparks } = grantedBy(banner, pulls, before);
  return gifts + sparks - before.gifts - before.sparks;
}
