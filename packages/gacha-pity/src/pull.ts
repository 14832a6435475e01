import type { RandomGenerator } from "@tickwork/determinism";
import { ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import { type Banner, copiesOf, hasBatch, type Item } from "./banner/banner.ts";
import { giftsDue, grantedBy } from "./gifts.ts";
import { LIMITS } from "./limits.ts";
import { checkedRolls, type Randomness, seeded, seedSchema } from "./luck.ts";
import { roundMoney } from "./money.ts";
import { advance, type Counters, itemChances, tierChance } from "./rules.ts";
import { type Progress, progressOf } from "./state/fit.ts";
import { EMPTY_STATE, type PityState, type StartingState } from "./state/schema.ts";
import { stateOf } from "./state/state.ts";

/** Makes one pull, and moves the counters in place. */
export function draw(banner: Banner, at: Counters, random: Randomness): Item {
  const roll = random(at.pulls + 1, "tier");
  let tier = 0;
  for (let left = 1; ; tier++) {
    left -= tierChance(banner, at, tier, left);
    if (roll < 1 - left) break;
  }
  const { items } = banner.tiers[tier];
  const item =
    items[items.length > 1 ? pick(itemChances(banner, at, tier), random(at.pulls + 1, "item")) : 0];
  advance(banner, at, item);
  return item;
}

function pick(chances: readonly number[], roll: number): number {
  let reached = 0;
  for (let i = 0; i < chances.length; i++) {
    reached += chances[i];
    if (roll < reached) return i;
  }
  // The chances can sum to a hair under 1.
  return chances.findLastIndex((chance) => chance > 0);
}

export interface Drop {
  readonly tier: string;
  readonly item: string;
  readonly featured: boolean;
  readonly copy: boolean;
  /** Extra copies that a gift or spark adds to this pull. */
  readonly gifts: number;
  /** The item that those copies are, if there are any. */
  readonly giftItem?: string;
}

/** One pull bought on its own, which no batch's floor covers. The given state is left as it was. */
export function pull(
  banner: Banner,
  state: StartingState,
  random: Randomness | RandomGenerator,
): { drop: Drop; price: number; state: PityState } {
  const singly = boughtSingly(banner);
  const progress = progressOf(banner, state);
  const { drops, price } = buy(singly, progress, checkedRolls(random));
  return { drop: drops[0], price, state: stateOf(banner, progress) };
}

/** The banner's batch, or its next step. */
export function pullBatch(
  banner: Banner,
  state: StartingState,
  random: Randomness | RandomGenerator,
): { drops: Drop[]; price: number; state: PityState } {
  if (!hasBatch(banner)) {
    const message = 'This banner sells no batch. Use pull, or give the banner a "batch".';
    throw new ProblemError({ code: "no-batch", message });
  }
  const progress = progressOf(banner, state);
  return { ...buy(banner, progress, checkedRolls(random)), state: stateOf(banner, progress) };
}

/** Makes the next purchase, and moves `progress` in place. */
function buy(
  banner: Banner,
  progress: Progress,
  random: Randomness,
): { drops: Drop[]; price: number } {
  const { at } = progress;
  const { pulls, price } = banner.steps[at.step];
  const copies = new Set(copiesOf(banner).map(({ id }) => id));
  const [giftItem] = copies;
  const drops = Array.from({ length: pulls }, (): Drop => {
    const { id, tier, isFeatured } = draw(banner, at, random);
    const gifts = giftsDue(banner, progress.granted, at.pulls);
    progress.granted = grantedBy(banner, at.pulls, progress.granted);
    const drop = { tier: banner.tiers[tier].id, item: id, featured: isFeatured };
    return { ...drop, copy: copies.has(id), gifts, ...(gifts > 0 && { giftItem }) };
  });
  return { drops, price };
}

export interface PullList {
  readonly seed: number | string;
  /** `pull` counts on from the starting state, and `purchase` from 1. */
  readonly drops: readonly (Drop & { readonly pull: number; readonly purchase: number })[];
  readonly cost: number;
  /** With gifts and sparks. */
  readonly copies: number;
  readonly state: PityState;
}

const listSchema = z.object({
  seed: seedSchema.default(1),
  pulls: z.int().min(0).max(LIMITS.span).optional(),
});

/**
 * What `pull` or `pullBatch` gives with `seeded(seed)`, for as many whole purchases as fit in `pulls`.
 * The default is ten pulls, or the first purchase if that is larger.
 */
export function listPulls(
  given: Banner,
  options: {
    readonly seed?: number | string;
    readonly pulls?: number;
    readonly state?: StartingState;
    readonly singles?: boolean;
  } = {},
): PullList {
  const banner = options.singles ? boughtSingly(given) : given;
  const progress = progressOf(banner, options.state ?? EMPTY_STATE);
  const next = (): number => banner.steps[progress.at.step].pulls;
  const asked = validate(listSchema, options, { code: "bad-option" });
  const { seed, pulls = Math.max(10, next()) } = asked;
  const [random, before] = [seeded(seed), progress.at.pulls];
  const drops: PullList["drops"][number][] = [];
  let [cost, copies] = [0, 0];
  for (let purchase = 1; drops.length + next() <= pulls; purchase++) {
    const bought = buy(banner, progress, random);
    cost = roundMoney(cost + bought.price);
    for (const drop of bought.drops) {
      drops.push({ pull: before + drops.length + 1, purchase, ...drop });
      copies += Number(drop.copy) + drop.gifts;
    }
  }
  return { seed, drops, cost, copies, state: stateOf(banner, progress) };
}

/** The banner for a player who never buys its batch. */
export function boughtSingly(banner: Banner): Banner {
  if (banner.single) return { ...banner, steps: [banner.single] };
  const message = "A step-up banner sells its steps, and no single pulls.";
  throw new ProblemError({ code: "no-singles", message });
}
