import type { Banner, Item } from "../banner/banner.ts";
import { advance, type Counters, copyOf, freshCounters } from "../rules.ts";

/** What a log has shown so far of one player's counters, which it may have joined mid-pity. */
export class Player {
  /** Every standing that the guarantees could be in. Counts not yet known are the least possible. */
  candidates: Counters[];
  readonly knowsMisses: boolean[];
  knowsSinceCopy: boolean;
  private readonly banner: Banner;

  constructor(banner: Banner, fromStart: boolean) {
    this.banner = banner;
    this.knowsMisses = banner.tiers.map(({ missesMax }) => fromStart || missesMax === 0);
    this.knowsSinceCopy = fromStart || !(banner.ceiling ?? banner.softCeiling);
    // A ceiling that comes once may have been used up before the log began.
    this.candidates = [{ ...freshCounters(banner), hasCopy: !fromStart }];
    if (!fromStart) for (const tier of banner.tiers.keys()) this.forgetGuarantees(tier);
  }

  advance(item: Item): void {
    const { banner } = this;
    for (const at of this.candidates) advance(banner, at, item);
    this.knowsMisses[item.tier] = true;
    for (let tier = item.tier + 1; tier < banner.tiers.length; tier++)
      if (banner.tiers[tier].resetByHigher) this.knowsMisses[tier] = true;
    if (item.isCopy && !this.knowsSinceCopy) {
      this.knowsSinceCopy = true;
      // The copy may have come from a ceiling, which leaves a streak alone.
      if (banner.tiers[0].featured?.lossStreak) this.forgetGuarantees(0);
    }
    if (this.candidates.length > 1 && banner.tiers[item.tier].featured) this.merge();
  }

  private forgetGuarantees(tier: number): void {
    const { guarantee = 0, lossStreak, fatePoints = 0 } = this.banner.tiers[tier].featured ?? {};
    const vary = (most: number, set: (at: Counters, value: number) => unknown): void => {
      if (most === 0) return;
      this.candidates = this.candidates.flatMap((known) =>
        Array.from({ length: most + 1 }, (_, value) => {
          const at = copyOf(known);
          set(at, value);
          return at;
        }),
      );
    };
    vary(guarantee, (at, value) => at.losses.fill(value, tier, tier + 1));
    vary(lossStreak?.winAt ?? 0, (at, value) => at.streaks.fill(value, tier, tier + 1));
    vary(fatePoints, (at, value) => Object.assign(at, { fatePoints: value }));
  }

  private merge(): void {
    const byStanding = this.candidates.map(
      (at) => [`${at.losses} ${at.streaks} ${at.fatePoints}`, at] as const,
    );
    this.candidates = [...new Map(byStanding).values()];
  }
}

/** How many standings a player who joins mid-pity could be in. */
export function standingsOf({ tiers }: Banner): number {
  return tiers.reduce((count, { featured }) => {
    const { guarantee = 0, lossStreak, fatePoints = 0 } = featured ?? {};
    return count * (guarantee + 1) * ((lossStreak?.winAt ?? 0) + 1) * (fatePoints + 1);
  }, 1);
}
