// Free money: a mix of recipes that leaves no Pool poorer, and one richer.
import { groupBy } from "../collections.ts";
import { findNamed, type Graph } from "../graph/load.ts";
import { type Ending, endingsOf, type Market, tidy } from "./endings.ts";
import { type Counts, findLoop, gainOf, type Highs } from "./program.ts";
import { type Recipe, recipesOf, type Unjudged } from "./recipes.ts";

export interface ArbitrageOptions {
  /** Loads the solver: the default export of the `highs` package. */
  readonly highs: () => Promise<Highs>;
  /** The Pool to count the gain in. Default: the first that can show it. */
  readonly currency?: string;
}

export interface Loop {
  readonly currency: string;
  /** How often each is used, scaled so that the commonest count is 1. */
  readonly recipes: Readonly<Record<string, number>>;
  readonly gain: Readonly<Record<string, number>>;
  /** The same recipes, with the amounts of one use. */
  readonly trades: readonly {
    readonly name: string;
    readonly count: number;
    readonly pay: Readonly<Record<string, number>>;
    readonly gain: Readonly<Record<string, number>>;
    readonly condition?: string;
  }[];
  readonly endsAt: readonly Ending[];
}

export interface Arbitrage {
  readonly method: "exact";
  /** The loop with the fewest uses for its gain, or none. */
  readonly loops: readonly Loop[];
  /** How many recipes were judged. */
  readonly judged: number;
  readonly unjudged: readonly Unjudged[];
  readonly finding: string;
  readonly notes: readonly string[];
}

const recordOf = (entries: Iterable<readonly [string, number]>): Record<string, number> =>
  Object.fromEntries([...entries].map(([id, value]) => [id, tidy(value)]));

export async function arbitrage(graph: Graph, options: ArbitrageOptions): Promise<Arbitrage> {
  const asked = options.currency && findNamed(graph.pools, options.currency, "Pool");
  const { recipes, unjudged } = recipesOf(graph);
  const highs = await options.highs();
  const pools = graph.pools.map(({ id }) => id);
  const currency = firstToGain(
    highs,
    recipes,
    asked ? [asked, ...pools.filter((id) => id !== asked)] : pools,
  );
  const counts = currency === undefined ? undefined : findLoop(highs, recipes, [currency]);
  const loops = counts
    ? [loopOf({ graph, highs, recipes, currency: currency as string }, counts)]
    : [];
  const gains = Object.entries(loops[0]?.gain ?? {}).map(
    ([id, amount]) => `${Number(amount.toPrecision(6))} ${id}`,
  );
  const among = `among ${recipes.length === 1 ? "the 1 recipe" : `the ${recipes.length} recipes`}`;
  return {
    method: "exact",
    loops,
    judged: recipes.length,
    unjudged,
    finding: counts
      ? `Free money: each round of this loop gains ${gains.join(" and ")}.`
      : `No loop ${among}${unjudged.length > 0 ? " that could be judged" : ""}.`,
    notes: [
      ...(asked && counts && currency !== asked
        ? [`No loop gains ${asked}, but this one gains ${currency}.`]
        : []),
      ...(loops[0]?.trades ?? []).flatMap(({ name, condition }) =>
        condition ? `${name} can be used only while this holds: ${condition}.` : [],
      ),
    ],
  };
}

/** By halving the list, since a large market has thousands of Pools. */
function firstToGain(
  highs: Highs,
  recipes: readonly Recipe[],
  pools: readonly string[],
): string | undefined {
  if (!findLoop(highs, recipes, pools)) return undefined;
  if (pools.length === 1) return pools[0];
  const half = pools.length >> 1;
  return (
    firstToGain(highs, recipes, pools.slice(0, half)) ??
    firstToGain(highs, recipes, pools.slice(half))
  );
}

function loopOf(market: Market, found: Counts): Loop {
  const { currency } = market;
  const alike = [...groupBy(found.values(), (count) => count.toPrecision(9)).values()];
  const [[unit]] = alike.sort((a, b) => b.length - a.length || a[0] - b[0]);
  const counts: Counts = new Map([...found].map(([recipe, count]) => [recipe, count / unit]));
  return {
    currency,
    recipes: recordOf([...counts].map(([{ name }, count]) => [name, count])),
    gain: recordOf(gainOf(counts)),
    trades: [...counts].map(([{ name, pay, gain, condition }, count]) => ({
      name,
      count: tidy(count),
      pay: recordOf(pay),
      gain: recordOf(gain),
      condition,
    })),
    endsAt: endingsOf(market, counts),
  };
}
