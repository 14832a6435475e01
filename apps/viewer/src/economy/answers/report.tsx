import { estimateText, type Histogram } from "@tickwork/loop-state";
import type { EChartsOption } from "echarts";
import type { ReactNode } from "react";
import { Chart, percentAxis, tooltip } from "../../ui/chart.tsx";
import { number, percent } from "../../ui/format.ts";
import { Figures, numbered, Table } from "../../ui/layout.tsx";
import type { DrawnReport } from "../questions.ts";
import { AnswerCard } from "./answer-card.tsx";

function optionOf({ start, width, counts }: Histogram): EChartsOption {
  return {
    tooltip: tooltip(percent),
    xAxis: { type: "category", data: counts.map((_, i) => number(start + i * width, 4)) },
    yAxis: percentAxis({ splitNumber: 4 }),
    series: [{ type: "bar", name: "share", barCategoryGap: "12%", data: [...counts] }],
  };
}

export function ReportView({ report }: { report: DrawnReport }): ReactNode {
  const { populations } = report;
  const [first] = populations;
  const named = (name = ""): string[] => (first.name === undefined ? [] : [name]);
  const rows = first.metrics.flatMap(({ title }, at) =>
    populations.map(({ name, metrics }, i) => {
      const { spread, never } = metrics[at];
      return [
        i === 0 ? title : "",
        ...named(name),
        spread?.meanOfRest
          ? `${estimateText({ ...spread.meanOfRest, sameInRuns: undefined })} where it came`
          : estimateText(metrics[at]),
        ...(["p10", "p50", "p90"] as const).map((each) => spread?.summary[each] ?? ""),
        never > 0 ? percent(never) : "",
      ];
    }),
  );
  const header = ["", ...named("profile"), "value", "p10", "p50", "p90", "never"];
  const filled = <Cell,>(row: readonly Cell[]): Cell[] =>
    row.filter((_, i) => rows.some((each) => each[i] !== ""));
  const whose = first.name === undefined ? "" : `, ${first.name}`;
  return (
    <AnswerCard title="Report" answer={report}>
      <Figures items={first.metrics.map((each) => [each.title + whose, estimateText(each)])} />
      <div className="columns small">
        {numbered(first.metrics).map(
          ([i, { title, spread }]) =>
            spread?.histogram &&
            spread.histogram.counts.length > 1 && (
              <div key={i}>
                <h3>{title + whose}</h3>
                <Chart
                  name={`Distribution of ${title}`}
                  option={optionOf(spread.histogram)}
                  height={200}
                />
              </div>
            ),
        )}
      </div>
      <Table
        name="Report"
        header={filled(header)}
        rows={rows.map(filled)}
        left={[0, named().length]}
      />
    </AnswerCard>
  );
}
