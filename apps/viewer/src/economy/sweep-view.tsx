import { type Sweep, valueText } from "@tickwork/loop-state";
import type { EChartsOption } from "echarts";
import type { ReactNode } from "react";
import { axis, band, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { number } from "../ui/format.ts";
import { numbered, Table } from "../ui/layout.tsx";
import { Notes } from "./answers/answer-card.tsx";
import { intervalText } from "./estimates.ts";

const CURVES_MAX = 12;

/** The first varied Parameter runs across, with a curve for each setting of the others. */
function optionOf({ varied: [across, ...others], points }: Sweep, metric: number): EChartsOption {
  const curves = new Map<string, Sweep["points"][number][]>();
  for (const point of points) {
    const name = others.map((id) => `${id} ${number(point.values[id])}`).join(", ");
    if (!curves.get(name)?.push(point)) curves.set(name, [point]);
  }
  const sample = points[0].estimates[metric];
  const series = [...curves].slice(0, CURVES_MAX).flatMap(([name, curve], i) => {
    const rows = curve
      .map(({ values, estimates }) => ({ x: values[across], ...estimates[metric] }))
      .sort((a, b) => a.x - b.x);
    const bounded = rows.filter(({ low, high }) => Number.isFinite(high - low));
    return [
      ...band(
        i,
        bounded.map(({ x, low, high }) => [x, low, high]),
        0.2,
      ),
      line(i, {
        name: name || "value",
        symbol: rows.length > 40 ? "none" : "circle",
        symbolSize: 6,
        data: rows.map(({ x, value }) => [x, value < Infinity ? value : null]),
      }),
    ];
  });
  return {
    legend: others.length > 0 ? {} : undefined,
    tooltip: tooltip((value) => valueText(value, sample)),
    xAxis: axis(across, number, { min: "dataMin", max: "dataMax" }),
    yAxis: sample.isChance ? percentAxis() : axis(""),
    series,
  };
}

export function SweepView({ sweep }: { sweep: Sweep }): ReactNode {
  const { varied, metrics, points } = sweep;
  const curves = new Set(
    points.map(({ values }) => String(varied.slice(1).map((id) => values[id]))),
  ).size;
  const rows = points.map(({ values, estimates }) => [
    ...varied.map((id) => values[id]),
    ...estimates.flatMap((each) => [valueText(each.value, each), intervalText(each)]),
  ]);
  return (
    <>
      <div className="columns">
        {numbered(metrics).map(([i, metric]) => (
          <div key={i}>
            <h3>{metric}</h3>
            <Chart name={`${metric} by ${varied[0]}`} option={optionOf(sweep, i)} />
          </div>
        ))}
      </div>
      {curves > CURVES_MAX && (
        <p className="note">
          Only the first {CURVES_MAX} of {number(curves)} curves are drawn. The table has all.
        </p>
      )}
      <Table
        name="Points"
        header={[...varied, ...metrics.flatMap((metric) => [metric, "95% interval"])]}
        rows={rows}
      />
      <Notes notes={sweep.notes} />
    </>
  );
}
