// The question that each tab puts to a model.
import { writeName } from "@tickwork/loop-state";
import type { Question, Subject } from "../../economy/questions.ts";
import type { Loaded } from "../read.ts";

export const TABS = [
  "Report",
  "Milestones",
  "Ledger",
  "Forecast",
  "Sensitivity",
  "Expectations",
  "Solve",
  "Play",
] as const;
export type Tab = (typeof TABS)[number];

/** What the user has picked in each tab. */
export type Picks = Partial<Record<"of" | "pool" | "by" | "metric", string>>;

const POOLS_MAX = 20;

const expressionOf = (id: string, { families }: Loaded): string =>
  families.includes(id) ? `sum(${writeName(id)})` : writeName(id);

export const poolExpressions = (loaded: Loaded): string[] =>
  loaded.pools.map((id) => expressionOf(id, loaded));

/** Those of the report, or else the mean of each of the first Pools. */
export function metricsOf(loaded: Loaded): string[] {
  const { report, tracked = [], pools } = loaded;
  if (report.length > 0) return report.map(({ metric }) => metric);
  const own = pools.filter((id) => tracked.includes(id));
  return (own.length > 0 ? own : pools)
    .slice(0, POOLS_MAX)
    .map((id) => `mean(${expressionOf(id, loaded)})`);
}

/** A Pool that the report speaks of, or else the first. */
function leadingPool({ pools, report }: Loaded): string | undefined {
  const words = report.flatMap(({ metric }) => metric.split(/[^\p{L}\p{N}_]+/u));
  return words.find((word) => pools.includes(word)) ?? pools[0];
}

export function picksFor(loaded: Loaded, { of, pool = "", by = "", metric }: Picks): Picks {
  const { step, units } = loaded.words.time;
  const leading = leadingPool(loaded);
  return {
    of: of || (leading && expressionOf(leading, loaded)),
    pool: loaded.pools.includes(pool) ? pool : (loaded.currency ?? leading),
    by: by === step || Object.hasOwn(units, by) ? by : undefined,
    metric: metric || metricsOf(loaded)[0],
  };
}

export function reportQuestion({ tracked, profiles }: Loaded, { profile }: Subject): Question {
  return { kind: "sim", question: { tracked, profiles: profile ? [] : profiles } };
}

/** Undefined if the model gives the tab nothing to ask. */
export function questionOf(
  tab: Tab,
  loaded: Loaded,
  subject: Subject,
  picks: Picks,
): Question | undefined {
  const { of, pool, by, metric } = picksFor(loaded, picks);
  const { expectations, profiles } = loaded;
  if (tab === "Milestones" && of) return { kind: "milestones", question: { of, by } };
  if (tab === "Ledger" && pool) return { kind: "ledger", question: { pools: [pool], by } };
  if (tab === "Forecast" && pool) return { kind: "forecast", question: { pools: [pool] } };
  // Left out, the metric is the first of the report, and goes by its title.
  const other = metric === loaded.report[0]?.metric ? undefined : metric;
  if (tab === "Sensitivity" && metric) return { kind: "sensitivity", question: { metric: other } };
  if (tab !== "Expectations" || expectations.length === 0) return undefined;
  const solver = new URL(".", location.href).href;
  return {
    kind: "test",
    question: { expectations, profiles: subject.profile ? [subject.profile] : profiles, solver },
  };
}
