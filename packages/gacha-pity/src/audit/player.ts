import type { Banner, Item } from "../banner/banner.ts";
import { advance, type Counters, copyOf, freshCounters } from "../rules.ts";

/** What a log has shown so far of one player's counters, which it may have joined mid-pity. */
export class Player {
  /** Every standing that the guarantees could be in. Counts not yet known are the least possible. */
  candidates: Counters[];
  knowsMisses: boolean[];
  knowsSinceCopy = true;
  /** Whether the log has all of their pulls so far, and which of them were copies. */
  isWhole = true;
  knowsCopies = true;
  /** The coming pulls whose chances are unknown, since part of their purchase or their box is. */
  untested = 0;
  pulls = 0;
  hits = 0;
  copies = 0;
  /** `knowsMisses` as the purchase under way began. */
  private knowsHeld: readonly boolean[] = [];
  private readonly banner: Banner;

  constructor(banner: Banner, fromStart: boolean) {
    this.banner = banner;
    this.knowsMisses = banner.tiers.map(() => true);
    this.candidates = [freshCounters(banner)];
    if (!fromStart) this.forget(0);
  }

  /** Takes every counter as unknown, with so many pulls of a purchase made. */
  forget(offset: number): void {
    const { banner } = this;
    this.isWhole = false;
    this.knowsMisses = banner.tiers.map(({ missesMax }) => missesMax === 0);
    this.knowsSinceCopy = !(banner.ceiling ?? banner.softCeiling);
    // A ceiling that comes once may have been used up in the pulls that the log lacks.
    this.candidates = [{ ...freshCounters(banner), hasCopy: true, offset }];
    this.untested = canJoin(banner) ? offset && banner.steps[0].pulls - offset : Infinity;
    if (canJoin(banner)) for (const tier of banner.tiers.keys()) this.forgetGuarantees(tier);
  }

  /** After a hit of this tier that may have been any of its items. */
  forgetItem(tier: number): void {
    const { banner } = this;
    if (tier === 0) {
      this.knowsCopies = false;
      this.knowsSinceCopy = !(banner.ceiling ?? banner.softCeiling);
      for (const at of this.candidates) Object.assign(at, { sinceCopy: 0, hasCopy: true });
    }
    this.isWhole = false;
    const [{ offset, step }] = this.candidates;
    if (banner.steps[step].floor?.featured && offset > 0)
      this.untested = Math.max(this.untested, banner.steps[step].pulls - offset);
    this.forgetGuarantees(tier);
    this.merge();
  }

  /** Whether the misses that set the tier's rate on the next pull are known. */
  knowsRate(tier: number): boolean {
    const isHeld = this.banner.tiers[tier].batchRamp && this.candidates[0].offset > 0;
    return (isHeld ? this.knowsHeld : this.knowsMisses)[tier];
  }

  /** `banner` is this player's, as it is for the way that the pull was bought. */
  advance(banner: Banner, item: Item): void {
    if (this.candidates[0].offset === 0 && banner.steps[0].changesRates)
      this.knowsHeld = [...this.knowsMisses];
    for (const at of this.candidates) advance(banner, at, item);
    this.untested = Math.max(0, this.untested - 1);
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

const STANDINGS_MAX = 256;

/** Whether the log alone can show where a player stands who is joined midway. */
export function canJoin({ tiers, box, steps }: Banner): boolean {
  const standings = tiers.reduce((count, { featured }) => {
    const { guarantee = 0, lossStreak, fatePoints = 0 } = featured ?? {};
    return count * (guarantee + 1) * ((lossStreak?.winAt ?? 0) + 1) * (fatePoints + 1);
  }, 1);
  return !box && steps.length === 1 && standings <= STANDINGS_MAX;
}
