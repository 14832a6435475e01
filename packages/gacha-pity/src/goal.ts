import { didYouMean, ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { type Banner, copiesOf, type Item } from "./banner/banner.ts";
import { type Granted, giftsDue } from "./gifts.ts";
import { LIMITS } from "./limits.ts";
import { roundMoney } from "./money.ts";
import { boughtSingly } from "./pull.ts";
import { type Counters, stepAfter } from "./rules.ts";
import type { StartingState } from "./state/schema.ts";
import { reachableStart } from "./state/start.ts";

export interface GoalOptions {
  /** Where the player starts. Default: empty counters. */
  readonly state?: StartingState;
  /** The items or tiers to count, in place of the banner's copies. */
  readonly items?: readonly string[];
  /** Buy one pull at a time, though the banner sells a batch. */
  readonly singles?: boolean;
}

/** What a player may spend: so much currency, or so many pulls. */
export type Budget = { readonly currency: number } | { readonly pulls: number };

export const copiesSchema = z.int().min(1).max(LIMITS.copies);
export const budgetSchema = z.union([
  z.strictObject({ currency: z.number().min(0) }),
  z.strictObject({ pulls: z.int().min(0).max(LIMITS.pulls) }),
]);

/** The totals after some purchases. */
export interface Spent {
  readonly pulls: number;
  readonly cost: number;
  readonly gifts: number;
}

/** A player who is after some items on a banner. */
export class Goal {
  readonly banner: Banner;
  readonly start: Counters;
  readonly wanted: ReadonlySet<Item>;
  private readonly granted: Granted;
  private readonly wantsGifts: boolean;

  constructor(banner: Banner, { state, items, singles }: GoalOptions = {}) {
    this.banner = singles ? boughtSingly(banner) : banner;
    ({ at: this.start, granted: this.granted } = reachableStart(this.banner, state));
    const copies = copiesOf(banner);
    this.wanted = new Set(items?.length ? items.flatMap((id) => named(banner, id)) : copies);
    this.wantsGifts = this.wanted.has(copies[0]);
  }

  /** The wanted items that are given within so many pulls from the start. */
  giftsAt(pulls: number): number {
    const { banner, start, granted } = this;
    return this.wantsGifts && pulls > 0 ? giftsDue(banner, granted, start.pulls + pulls) : 0;
  }

  /** Nothing spent, and then the totals after each purchase, without end. */
  *purchases(): Generator<Spent, never> {
    const { banner, start } = this;
    for (let step = start.step, pulls = 0, cost = 0; ; step = stepAfter(banner, step)) {
      yield { pulls, cost, gifts: this.giftsAt(pulls) };
      pulls += banner.steps[step].pulls;
      cost = roundMoney(cost + banner.steps[step].price);
    }
  }

  /** The most that the budget buys. */
  afford(given: Budget): Spent {
    const budget = validate(budgetSchema, given, { path: ["budget"], code: "bad-option" });
    let last: Spent = { pulls: 0, cost: 0, gifts: 0 };
    for (const spent of this.purchases()) {
      if ("pulls" in budget ? spent.pulls > budget.pulls : spent.cost > budget.currency) break;
      if (spent.pulls > LIMITS.pulls) {
        const message = `The budget buys more than the limit of ${LIMITS.pulls} pulls.`;
        throw new ProblemError({ code: "too-large", message });
      }
      last = spent;
    }
    return last;
  }
}

function named({ items, tiers }: Banner, id: string): readonly Item[] {
  const alike = items.filter((each) => each.id === id);
  const found = alike.length > 0 ? alike : tiers.find((tier) => tier.id === id)?.items;
  if (found) return found;
  const ids = [...items, ...tiers].map((each) => each.id);
  const message = `The banner has no item or tier ${quote(id)}.${didYouMean(id, ids)}`;
  throw new ProblemError({ code: "bad-id", message });
}
