import { didYouMean, type Path, type ProblemCode, quote } from "@tickwork/documents";
import { percent } from "../percent.ts";
import type { Item } from "./banner.ts";
import type { WrittenBanner, WrittenItem, WrittenTier } from "./schema.ts";

export type Report = (code: ProblemCode, path: Path, message: string) => void;

export const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** Every item of the banner. A pool that names none holds one, named after its tier. */
export function itemsOf(written: WrittenBanner, isBox: boolean, report: Report): Item[] {
  /** By tier and id. */
  const items = new Map<string, Item>();
  const firsts = new Map<string, Item>();
  for (const [tier, each] of written.tiers.entries()) {
    for (const { pool, path, share, isNamed } of poolsOf(each, ["tiers", tier])) {
      const shares = isBox ? countsOf(pool, path, report) : sharesOf(pool, path, report);
      for (const [i, { id, count = 1 }] of pool.entries()) {
        const [earlier, first] = [items.get(`${tier} ${id}`), firsts.get(id)];
        // In one tier, only the losing pool may name an item again. A box's state counts by id.
        if (earlier ? earlier[share] > 0 : first && (isBox || !isNamed || !first.isNamed))
          report("bad-id", [...path, i], `The item ${quote(id)} is listed twice.`);
        const isFeatured = share === "featuredShare";
        const blank = { featuredShare: 0, otherShare: 0, copyShare: 0, isCopy: false };
        const item = earlier ?? {
          id,
          index: items.size,
          tier,
          isNamed,
          isFeatured,
          count,
          ...blank,
        };
        items.set(`${tier} ${id}`, { ...item, [share]: shares[i] });
        firsts.set(id, first ?? item);
      }
    }
  }
  return withCopies([...items.values()], written, report);
}

interface Pool {
  readonly pool: readonly WrittenItem[];
  readonly path: Path;
  readonly isNamed: boolean;
  readonly share: "featuredShare" | "otherShare";
}

function poolsOf({ id, featured, items, count }: WrittenTier, path: Path): Pool[] {
  const others: Pool = {
    pool: items ?? [{ id: featured ? `${id}-other` : id, count }],
    path: [...path, "items"],
    isNamed: items !== undefined,
    share: "otherShare",
  };
  if (!featured) return [others];
  const pool = featured.items ?? [{ id: `${id}-featured` }];
  const isNamed = featured.items !== undefined;
  return [{ pool, path: [...path, "featured", "items"], isNamed, share: "featuredShare" }, others];
}

function sharesOf(pool: readonly WrittenItem[], path: Path, report: Report): number[] {
  const rates = pool.flatMap(({ rate }) => rate ?? []);
  if (rates.length === 0) return normalised(pool.map(({ weight = 1 }) => weight));
  const gap = sum(rates) - 1;
  if (rates.length < pool.length || pool.some(({ weight }) => weight !== undefined)) {
    report(
      "mixed-shares",
      path,
      "Give every item here a rate, or give them weights, but not both.",
    );
  } else if (Math.abs(gap) > 1e-9) {
    const fault = gap < 0 ? `${percent(-gap)} is missing` : `${percent(gap)} too much`;
    const message = `These rates total ${percent(sum(rates))}: ${fault}. A rate is a share of this list; for proportions, use "weight".`;
    report("rates-total", path, message);
  }
  return pool.map(({ rate = 0 }) => rate);
}

function countsOf(pool: readonly WrittenItem[], path: Path, report: Report): number[] {
  if (pool.some(({ weight, rate }) => (weight ?? rate) !== undefined))
    report("box-rule", path, 'An item in a box has a "count", not a weight or a rate.');
  return normalised(pool.map(({ count = 1 }) => count));
}

function normalised(weights: readonly number[]): number[] {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** Each looks through every item for the nearest name. */
const UNKNOWN_SHOWN = 50;

function withCopies(items: Item[], { tiers, copy }: WrittenBanner, report: Report): Item[] {
  const { featured } = tiers[0];
  const eligible = items.filter((item) => item.tier === 0 && (item.isFeatured || !featured));
  const ids = eligible.map(({ id }) => id);
  const known = new Set(ids);
  for (const id of copy?.filter((each) => !known.has(each)).slice(0, UNKNOWN_SHOWN) ?? []) {
    const what = featured ? "a featured item" : "an item";
    report(
      "bad-id",
      ["copy"],
      `${quote(id)} is not ${what} of the rarest tier.${didYouMean(id, ids)}`,
    );
  }
  const chosen = new Set(copy ?? ids);
  if (featured?.fatePoints && copy === undefined && ids.length > 1)
    report("bad-field", ["tiers", 0, "featured", "fatePoints"], 'Name the chosen item in "copy".');
  const weightOf = (item: Item): number => (featured ? item.featuredShare : item.otherShare);
  const total = sum(eligible.filter(({ id }) => chosen.has(id)).map(weightOf));
  if (total === 0 && copy?.every((id) => known.has(id)))
    report("bad-field", ["copy"], "A copy needs a rate above 0.");
  return items.map((item) =>
    item.tier === 0 && chosen.has(item.id)
      ? { ...item, isCopy: true, copyShare: weightOf(item) / total }
      : item,
  );
}
