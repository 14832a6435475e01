// One pull as statements. It does what ../rules.ts does, and tests hold the two equal.
import { type Ceiling, copiesOf, type Item } from "../banner/banner.ts";
import { sum } from "../banner/items.ts";
import { ifAny, oneOf, type Parts, rounded, type Statement } from "./parts.ts";
import type { Purchases } from "./purchases.ts";

/** The Pools that a model reads. */
export interface Tallies {
  readonly pulls: string;
  readonly copies: string;
  /** For each tier. */
  readonly hits: readonly string[];
}

/** Items that every rule treats alike, as one item with all their shares. */
interface Kind extends Item {
  readonly counts: boolean;
}

export class Draw {
  private readonly parts: Parts;
  private readonly purchases: Purchases;
  private readonly tallies: Tallies;
  private readonly kinds: Kind[];

  constructor(parts: Parts, purchases: Purchases, tallies: Tallies) {
    this.parts = parts;
    this.purchases = purchases;
    this.tallies = tallies;
    const copies = new Set(copiesOf(parts.banner));
    const kinds = new Map<string, Kind>();
    for (const item of parts.banner.items) {
      const counts = copies.has(item);
      const key = `${item.tier} ${!counts} ${!item.isFeatured}`;
      const alike = kinds.get(key);
      const added = (["featuredShare", "otherShare", "copyShare", "count"] as const).map(
        (share) => [share, item[share] + (alike?.[share] ?? 0)],
      );
      kinds.set(key, { ...item, counts, ...Object.fromEntries(added) });
    }
    // With copies first, an exact answer about them need not follow the other rolls.
    this.kinds = [...kinds.values()].sort((a, b) => a.tier - b.tier || +b.counts - +a.counts);
  }

  statements(): Statement[] {
    return [...(this.parts.banner.box ? this.fromBox() : this.byRates()), ...this.gifts()];
  }

  /** Every pull counts as a miss of each tier, until a hit takes that back. */
  private counting(): Statement[] {
    return [this.tallies.pulls, ...this.parts.pity.map(({ misses }) => misses)].map(
      (pool) => `${pool} += 1`,
    );
  }

  private hit(tier: number): Statement[] {
    const { banner, pity } = this.parts;
    const resets = pity.filter((_, i) => i === tier || (i > tier && banner.tiers[i].resetByHigher));
    return [`${this.tallies.hits[tier]} += 1`, ...resets.map(({ misses }) => `${misses} = 0`)];
  }

  private fromBox(): Statement[] {
    const { parts, kinds } = this;
    const size = sum(kinds.map(({ count }) => count));
    const all = parts.pool("drawn");
    const drawn = kinds.map((_, i) => parts.pool(`drawn_${i + 1}`));
    const inBox = kinds.map(({ count }, i) => `(${count} - ${drawn[i]})`);
    const branches = kinds.map((kind, i) => {
      const rest = [size, all, ...inBox.slice(0, i)].join(" - ");
      const refills = kind.isCopy && parts.banner.box?.refill === "copy";
      const block = [
        ...this.hit(kind.tier),
        ...(kind.counts ? [`${this.tallies.copies} += 1`] : []),
        ...(refills ? [`${all} = ${size}`] : [`${drawn[i]} += 1`, `${all} += 1`]),
      ];
      return { chance: `clamp(${inBox[i]} / max(1, ${rest}), 0, 1)`, block };
    });
    const refill = { [`if ${all} >= ${size}`]: `reset ${[all, ...drawn].join(", ")}` };
    return [...this.counting(), ...oneOf(branches), refill];
  }

  private get sinceCopy(): string {
    const { ceiling, softCeiling } = this.parts.banner;
    const capacity = Math.max(ceiling?.pulls ?? 0, softCeiling?.pulls ?? 0);
    return this.parts.pool("since_copy", { capacity });
  }

  /** The test that a ceiling is reached, `early` pulls before its count is. */
  private reached(ceiling: Ceiling | undefined, early: number): string[] {
    if (!ceiling) return [];
    const test = `${this.sinceCopy} >= ${ceiling.pulls - early}`;
    return [ceiling.repeat ? test : `(${test} and ${this.parts.pool("has_copy")} == 0)`];
  }

  private byRates(): Statement[] {
    const { parts, purchases } = this;
    const { tiers, ceiling, softCeiling } = parts.banner;
    const lets: Statement[] = [];
    const named = (name: string, value: string): string => {
      lets.push(`let ${parts.local(name)} = ${value}`);
      return parts.local(name);
    };
    const atCeiling = this.reached(ceiling, 1);
    const fateMax = tiers[0].featured?.fatePoints;
    const copyRules = [
      ...atCeiling,
      ...this.reached(softCeiling, 0),
      ...(fateMax ? [`${parts.pool("fate_points")} >= ${fateMax}`] : []),
    ];
    const mustCopy = copyRules.length > 0 ? [named("must_copy", copyRules.join(" or "))] : [];

    let left = "1";
    const branches = tiers.map((_, tier) => {
      const block = [...this.hit(tier), ...this.item(tier, tier === 0 ? mustCopy : [])];
      if (tier === tiers.length - 1) return { chance: "1", block };
      const lifted = [...(tier === 0 ? atCeiling : []), ...purchases.floorTests(tier)];
      const rate = ifAny(lifted, "1", purchases.rate(tier));
      const share = named(`chance_${tier + 1}`, tier === 0 ? rate : `min(${rate}, ${left})`);
      const chance = tier === 0 ? share : `${share} / ${left}`;
      if (tier < tiers.length - 2) left = named(`left_${tier + 1}`, `${left} - ${share}`);
      return { chance, block };
    });
    // A count that no ceiling will read again stands still, so that it adds no exact states.
    const counted = (): string =>
      ceiling?.repeat || softCeiling?.repeat ? "1" : `1 - ${parts.pool("has_copy")}`;
    const towardCeiling = ceiling || softCeiling ? [`${this.sinceCopy} += ${counted()}`] : [];
    return [...lets, ...this.counting(), ...towardCeiling, ...oneOf(branches)];
  }

