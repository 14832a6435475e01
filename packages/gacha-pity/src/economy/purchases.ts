// What a banner sells, as rules. Every pull that it can sell has a number, its slot: 0 is a single
// pull, and the pulls of the batch, or of all the steps in turn, count from 1.
import { type Curves, type Floor, hasBatch, type Item } from "../banner/banner.ts";
import { meets, stepAfter } from "../rules.ts";
import type { Parts, Statement } from "./parts.ts";

/** Floors that promise the same in the same way. */
interface FloorKind {
  readonly floor: Floor;
  /** The test that it upgrades this pull. */
  readonly isDue: string;
  /** For a floor that an earlier pull can meet, the Pool that remembers it. */
  readonly met?: string;
}

export class Purchases {
  private readonly parts: Parts;
  /** The slot of each step's first pull. */
  private readonly firsts: number[] = [];
  private readonly floors: FloorKind[];
  /** Statements for the start of each purchase, and the Pools that only a purchase uses. */
  private readonly opening: Statement[] = [];
  private readonly passing = new Set<string>();

  constructor(parts: Parts) {
    this.parts = parts;
    let slot = 1;
    for (const { pulls } of parts.banner.steps) {
      this.firsts.push(slot);
      slot += pulls;
    }
    this.floors = this.floorKinds();
  }

  private passingPool(name: string): string {
    const id = this.parts.add("pools", name, { initial: 0, hidden: true });
    this.passing.add(id);
    return id;
  }

  private get slot(): string {
    return this.passingPool("slot");
  }

  private floorKinds(): FloorKind[] {
    const keyOf = ({ tier, featured, upgrade }: Floor): string => `${tier} ${featured} ${upgrade}`;
    const placed = this.parts.banner.steps.flatMap(({ floor }, i) =>
      floor ? { floor, slot: this.firsts[i] + floor.offset } : [],
    );
    const kinds = [...new Map(placed.map(({ floor }) => [keyOf(floor), floor])).values()];
    const points = placed.flatMap(({ floor, slot }): [number, number][] => [
      [slot, kinds.map(keyOf).indexOf(keyOf(floor)) + 1],
      [slot + 1, 0],
    ]);
    return kinds.map((floor, i) => {
      const isHere = `${this.parts.lookup("floors", [[0, 0], ...points], this.slot)} == ${i + 1}`;
      if (floor.upgrade === "always") return { floor, isDue: isHere };
      const met = this.passingPool(`floor_met_${i + 1}`);
      return { floor, met, isDue: `(${isHere} and ${met} == 0)` };
    });
  }

  /** The tests that a floor lifts this pull to the tier, or with `featured` to its featured items. */
  floorTests(tier: number, featured = false): string[] {
    return this.floors
      .filter(({ floor }) => floor.tier === tier && (floor.featured || !featured))
      .map(({ isDue }) => isDue);
  }

  floorsMetBy(item: Item): Statement[] {
    return this.floors.flatMap(({ floor, met }) => (met && meets(floor, item) ? `${met} = 1` : []));
  }

  /** The tier's rate on this pull. */
  rate(tier: number): string {
    const { parts } = this;
    const { steps, single, tiers } = parts.banner;
    const bySlot: [number, Curves][] = [[0, (single ?? steps[0]).curves]];
    for (const [i, { curves, slots }] of steps.entries()) {
      bySlot.push([this.firsts[i], curves]);
      for (const offset of slots.keys()) bySlot.push([this.firsts[i] + offset + 1, curves]);
      for (const [offset, own] of slots) bySlot.push([this.firsts[i] + offset, own]);
    }
    const distinct = new Set(bySlot.map(([, all]) => all));
    const texts = new Map([...distinct].map((all) => [all, all[tier].join()]));
    const curves = new Map(bySlot.map(([, all]) => [texts.get(all), all[tier]]));

    let { misses } = parts.pity[tier];
    if (tiers[tier].batchRamp) {
      const held = this.passingPool(`held_misses_${tier + 1}`);
      this.opening.push(`${held} = ${misses}`);
      misses = held;
    }
    // The curves lie end to end in one table.
    const length = tiers[tier].missesMax + 1;
    const keys = [...curves.keys()];
    const points = [...curves.values()].flatMap((curve, i) =>
      curve.map((rate, count): [number, number] => [i * length + count, rate]),
    );
    if (curves.size === 1) return parts.lookup(`rates_${tier + 1}`, points, misses);
    const start = parts.lookup(
      `curves_${tier + 1}`,
      bySlot.map(([slot, all]) => [slot, keys.indexOf(texts.get(all)) * length]),
      this.slot,
    );
    const x = length > 1 ? `${start} + min(${misses}, ${length - 1})` : start;
    return parts.lookup(`rates_${tier + 1}`, points, x);
  }

  /** Writes the prices, and the rules `pull` and `batch` around the rule that makes one pull. */
  write(draw: string): void {
    const { parts } = this;
    const { banner } = parts;
    const { single, steps } = banner;
    const price = (name: string, expr: string | number): string =>
      parts.add("registers", name, { expr: `${expr}`, hidden: true });
    const purchase = (block: Statement[]): Statement[] => [
      ...this.opening,
      ...block,
      ...(this.passing.size > 0 ? [`reset ${[...this.passing].join(", ")}`] : []),
    ];
    const pulls = (first: string | number, last: string | number): Statement => {
      const each = parts.local("each_slot");
      const block = [`${this.slot} = ${each}`, `run ${draw}`];
      return { [`for ${each} in ${first}..${last}`]: block };
    };
    if (single) {
      price("price", single.price);
      parts.rule("pull", purchase([`run ${draw}`]));
      if (!hasBatch(banner)) return;
      price("batch_price", steps[0].price);
      parts.rule("batch", purchase([pulls(1, steps[0].pulls)]));
      return;
    }
    const rows = steps.map(({ price, pulls }, i) => {
      const [first, next] = [this.firsts[i], stepAfter(banner, i) + 1];
      return [i + 1, { price, pulls, first, last: first + pulls - 1, next }];
    });
    const step = parts.pool("step", { initial: 1, capacity: steps.length });
    const row = `${parts.add("tables", "steps", Object.fromEntries(rows))}[${step}]`;
    const block = purchase([pulls(`${row}.first`, `${row}.last`), `${step} = ${row}.next`]);
    price("batch_price", price("price", `${row}.price`));
    parts.rule("batch", [`run ${parts.rule("pull", block)}`]);
  }
}
