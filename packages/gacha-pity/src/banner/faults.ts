import { didYouMean, type Path, quote } from "@tickwork/documents";
import { LIMITS } from "../limits.ts";
import { type Report, sum } from "./items.ts";
import type { WrittenBanner, WrittenStep, WrittenTier } from "./schema.ts";

export function isBox({ box, tiers }: WrittenBanner): boolean {
  const counts = (tier: WrittenTier): boolean =>
    [tier, ...(tier.items ?? []), ...(tier.featured?.items ?? [])].some(({ count }) => count);
  return box !== undefined || tiers.some(counts);
}

export function stepsWritten({ batch, steps }: WrittenBanner): [WrittenStep, Path][] {
  if (steps) return steps.map((step, i) => [step, ["steps", i]]);
  return batch ? [[batch, ["batch"]]] : [];
}

/** Reports the keys that are each well formed, but contradict one another. */
export function reportFaults(written: WrittenBanner, report: Report): void {
  const { tiers, gift, steps, batch, repeatFrom } = written;
  for (const [i, tier] of tiers.entries()) {
    if (tiers.findIndex(({ id }) => id === tier.id) < i)
      report("bad-id", ["tiers", i, "id"], `The tier ${quote(tier.id)} is listed twice.`);
    if (!isBox(written)) reportTier(tier, i, i === tiers.length - 1, report);
    if (tier.batchRamp && !batch)
      report("bad-field", ["tiers", i, "batchRamp"], 'The banner needs a "batch" to count by.');
  }
  if (isBox(written)) reportBox(written, report);
  for (const [step, path] of stepsWritten(written)) reportStep(step, path, tiers, report);

  if (gift && gift.every === undefined && (!gift.at || (gift.from ?? gift.limit)))
    report("bad-field", ["gift"], 'A gift needs "every", or else only "at".');
  if (steps && batch) report("bad-field", ["batch"], 'Give "batch" or "steps", but not both.');
  if (repeatFrom > (steps?.length ?? 1))
    report("bad-field", ["repeatFrom"], `There is no step ${repeatFrom}.`);
  else if (!steps && batch?.price === 0)
    report("bad-field", ["batch", "price"], "A batch that can be bought again cannot be free.");
  else if (steps?.slice(repeatFrom - 1).every(({ price }) => price === 0))
    report("bad-field", ["steps"], "The steps that repeat cannot all be free.");
}

function reportTier(tier: WrittenTier, index: number, isLast: boolean, report: Report): void {
  const { rate, pseudoRandom, ramp = [], hardPity, featured } = tier;
  const at = (keys: Path, message: string): void =>
    report("bad-field", ["tiers", index, ...keys], message);
  if (pseudoRandom !== undefined && (rate !== undefined || ramp.length > 0))
    at(["pseudoRandom"], "A pseudo-random tier has no rate or ramp of its own.");
  if (pseudoRandom !== undefined && pseudoRandom < 0.003)
    at(["pseudoRandom"], "Expected at least 0.3%.");
  if ((rate ?? pseudoRandom) === undefined && (!isLast || ramp.length > 0 || hardPity))
    at([], "This tier needs a rate. Only the last may take what is left, and then has no pity.");
  if (tier.batchRamp && (rate === undefined || ramp.length > 0 || hardPity))
    at(["batchRamp"], 'This needs a "rate", and takes the place of "ramp" and "hardPity".');
  for (const [i, { from }] of ramp.entries()) {
    if (i > 0 && from <= ramp[i - 1].from)
      at(["ramp", i, "from"], "Each segment must start after the one before it.");
  }
  if (!featured) return;
  if ((featured.chance === undefined) === (featured.rate === undefined))
    at(["featured"], 'Give "chance", a share of the hits, or else "rate", a share of all pulls.');
  else if (featured.rate !== undefined && !(rate && featured.rate <= rate))
    at(["featured", "rate"], "This must be part of the tier's own rate.");
  if (featured.fatePoints && index > 0)
    at(["featured", "fatePoints"], "Only the rarest tier has fate points.");
  if (featured.lossStreak && featured.lossStreak.start >= featured.lossStreak.winAt)
    at(["featured", "lossStreak", "start"], 'A streak must start below "winAt".');
}

function reportBox(written: WrittenBanner, report: Report): void {
  const refuse = <Part>(part: Part, path: Path, keys: (keyof Part & string)[]): void => {
    for (const key of keys.filter((each) => part[each] !== undefined))
      report("box-rule", [...path, key], `A box is drawn by its counts, and has no "${key}".`);
  };
  refuse(written, [], ["ceiling", "softCeiling"]);
  for (const [step, path] of stepsWritten(written)) refuse(step, path, ["rates", "slots", "floor"]);
  for (const [i, tier] of written.tiers.entries()) {
    refuse(
      tier,
      ["tiers", i],
      ["rate", "pseudoRandom", "ramp", "batchRamp", "hardPity", "featured"],
    );
    if ((tier.count === undefined) === (tier.items === undefined))
      report("box-rule", ["tiers", i], 'A tier of a box has a "count", or else "items".');
  }
  const entries = written.tiers.flatMap((tier): { count?: number }[] => tier.items ?? [tier]);
  if (sum(entries.map(({ count = 1 }) => count)) > LIMITS.span)
    report("too-large", ["tiers"], `A box holds at most ${LIMITS.span} items.`);
}

function reportStep(step: WrittenStep, path: Path, tiers: WrittenTier[], report: Report): void {
  const ids = tiers.map(({ id }) => id);
  const find = (id: string, keys: Path): WrittenTier | undefined => {
    if (!ids.includes(id))
      report("bad-id", [...path, ...keys], `There is no tier ${quote(id)}.${didYouMean(id, ids)}`);
    return tiers[ids.indexOf(id)];
  };
  const reportRates = (rates: WrittenStep["rates"], keys: Path): void => {
    for (const [i, { tier: id }] of rates?.entries() ?? []) {
      const tier = find(id, [...keys, i, "tier"]);
      if (tier && tier.rate === undefined)
        report("bad-field", [...path, ...keys, i], `The tier ${quote(id)} has no rate to change.`);
    }
  };
  reportRates(step.rates, ["rates"]);
  const { slots = [] } = step;
  for (const [i, { pull, rates }] of slots.entries()) {
    reportRates(rates, ["slots", i, "rates"]);
    if (pull > step.pulls + step.bonus)
      report("bad-field", [...path, "slots", i, "pull"], `The batch has no pull ${pull}.`);
    else if (slots.findIndex((slot) => slot.pull === pull) < i)
      report("bad-field", [...path, "slots", i, "pull"], `Pull ${pull} is listed twice.`);
  }
  const promised = step.floor && find(step.floor.tier, ["floor", "tier"]);
  if (promised && step.floor?.featured && !promised.featured)
    report("bad-field", [...path, "floor", "featured"], "That tier features nothing.");
}
