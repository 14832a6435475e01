// Sources against sinks, period by period, for the mean player.
import { ProblemError, quote } from "@tickwork/documents";
import { unique } from "../collections.ts";
import type { Graph } from "../graph/load.ts";
import { grouped } from "../limits.ts";
import type { Cause } from "../lowering/events.ts";
import type { Change } from "../lowering/lowering.ts";
import type { Estimate } from "../metrics/estimate.ts";
import type { MeasureOptions } from "../metrics/measure.ts";
import { wholeRun } from "../sampling/whole-run.ts";
import { causeKey, type Holder, SIDES } from "../totals/periods.ts";
import { sampleTotals, type Totals } from "../totals/totals.ts";
import {
  type Answer,
  answerOf,
  openEndNotes,
  pluralOf,
  readUnit,
  type Unit,
  unitsOf,
} from "./answer.ts";
import { findHolder } from "./holders.ts";

export interface LedgerOptions extends MeasureOptions {
  /** Pools, families or members, by id or label. Default: every Pool and family that is not hidden. */
  readonly pools?: readonly string[];
  /** A unit of time, or a number of steps. Default: the shortest unit that gives at most 40 periods. */
  readonly by?: string;
}

/** Each amount is the mean over all players, those who have left too. */
export interface Amounts {
  readonly byPeriod: readonly Estimate[];
  readonly total: Estimate;
}

export interface LedgerLine extends Amounts {
  readonly side: (typeof SIDES)[number];
  readonly kind: "rule" | "edge";
  /** The id of the rule or edge. */
  readonly id: string;
  /** The rule's label, or that of the node at the edge's other end. */
  readonly title: string;
}

export interface Account {
  readonly id: string;
  /** Sources, then sinks, then what the capacity turned away, each with the greatest first. One that no run saw, but luck allows, is 0. */
  readonly lines: readonly LedgerLine[];
  readonly sources: Amounts;
  readonly sinks: Amounts;
  readonly net: Amounts;
  readonly turnedAway: Amounts;
  /** At the end of each period. */
  readonly held: readonly Estimate[];
  /** Judged on the later half of the periods in which anything moved. */
  readonly verdict:
    | "piles-up"
    | "no-sink"
    | "overflows"
    | "drains"
    | "balanced"
    | "unsure"
    | "still";
  /** The verdict as a sentence. */
  readonly finding: string;
}

export interface Ledger extends Answer {
  readonly unit: Unit;
  /** The first and last step of each. */
  readonly periods: readonly { readonly from: number; readonly to: number }[];
  readonly accounts: readonly Account[];
}

const PERIODS_USUAL = 40;
/** Sources and sinks that differ by less than this share count as balanced. */
const IMBALANCE = 0.1;

interface Line {
  readonly pool: number;
  readonly cause: Cause;
  readonly side: LedgerLine["side"];
}

export async function ledger(graph: Graph, options: LedgerOptions): Promise<Ledger> {
  const { steps } = options;
  const names =
    options.pools ??
    graph.pools.flatMap(({ id, family, isHidden }) => (isHidden ? [] : (family ?? id)));
  const found = unique(names).map((name) => findHolder(graph, name));
  const unit = periodOf(graph, options);
  const pools = found.map(({ holder }) => holder);
  const lines = linesOf(graph, pools);
  const totals = await sampleTotals(
    graph,
    {
      kind: "accounts",
      pools,
      period: unit.steps,
      lines: lines.map((line) => ({ ...line, cause: causeKey(line.cause) })),
    },
    options,
  );
  const periods = Array.from({ length: Math.ceil(steps / unit.steps) }, (_, i) => ({
    from: i * unit.steps + 1,
    to: Math.min(steps, (i + 1) * unit.steps),
  }));
  const sample = { graph, totals, lines, periods: periods.length, unit };
  const rest = steps % unit.steps;
  const notes =
    rest > 0 ? [`The last ${unit.name} has only ${rest} of its ${unit.steps} steps.`] : [];
  const accounts = found.map(({ id }, pool) => accountOf(sample, id, pool));
  notes.push(
    ...openEndNotes(accounts.flatMap((account) => account.lines.map((line) => line.total))),
  );
  return {
    ...answerOf(graph, options, [totals], notes),
    unit,
    periods,
    accounts,
  };
}

function periodOf(graph: Graph, { by, steps }: LedgerOptions): Unit {
  const unit = by
    ? readUnit(graph, by)
    : (unitsOf(graph).find(
        (each) => Number.isInteger(each.steps) && steps / each.steps <= PERIODS_USUAL,
      ) ?? readUnit(graph, String(Math.ceil(steps / 20))));
  if (Number.isInteger(unit.steps)) return unit;
  const message = `A period needs a whole number of steps, and ${quote(unit.name)} has ${unit.steps}.`;
  throw new ProblemError({ code: "bad-value", message });
}

/** Every rule and edge that can change the Pools. Only lowering the model shows them all. */
function linesOf(graph: Graph, pools: readonly Holder[]): Line[] {
  const lines = new Map<string, Line>();
  const onChange = ({ pool: store, cause }: Change): void => {
    for (const [pool, { id }] of pools.entries())
      for (const side of id === store.id ? SIDES : [])
        if (side !== "turnedAway" || store.pool.capacity !== Infinity)
          lines.set(`${pool} ${side} ${causeKey(cause)}`, { pool, cause, side });
  };
  const observe = () => ({ outputs: 0, onChange, finish() {} });
  const steps = Number.MAX_SAFE_INTEGER;
  // Parameters are read while running, so this finds the lines of every profile.
  wholeRun(graph, { steps, watchesChanges: true, observe }, { purpose: "run" });
  return [...lines.values()];
}

