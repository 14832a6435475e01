// What all answers share: how they were reached, and the model's own words for time.
import { didYouMean, foldName, ProblemError, quote } from "@tickwork/documents";
import type { Graph } from "../graph/load.ts";
import { grouped } from "../limits.ts";
import type { Estimate } from "../metrics/estimate.ts";
import type { MeasureOptions } from "../metrics/measure.ts";
import { readSeed } from "../program/luck.ts";

export interface Answer {
  readonly method: Estimate["method"];
  readonly config: { readonly baseSeed: number; readonly runs: number; readonly steps: number };
  readonly time: Graph["time"];
  /** It is about `everyone`: the profiles of a mix, each by its share. */
  readonly isMixed: boolean;
  /** What a reader must know so as not to be misled, in whole sentences. */
  readonly notes: readonly string[];
}

export function answerOf(
  { time }: Graph,
  { baseSeed = 1, runs, steps, mix }: MeasureOptions,
  parts: readonly Pick<Estimate, "method">[],
  notes: readonly string[] = [],
): Answer {
  return {
    method: parts.every(({ method }) => method === "exact") ? "exact" : "sampled",
    config: { baseSeed: readSeed(baseSeed), runs, steps },
    time,
    isMixed: mix !== undefined,
    notes,
  };
}

export interface Unit {
  /** In the singular. */
  readonly name: string;
  readonly steps: number;
}

export function pluralOf(name: string): string {
  if (/(ch|sh|ss|x)$/.test(name)) return `${name}es`;
  return name.endsWith("s") ? name : `${name.replace(/(?<=[^aeiou])y$/, "ie")}s`;
}

/** The step, and then the model's other units from the shortest up. */
export function unitsOf({ time }: Pick<Graph, "time">): Unit[] {
  const others = Object.entries(time.units).map(([name, steps]) => ({ name, steps }));
  return [{ name: time.step, steps: 1 }, ...others.sort((a, b) => a.steps - b.steps)];
}

export function findUnit(graph: Graph, name: string): Unit | undefined {
  return [...unitsOf(graph), { name: "step", steps: 1 }].find((unit) =>
    [unit.name, pluralOf(unit.name)].some((each) => foldName(each) === foldName(name)),
  );
}

/** A unit of the model's, or a number of steps. */
export function readUnit(graph: Graph, text: string): Unit {
  const isCount = /^[1-9]\d{0,8}$/.test(text);
  const unit = isCount ? { name: "period", steps: Number(text) } : findUnit(graph, text);
  if (unit) return unit;
  const names = unitsOf(graph).map(({ name }) => name);
  const hint = didYouMean(text, names) || ` Use ${names.join(", ")} or a number of steps.`;
  throw new ProblemError({
    code: "unknown-name",
    message: `The model has no unit of time ${quote(text)}.${hint}`,
  });
}

/** Such as "840 sessions (40 weeks)". */
export function spanText(time: Graph["time"], steps: number): string {
  const text = ({ name, steps: length }: Unit): string =>
    `${grouped(steps / length)} ${steps === length ? name : pluralOf(name)}`;
  const [step, ...others] = unitsOf({ time });
  const longest = others.findLast((unit) => unit.steps > 1 && steps % unit.steps === 0);
  return longest ? `${text(step)} (${text(longest)})` : text(step);
}

/** Explains the figures that have no upper bound, if there are any. */
export function openEndNotes(estimates: readonly Estimate[]): string[] {
  const open = estimates.find(({ sameInRuns, high }) => sameInRuns && high === Infinity);
  if (!open) return [];
  const runs = grouped(open.sameInRuns as number);
  return [
    `A figure marked "(seen)" was the same in all ${runs} runs. Luck could still change it, for about 3 players in ${runs} or fewer.`,
  ];
}
