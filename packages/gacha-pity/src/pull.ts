import { type Seed, SplitMix64 } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import type { Banner, Item } from "./banner/banner.ts";
import { advance, type Counters, giftsBy, itemChances, tierChance } from "./rules.ts";
import { countersOf, type PityState, stateOf } from "./state.ts";

/** A number from 0 up to, but not including, 1. It may ignore its arguments. */
export type Randomness = (pull: number, roll: "tier" | "item") => number;

/** Rolls that depend on the seed and the pull's number alone. Whoever learns the seed foresees them. */
export function seeded(seed: Seed): Randomness {
  return (pull, roll) => {
    const stream = SplitMix64.stream(seed, `${roll} ${pull}`);
    return fraction(stream.next(), stream.next());
  };
}

/** Rolls from the host's secure generator: pass `crypto`. */
export function secure(source: {
  getRandomValues(words: Uint32Array<ArrayBuffer>): unknown;
}): Randomness {
  const words = new Uint32Array(2);
  return () => {
    source.getRandomValues(words);
    return fraction(words[0], words[1]);
  };
}

function fraction(high: number, low: number): number {
  return ((high >>> 0) * 2 ** 21 + (low >>> 11)) / 2 ** 53;
}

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
}

/** One pull bought on its own, which no batch's floor covers. The given state is left as it was. */
export function pull(
  banner: Banner,
  state: PityState,
  random: Randomness,
): { drop: Drop; price: number; state: PityState } {
  const { drops, ...rest } = pullBatch(boughtSingly(banner), state, random);
  return { drop: drops[0], ...rest };
}

/** The banner's batch, or its next step. */
export function pullBatch(
  banner: Banner,
  state: PityState,
  random: Randomness,
): { drops: Drop[]; price: number; state: PityState } {
  const at = countersOf(banner, state);
  const { pulls, price } = banner.steps[at.step];
  const checked: Randomness = (pull, roll) => {
    const value = random(pull, roll);
    if (value >= 0 && value < 1) return value;
    const message = `Randomness must give a number from 0 up to 1, not ${value}.`;
    throw new ProblemError({ code: "bad-roll", message });
  };
  const drops = Array.from({ length: pulls }, (): Drop => {
    const { id, tier, isFeatured } = draw(banner, at, checked);
    const copy = banner.tiers[0].items.some((item) => item.isCopy && item.id === id);
    const gifts = giftsBy(banner, at.pulls) - giftsBy(banner, at.pulls - 1);
    return { tier: banner.tiers[tier].id, item: id, featured: isFeatured, copy, gifts };
  });
  return { drops, price, state: stateOf(banner, at) };
}

/** The banner for a player who never buys its batch. */
export function boughtSingly(banner: Banner): Banner {
  if (banner.single) return { ...banner, steps: [banner.single] };
  const message = "A step-up banner sells its steps, and no single pulls.";
  throw new ProblemError({ code: "no-singles", message });
}
