import { ProblemError } from "@tickwork/documents";
import { type Graph, loadModel } from "@tickwork/loop-state";
import type { Banner, Ceiling, Item, Tier } from "../banner/banner.ts";
import { sum } from "../banner/items.ts";
import { boughtSingly } from "../pull.ts";

export interface GraphOptions {
  /** The tickets to start with. Default 180. */
  readonly pulls?: number;
  /** Spend every ticket in hand within one step, and not one a step. */
  readonly repeat?: boolean;
  readonly singles?: boolean;
}

/**
 * The banner as part of an economy: one Gate turns `tickets` into results, and Pools hold the
 * counters, `pulls`, `copies` and each tier's hits. Throws for a rule that a graph cannot carry.
 */
export function bannerGraph(given: Banner, options: GraphOptions = {}): Graph {
  const banner = options.singles ? boughtSingly(given) : given;
  requireCarried(banner);
  const { pulls = 180, repeat } = options;
  const activation = repeat ? { activation: "repeat" } : {};
  const names = namesOf(banner);
  const results = resultsOf(banner, names);
  const pools: Record<string, unknown> = { tickets: pulls };
  const [registers, state]: Record<string, string>[] = [{}, {}];
  const flows: Record<string, string | number> = { "tickets -> roll": 1 };
  /** A Pool that each result adds 1 to, sets to 0, or leaves alone. */
  const counter = (
    id: string,
    effect: (item: Item) => "add 1" | "set 0" | false,
    capacity?: number,
  ): string => {
    pools[id] = capacity === undefined ? 0 : { initial: 0, capacity };
    for (const { id: from, item } of results) {
      const edit = effect(item);
      if (edit) state[`${from} -> ${id}`] = edit;
    }
    return id;
  };
  const resetIf = (resets: boolean): "add 1" | "set 0" => (resets ? "set 0" : "add 1");

  counter("pulls", () => "add 1");
  counter("copies", ({ isCopy }) => isCopy && "add 1");
  const reached = (ceiling: Ceiling | undefined, early: number): string[] => {
    if (!ceiling) return [];
    const most = Math.max(banner.ceiling?.pulls ?? 0, banner.softCeiling?.pulls ?? 0);
    const test = `${counter("since_copy", ({ isCopy }) => resetIf(isCopy), most)} >= ${ceiling.pulls - early}`;
    return [
      ceiling.repeat
        ? test
        : `${test} and ${counter("has_copy", ({ isCopy }) => isCopy && "add 1", 1)} == 0`,
    ];
  };
  const atCeiling = reached(banner.ceiling, 1);
  const fateMax = banner.tiers[0].featured?.fatePoints;
  const atFate = fateMax
    ? [
        `${counter("fate_points", ({ tier, isCopy }) => tier === 0 && resetIf(isCopy), fateMax)} >= ${fateMax}`,
      ]
    : [];
  const mustCopy = [...atCeiling, ...reached(banner.softCeiling, 0), ...atFate].join(" or ");

  let left = "1";
  for (const [t, tier] of banner.tiers.entries()) {
    const name = names[t];
    const { missesMax, resetByHigher, featured } = tier;
    counter(`${name}_hits`, (item) => item.tier === t && "add 1");
    if (missesMax > 0)
      counter(
        `${name}_pity`,
        (item) => resetIf(item.tier === t || (resetByHigher && item.tier < t)),
        missesMax,
      );
    const rate = rateOf(tier, banner.steps[0].curves[t], `${name}_pity`);
    const forced = t === 0 && atCeiling.length > 0 ? `if(${atCeiling[0]}, 1, ${rate})` : rate;
    registers[`${name}_chance`] = t === 0 ? forced : rate === "1" ? left : `min(${rate}, ${left})`;
    left = `${left} - ${name}_chance`;

    const losses = (most: number): string =>
      counter(`${name}_losses`, (item) => item.tier === t && resetIf(item.isFeatured), most);
    for (const { id, item } of results.filter((result) => result.item.tier === t)) {
      const win = featured?.chance ?? 0;
      let share = written(win * item.featuredShare + (1 - win) * item.otherShare);
      if (featured?.guarantee)
        share = `if(${losses(featured.guarantee)} >= ${featured.guarantee}, ${written(item.featuredShare)}, ${share})`;
      if (t === 0 && mustCopy) share = `if(${mustCopy}, ${written(item.copyShare)}, ${share})`;
      flows[`roll -> ${id}`] = share === "1" ? `${name}_chance` : `${name}_chance * ${share}`;
    }
  }

  const converters: Record<string, unknown> = {};
  for (const { kind, every } of banner.gifts) {
    converters[kind] = { activation: "repeat" };
    flows[`${counter(`${kind}_points`, () => "add 1")} -> ${kind}`] = every;
    flows[`${kind} -> copies`] = 1;
  }
  return loadModel({
    name: banner.name,
    run: { steps: repeat ? 1 : Math.max(1, pulls), track: ["copies"] },
    pools,
    registers,
    gates: { roll: { distribution: "probabilistic", mode: "pullAll", ...activation } },
    ...(banner.gifts.length > 0 && { converters }),
    drains: Object.fromEntries(results.map(({ id }) => [id, activation])),
    flows,
    state,
  });
}

