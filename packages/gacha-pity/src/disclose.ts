import {
  type Banner,
  type BatchRamp,
  type Ceiling,
  curvesOf,
  type Featured,
  type Gift,
  type Step,
} from "./banner/banner.ts";
import { sum } from "./banner/items.ts";
import { longRunRates } from "./exact/rates.ts";
import { percent } from "./percent.ts";
import { boughtSingly } from "./pull.ts";
import { forEachOutcome, freshCounters } from "./rules.ts";

/** A line of a disclosure. Rates are text, as published. */
export interface Statement {
  readonly table: "tiers" | "items" | "pulls" | "rules";
  readonly tier: string;
  /** An item, a range of pulls, or a rule in words. */
  readonly subject?: string;
  readonly rate?: string;
  readonly consolidated?: string;
  /** Only where buying batches changes some rate. */
  readonly inBatches?: string;
}

export interface Disclosure {
  readonly name: string;
  readonly statements: readonly Statement[];
}

/** All that a store page must say of a banner's odds. */
export function disclose(banner: Banner): Disclosure {
  const plain = banner.single ? boughtSingly(banner) : banner;
  const first = banner.items.map(() => 0);
  forEachOutcome(plain, freshCounters(plain), ({ index }, chance) => {
    first[index] = chance;
  });
  const rates = longRunRates(plain).tiers;
  const [{ floor, changesRates }] = banner.steps;
  const batchDiffers = banner.single && (floor || changesRates);
  const batched = batchDiffers ? longRunRates(banner).tiers : undefined;

  const tiers = banner.tiers.map(
    ({ id, items }, t): Statement => ({
      table: "tiers",
      tier: id,
      rate: percent(sum(items.map(({ index }) => first[index]))),
      consolidated: percent(rates[t].rate),
      inBatches: batched && percent(batched[t].rate),
    }),
  );
  const items = banner.tiers.flatMap(({ id, items }, t) =>
    items.flatMap((item, i): Statement | [] => {
      if (items.length === 1 && !item.isNamed) return [];
      const unnamed = item.isFeatured ? "Featured" : "Others";
      return {
        table: "items",
        tier: id,
        subject: item.isNamed ? `${item.id}${item.isFeatured ? " (featured)" : ""}` : unnamed,
        rate: percent(first[item.index]),
        consolidated: percent(rates[t].items[i].rate),
        inBatches: batched && percent(batched[t].items[i].rate),
      };
    }),
  );
  const rules = rulesOf(banner).map(
    ([tier, subject]): Statement => ({ table: "rules", tier, subject }),
  );
  return { name: banner.name, statements: [...tiers, ...items, ...byPull(banner), ...rules] };
}

/** Each purchase, with what to call it. Repeats of one step are listed once. */
function purchasesOf({ steps, single }: Banner): [string, Step][] {
  if (single) return steps[0] === single ? [] : [["a batch", steps[0]]];
  return [...new Set(steps)].map((step) => {
    const [from, to] = [steps.indexOf(step) + 1, steps.lastIndexOf(step) + 1];
    return [from === to ? `step ${from}` : `each of steps ${from} to ${to}`, step];
  });
}

function byPull(banner: Banner): Statement[] {
  const usual = (banner.single ?? banner.steps[0]).curves;
  return banner.tiers.flatMap(({ id }, t) => {
    const curves = purchasesOf(banner).flatMap(([name, { curves, slots }]) => [
      ...(`${curves[t]}` === `${usual[t]}` ? [] : [[`, in ${name}`, curves[t]] as const]),
      ...[...slots]
        .filter(([, own]) => `${own[t]}` !== `${curves[t]}`)
        .map(([offset, own]) => [`, on pull ${offset + 1} of ${name}`, own[t]] as const),
    ]);
    if (usual[t].length === 1 && curves.length === 0) return [];
    return [["", usual[t]] as const, ...curves].flatMap(([where, curve]) =>
      curve.flatMap((rate, i): Statement | [] => {
        if (rate === curve[i - 1]) return [];
        const last = curve.lastIndexOf(rate);
        const goesOn = last === curve.length - 1 && (rate < 1 || t > 0);
        const pulls = goesOn
          ? `${i + 1} or later`
          : last > i
            ? `${i + 1} to ${last + 1}`
            : `${i + 1}`;
        return { table: "pulls", tier: id, subject: pulls + where, rate: percent(rate) };
      }),
    );
  });
}

