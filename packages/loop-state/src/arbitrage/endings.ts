// The prices and Parameters at which a loop stops paying.
import { ProblemError } from "@tickwork/documents";
import type { Graph } from "../graph/load.ts";
import { withValues } from "../graph/values.ts";
import { bestGain, type Counts, findLoop, gainOf, type Highs } from "./program.ts";
import { type Recipe, recipesOf } from "./recipes.ts";

/** The loop ends if this one number reaches `limit`, or passes it. */
export interface Ending {
  /** A Parameter; or a recipe, for what it pays or gains of the currency. */
  readonly id: string;
  readonly kind: "parameter" | "pay" | "gain";
  readonly value: number;
  readonly limit: number;
  /** No other loop gains the currency there. */
  readonly endsAll: boolean;
}

export interface Market {
  readonly graph: Graph;
  readonly highs: Highs;
  readonly recipes: readonly Recipe[];
  readonly currency: string;
}

const PARAMETERS_MAX = 200;
const PASSES_MAX = 40;
/** Other loops are looked for this far past a limit, where rounding cannot keep the first one alive. */
const BEYOND = 1e-6;

export const tidy = (value: number): number => Number(value.toPrecision(11));

export function endingsOf(market: Market, counts: Counts): Ending[] {
  const { graph, highs, recipes, currency } = market;
  const gain = gainOf(counts).get(currency) as number;
  const prices = [...counts].flatMap(([recipe, count]) =>
    (["pay", "gain"] as const).flatMap((kind): Ending[] => {
      const value = recipe[kind].get(currency);
      const shift = (kind === "pay" ? gain : -gain) / count;
      if (value === undefined || tidy(-shift) > tidy(value)) return [];
      const limit = tidy(-shift) === tidy(value) ? 0 : tidy(value + shift);
      const changed = {
        ...recipe,
        [kind]: new Map(recipe[kind]).set(currency, limit + BEYOND * shift),
      };
      const endsAll = !findLoop(highs, recipes.with(recipes.indexOf(recipe), changed), [currency]);
      return [{ id: recipe.name, kind, value: tidy(value), limit, endsAll }];
    }),
  );
  const parameters = graph.parameters
    .slice(0, PARAMETERS_MAX)
    .flatMap((parameter) => parameterEnding(market, parameter, [...counts.keys()]) ?? []);
  return [...parameters, ...prices];
}

/** Goes on past this loop's limit, while the same change ends the loops that remain. */
function parameterEnding(
  market: Market,
  { id, value }: { id: string; value: number },
  first: readonly Recipe[],
): Ending | undefined {
  let ending: Ending | undefined;
  let loop = first;
  for (let pass = 0; pass < PASSES_MAX; pass++) {
    const from = ending?.limit ?? value;
    const limit = breakEven(market, id, from, loop);
    if (limit === undefined || (ending && (limit - from) * (from - value) <= 0)) break;
    const rest = recipesAt(market.graph, id, limit + BEYOND * (limit - value));
    const next = findLoop(market.highs, rest, [market.currency]);
    ending = { id, kind: "parameter", value, limit, endsAll: !next && rest.length > 0 };
    if (!next) break;
    loop = [...next.keys()];
  }
  return ending;
}

/** None, if the model cannot have that value. */
function recipesAt(graph: Graph, id: string, value: number, only?: ReadonlySet<string>): Recipe[] {
  try {
    return recipesOf(withValues(graph, { [id]: value }), only).recipes;
  } catch (error) {
    if (error instanceof ProblemError) return [];
    throw error;
  }
}

/** The Parameter's value at which the loop's recipes gain nothing, by the secant method. */
function breakEven(
  { graph, highs, currency }: Market,
  id: string,
  from: number,
  loop: readonly Recipe[],
): number | undefined {
  const gainAt = (value: number): number => {
    const recipes = recipesAt(graph, id, value, new Set(loop.map((each) => each.id)));
    const same = loop.flatMap(({ name }) => recipes.find((each) => each.name === name) ?? []);
    return same.length === loop.length ? bestGain(highs, same, currency) : Number.NaN;
  };
  const own = gainAt(from);
  let [earlier, earlierGain] = [from, own];
  let tried = from * 0.999 || 0.001;
  for (let pass = 0; pass < PASSES_MAX && Number.isFinite(tried); pass++) {
    const gain = gainAt(tried);
    if (Math.abs(gain) <= 1e-9 * own) return Number(tried.toPrecision(8));
    if (Math.abs(gain - earlierGain) <= 1e-12 * own) return undefined;
    // Where an amount would be negative, the step was too long.
    if (Number.isNaN(gain)) tried = (tried + earlier) / 2;
    else
      [earlier, earlierGain, tried] = [
        tried,
        gain,
        tried - (gain * (tried - earlier)) / (gain - earlierGain),
      ];
  }
  return undefined;
}