function requireCarried({ box, steps, tiers, gifts }: Banner): void {
  const refused = [
    box && "a box",
    steps.some(({ floor }) => floor) && "a batch's floor",
    steps.some(({ changesRates }) => changesRates) && "rates that change by step or batch",
    tiers.some(({ featured }) => featured?.lossStreak) && "a loss streak",
    gifts.some(({ first, every, limit }) => first !== every || limit < Infinity) &&
      "a gift or spark that is limited, or comes at uneven pulls",
  ].filter((rule) => typeof rule === "string");
  if (refused.length === 0) return;
  throw new ProblemError(
    refused.map((rule) => ({ code: "not-carried", message: `A graph cannot carry ${rule}.` })),
  );
}

/** Tier ids as names that an expression can hold. */
function namesOf({ tiers }: Banner): string[] {
  const names = tiers.map(({ id }) => id.replace(/\W+/g, "_").replace(/^(?=\d)/, "tier_"));
  const areUsable =
    new Set(names).size === names.length && names.every((name) => /^[a-z]/i.test(name));
  return areUsable ? names : tiers.map((_, t) => `tier_${t + 1}`);
}

/** One result for each kind of item that the rules tell apart, with the shares of all its items. */
function resultsOf({ tiers }: Banner, names: readonly string[]): { id: string; item: Item }[] {
  const kindOf = ({ isCopy, isFeatured }: Item): string =>
    isCopy ? "copy" : isFeatured ? "featured" : "drop";
  return tiers.flatMap(({ items }, t) =>
    [...new Set(items.map(kindOf))].map((kind) => {
      const alike = items.filter((item) => kindOf(item) === kind);
      const [featuredShare, otherShare, copyShare] = (
        ["featuredShare", "otherShare", "copyShare"] as const
      ).map((key) => sum(alike.map((item) => item[key])));
      return {
        id: `${names[t]}_${kind}`,
        item: { ...alike[0], featuredShare, otherShare, copyShare },
      };
    }),
  );
}

function rateOf({ base, ramp, missesMax }: Tier, curve: readonly number[], pity: string): string {
  if (curve.length === 1) return written(curve[0]);
  const rises = ramp.flatMap(({ from, add }, i) => {
    const pulls = from > 1 ? `${pity} - ${from - 2}` : `${pity} + 1`;
    const counted = ramp[i + 1]
      ? `clamp(${pulls}, 0, ${ramp[i + 1].from - from})`
      : `max(0, ${pulls})`;
    return add > 0 ? `${written(add)} * ${counted}` : [];
  });
  const rate = [written(base), ...rises].join(" + ");
  return curve.at(-1) === 1 ? `if(${pity} >= ${missesMax}, 1, ${rate})` : rate;
}

/** Without the last-digit noise of sums. */
const written = (chance: number): string => String(Number(chance.toPrecision(15)));
