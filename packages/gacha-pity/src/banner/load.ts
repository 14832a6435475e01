import { type Problem, ProblemError, quote, validate } from "@tickwork/documents";
import { LIMITS } from "../limits.ts";
import { percent } from "../percent.ts";
import {
  type Banner,
  type BatchRamp,
  type Curves,
  curvesOf,
  type Featured,
  type Gift,
  type Step,
  type Tier,
} from "./banner.ts";
import { batchCurveOf, curveOf, pseudoRandomConstant, rampOf } from "./curve.ts";
import { isBox, reportFaults, stepsWritten } from "./faults.ts";
import { itemsOf, type Report, sum } from "./items.ts";
import { periodsOf } from "./periods.ts";
import { bannerSchema, type WrittenBanner, type WrittenStep, type WrittenTier } from "./schema.ts";

/** Loads parsed JSON or YAML, or throws a ProblemError with everything that is wrong in it. */
export function loadBanner(json: unknown): Banner {
  const [problems, warnings]: Problem[][] = [[], []];
  const report: Report = (code, path, message) => problems.push({ code, path, message });
  const warn: Report = (code, path, message) => warnings.push({ code, path, message });
  const parsed = validate(bannerSchema, json);
  reportFaults(parsed, report);
  const box = isBox(parsed) ? (parsed.box ?? { refill: "empty" as const }) : undefined;
  const written = box || problems.length > 0 ? parsed : withRemainder(parsed, warn);
  const items = itemsOf(written, box !== undefined, report);
  const periods = periodsOf(written, report);
  if (problems.length > 0) throw new ProblemError(problems);

  const single = stepOf({ pulls: 1, bonus: 0 }, written);
  const stated = stepsWritten(written).map(([step]) => stepOf(step, written));
  const steps = stated.flatMap((step, i) => Array<Step>(written.steps?.[i].times ?? 1).fill(step));
  const tiers = written.tiers.map(
    (tier, i): Tier => ({
      id: tier.id,
      items: items.filter((item) => item.tier === i),
      featured: featuredOf(tier),
      resetByHigher: tier.resetByHigher,
      hardPity: tier.hardPity,
      aliases: tier.aliases ?? [],
      base: baseRate(tier) ?? 0,
      ramp: rampOf(tier, baseRate(tier) ?? 0),
      batchRamp: batchRampOf(tier, written),
      missesMax: Math.max(...curvesOf([single, ...stated]).map((curves) => curves[i].length - 1)),
    }),
  );
  const banner: Banner = {
    id: written.id,
    name: written.name,
    currency: written.currency,
    warnings,
    pityGroup: written.pityGroup,
    pools: written.pool ?? [],
    periods,
    tiers,
    items,
    ceiling: written.ceiling,
    softCeiling: written.softCeiling,
    gifts: giftsOf(written),
    box,
    steps: steps.length > 0 ? steps : [single],
    repeatFrom: sum(
      written.steps?.slice(0, written.repeatFrom - 1).map(({ times }) => times) ?? [],
    ),
    single: written.steps ? undefined : single,
  };
  warnOfIdlePity(banner, warn);
  return banner;
}

type Rates = WrittenStep["rates"];

/** The rates of each slot of a step, by its pull from 0. They lie over the step's own. */
function slotRates({ rates = [], slots = [] }: WrittenStep): [number, Rates][] {
  return slots.map((slot) => [slot.pull - 1, [...rates, ...slot.rates]]);
}

function batchRampOf({ batchRamp }: WrittenTier, { batch }: WrittenBanner): BatchRamp | undefined {
  return batchRamp && batch && { ...batchRamp, pulls: batch.pulls + batch.bonus };
}

function baseRate({ id, rate, pseudoRandom }: WrittenTier, rates?: Rates): number | undefined {
  if (pseudoRandom !== undefined) return pseudoRandomConstant(pseudoRandom);
  return rates?.findLast(({ tier }) => tier === id)?.rate ?? rate;
}