function rulesOf(banner: Banner): [tier: string, rule: string][] {
  const { tiers, ceiling, softCeiling, gifts, box } = banner;
  const copies = banner.items.filter(({ isCopy }) => isCopy);
  const unnamed = tiers[0].featured ? "the featured item" : `a hit of ${tiers[0].id}`;
  const copy = copies[0].isNamed ? copies.map(({ id }) => id).join(" or ") : unnamed;
  const again = ({ repeat }: Ceiling): string =>
    repeat ? "The count restarts with each one." : "This holds for the first one only.";

  const byTier = tiers.flatMap(
    ({ id, missesMax, resetByHigher, batchRamp, featured, items }, t) => {
      const rarer = t > 0 ? " or a rarer tier" : "";
      const restart = resetByHigher ? "restarts" : "does not restart";
      const isCertain =
        missesMax > 0 && curvesOf(banner.steps).every((curves) => curves[t].at(-1) === 1);
      return [
        isCertain &&
          `This tier${rarer} is certain within ${missesMax + (batchRamp?.pulls ?? 1)} pulls.`,
        batchRamp && batchRampRule(batchRamp),
        missesMax > 0 && t > 0 && `A rarer tier is rolled first, and ${restart} this tier's count.`,
        ...(featured ? featuredRules(featured, copy) : []),
        ...(box ? items.map((item) => `A full box holds ${item.count} of ${item.id}.`) : []),
      ].flatMap((rule): [string, string][] => (rule ? [[id, rule]] : []));
    },
  );
  const ofCopies = [
    ceiling && `Pull ${ceiling.pulls} gives ${copy}, if no earlier pull has. ${again(ceiling)}`,
    softCeiling &&
      `After ${softCeiling.pulls} pulls without ${copy}, the next hit of this tier gives it. ${again(softCeiling)}`,
    ...gifts.map((gift) => giftRule(gift, copies[0].isNamed ? copies[0].id : unnamed)),
    box &&
      `Items are not put back. The box is refilled when it is empty${box.refill === "copy" ? `, or gives ${copy}` : ""}.`,
  ].flatMap((rule): [string, string][] => (rule ? [[tiers[0].id, rule]] : []));
  const floors = purchasesOf(banner).flatMap(([name, { floor }]): [string, string][] => {
    if (!floor) return [];
    const promised = `${floor.featured ? "a featured item of " : ""}this tier${floor.tier > 0 ? " or a rarer one" : ""}`;
    const unless = floor.upgrade === "ifMissed" ? ", if no earlier pull of it has" : "";
    return [
      [tiers[floor.tier].id, `Pull ${floor.offset + 1} of ${name} gives ${promised}${unless}.`],
    ];
  });
  return [...byTier, ...ofCopies, ...floors];
}

function batchRampRule({ pulls, add, certainAfter }: BatchRamp): string {
  const end = certainAfter ? ` After ${certainAfter} such batches it is 100%.` : "";
  return `Each batch of ${pulls} pulls without a hit adds ${percent(add)} to the rate.${end} Every pull of a batch has the rate that the batch began with.`;
}

function featuredRules(
  { chance, guarantee, lossStreak, fatePoints }: Featured,
  copy: string,
): (string | undefined)[] {
  const hits = (count: number): string =>
    count === 1 ? "a hit that is" : `${count} hits in a row that are`;
  return [
    `A hit wins the featured roll ${percent(chance)} of the time.`,
    guarantee ? `After ${hits(guarantee)} not featured, the next is featured.` : undefined,
    lossStreak &&
      `A count starts at ${lossStreak.start}, rises by 1 with a lost featured roll, and falls ${lossStreak.fall < lossStreak.winAt ? `by ${lossStreak.fall}` : "to 0"} with a won one. At ${lossStreak.winAt} the roll wins and the count starts again.`,
    fatePoints ? `After ${hits(fatePoints)} not ${copy}, the next is ${copy}.` : undefined,
  ];
}

function giftRule({ kind, first, every, limit }: Gift, copy: string): string {
  const most = limit < Infinity ? `, up to ${limit} in all` : "";
  if (kind === "spark") return `Each pull earns a point, and ${every} points buy ${copy}${most}.`;
  return `Pull ${first}${limit > 1 ? `, and every ${every} pulls after it,` : ""} also gives ${copy}${limit > 1 ? most : ""}.`;
}
