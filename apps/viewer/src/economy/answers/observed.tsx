import type { Comparison } from "@tickwork/loop-state";
import type { EChartsOption } from "echarts";
import type { ReactNode } from "react";
import { axis, Chart, line, percentAxis, tooltip } from "../../ui/chart.tsx";
import { number, percent } from "../../ui/format.ts";
import { Badge, numbered } from "../../ui/layout.tsx";
import { AnswerCard, banded } from "./answer-card.tsx";

function optionOf({ points }: Comparison["columns"][number], across: string): EChartsOption {
  const { isChance } = points[0].model;
  const dots = (name: string, isApart: boolean): ReturnType<typeof line> =>
    line(isApart ? 1 : 2, {
      name,
      symbol: isApart ? "diamond" : "circle",
      symbolSize: isApart ? 10 : 7,
      showAllSymbol: true,
      lineStyle: { opacity: 0 },
      data: points
        .filter((each) => each.isApart === isApart)
        .map(({ at, observed }) => [at, observed]),
    });
  return {
    legend: {},
    tooltip: tooltip(isChance ? percent : number),
    xAxis: axis(across, number, { min: "dataMin", max: "dataMax" }),
    yAxis: isChance ? percentAxis() : axis(""),
    series: [
      ...banded(
        0,
        "model",
        points.map(({ at, model: { value, low, high } }) => [at, value, low, high]),
      ),
      dots("real", false),
      dots("real, and apart", true),
    ],
  };
}

export function ObservedView({ comparison }: { comparison: Comparison }): ReactNode {
  const { columns, timeTitle } = comparison;
  return (
    <AnswerCard title="The model against the game" answer={comparison}>
      <div className="columns">
        {numbered(columns).map(([i, column]) => (
          <div key={i}>
            <h3>{column.title}</h3>
            <p>
              <Badge tone={column.partsAt === undefined ? "good" : "bad"}>{column.finding}</Badge>
            </p>
            <Chart
              name={`${column.title}, real and modelled`}
              option={optionOf(column, timeTitle)}
            />
          </div>
        ))}
      </div>
    </AnswerCard>
  );
}