interface Sample {
  readonly graph: Graph;
  readonly totals: Totals;
  readonly lines: readonly Line[];
  readonly periods: number;
  readonly unit: Unit;
}

/** An amount in each period, from the means. */
type Series = (means: Float64Array) => number[];

const total = (amounts: readonly number[]): number => amounts.reduce((sum, each) => sum + each, 0);

function accountOf(sample: Sample, id: string, pool: number): Account {
  const { graph, totals, lines, periods } = sample;
  const own = [...lines.entries()].filter(([, line]) => line.pool === pool);
  const seriesOf =
    (columns: readonly number[]): Series =>
    (means) =>
      Array.from({ length: periods }, (_, period) =>
        total(columns.map((column) => means[period * lines.length + column])),
      );
  const amountsOf = (series: Series, sizeOf?: Series): Amounts => ({
    byPeriod: totals.curve(series, sizeOf),
    total: totals.estimate(
      (means) => total(series(means)),
      sizeOf && ((means) => total(sizeOf(means))),
    ),
  });
  const [sources, sinks, turnedAway] = SIDES.map((side) =>
    seriesOf(own.flatMap(([column, line]) => (line.side === side ? column : []))),
  );
  const net: Series = (means) => {
    const out = sinks(means);
    return sources(means).map((each, i) => (isRounding(each - out[i], each) ? 0 : each - out[i]));
  };
  const moved = seriesOf(
    own.flatMap(([column, { side }]) => (side === "turnedAway" ? [] : column)),
  );
  const movedSoFar: Series = (means) => {
    let sum = 0;
    return moved(means).map((amount) => {
      sum += amount;
      return sum;
    });
  };
  const held: Series = (means) => {
    let level = means[periods * lines.length + pool];
    return net(means).map((change) => {
      level = isRounding(level + change, level) ? 0 : level + change;
      return level;
    });
  };
  const entries = own.map(([column, { cause, side }]): LedgerLine => {
    const kind = cause.kind === "rule" ? "rule" : "edge";
    return {
      side,
      kind,
      id: cause.id,
      title: titleOf(graph, cause),
      ...amountsOf(seriesOf([column])),
    };
  });
  return {
    id,
    lines: entries
      .filter((line) => line.total.high > 0)
      .sort(
        (a, b) => SIDES.indexOf(a.side) - SIDES.indexOf(b.side) || b.total.value - a.total.value,
      ),
    sources: amountsOf(sources),
    sinks: amountsOf(sinks),
    net: amountsOf(net, moved),
    turnedAway: amountsOf(turnedAway),
    held: totals.curve(held, movedSoFar),
    ...judge(sample, id, [sources, sinks, turnedAway, net]),
  };
}

const isRounding = (rest: number, of: number): boolean => Math.abs(rest) <= 1e-12 * Math.abs(of);

function titleOf({ rules, file }: Graph, { kind, node }: Cause): string {
  const label = (kind === "rule" ? rules : file.nodes).find(({ id }) => id === node)?.label;
  return label && !/^(Source|Gate|Converter|Drain|End|Pool)$/.test(label) ? label : node;
}

function judge(
  { totals, unit }: Sample,
  id: string,
  series: readonly Series[],
): Pick<Account, "verdict" | "finding"> {
  const amounts = series.map((each) => each(totals.means));
  const last = amounts[0].findLastIndex((_, period) => amounts.some((each) => each[period] !== 0));
  const mayMove = (some: readonly Series[]): boolean =>
    some.some((each) => totals.estimate((means) => total(each(means))).high > 0);
  const inRuns = `in ${grouped(totals.runs)} runs`;
  if (last < 0) {
    const finding = mayMove(series.slice(0, 3))
      ? `Nothing was seen to enter or leave ${id} ${inRuns}.`
      : `Nothing enters or leaves ${id}.`;
    return { verdict: "still", finding };
  }
  const first = Math.floor((last + 1) / 2);
  const [sources, sinks, turnedAway, net] = series.map((each) =>
    totals.estimate((means) => total(each(means).slice(first))),
  );
  const share = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;
  const late =
    first === last
      ? `in ${unit.name} ${last + 1}`
      : `over ${pluralOf(unit.name)} ${first + 1} to ${last + 1}`;
  const slack = IMBALANCE * Math.max(sources.value, sinks.value);
  const offered = sources.value + turnedAway.value;
  const say = (verdict: Account["verdict"], finding: string): ReturnType<typeof judge> => ({
    verdict,
    finding: `${id} ${finding}.`,
  });
  if (turnedAway.value > IMBALANCE * offered)
    return say(
      "overflows",
      `overflows: ${late}, its capacity turns away ${share(turnedAway.value, offered)} of what comes`,
    );
  if (total(amounts[1]) === 0)
    return say(
      "no-sink",
      mayMove([series[1]])
        ? `only grows: nothing was seen to take any ${inRuns}`
        : "only grows: nothing takes any",
    );
  if (net.value > slack && net.low > 0)
    return say(
      "piles-up",
      `piles up: ${late}, sinks take only ${share(sinks.value, sources.value)} of what sources give`,
    );
  if (net.value < -slack && net.high < 0)
    return say(
      "drains",
      `drains: ${late}, sources give only ${share(sources.value, sinks.value)} of what sinks take`,
    );
  return Math.abs(net.value) <= slack
    ? say(
        "balanced",
        `is balanced: ${late}, sinks take ${share(sinks.value, sources.value)} of what sources give`,
      )
    : say("unsure", "may or may not be balanced: noise hides it. Take more runs");
}
