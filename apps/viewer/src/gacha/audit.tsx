import type { Verdict } from "@tickwork/gacha-pity";
import type { EChartsOption } from "echarts";
import type { ReactNode } from "react";
import type { AuditData } from "../data.ts";
import { axis, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { count, number, percent } from "../ui/format.ts";
import { Badge, Card, Page, Table } from "../ui/layout.tsx";

const TONES = { passed: "good", failed: "bad", untested: "doubt" } as const;

/** The rules that together cover every pull of a tier, by its number since the last hit. */
const BY_PITY: readonly Verdict["rule"][] = ["rate", "ramp", "hard pity"];

function optionOf(rules: readonly Verdict[], tier: string): EChartsOption | undefined {
  const parts = rules
    .filter((each) => each.tier === tier && BY_PITY.includes(each.rule))
    .flatMap((each) => each.parts)
    .filter(({ of, trials }) => typeof of === "number" && trials > 0)
    .sort((a, b) => Number(a.of) - Number(b.of));
  if (parts.length === 0) return undefined;
  const most = Math.max(...parts.map(({ trials }) => trials));
  const observed = parts.map(({ of, hits, trials }) => ({
    value: [of, hits / trials],
    symbolSize: 3 + 6 * Math.sqrt(trials / most),
  }));
  return {
    legend: {},
    tooltip: tooltip(percent),
    xAxis: axis("pull since the last hit", number, { min: 1, max: "dataMax", minInterval: 1 }),
    yAxis: percentAxis(),
    series: [
      line(0, {
        name: "expected",
        z: 4,
        data: parts.map(({ of, expected, trials }) => [of, expected / trials]),
      }),
      line(1, { name: "observed", symbol: "circle", lineStyle: { opacity: 0 }, data: observed }),
    ],
  };
}

function rowOf({ tier, rule, trials, hits, expected, pValue, outcome }: Verdict): ReactNode[] {
  const counts = trials === 0 || rule === "items" ? ["", ""] : [hits, number(expected, 5)];
  const p = pValue === undefined ? "" : pValue < 1e-6 ? "<0.000001" : number(pValue, 2);
  return [
    tier,
    rule,
    trials,
    ...counts,
    p,
    <Badge key="outcome" tone={TONES[outcome]}>
      {outcome}
    </Badge>,
  ];
}

export function AuditPage({ data: { name, file, audit } }: { data: AuditData }): ReactNode {
  const { passed, pulls, players, falseAlarm, rules, impossible, impossibleCount } = audit;
  const charts = [...new Set(rules.map(({ tier }) => tier))].map(
    (tier) => [tier, optionOf(rules, tier)] as const,
  );
  return (
    <Page
      kind="Gacha audit"
      title={name}
      lead={`${file}: ${count(pulls, "pull")} by ${count(players, "player")}.`}
    >
      <Card
        title="Verdict"
        note={`An honest log fails at most ${number(100 * falseAlarm)}% of the time.`}
        tools={<Badge tone={passed ? "good" : "bad"}>{passed ? "No fault found" : "Failed"}</Badge>}
      >
        <Table
          name="Rules"
          header={["tier", "rule", "trials", "hits", "expected", "p", "outcome"]}
          rows={rules.map(rowOf)}
          left={[0, 1, 6]}
        />
      </Card>
      <div className="columns">
        {charts.map(
          ([tier, option]) =>
            option && (
              <Card
                key={tier}
                title={`Rate of ${tier} by pity count`}
                note="A larger dot stands for more pulls. Small ones scatter by chance."
              >
                <Chart
                  name={`Observed and expected rates of ${tier}`}
                  option={option}
                  height={300}
                />
              </Card>
            ),
        )}
      </div>
      {impossibleCount > 0 && (
        <Card title={count(impossibleCount, "impossible pull")}>
          <Table
            name="Impossible pulls"
            header={["line", "player", "why"]}
            rows={impossible.map(({ line, player, message }) => [line, player, message])}
            left={[1, 2]}
          />
        </Card>
      )}
    </Page>
  );
}
