import { ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import type { Banner, Item } from "../banner/banner.ts";
import { boughtSingly } from "../pull.ts";
import { dueFloor, isAtCeiling, itemChances, promisingRule, tierChance } from "../rules.ts";
import { type Check, checksOf, type RuleName, type Verdict } from "./checks.ts";
import { Player, standingsOf } from "./player.ts";
import { DETAIL, type Detail, type LoggedPull } from "./pull-log.ts";

export interface AuditOptions {
  /** The most that the chance of failing an honest log may be. Default 0.01. */
  readonly falseAlarm?: number;
  /** Each player's first pull in the log is their first on the banner, with empty counters. */
  readonly fromStart?: boolean;
  readonly singles?: boolean;
  /** For each tier, how much the log tells of its hits: a `PullLog`'s `details`. */
  readonly details: readonly Detail[];
}

export interface Audit {
  readonly passed: boolean;
  readonly pulls: number;
  readonly players: number;
  readonly falseAlarm: number;
  readonly rules: readonly Verdict[];
  readonly impossibleCount: number;
  /** The first thousand. */
  readonly impossible: readonly {
    readonly line: number;
    readonly player: number;
    readonly rule: RuleName;
    readonly message: string;
  }[];
}

const LISTED_MAX = 1000;
const STANDINGS_MAX = 256;

/** Holds pulls, given oldest first, to a banner's rules. Its memory follows players, not pulls. */
export class Auditor {
  private readonly banner: Banner;
  private readonly options: AuditOptions & { readonly falseAlarm: number };
  private readonly checks: Map<RuleName, Check>[];
  /** For each tier, whether the log tells enough to follow its guarantees. */
  private readonly follows: boolean[];
  private readonly players: Player[] = [];
  private readonly impossible: Audit["impossible"][number][] = [];
  private impossibleCount = 0;
  private pulls = 0;

  constructor(given: Banner, options: AuditOptions) {
    const banner = options.singles ? boughtSingly(given) : given;
    const falseAlarm = validate(z.number().gt(0).lt(1).default(0.01), options.falseAlarm, {
      path: ["falseAlarm"],
      code: "bad-option",
    });
    this.follows = banner.tiers.map(({ items }, tier) => {
      const copyIsOneOfMany = tier === 0 && items.some((item) => item.isCopy !== item.isFeatured);
      const needed = banner.box || copyIsOneOfMany ? DETAIL.item : DETAIL.featured;
      return options.details[tier] >= needed;
    });
    const tiers = banner.tiers.map((tier, i) =>
      this.follows[i] ? tier : { ...tier, featured: undefined },
    );
    this.banner = { ...banner, tiers };
    this.options = { ...options, falseAlarm };
    this.checks = checksOf(banner);
    this.requireAuditable();
  }

  private requireAuditable(): void {
    const { ceiling, box, steps } = this.banner;
    const refuse = (message: string): ProblemError =>
      new ProblemError({ code: "not-auditable", message });
    const needsItems = (tier: number): boolean =>
      box !== undefined ||
      (tier === 0 && ceiling !== undefined) ||
      steps.some(({ floor }) => floor?.featured && floor.tier === tier);
    if (this.follows.some((follows, tier) => !follows && needsItems(tier)))
      throw refuse(
        "This banner's rates depend on which items dropped, so the log must name them as the banner does.",
      );
    if (
      !this.options.fromStart &&
      (box || steps.length > 1 || standingsOf(this.banner) > STANDINGS_MAX)
    )
      throw refuse(
        "A player cannot be joined midway on this banner. If the log has every first pull, say that it is from the start.",
      );
  }

  add(pull: LoggedPull): void {
    this.players[pull.player] ??= new Player(this.banner, this.options.fromStart ?? false);
    const player = this.players[pull.player];
    const item = this.banner.items[pull.item];
    this.pulls++;
    const isPossible = this.testTier(player, item, pull);
    if (isPossible && this.follows[item.tier]) this.testItem(player, item, pull);
    player.advance(item);
  }

  /** Each tier is a trial, given that no rarer one hit. */
  private testTier(player: Player, item: Item, pull: LoggedPull): boolean {
    const { banner } = this;
    const [at] = player.candidates;
    let isKnown = player.knowsSinceCopy || !banner.ceiling;
    for (let tier = 0, left = 1; tier <= item.tier && tier < banner.tiers.length - 1; tier++) {
      const { id, hardPity, missesMax, ramp } = banner.tiers[tier];
      const chance = tierChance(banner, at, tier, left) / left;
      const [isHit, nth] = [tier === item.tier, at.misses[tier] + 1];
      const part = Math.min(nth, missesMax + 1);
      isKnown &&= player.knowsMisses[tier];
      let rule: RuleName = ramp.length > 0 && part >= ramp[0].from ? "ramp" : "rate";
      if (nth >= (hardPity ?? Infinity)) rule = "hard pity";
      if (dueFloor(banner, at)?.tier === tier) rule = "floor";
      if (isAtCeiling(banner, at)) rule = "ceiling";
      const check = this.checks[tier].get(rule) as Check;
      // Unknown counts are the least possible, and more misses never make a hit less certain.
      if (isKnown || !check.isRate) check.add(part, chance, isHit);
      if (isHit ? chance === 0 && isKnown : chance === 1) {
        const since = `${player.knowsMisses[tier] ? "" : "at least "}${nth - 1}`;
        const why =
          rule === "floor" || rule === "ceiling" ? `at the ${rule}` : `after ${since} misses`;
        const fault = isHit ? "cannot drop" : "was certain";
        this.flag(
          pull,
          check,
          `${quote(id)} ${fault} ${why}, but this is ${quote(banner.tiers[item.tier].id)}.`,
        );
        return false;
      }
      left *= 1 - chance;
    }
    return true;
  }

  private testItem(player: Player, item: Item, pull: LoggedPull): void {
    const { banner } = this;
    const { tier } = item;
    const { items, featured } = banner.tiers[tier];
    if (items.length === 1) return;
    const checks = this.checks[tier];
    const rule = promisingRule(banner, player.candidates[0], tier);
    const agree = player.candidates.every((at) => promisingRule(banner, at, tier) === rule);
    const isKnown = agree && (tier > 0 || player.knowsSinceCopy);
    const chances = itemChances(banner, player.candidates[0], tier);
    const place = item.index - items[0].index;
    const possible = agree
      ? player.candidates.filter(() => chances[place] > 0)
      : player.candidates.filter((at) => itemChances(banner, at, tier)[place] > 0);

    if (agree && rule && rule !== "ceiling" && rule !== "floor")
      checks.get(rule)?.add(0, 1, possible.length > 0);
    if (possible.length === 0) {
      const check =
        (rule && checks.get(rule)) ?? checks.get("items") ?? checks.get("featured chance");
      const why = rule ? `under the ${rule} rule` : "here";
      this.flag(pull, check as Check, `${quote(item.id)} cannot drop ${why}.`);
      return;
    }
    player.candidates = possible;
    if (!isKnown) return;
    let pool = 0;
    for (let i = 0; i < items.length; i++)
      if (items[i].isFeatured === item.isFeatured) pool += chances[i];
    if (featured && !rule)
      checks.get("featured chance")?.add(0, item.isFeatured ? pool : 1 - pool, item.isFeatured);
    const shares = this.options.details[tier] === DETAIL.item ? checks.get("items") : undefined;
    for (let i = 0; shares && chances[place] < pool && i < items.length; i++)
      if (items[i].isFeatured === item.isFeatured)
        shares.add(items[i].id, chances[i] / pool, i === place);
  }

  private flag({ line, player }: LoggedPull, check: Check, message: string): void {
    check.impossible++;
    if (++this.impossibleCount <= LISTED_MAX)
      this.impossible.push({ line, player, rule: check.rule, message });
  }

  report(): Audit {
    const { falseAlarm } = this.options;
    const checks = this.checks.flatMap((byRule) => [...byRule.values()]);
    const rateChecks = checks.filter(({ isRate }) => isRate).length;
    const rules = checks.map((check) => check.verdict(falseAlarm, rateChecks));
    return {
      passed: rules.every(({ outcome }) => outcome !== "failed"),
      pulls: this.pulls,
      players: this.players.filter(Boolean).length,
      falseAlarm,
      rules,
      impossibleCount: this.impossibleCount,
      impossible: this.impossible.toSorted((a, b) => a.line - b.line),
    };
  }
}
