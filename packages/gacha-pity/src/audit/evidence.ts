// Rates are tested with likelihood ratios. If the banner's chances are true, such a ratio has a mean
// of 1 however players choose when to stop, so by Ville's inequality it ever reaches 1/α with a
// chance of at most α. That holds even for a log that is audited again as it grows.

/** The alternatives: the true odds are the stated ones times e^tilt. */
const TILTS = [0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 1.2, 2.4, 4.8].flatMap((tilt) => [
  tilt,
  -tilt,
]);

const PENDING_MAX = 256;

/** Trials, each with a chance of its own. */
export class Tally {
  trials = 0;
  hits = 0;
  expected = 0;
  /** Trials by chance, so that a logarithm is taken once for each chance and not for each trial. */
  private readonly pending = new Map<number, { trials: number }>();
  private lastChance = Number.NaN;
  private last = { trials: 0 };
  private readonly cumulants = TILTS.map(() => 0);

  add(chance: number, isHit: boolean, times: number): void {
    if (chance !== this.lastChance) {
      if (this.pending.size >= PENDING_MAX) this.settle();
      this.last = this.pending.get(chance) ?? { trials: 0 };
      this.lastChance = chance;
      this.pending.set(chance, this.last);
    }
    this.last.trials += times;
    this.trials += times;
    this.expected += chance * times;
    if (isHit) this.hits += times;
  }

  /** The log of each alternative's likelihood ratio. */
  logRatios(): number[] {
    this.settle();
    return TILTS.map((tilt, i) => tilt * this.hits - this.cumulants[i]);
  }

  private settle(): void {
    for (const [chance, { trials }] of this.pending)
      for (const [i, tilt] of TILTS.entries())
        this.cumulants[i] += trials * Math.log1p(chance * Math.expm1(tilt));
    this.pending.clear();
    this.lastChance = Number.NaN;
  }
}

/** The likelihood ratio against the stated chances, of tallies that share no trial. */
export function ratioOf(tallies: readonly Tally[]): number {
  const logs = tallies.map((tally) => tally.logRatios());
  const ratios = TILTS.map((_, i) => Math.exp(logs.reduce((all, each) => all + each[i], 0)));
  return ratios.reduce((a, b) => a + b) / TILTS.length;
}
