import { ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { type Banner, copiesOf, dependsOnPurchase, type Item } from "../banner/banner.ts";
import { boughtSingly } from "../pull.ts";
import {
  dueFloor,
  isAtCeiling,
  itemChances,
  promisingRule,
  ratedMisses,
  tierChance,
} from "../rules.ts";
import { type Check, checksOf, isEnough, type RuleName, type Verdict } from "./checks.ts";
import { canJoin, Player } from "./player.ts";
import type { LoggedPull } from "./pull-log.ts";
import { DETAIL, type Detail } from "./results.ts";
import { type Standing, standingsOf } from "./standing.ts";

export interface AuditOptions {
  /** The most that the chance of failing an honest log may be. Default 0.01. */
  readonly falseAlarm?: number;
  /** Each player's first pull in the log is their first on the banner, with empty counters. */
  readonly fromStart?: boolean;
  readonly singles?: boolean;
  /** For each tier, how much the log tells of its hits: a `PullLog`'s `details`. */
  readonly details: readonly Detail[];
  /** What the log calls each tier. */
  readonly tierNames?: readonly string[];
}

/** How a pull was bought, if not as part of the banner's batch or step. */
export type Purchase = "single" | "unknown";

interface AuditedPull extends LoggedPull {
  readonly source?: number;
  /** What the log calls the drop. */
  readonly name?: string;
  /** How many such pulls there were, on a banner that remembers nothing. Default 1. */
  readonly times?: number;
  readonly purchase?: Purchase;
  /** Its tier is right, but it may have been any item of that. */
  readonly isItemUnsure?: boolean;
}

export interface Audit {
  /** False only if the verdict is "failed". */
  readonly passed: boolean;
  readonly verdict: Verdict["outcome"];
  readonly pulls: number;
  readonly players: number;
  readonly falseAlarm: number;
  readonly rules: readonly Verdict[];
  readonly impossibleCount: number;
  /** The first thousand. */
  readonly impossible: readonly {
    readonly source?: number;
    readonly line: number;
    readonly player: number;
    readonly rule: RuleName;
    readonly message: string;
  }[];
}

const LISTED_MAX = 1000;

/** Holds pulls, given oldest first, to a banner's rules. Its memory follows players, not pulls. */
export class Auditor {
  /** As given, as the log lets it be followed, and the same for single pulls. */
  private readonly whole: Banner;
  private readonly banner: Banner;
  private readonly singly: Banner;
  private readonly copies: ReadonlySet<Item>;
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
    this.follows = banner.tiers.map(({ items, featured }, tier) => {
      const copyIsOneOfMany =
        tier === 0 && items.some((item) => item.isCopy !== (item.isFeatured || !featured));
      const needed = banner.box || copyIsOneOfMany ? DETAIL.item : DETAIL.featured;
      return options.details[tier] >= needed;
    });
    const tiers = banner.tiers.map((tier, i) =>
      this.follows[i] ? tier : { ...tier, featured: undefined },
    );
    this.whole = banner;
    this.banner = { ...banner, tiers };
    this.singly = banner.single ? boughtSingly(this.banner) : this.banner;
    this.copies = new Set(copiesOf(banner));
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
    if (!this.options.fromStart && !canJoin(this.banner))
      throw refuse(
        "A player cannot be joined midway on this banner. If the log has every first pull, say so with --from-start.",
      );
  }

  add(pull: AuditedPull): void {
    const { times = 1, purchase, isItemUnsure } = pull;
    this.players[pull.player] ??= new Player(this.banner, this.options.fromStart ?? false);
    const player = this.players[pull.player];
    const banner = purchase ? this.singly : this.banner;
    const item = banner.items[pull.item];
    if (times === 0) return;
    this.pulls += times;
    player.pulls += times;
    if (item.tier === 0) player.hits += times;
    if (this.copies.has(item)) player.copies += times;
    const isTested = player.untested === 0 && purchase !== "unknown";
    const isPossible = isTested && this.testTier(banner, player, item, pull);
    if (isPossible && this.follows[item.tier] && !isItemUnsure)
      this.testItem(banner, player, item, pull);
    player.advance(banner, item);
    if (isItemUnsure) player.forgetItem(item.tier);
  }

  /** Goes on with a player after pulls that the log lacks. A known number of them keeps batches in step. */
  rejoin(index: number, skipped: number): void {
    const player = this.players[index];
    const offset = (player.candidates[0].offset + skipped) % this.banner.steps[0].pulls;
    player.forget(skipped > 0 && dependsOnPurchase(this.banner) ? offset : 0);
  }

  /** Each tier is a trial, given that no rarer one hit. */
  private testTier(banner: Banner, player: Player, item: Item, pull: AuditedPull): boolean {
    const [at] = player.candidates;
    let isKnown = player.knowsSinceCopy || !banner.ceiling;
    for (let tier = 0, left = 1; tier <= item.tier && tier < banner.tiers.length - 1; tier++) {
      const { hardPity, missesMax, ramp, batchRamp } = banner.tiers[tier];
      const chance = tierChance(banner, at, tier, left) / left;
      const [isHit, nth] = [tier === item.tier, ratedMisses(banner, at, tier) + 1];
      const part = Math.min(nth, missesMax + 1);
      isKnown &&= player.knowsRate(tier);
      const isRising = batchRamp ? part > batchRamp.pulls : ramp.length > 0 && part >= ramp[0].from;
      let rule: RuleName = isRising ? "ramp" : "rate";
      if (nth >= (hardPity ?? Infinity)) rule = "hard pity";
      if (dueFloor(banner, at)?.tier === tier) rule = "floor";
      if (isAtCeiling(banner, at)) rule = "ceiling";
      const check = this.checks[tier].get(rule) as Check;
      // Unknown counts are the least possible, and more misses never make a hit less certain.
      if (isKnown || !check.isRate) check.add(part, chance, isHit, pull.times);
      if (isHit ? chance === 0 && isKnown : chance === 1) {
        const since = `${player.knowsRate(tier) ? "" : "at least "}${nth - 1}`;
        const why =
          rule === "floor" || rule === "ceiling" ? `at the ${rule}` : `after ${since} misses`;
        const fault = isHit ? "cannot drop" : "was certain";
        this.flag(
          pull,
          check,
          `${quote(this.nameOf(tier))} ${fault} ${why}, but this is ${quote(pull.name ?? this.nameOf(item.tier))}.`,
        );
        return false;
      }
      left *= 1 - chance;
    }
    return true;
  }

  private nameOf(tier: number): string {
    return this.options.tierNames?.[tier] ?? this.banner.tiers[tier].id;
  }

  private testItem(banner: Banner, player: Player, item: Item, pull: AuditedPull): void {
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
      this.flag(pull, check as Check, `${quote(pull.name ?? item.id)} cannot drop ${why}.`);
      return;
    }
    player.candidates = possible;
    if (!isKnown) return;
    let pool = 0;
    for (let i = 0; i < items.length; i++)
      if (items[i].isFeatured === item.isFeatured) pool += chances[i];
    if (featured && !rule)
      checks
        .get("featured chance")
        ?.add(0, item.isFeatured ? pool : 1 - pool, item.isFeatured, pull.times);
    const shares = this.options.details[tier] === DETAIL.item ? checks.get("items") : undefined;
    for (let i = 0; shares && chances[place] < pool && i < items.length; i++)
      if (items[i].isFeatured === item.isFeatured)
        shares.add(items[i].id, chances[i] / pool, i === place, pull.times);
  }

  private flag({ source, line, player }: AuditedPull, check: Check, message: string): void {
    check.impossible++;
    if (++this.impossibleCount <= LISTED_MAX)
      this.impossible.push({ source, line, player, rule: check.rule, message });
  }

  report(): Audit {
    const { falseAlarm } = this.options;
    const checks = this.checks.flatMap((byRule) => [...byRule.values()]);
    const rateChecks = checks.filter(({ isRate }) => isRate).length;
    const rules = checks.map((check) => check.verdict(falseAlarm, rateChecks));
    const passed = rules.every(({ outcome }) => outcome !== "failed");
    const [{ id }] = this.banner.tiers;
    const rarest = rules.filter(({ tier }) => tier === id);
    const ofRate = rarest.filter(({ rule }) => ["rate", "ramp", "hard pity"].includes(rule));
    // A banner of one tier has no rate, and only its items to test.
    const isTested =
      ofRate.length > 0 ? isEnough(ofRate) : rarest.some(({ outcome }) => outcome === "passed");
    return {
      passed,
      verdict: passed ? (isTested ? "passed" : "untested") : "failed",
      pulls: this.pulls,
      players: this.players.filter(Boolean).length,
      falseAlarm,
      rules,
      impossibleCount: this.impossibleCount,
      impossible: this.impossible.toSorted(
        (a, b) => (a.source ?? 0) - (b.source ?? 0) || a.line - b.line,
      ),
    };
  }

  /** Each player's luck and counters, in the order of their numbers. */
  standings(): Standing[] {
    return standingsOf(this.whole, this.players.filter(Boolean), this.follows[0]);
  }
}
