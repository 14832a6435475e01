// The linear programs over recipes: how often to use each, so that no Pool ends poorer.
import { ProblemError } from "@tickwork/documents";
import { groupBy, unique } from "../collections.ts";
import type { Recipe } from "./recipes.ts";

/** The part of the `highs` package that is used here. */
export interface Highs {
  solve(
    program: string,
    options: object,
  ): { Status: string; Columns: Record<string, { Primal?: number }> };
}

/** How often each recipe is used, for those that are. */
export type Counts = Map<Recipe, number>;

/** A gain under this share of a Pool's turnover is rounding. */
const ROUNDING = 1e-9;

const netOf = ({ pay, gain }: Recipe, pool: string): number =>
  (gain.get(pool) ?? 0) - (pay.get(pool) ?? 0);

/** By Pool, what the mix leaves, where that is not 0. */
export function gainOf(counts: Counts): Map<string, number> {
  const moves = [...counts].flatMap(([{ pay, gain }, count]) => [
    ...[...gain].map(([pool, amount]) => ({ pool, amount: count * amount })),
    ...[...pay].map(([pool, amount]) => ({ pool, amount: -count * amount })),
  ]);
  return new Map(
    [...groupBy(moves, ({ pool }) => pool)].flatMap(([pool, some]): [string, number][] => {
      const net = some.reduce((sum, { amount }) => sum + amount, 0);
      const turnover = some.reduce((sum, { amount }) => sum + Math.abs(amount), 0);
      return Math.abs(net) > ROUNDING * turnover ? [[pool, net]] : [];
    }),
  );
}

type Terms = readonly (readonly [recipe: number, factor: number])[];

/** By Pool, what each recipe leaves of it. Each row is scaled to lie around 1, as HiGHS prefers. */
function rowsOf(recipes: readonly Recipe[]): Map<string, Terms> {
  const entries = recipes.flatMap((recipe, i) =>
    unique([...recipe.pay.keys(), ...recipe.gain.keys()])
      .map((pool) => ({ pool, i, net: netOf(recipe, pool) }))
      .filter(({ net }) => net !== 0),
  );
  return new Map(
    [...groupBy(entries, ({ pool }) => pool)].map(([pool, some]) => {
      const sizes = some.map(({ net }) => Math.abs(net)).sort((a, b) => a - b);
      const scale = Math.sqrt(sizes[0]) * Math.sqrt(sizes[sizes.length - 1]);
      return [pool, some.map(({ i, net }) => [i, net / scale] as const)];
    }),
  );
}

/** In the CPLEX LP format, a term to a line. */
const written = (terms: Terms): string =>
  terms.map(([i, factor]) => ` ${factor < 0 ? "-" : "+"} ${Math.abs(factor)} x${i}`).join("\n");

function solved(
  highs: Highs,
  recipes: readonly Recipe[],
  lines: readonly string[],
): Counts | undefined {
  const { Status, Columns } = highs.solve([...lines, "End"].join("\n"), {
    output_flag: false,
    primal_feasibility_tolerance: 1e-9,
    small_matrix_value: 1e-12,
  });
  if (/infeasible|unbounded/i.test(Status)) return undefined;
  if (Status !== "Optimal") throw unsolved();
  const counts = recipes.map((recipe, i) => [recipe, Columns[`x${i}`]?.Primal ?? 0] as const);
  const most = counts.reduce((top, [, count]) => Math.max(top, count), 0);
  return new Map(counts.filter(([, count]) => count > 1e-15 * most));
}

const unsolved = (): Error =>
  new ProblemError({
    code: "too-large",
    message:
      "The recipes' amounts lie too many powers of ten apart to tell whether there is a loop.",
  });

/** The mix with the fewest uses for its gain that leaves no Pool poorer, and one of `richer` richer. */
export function findLoop(
  highs: Highs,
  recipes: readonly Recipe[],
  richer: readonly string[],
): Counts | undefined {
  const rows = rowsOf(recipes);
  const gains = groupBy(
    richer.flatMap((pool) => rows.get(pool) ?? []),
    ([i]) => i,
  );
  const wanted = [...gains].map(
    ([i, some]) => [i, some.reduce((sum, [, each]) => sum + each, 0)] as const,
  );
  if (!wanted.some(([, factor]) => factor > 0)) return undefined;
  const counts = solved(highs, recipes, [
    "Minimize",
    written(recipes.map((_, i) => [i, 1])),
    "Subject To",
    ...[...rows.values()].map((terms) => `${written(terms)} >= 0`),
    `${written(wanted)} >= 1`,
  ]);
  if (!counts) return undefined;
  const gain = gainOf(counts);
  if ([...gain.values()].some((net) => net < 0)) throw unsolved();
  // A trade that only breaks even can seem to gain by rounding, if it is made often enough.
  return richer.some((pool) => gain.has(pool)) ? counts : undefined;
}

/** The most of the currency that these recipes leave for one use of the first. It may be a loss. */
export function bestGain(highs: Highs, recipes: readonly Recipe[], currency: string): number {
  const rows = rowsOf(recipes);
  const others = [...rows].filter(([pool]) => pool !== currency);
  const counts = solved(highs, recipes, [
    "Maximize",
    written(rows.get(currency) ?? [[0, 0]]),
    "Subject To",
    ...others.map(([, terms]) => `${written(terms)} >= 0`),
    " x0 = 1",
  ]);
  return counts ? (gainOf(counts).get(currency) ?? 0) : Number.NaN;
}
