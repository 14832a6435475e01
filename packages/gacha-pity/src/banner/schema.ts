import { numberReader, quote } from "@tickwork/documents";
import * as z from "zod";
import { LIMITS } from "../limits.ts";

function readChance(written: number | string): number | undefined {
  if (typeof written === "number") return written;
  const [over, under, ...more] = written.split("/");
  // No chance reaches a thousand, so outside a fraction a comma can only be a decimal mark.
  const commaMark = under === undefined ? "," : undefined;
  const [top, bottom] = [over, under ?? "1"].map((part) =>
    numberReader([], part.includes(",") ? commaMark : ".")(part),
  );
  const areNumbers = typeof top === "number" && typeof bottom === "number";
  return areNumbers && more.length === 0 && /\p{Nd}/u.test(over) ? top / bottom : undefined;
}

const chance = z
  .union([z.number(), z.string()])
  .describe("0.6%, 0.006, 3/500 or 31.7/127")
  .transform((written, context) => {
    const value = readChance(written);
    if (value !== undefined && value >= 0 && value <= 1) return value;
    const lacksSign = typeof written === "number" && written > 1 && written <= 100;
    const hint = lacksSign ? ` Did you mean ${written}%?` : "";
    const message = `Expected a chance from 0 to 100%, such as 0.6% or 0.006, not ${quote(written)}.${hint}`;
    context.addIssue({ code: "custom", message });
    return z.NEVER;
  });

export const name = z.union([z.string().min(1), z.number()]).transform(String);
const span = z.int().min(1).max(LIMITS.span);
const price = z.number().positive();

const items = z
  .array(
    z.union([
      name.transform((id): WrittenItem => ({ id })),
      z.strictObject({
        id: name,
        weight: z.number().positive().max(1e15).optional(),
        rate: chance.optional(),
        count: span.optional().describe("How many the box holds"),
      }),
    ]),
  )
  .min(1)
  .max(LIMITS.items);

export interface WrittenItem {
  readonly id: string;
  readonly weight?: number;
  readonly rate?: number;
  readonly count?: number;
}

const featured = z.strictObject({
  chance: chance.optional().describe("The featured share of the tier's hits"),
  rate: chance.optional().describe("The same, as a share of all pulls"),
  items: items.optional(),
  guarantee: z
    .union([z.boolean(), z.int().min(1).max(20)])
    .optional()
    .describe("The hit after a loss, or after this many, is featured"),
  lossStreak: z
    .strictObject({
      winAt: z.int().min(1).max(20),
      start: z.int().min(0).default(0),
      fall: z.int().min(0).optional().describe("How far a win lowers the streak. Default: to 0"),
    })
    .optional(),
  fatePoints: z.int().min(1).max(20).optional(),
});

const tier = z.strictObject({
  id: name,
  aliases: z.array(name).optional().describe("What pull logs may call it"),
  rate: chance.optional().describe("Without one, the last tier takes what is left"),
  pseudoRandom: chance.optional().describe("The long-run rate of a pseudo-random distribution"),
  count: span.optional().describe("How many the box holds"),
  ramp: z
    .array(z.strictObject({ from: span, add: chance }))
    .max(1000)
    .optional(),
  batchRamp: z
    .strictObject({
      add: chance.describe("Added after each batch without a hit"),
      certainAfter: span.optional().describe("After this many such batches, the rate is 100%"),
    })
    .optional()
    .describe("A rate that rises from batch to batch, and holds for the whole of each"),
  hardPity: span.optional(),
  resetByHigher: z.boolean().default(false),
  featured: featured.optional(),
  items: items.optional(),
});

const rates = z.array(z.strictObject({ tier: name, rate: chance }));

const batch = z.strictObject({
  pulls: span,
  price: z.number().min(0).optional().describe("Default: the price of its pulls"),
  bonus: z
    .int()
    .min(0)
    .max(LIMITS.span)
    .default(0)
    .describe("Free pulls that follow the paid ones"),
  rates: rates.optional().describe("Base rates that hold for these pulls alone"),
  slots: z
    .array(z.strictObject({ pull: span.describe("Counted from 1"), rates }))
    .max(100)
    .optional()
    .describe("Base rates that hold for one pull of the batch"),
  floor: z
    .strictObject({
      tier: name,
      upgrade: z.enum(["ifMissed", "always"]),
      featured: z.boolean().default(false),
    })
    .optional(),
});

const ceiling = z.strictObject({ pulls: span, repeat: z.boolean().default(false) });

const names = z.union([name.transform((id) => [id]), z.array(name).min(1)]);

const period = z.strictObject({
  banner: names.optional().describe("What a pull log calls it"),
  from: z.string().optional().describe("Its first moment, such as 2025-03-01 18:00"),
  to: z.string().optional().describe("Its last moment; a date alone includes all of that day"),
  featured: z
    .union([names, z.record(z.string(), names)])
    .optional()
    .describe("The log's names for what the rarest tier featured, or such a list for each tier"),
});

export const bannerSchema = z.strictObject({
  schema: z.literal("gacha-pity/banner/1").optional(),
  id: name.optional().describe("What a player's stored state calls this banner. Default: its name"),
  name: name.default("Banner"),
  currency: name.optional(),
  price: price.default(1).describe("Of one pull"),
  pityGroup: name.default("default").describe("Pity carries over within a group"),
  pool: names.optional().describe("What a pull log calls this banner's pity pool"),
  periods: z.array(period).max(1000).optional().describe("For an audit: what was featured when"),
  tiers: z.array(tier).min(1).max(LIMITS.tiers).describe("Rarest first"),
  copy: names.optional().describe("The items of the rarest tier that count as a copy"),
  ceiling: ceiling.optional().describe("This pull is a copy, if none has dropped"),
  softCeiling: ceiling
    .optional()
    .describe("After this many pulls with no copy, the next hit is one"),
  gift: z
    .strictObject({
      every: span.optional(),
      from: span.optional(),
      limit: span.optional(),
      at: z.array(span).max(100).optional(),
    })
    .optional(),
  spark: z.strictObject({ points: span, limit: span.optional() }).optional(),
  box: z.strictObject({ refill: z.enum(["empty", "copy"]) }).optional(),
  batch: batch.optional(),
  steps: z
    .array(batch.extend({ times: z.int().min(1).max(LIMITS.steps).default(1) }))
    .min(1)
    .max(LIMITS.steps)
    .optional(),
  repeatFrom: z.int().min(1).default(1).describe("The step that follows the last"),
});

export type WrittenBanner = z.output<typeof bannerSchema>;
export type WrittenTier = z.output<typeof tier>;
export type WrittenStep = z.output<typeof batch>;
