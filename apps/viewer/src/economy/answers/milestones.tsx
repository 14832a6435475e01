import { type Milestones, marginOf, marginText, pluralOf } from "@tickwork/loop-state";
import type { EChartsOption } from "echarts";
import type { ReactNode } from "react";
import { axis, Chart, line, tooltip } from "../../ui/chart.tsx";
import { number, percent } from "../../ui/format.ts";
import { Badge, Table } from "../../ui/layout.tsx";
import { AnswerCard, banded } from "./answer-card.tsx";

function optionsOf({ of, milestones }: Milestones): Record<"arrival" | "stay", EChartsOption> {
  const labels = milestones.map(({ value }) => number(value));
  const shared = {
    tooltip: tooltip((value) => number(value, 4)),
    xAxis: { type: "category", name: of, nameLocation: "middle", nameGap: 28, data: labels },
    yAxis: axis(""),
  } satisfies EChartsOption;
  const wall = {
    itemStyle: { color: line(1, {}).color as string },
    label: { show: true, position: "top", color: "inherit" },
  } as const;
  return {
    arrival: {
      ...shared,
      series: banded(
        0,
        "p50",
        milestones.map(({ p10, p50, p90 }, i) => [i, p50.value, p10.value, p90.value]),
      ),
    },
    stay: {
      ...shared,
      series: [
        {
          type: "bar",
          name: "stay",
          label: { formatter: "wall at {b}" },
          data: milestones.map((each) => ({ value: each.stay.value, ...(each.wall && wall) })),
        },
      ],
    },
  };
}

export function MilestonesView({ result }: { result: Milestones }): ReactNode {
  const { of, unit, milestones, walls } = result;
  const units = pluralOf(unit.name);
  const options = optionsOf(result);
  return (
    <AnswerCard
      title={`Milestones of ${of}`}
      answer={result}
      tools={
        <Badge tone={walls.length > 0 ? "doubt" : "good"}>
          {walls.length > 0
            ? `${walls.length > 1 ? "Walls" : "A wall"} at ${walls.map((each) => number(each)).join(", ")}`
            : "No wall"}
        </Badge>
      }
    >
      <div className="columns">
        <div>
          <h3>Reached after, in {units}: p50, and p10 to p90</h3>
          <Chart name={`When players reach each value of ${of}`} option={options.arrival} />
        </div>
        <div>
          <h3>Mean stay, in {units}</h3>
          <Chart name={`How long players stay at each value of ${of}`} option={options.stay} />
        </div>
      </div>
      <Table
        name="Milestones"
        rowsAtFirst={20}
        header={[of, "p10", "p50", "p90", "never", "stay", "wall"]}
        rows={milestones.map(({ value, p10, p50, p90, never, stay, wall }) => [
          value,
          ...[p10, p50, p90].map((each) => number(each.value, 4)),
          never.value > 0 ? percent(never.value) : "",
          Number.isNaN(stay.value) ? "–" : marginText(stay.value, marginOf(stay)),
          wall ? `${number(wall, 2)} times its neighbours` : "",
        ])}
      />
    </AnswerCard>
  );
}
