import { estimateText, type Sensitivity, valueText } from "@tickwork/loop-state";
import type { BarSeriesOption, EChartsOption } from "echarts";
import type { ReactNode } from "react";
import { axis, Chart, tooltip } from "../../ui/chart.tsx";
import { number, signed } from "../../ui/format.ts";
import { Figures, Table } from "../../ui/layout.tsx";
import { intervalText } from "../estimates.ts";
import { AnswerCard } from "./answer-card.tsx";

const BARS_MAX = 20;

function optionOf({ parameters, title, base }: Sensitivity): EChartsOption {
  const shown = parameters.slice(0, BARS_MAX);
  const text = (change: number): string =>
    base.isChance ? `${signed(100 * change, 3)} points` : signed(change, 4);
  const bars = (side: "down" | "up"): BarSeriesOption => ({
    type: "bar",
    name: `moved ${side}`,
    barGap: 0,
    data: shown
      .map((each) => each[side]?.change.value)
      .map((value) => (Number.isFinite(value) ? value : null)),
  });
  return {
    legend: {},
    tooltip: tooltip(text),
    xAxis: axis(`change in ${title}`, text),
    yAxis: {
      type: "category",
      inverse: true,
      data: shown.map(({ id }) => id),
      axisLabel: { interval: 0 },
    },
    series: [bars("down"), bars("up")],
  };
}

export function TornadoView({ result }: { result: Sensitivity }): ReactNode {
  const { title, base, parameters, change } = result;
  const rows = parameters.map(({ id, down, up }) => [
    id,
    ...[down, up].flatMap((move) =>
      move
        ? [move.tried, valueText(move.change.value, move.change), intervalText(move.change)]
        : ["", "", ""],
    ),
  ]);
  return (
    <AnswerCard title={`What moves ${title}`} answer={result}>
      <Figures
        items={[
          ["as the model stands", estimateText(base)],
          ["each is moved by", `${number(100 * change)}%`],
        ]}
      />
      <Chart
        name={`Tornado chart of ${title}`}
        option={optionOf(result)}
        height={110 + 34 * Math.min(BARS_MAX, parameters.length)}
      />
      {parameters.length > BARS_MAX && (
        <p className="note">
          The chart has the {BARS_MAX} greatest of {parameters.length}. The table has all.
        </p>
      )}
      <Table
        name="Effects"
        header={["", "down", "change", "95% interval", "up", "change", "95% interval"]}
        rows={rows}
      />
    </AnswerCard>
  );
}