  /** Draws the item of a hit. `mustCopy` holds the test that it has to be a copy, if there is one. */
  private item(tier: number, mustCopy: readonly string[]): Statement[] {
    const { featured } = this.parts.banner.tiers[tier];
    const { losses, streak } = this.parts.pity[tier];
    const kinds = this.kinds.filter((kind) => kind.tier === tier);
    const { chance: win = 0, guarantee, lossStreak } = featured ?? {};
    const promised = [
      ...this.purchases.floorTests(tier, true),
      ...(guarantee ? [`${losses} >= ${guarantee}`] : []),
    ];
    const streakWins = lossStreak ? [`${streak} >= ${lossStreak.winAt}`] : [];
    const branches = kinds.map((kind, i) => {
      const chanceBy = (shareOf: (kind: Kind) => number): string =>
        `${shareOf(kind) && rounded(shareOf(kind) / sum(kinds.slice(i).map(shareOf)))}`;
      const rolled = ifAny(
        [...promised, ...streakWins],
        chanceBy(({ featuredShare }) => featuredShare),
        chanceBy(({ featuredShare, otherShare }) => win * featuredShare + (1 - win) * otherShare),
      );
      const chance = ifAny(
        mustCopy,
        chanceBy(({ copyShare }) => copyShare),
        rolled,
      );
      const block = this.dropped(kind);
      if (lossStreak) {
        const moved = kind.isFeatured ? `max(0, ${streak} - ${lossStreak.fall})` : `${streak} + 1`;
        const after = ifAny(streakWins, `${lossStreak.start}`, moved);
        block.unshift(`${streak} = ${ifAny([...mustCopy, ...promised], streak, after)}`);
      }
      return { chance, block };
    });
    return branches.some(({ block }) => block.length > 0) ? oneOf(branches) : [];
  }

  private dropped(kind: Kind): Statement[] {
    const { parts } = this;
    const { tiers, ceiling, softCeiling } = parts.banner;
    const { featured } = tiers[kind.tier];
    const ceilings = kind.isCopy ? [ceiling, softCeiling].flatMap((each) => each ?? []) : [];
    return [
      kind.counts && `${this.tallies.copies} += 1`,
      featured?.guarantee && `${parts.pity[kind.tier].losses} ${kind.isFeatured ? "= 0" : "+= 1"}`,
      featured?.fatePoints && `${parts.pool("fate_points")} ${kind.isCopy ? "= 0" : "+= 1"}`,
      ceilings.length > 0 && `${this.sinceCopy} = 0`,
      ceilings.some(({ repeat }) => !repeat) && `${parts.pool("has_copy")} = 1`,
      ...this.purchases.floorsMetBy(kind),
    ].filter((statement) => typeof statement === "string");
  }

  /** What was granted is kept, as in a stored state, so that a patch pays nothing twice. */
  private gifts(): Statement[] {
    const { parts } = this;
    const { pulls, copies } = this.tallies;
    const capped = (limit: number, count: string): string =>
      limit < Infinity ? `min(${limit}, ${count})` : count;
    const statements: Statement[] = [];
    const gifts = parts.banner.gifts.filter(({ kind }) => kind === "gift");
    if (gifts.length > 0) {
      const once = gifts.flatMap(({ first, limit }) => (limit === 1 ? first : []));
      const points = [0, ...once.sort((a, b) => a - b)].map((pull, i) => [pull, i] as const);
      const regular = gifts
        .filter(({ limit }) => limit > 1)
        .map(({ first, every, limit }) =>
          capped(limit, `max(0, 1 + floor((${pulls} - ${first}) / ${every}))`),
        );
      const earned = [parts.lookup("gift_pulls", points, pulls), ...regular].join(" + ");
      const [due, granted] = [parts.local("gifts_due"), parts.pool("gifts")];
      statements.push(
        `let ${due} = max(0, ${earned} - ${granted})`,
        `${granted} += ${due}`,
        `${copies} += ${due}`,
      );
    }
    const spark = parts.banner.gifts.find(({ kind }) => kind === "spark");
    if (spark) {
      const [due, granted] = [parts.local("sparks_due"), parts.pool("sparks")];
      const spent = parts.pool("points_spent");
      const bought = `floor((${pulls} - ${spent}) / ${spark.every})`;
      const allowed =
        spark.limit < Infinity ? `max(0, min(${spark.limit} - ${granted}, ${bought}))` : bought;
      statements.push(
        `let ${due} = ${allowed}`,
        `${granted} += ${due}`,
        `${spent} += ${due} * ${spark.every}`,
        `${copies} += ${due}`,
      );
    }
    return statements;
  }
}
