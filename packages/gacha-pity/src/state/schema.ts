import * as z from "zod";

const count = z.int().min(0);

const tier = z.strictObject({
  id: z.string(),
  misses: count.default(0),
  losses: count.default(0),
  streak: count.optional(),
});

const keptTier = tier.extend({ pityGroup: z.string() });

const first = z.strictObject({
  version: z.literal(1),
  pulls: count.default(0),
  tiers: z.array(tier).default([]),
  fatePoints: count.default(0),
  sinceCopy: count.default(0),
  hasCopy: z.boolean().default(false),
  step: count.default(0),
  drawn: z.array(z.strictObject({ id: z.string(), count })).default([]),
});

const second = first.extend({
  version: z.literal(2),
  banner: z.string(),
  /** Tells apart two banners that have one name and no id. */
  copy: z.string().optional(),
  pityGroup: z.string(),
  /** Without it, all that the banner gives for so many pulls counts as granted. */
  granted: z.strictObject({ gifts: count, sparks: count, pointsSpent: count }).optional(),
  /** Pity that this banner has no use for: that of other groups, and of tiers that it lacks. */
  kept: z.array(keptTier).default([]),
});

export const stateSchema = z.discriminatedUnion("version", [first, second]);

export type StoredState = z.output<typeof stateSchema>;
export type TierState = z.output<typeof tier>;
export type KeptTier = z.output<typeof keptTier>;
/** One player's standing on one banner: plain data to store between purchases. */
export type PityState = z.output<typeof second>;
/** A state of any version, in which counts of 0 may be left out. */
export type StartingState = z.input<typeof stateSchema>;

/** That of a player who has made no pull, on any banner. */
export const EMPTY_STATE: StartingState = { version: 1 };
