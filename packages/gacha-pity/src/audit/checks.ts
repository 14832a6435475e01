import type { Banner } from "../banner/banner.ts";
import type { Promising } from "../rules.ts";
import { ratioOf, Tally } from "./evidence.ts";

export type RuleName =
  Promising | "rate" | "ramp" | "hard pity" | "featured chance" | "items" | "gifts";

export interface Observed {
  readonly trials: number;
  readonly hits: number;
  readonly expected: number;
}

export interface Verdict extends Observed {
  readonly tier: string;
  readonly rule: RuleName;
  readonly outcome: "passed" | "failed" | "untested";
  /** Pulls that the rule makes impossible. */
  readonly impossible: number;
  /** Of a rate: the least false-alarm rate of the whole audit at which it would fail. */
  readonly pValue?: number;
  /** By pull number since the last hit, or by item. */
  readonly parts: readonly (Observed & { readonly of: number | string })[];
  /** Of a rate that failed: the part that is furthest off. */
  readonly worst?: number | string;
}

const TRIALS_MIN = 20;

/** Whether there were trials enough that to pass them says something: 20, and a hit to be expected. */
export function isEnough(parts: readonly Observed[]): boolean {
  const total = (key: keyof Observed): number => parts.reduce((all, part) => all + part[key], 0);
  return total("trials") >= TRIALS_MIN && total("expected") >= 1;
}

/** What a log has shown of one rule. A promise is a rule whose every trial must hit. */
export class Check {
  impossible = 0;
  readonly tier: string;
  readonly rule: RuleName;
  private readonly partCount: number;
  private readonly parts = new Map<number | string, Tally>();

  /** `partCount` is fixed before the log is read, as the false-alarm rate needs. A promise has 0. */
  constructor(tier: string, rule: RuleName, partCount: number) {
    this.tier = tier;
    this.rule = rule;
    this.partCount = partCount;
  }

  get isRate(): boolean {
    return this.partCount > 0;
  }

  add(part: number | string, chance: number, isHit: boolean, times = 1): void {
    let tally = this.parts.get(part);
    if (!tally) {
      tally = new Tally();
      this.parts.set(part, tally);
    }
    tally.add(chance, isHit, times);
  }

  verdict(falseAlarm: number, rateChecks: number): Verdict {
    const parts = [...this.parts]
      .map(([of, { trials, hits, expected }]) => ({ of, trials, hits, expected }))
      .sort((a, b) => Number(a.of) - Number(b.of) || 0);
    const total = (key: keyof Observed): number => parts.reduce((all, part) => all + part[key], 0);
    // Each draw from a pool is a trial for every item in it, and a hit for one.
    const trials = total(this.rule === "items" ? "hits" : "trials");
    const { ratio, worst } = this.evidence();
    const pValue = this.isRate && trials > 0 ? Math.min(1, rateChecks / ratio) : undefined;
    const isOff = pValue !== undefined && pValue <= falseAlarm;
    const isTested = this.isRate
      ? isEnough([{ trials, hits: 0, expected: total("expected") }])
      : trials > 0;
    const { tier, rule, impossible } = this;
    return {
      tier,
      rule,
      outcome: isOff || impossible > 0 ? "failed" : isTested ? "passed" : "untested",
      trials,
      hits: total("hits"),
      expected: total("expected"),
      impossible,
      pValue,
      parts: this.isRate ? parts : [],
      worst: isOff ? worst : undefined,
    };
  }

  /** Half the weight goes to a fault in all the parts alike, and half to a fault in any one. */
  private evidence(): { ratio: number; worst?: number | string } {
    const each = [...this.parts].map(([of, tally]) => ({ of, ratio: ratioOf([tally]) }));
    const single = each.reduce((all, { ratio }) => all + ratio, 0) / this.partCount;
    const ratio = this.rule === "items" ? single : (single + ratioOf([...this.parts.values()])) / 2;
    return { ratio, worst: each.sort((a, b) => b.ratio - a.ratio || 0)[0]?.of };
  }
}

/** For each tier, a check of every rule that it has. */
export function checksOf(banner: Banner): Map<RuleName, Check>[] {
  return banner.tiers.map(({ id, items, featured, ramp, batchRamp, hardPity, missesMax }, tier) => {
    const hasRate = tier < banner.tiers.length - 1;
    const flat = Math.min(missesMax + 1, batchRamp?.pulls ?? (ramp[0]?.from ?? Infinity) - 1);
    const rates: [RuleName, number | false][] = [
      ["rate", hasRate && flat],
      ["ramp", hasRate && missesMax + 1 - flat],
      ["featured chance", featured !== undefined && 1],
      ["items", items.length > (featured ? 2 : 1) && items.length],
    ];
    const promises: [RuleName, unknown][] = [
      ["hard pity", hardPity],
      ["guarantee", featured?.guarantee],
      ["loss streak", featured?.lossStreak],
      ["fate points", featured?.fatePoints],
      ["floor", banner.steps.some(({ floor }) => floor?.tier === tier)],
      ["ceiling", tier === 0 && banner.ceiling],
      ["soft ceiling", tier === 0 && banner.softCeiling],
      ["gifts", tier === 0 && banner.gifts.length],
    ];
    const checks = [
      ...rates.flatMap(([rule, parts]) => (parts ? new Check(id, rule, parts) : [])),
      ...promises.flatMap(([rule, has]) => (has ? new Check(id, rule, 0) : [])),
    ];
    return new Map(checks.map((check) => [check.rule, check]));
  });
}
