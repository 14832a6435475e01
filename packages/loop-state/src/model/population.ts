import { check, didYouMean, type Problem, ProblemError, quote } from "@tickwork/documents";
import type { Graph } from "../graph/load.ts";
import type { Share } from "../metrics/measure.ts";
import { POPULATION } from "../rules/schema.ts";
import type { Profile } from "./profiles.ts";

/** The name of the whole population among the profiles. */
export const EVERYONE = "everyone";

/** The profiles with their shares of the players, if the model has a `mix`. */
export function mixOf(graph: Graph, profiles: readonly Profile[]): (Share & Profile)[] | undefined {
  const population = check(POPULATION.nullish(), graph.document.population, {
    path: ["population"],
  });
  if (!population.ok) throw new ProblemError(population.problems);
  const entries = Object.entries(population.data?.mix ?? {});
  if (entries.length === 0) return undefined;
  const path = ["population", "mix"];
  const problems: Problem[] = [];
  const names = profiles.map(({ name }) => name);
  const shares = entries.map(([name, weight]) => {
    const profile = profiles.find((each) => each.name === name);
    if (!profile)
      problems.push({
        code: "unknown-name",
        message: `There is no profile ${quote(name)}.${didYouMean(name, names)}`,
        path: [...path, name],
      });
    if (weight < 0)
      problems.push({
        code: "bad-field",
        message: "A share cannot be negative.",
        path: [...path, name],
      });
    return { name, weight, values: profile?.values ?? {} };
  });
  const total = shares.reduce((sum, { weight }) => sum + weight, 0);
  if (Math.abs(total - 1) > 1e-9)
    problems.push({
      code: "bad-field",
      message: `The shares total ${Number((100 * total).toPrecision(10))}%, and must total 100%.`,
      path,
    });
  if (names.includes(EVERYONE))
    problems.push({
      code: "bad-id",
      message: `With a mix, ${quote(EVERYONE)} is the whole population. Rename the profile.`,
      path: ["profiles", EVERYONE],
    });
  if (problems.length > 0) throw new ProblemError(problems);
  return shares;
}
