// The pieces of a model that stand for one banner, and small helpers to write them.
import type { Banner } from "../banner/banner.ts";

export type Statement = string | Record<string, unknown>;
export type Sections = Record<"pools" | "registers" | "tables" | "rules", Record<string, unknown>>;

/** The Pools that hold one tier's pity. Banners of a pity group name the same ones. */
export interface PityPools {
  readonly misses: string;
  readonly losses: string;
  readonly streak: string;
}

export class Parts {
  readonly banner: Banner;
  readonly pity: readonly PityPools[];
  /** The Pools that start again when the banner does. */
  readonly own = new Set<string>();
  private readonly id: string;
  private readonly sections: Sections;
  private readonly taken: ReadonlySet<string>;

  /** Writes into `sections`. `taken` are the model's own names. */
  constructor(
    id: string,
    banner: Banner,
    pity: readonly PityPools[],
    sections: Sections,
    taken: ReadonlySet<string>,
  ) {
    this.id = id;
    this.banner = banner;
    this.pity = pity;
    this.sections = sections;
    this.taken = taken;
  }

  /** Each of these gives the full name, such as `event.pulls`. */
  add(section: keyof Sections, name: string, entry: unknown): string {
    this.sections[section][`${this.id}.${name}`] = entry;
    return `${this.id}.${name}`;
  }

  pool(name: string, fields: Record<string, unknown> = {}): string {
    const id = this.add("pools", name, { initial: 0, hidden: true, ...fields });
    this.own.add(id);
    return id;
  }

  rule(name: string, block: readonly Statement[]): string {
    return this.add("rules", name, { activation: "passive", do: block });
  }

  /** An expression for the value of the last point at or below `x`. The first point is at 0. */
  lookup(name: string, points: Iterable<readonly [number, number]>, x: string): string {
    const sorted = [...new Map(points)].sort(([a], [b]) => a - b);
    const changes = sorted
      .filter(([, value], i) => value !== sorted[i - 1]?.[1])
      .map(([key, value]) => [key, rounded(value)]);
    if (changes.length === 1) return `${changes[0][1]}`;
    return `lookup(${this.add("tables", name, Object.fromEntries(changes))}, ${x})`;
  }

  /** A name for `let` or `for`, which may not hide one of the model's. */
  local(name: string): string {
    return unused(name, this.taken);
  }
}

export function unused(name: string, taken: ReadonlySet<string>): string {
  return taken.has(name) ? unused(`${name}_`, taken) : name;
}

/** Without the last-digit noise of sums. */
export const rounded = (value: number): number => Number(value.toPrecision(15));

/** `value` where one of the tests holds, and `otherwise` elsewhere. */
export function ifAny(tests: readonly string[], value: string, otherwise: string): string {
  if (tests.length === 0 || value === otherwise) return otherwise;
  return `if(${tests.join(" or ")}, ${value}, ${otherwise})`;
}

/** Runs one of the blocks. Each has its chance once those before it have failed; the last needs none. */
export function oneOf(branches: readonly { chance: string; block: Statement[] }[]): Statement[] {
  if (branches.length === 1) return branches[0].block;
  return branches.map(({ chance, block }, i) => {
    const head = i === branches.length - 1 ? "else" : `${i > 0 ? "else " : ""}if roll(${chance})`;
    return { [head]: block };
  });
}
