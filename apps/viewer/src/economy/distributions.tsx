import {
  type ExactValues,
  type Histogram,
  histogramOf,
  type Profile,
  valueText,
} from "@tickwork/loop-state";
import type { ReactNode } from "react";
import { axis, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { number, percent } from "../ui/format.ts";
import { Figures, Table } from "../ui/layout.tsx";
import type { AnswerTo, DrawnReport } from "./questions.ts";

type Titles = ReadonlyMap<string, string>;

const CHARTS_MAX = 12;

/** The ends of an outline lie outside the values, so they get no label. */
const ENDLESS = {
  formatter: (value: number) => number(value),
  hideOverlap: true,
  showMinLabel: false,
  showMaxLabel: false,
};

interface Spread {
  readonly name?: string;
  readonly histogram: Histogram;
}

/** One spread is drawn as bars. Several have bins of their own, so each is an outline. */
function Histograms({ title, spreads }: { title: string; spreads: readonly Spread[] }): ReactNode {
  const shares = spreads.map(({ histogram: { start, width, counts } }) => {
    const total = counts.reduce((sum, each) => sum + each, 0);
    return counts.map((each, i) => [start + i * width, each / total]);
  });
  const shared = { tooltip: tooltip(percent), yAxis: percentAxis({ splitNumber: 4 }) };
  const [{ histogram }] = spreads;
  const outline = ({ name, histogram: { start, width, counts } }: Spread, i: number) =>
    line(i, {
      name,
      step: "middle",
      areaStyle: { opacity: 0.15 },
      // Each point is the middle of its bin. A bin of one whole value is centred on that value.
      data: [[start - width, 0], ...shares[i], [start + counts.length * width, 0]].map(
        ([x, share]) => [width === 1 ? x : x + width / 2, share],
      ),
    });
  const option =
    spreads.length === 1
      ? {
          ...shared,
          xAxis: {
            type: "category" as const,
            name:
              histogram.width === 1
                ? ""
                : `in bins of ${number(histogram.width, 3)}, by lowest value`,
            nameLocation: "middle" as const,
            nameGap: 26,
            data: shares[0].map(([from]) => number(from, 4)),
          },
          series: [
            {
              type: "bar" as const,
              name: "share",
              barCategoryGap: "12%",
              data: shares[0].map(([, share]) => share),
            },
          ],
        }
      : {
          ...shared,
          legend: {},
          xAxis: axis("", number, {
            min: "dataMin",
            max: "dataMax",
            splitNumber: 4,
            axisLabel: ENDLESS,
          }),
          series: spreads.map(outline),
        };
  return (
    <div>
      <h3>{title}</h3>
      <Chart name={`Histogram of ${title}`} option={option} height={200} />
    </div>
  );
}

function CutShort({ count }: { count: number }): ReactNode {
  const text = `Only the first ${CHARTS_MAX} of ${number(count)} are charted. The table has all.`;
  return count > CHARTS_MAX && <p className="note">{text}</p>;
}

export function SimView({
  columns,
  profiles,
  titles,
}: {
  columns: DrawnReport["populations"];
  profiles: readonly Profile[];
  titles: Titles;
}): ReactNode {
  const ids = columns[0].pools.map(({ id }) => id);
  const areNamed = columns[0].name !== undefined;
  const named = (name?: string): string[] => (areNamed ? [name ?? ""] : []);
  const varied = ids.filter((id) =>
    columns.some(({ final }) => final[id].summary.min < final[id].summary.max),
  );
  const rows = [...new Set([...varied, ...ids])].flatMap((id) =>
    columns.map(({ name, final }, i) => {
      const { summary, margin } = final[id];
      const { mean, min, p10, p50, p90, max } = summary;
      return [
        i === 0 ? titles.get(id) : "",
        ...named(name),
        mean,
        margin === null ? "" : `±${number(margin, 2)}`,
        min,
        p10,
        p50,
        p90,
        max,
      ];
    }),
  );
  const headings =
    varied.length > 0 ? ["mean", "95%", "min", "p10", "p50", "p90", "max"] : ["in every run"];
  const own = profiles.flatMap(({ name, values }) => {
    const sets = Object.entries(values).map(
      ([id, value]) => `${titles.get(id) ?? id} to ${number(value)}`,
    );
    return sets.length > 0 ? `${name} sets ${sets.join(" and ")}.` : [];
  });
  return (
    <>
      {columns.some(({ endedShare }) => endedShare > 0) && (
        <Figures
          items={columns.map(({ name, endedShare }) => [
            name === undefined ? "runs that end" : `runs that end, ${name}`,
            percent(endedShare),
          ])}
        />
      )}
      <div className="columns small">
        {varied.slice(0, CHARTS_MAX).map((id) => (
          <Histograms
            key={id}
            title={titles.get(id) ?? id}
            spreads={columns.map(({ name, final }) => ({ name, histogram: final[id].histogram }))}
          />
        ))}
      </div>
      <CutShort count={varied.length} />
      <Table
        name="Final values"
        rowsAtFirst={columns.length * Math.ceil(12 / columns.length)}
        header={["Pool", ...named("profile"), ...headings]}
        rows={rows.map((row) => row.slice(0, 1 + named().length + headings.length))}
        left={areNamed ? [0, 1] : [0]}
      />
      {own.length > 0 && <p className="note">{own.join(" ")}</p>}
    </>
  );
}

const EXACT_KEYS = ["mean", "min", "p10", "p50", "p90", "p99", "max"] as const;

/** Without the tails that are too unlikely to see. */
function visibleHistogram({ distribution }: ExactValues): Histogram {
  const peak = distribution.reduce(
    (most, [value, chance]) => (value < Infinity ? Math.max(most, chance) : most),
    0,
  );
  const seen = distribution.filter(([value, chance]) => value < Infinity && chance > peak / 1e4);
  return histogramOf(
    seen.map(([value]) => value),
    seen.map(([, chance]) => chance),
    40,
  );
}

export function ExactView({
  result,
  titles,
}: {
  result: AnswerTo<"exact">;
  titles: Titles;
}): ReactNode {
  const shown = Object.entries(result.final ?? {}).map(([id, values]) => ({
    key: `of ${id}`,
    title: titles.get(id) ?? id,
    values,
  }));
  if (result.end)
    shown.push({ key: "end", title: "end step, of the runs that end", values: result.end });
  return (
    <>
      {result.metrics.length > 0 && (
        <Figures items={result.metrics.map((each) => [each.metric, valueText(each.value, each)])} />
      )}
      <div className="columns small">
        {shown
          .filter(({ values }) => values.min < values.max)
          .slice(0, CHARTS_MAX)
          .map(({ key, title, values }) => (
            <Histograms
              key={key}
              title={title}
              spreads={[{ histogram: visibleHistogram(values) }]}
            />
          ))}
      </div>
      <CutShort count={shown.filter(({ values }) => values.min < values.max).length} />
      {shown.length > 0 && (
        <Table
          name="Exact values"
          header={["", ...EXACT_KEYS]}
          rows={shown.map(({ key, title, values }) => [
            key === "end" ? "end step" : title,
            ...EXACT_KEYS.map((each) => values[each]),
          ])}
        />
      )}
    </>
  );
}
