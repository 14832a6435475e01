import type { LogAudit, Luck, Verdict } from "@tickwork/gacha-pity";
import type { EChartsOption } from "echarts";
import type { ReactNode } from "react";
import type { AuditData } from "../data.ts";
import { axis, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { count, number, percent } from "../ui/format.ts";
import { Badge, Card, Page, Table } from "../ui/layout.tsx";

const TONES = { passed: "good", failed: "bad", untested: "doubt" } as const;
const VERDICTS = { passed: "No fault found", failed: "Failed", untested: "Untested" } as const;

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

function Players({ audit: { standings } }: { audit: LogAudit }): ReactNode {
  const cells = (luck: Luck | null): ReactNode[] => [
    luck?.count ?? "",
    luck?.expected == null ? "" : number(luck.expected, 3),
    luck?.atMost == null ? "" : percent(Math.max(luck.atMost, Number.EPSILON), 4),
  ];
  const rows = standings.map(({ player, pulls, hits, copies, start, unknown }) => [
    player,
    pulls,
    ...cells(hits),
    ...cells(copies),
    Object.entries(start)
      .map(
        ([key, value]) =>
          `${key}: ${value}${unknown.some((each) => each === key) ? " (at least)" : ""}`,
      )
      .join(", "),
  ]);
  return (
    <Card
      title="Luck"
      note="The chance of so few hits of the rarest tier, and of so few copies, in as many pulls from empty counters."
    >
      <Table
        name="Luck"
        header={[
          "player",
          "pulls",
          "hits",
          "mean hits",
          "hits or fewer",
          "copies",
          "mean copies",
          "copies or fewer",
          "now",
        ]}
        rows={rows}
        left={[0, 8]}
      />
    </Card>
  );
}

export function AuditPage({ data: { name, file, audit } }: { data: AuditData }): ReactNode {
  const { verdict, warnings, pulls, players, falseAlarm, rules, impossible, impossibleCount } =
    audit;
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
        tools={<Badge tone={TONES[verdict]}>{VERDICTS[verdict]}</Badge>}
      >
        <Table
          name="Rules"
          header={["tier", "rule", "trials", "hits", "expected", "p", "outcome"]}
          rows={rules.map(rowOf)}
          left={[0, 1, 6]}
        />
      </Card>
      {warnings.length > 0 && (
        <Card title="About the log">
          <Table
            name="About the log"
            header={["file", "line", "note"]}
            rows={warnings.map(({ file, line, message }) => [file ?? "", line ?? "", message])}
            left={[0, 2]}
          />
        </Card>
      )}
      <Players audit={audit} />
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
            header={["file", "line", "player", "why"]}
            rows={impossible.map(({ file, line, player, message }) => [
              file,
              line,
              player,
              message,
            ])}
            left={[0, 2, 3]}
          />
        </Card>
      )}
    </Page>
  );
}
