import { auditReport, type RateChart } from "@tickwork/gacha-pity";
import type { EChartsOption } from "echarts";
import type { ReactNode } from "react";
import type { AuditData } from "../data.ts";
import { axis, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { number, percent } from "../ui/format.ts";
import { Badge, Card, Page, Table } from "../ui/layout.tsx";
import { ListingTable, Sentences, Warnings } from "./parts.tsx";

const TONES = { passed: "good", failed: "bad", untested: "doubt" } as const;

function optionOf({ points, overall, worst }: RateChart): EChartsOption {
  const most = points.reduce((peak, { trials }) => Math.max(peak, trials), 0);
  const dots = points.map(({ pull, observed, trials }) => ({
    value: [pull, observed],
    symbolSize: 3 + 6 * Math.sqrt(trials / most),
  }));
  const marks =
    worst === undefined
      ? []
      : [{ xAxis: worst, label: { formatter: `pull ${worst}`, color: "inherit" } }];
  const together = {
    name: "observed in all",
    lineStyle: { type: "dashed" as const },
    data: points.map(({ pull }) => [pull, overall]),
  };
  return {
    legend: {},
    tooltip: tooltip(percent),
    xAxis: axis("pull since the last hit", number, {
      min: "dataMin",
      max: "dataMax",
      minInterval: 1,
    }),
    yAxis: percentAxis(
      points.some(({ expected, observed }) => Math.max(expected, observed) > 0.8) ? { max: 1 } : {},
    ),
    series: [
      line(0, {
        name: "expected",
        z: 4,
        data: points.map(({ pull, expected }) => [pull, expected]),
      }),
      line(1, { name: "observed", symbol: "circle", lineStyle: { opacity: 0 }, data: dots }),
      ...(overall === undefined ? [] : [line(2, together)]),
      line(5, { markLine: { silent: true, symbol: "none", data: marks } }),
    ],
  };
}

export function AuditPage({ data: { name, file, audit } }: { data: AuditData }): ReactNode {
  const { lead, verdict, conclusion, rules, luck, impossible, charts } = auditReport(name, audit);
  const rows = rules.rows.map((row, i) =>
    row.map((cell, column) =>
      rules.header[column] === "outcome" ? (
        <Badge key="outcome" tone={TONES[audit.rules[i].outcome]}>
          {cell}
        </Badge>
      ) : (
        cell
      ),
    ),
  );
  return (
    <Page kind="Gacha audit" title={name} lead={`From ${file}.`}>
      <Card
        title="Verdict"
        note={conclusion}
        tools={<Badge tone={TONES[audit.verdict]}>{verdict}</Badge>}
      >
        <Sentences of={rules.notes} tone="problem" />
        <Warnings of={audit.warnings} />
        <Sentences of={lead} />
        <Table name="Rules" header={rules.header} rows={rows} left={rules.left} />
      </Card>
      {impossible && (
        <Card title={impossible.title}>
          <ListingTable name="Impossible pulls" of={impossible} />
        </Card>
      )}
      <Card title="Luck">
        <ListingTable name="Luck" of={luck} />
      </Card>
      <div className="columns">
        {charts.map((chart) => (
          <Card
            key={chart.title}
            title={chart.title}
            note="A larger dot stands for more pulls. Small ones scatter by chance."
          >
            <Chart
              name={`Observed and expected: ${chart.title}`}
              option={optionOf(chart)}
              height={280}
            />
          </Card>
        ))}
      </div>
    </Page>
  );
}