/** Rates are never rescaled: what the tiers leave becomes a tier of its own. */
function withRemainder(written: WrittenBanner, warn: Report): WrittenBanner {
  const totalOf = (rates?: Rates): number =>
    sum(written.tiers.map((tier) => baseRate(tier, rates) ?? 0));
  if (totalOf() > 1 + 1e-9) {
    const message = `The rates total ${percent(totalOf())}, so the commonest tiers get ${percent(totalOf() - 1)} less than they say.`;
    warn("rates-total", ["tiers"], message);
  }
  const changed = stepsWritten(written).flatMap(([step]) => [
    step.rates,
    ...slotRates(step).map(([, rates]) => rates),
  ]);
  const least = Math.min(totalOf(), ...changed.map(totalOf));
  const hasRest = written.tiers.some((tier) => (tier.rate ?? tier.pseudoRandom) === undefined);
  if (hasRest || least > 1 - 1e-9) return written;
  let id = "nothing";
  while (written.tiers.some((tier) => tier.id === id)) id += "_";
  const message = `The rates leave ${percent(1 - least)} of pulls to no tier, shown as ${quote(id)}. End with a tier that has no rate.`;
  warn("rates-total", ["tiers"], message);
  return { ...written, tiers: [...written.tiers, { id, resetByHigher: false }] };
}

function curvesAt(rates: Rates, written: WrittenBanner): Curves {
  return written.tiers.map((tier, i) => {
    if (i === written.tiers.length - 1) return [1];
    const [base, batchRamp] = [baseRate(tier, rates) ?? 0, batchRampOf(tier, written)];
    const curve = batchRamp ? batchCurveOf(batchRamp, base) : curveOf(tier, base);
    if (curve) return curve;
    const ways = batchRamp
      ? 'Give "certainAfter"'
      : 'End the ramp with "add: 0", or give a hard pity';
    const message = `The rate is still rising after ${LIMITS.span} pulls. ${ways}.`;
    throw new ProblemError({ code: "too-large", path: ["tiers", i], message });
  });
}

function stepOf(step: WrittenStep, written: WrittenBanner): Step {
  const { tiers, price } = written;
  const floor = step.floor && {
    ...step.floor,
    tier: tiers.findIndex(({ id }) => id === step.floor?.tier),
    offset: step.pulls - 1,
  };
  return {
    pulls: step.pulls + step.bonus,
    price: step.price ?? price * step.pulls,
    curves: curvesAt(step.rates, written),
    slots: new Map(slotRates(step).map(([offset, rates]) => [offset, curvesAt(rates, written)])),
    changesRates: Boolean(
      step.rates?.length || step.slots?.length || tiers.some((tier) => tier.batchRamp),
    ),
    floor,
  };
}

function featuredOf({ featured, rate = 1 }: WrittenTier): Featured | undefined {
  if (!featured) return undefined;
  const { guarantee, lossStreak, fatePoints } = featured;
  return {
    chance: featured.chance ?? (featured.rate ?? 0) / rate,
    guarantee: Number(guarantee) || undefined,
    lossStreak: lossStreak && { ...lossStreak, fall: lossStreak.fall ?? lossStreak.winAt },
    fatePoints,
  };
}

function giftsOf({ gift = {}, spark }: WrittenBanner): Gift[] {
  const { every, from, limit = Infinity, at = [] } = gift;
  const gifts = at.map((first): Gift => ({ kind: "gift", first, every: 1, limit: 1 }));
  if (every) gifts.push({ kind: "gift", first: from ?? every, every, limit });
  if (spark) {
    const { points } = spark;
    gifts.push({ kind: "spark", first: points, every: points, limit: spark.limit ?? Infinity });
  }
  return gifts;
}

function warnOfIdlePity({ tiers }: Banner, warn: Report): void {
  for (const [i, { id, hardPity, missesMax, ramp }] of tiers.entries()) {
    if (hardPity === undefined) continue;
    if (missesMax + 1 < hardPity) {
      const message = `Hard pity ${hardPity} never fires: the rate of ${quote(id)} is 100% by pull ${missesMax + 1}.`;
      warn("idle-rule", ["tiers", i, "hardPity"], message);
    } else if (ramp[0]?.from >= hardPity) {
      warn(
        "idle-rule",
        ["tiers", i, "ramp"],
        `The ramp never acts: hard pity comes on pull ${hardPity}.`,
      );
    }
  }
}
