// Banners as the Pools, Registers, tables and rules of a model.
import type { Banner } from "../banner/banner.ts";
import { carriedTiers } from "../carry.ts";
import { Draw } from "./draw.ts";
import { Parts, type PityPools, type Sections, unused } from "./parts.ts";
import { Purchases } from "./purchases.ts";

/** `taken` are the names that the model already has. */
export function lowerBanners(
  banners: ReadonlyMap<string, Banner>,
  taken: ReadonlySet<string>,
): Sections {
  const sections: Sections = { pools: {}, registers: {}, tables: {}, rules: {} };
  const groups = new Map<string, PityGroup>();
  for (const [id, banner] of banners) {
    const names = new Set([...groups.values()].map(({ name }) => name));
    const word = banner.pityGroup.replace(/[^\p{L}\p{N}_]+/gu, "_").replace(/^(?=\p{N})/u, "_");
    const group = groups.get(banner.pityGroup) ?? new PityGroup(unused(word, names), banner);
    groups.set(banner.pityGroup, group);
    lowerBanner(new Parts(id, banner, group.poolsFor(banner, sections), sections, taken));
  }
  return sections;
}

/** Pity is named after its group, so that a save keeps it when a patch swaps one banner for another. */
class PityGroup {
  readonly name: string;
  /** The tiers that have Pools so far. Those of the group's first banner come first. */
  private readonly tiers: string[] = [];
  /** What the names of their Pools end with. */
  private readonly endings: string[] = [];
  private readonly places: number;

  constructor(name: string, first: Banner) {
    this.name = name;
    this.places = first.tiers.length;
  }

  /** The rarest tier keeps its pity under any id. The others go by id, so that a patch may reorder them. */
  private add(id: string): string {
    const word = `of_${id.replace(/[^\p{L}\p{N}_]+/gu, "_")}`;
    const ending = this.tiers.length === 0 ? "1" : unused(word, new Set(this.endings));
    this.tiers.push(id);
    this.endings.push(ending);
    return ending;
  }

  poolsFor({ tiers }: Banner, { pools }: Sections): PityPools[] {
    const ids = tiers.map(({ id }) => id);
    return carriedTiers([...this.tiers], ids, this.places).map((found, i) => {
      const ending = found < 0 ? this.add(ids[i]) : this.endings[found];
      const [misses, losses, streak] = ["misses", "losses", "streak"].map(
        (count) => `pity.${this.name}.${count}_${ending}`,
      );
      const { guarantee, lossStreak } = tiers[i].featured ?? {};
      pools[misses] ??= { initial: 0, hidden: true };
      if (guarantee) pools[losses] ??= { initial: 0, hidden: true };
      if (lossStreak) pools[streak] ??= { initial: lossStreak.start, hidden: true };
      return { misses, losses, streak };
    });
  }
}

function lowerBanner(parts: Parts): void {
  const keys = tierKeys(parts.banner);
  const rows = keys.map((key, i) => [key, { place: i + 1 }]);
  const tier = parts.local("each_tier");
  const tiers = `${tier} in ${parts.add("tables", "tiers", Object.fromEntries(rows))}`;
  // Each count is a Pool of its own, since an exact answer follows a family of Pools as a whole.
  const family = (name: string, pools: readonly string[]): string => {
    const expr = pools.map((pool, i) => `if(${tier}.place == ${i + 1}, ${pool}, 0)`).join(" + ");
    return parts.add("registers", name, { for: tiers, expr, hidden: true });
  };
  const tallies = {
    pulls: parts.pool("pulls"),
    copies: parts.pool("copies", { hidden: false }),
    hits: keys.map((_, i) => parts.pool(`hits_${i + 1}`)),
  };
  family("hits", tallies.hits);
  family(
    "misses",
    parts.pity.map(({ misses }) => misses),
  );

  const purchases = new Purchases(parts);
  purchases.write(parts.rule("draw", new Draw(parts, purchases, tallies).statements()));
  parts.rule("restart", [`reset ${[...parts.own].join(", ")}`]);
}

/** A table's keys are all numbers or all text, so beside `rest` the tier `5` becomes `tier_5`. */
function tierKeys({ tiers }: Banner): (string | number)[] {
  const ids = tiers.map(({ id }) => id);
  if (ids.every((id) => /^(0|[1-9]\d{0,8})$/.test(id))) return ids.map(Number);
  const keys = new Set<string>();
  for (const id of ids) {
    const key = (Number.isNaN(Number(id)) ? id : `tier_${id}`).replace(/["\\\p{Cc}]/gu, "_");
    keys.add(key === id ? key : unused(key, new Set([...ids, ...keys])));
  }
  return [...keys];
}
