import { LIMITS, loadBanner, type Plan } from "@tickwork/gacha-pity";
import type { EChartsOption } from "echarts";
import { type ReactNode, useMemo, useState } from "react";
import type { PlanData } from "../data.ts";
import { axis, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { Choice, NumberField } from "../ui/fields.tsx";
import { count, number, percent } from "../ui/format.ts";
import { Card, Figures, numbered, Page, Table } from "../ui/layout.tsx";
import { WorkStatus } from "../ui/work.tsx";
import { useEngine } from "./use-work.ts";

const POLICIES = [
  ["untilGoal", "until the goal is met"],
  ["all", "everything"],
] as const;

export function PlanPage({ data }: { data: PlanData }): ReactNode {
  const banners = useMemo(() => data.banners.map(loadBanner), [data]);
  const [asked, setAsked] = useState(data);
  const { plan } = asked;
  const work = useEngine("plan", asked);
  const change = (fields: Partial<Plan>): void =>
    setAsked({ ...asked, plan: { ...plan, ...fields } });
  const changeGoal = (i: number, fields: Partial<Plan["banners"][number]>): void =>
    change({ banners: plan.banners.with(i, { ...plan.banners[i], ...fields }) });
  const groups = plan.banners.map(({ pityGroup }, i) => pityGroup ?? banners[i].pityGroup);
  const currency = banners[0].currency ?? "pulls";
  const rows = work.answer?.goals.map((goal, i) => [
    `${i + 1}. ${goal.name}`,
    goal.copies,
    percent(goal.chance, 4),
    percent(goal.allSoFar, 4),
    goal.meanSpent,
    goal.meanLeft,
    goal.pityFrom ? `from ${goal.pityFrom}` : "its own",
    goal.income,
  ]);
  return (
    <Page
      kind="Gacha plan"
      title={plan.name}
      lead={`Exact odds of ${count(plan.banners.length, "goal")} in turn, from one wallet of ${currency}.`}
    >
      <Card title="The player">
        <div className="fields">
          <NumberField
            label="Wallet"
            min={0}
            step="any"
            value={plan.wallet}
            onChange={(wallet) => change({ wallet })}
          />
          <Choice
            label="Spend"
            options={POLICIES}
            value={plan.spend}
            onChange={(spend) => change({ spend: spend as Plan["spend"] })}
          />
          {numbered(plan.banners).map(([i, { copies, pity = 0 }]) => [
            <NumberField
              key={`copies ${i}`}
              label={`Goal ${i + 1}: copies`}
              min={1}
              max={LIMITS.copies}
              value={copies}
              onChange={(copies) => changeGoal(i, { copies })}
            />,
            groups.indexOf(groups[i]) === i && (
              <NumberField
                key={`pity ${i}`}
                label={`Goal ${i + 1}: pity`}
                min={0}
                value={pity}
                onChange={(pity) => changeGoal(i, { pity })}
              />
            ),
          ])}
        </div>
      </Card>
      <Card title="Goals" busy={work.busy}>
        <WorkStatus work={work} />
        {work.answer && <Figures items={[["every goal is met", percent(work.answer.all)]]} />}
        {rows && (
          <Table
            name="Goals"
            header={[
              "banner",
              "copies",
              "chance",
              "all so far",
              "mean spent",
              "mean left",
              "pity",
              "income",
            ]}
            rows={rows}
            left={[0, 6]}
          />
        )}
      </Card>
      <Wallets asked={asked} currency={currency} />
    </Page>
  );
}

function Wallets({ asked, currency }: { asked: PlanData; currency: string }): ReactNode {
  const work = useEngine("wallets", asked);
  const points = work.answer;
  const markLine = {
    silent: true,
    symbol: "none",
    data: [{ xAxis: asked.plan.wallet, label: { formatter: "this wallet", color: "inherit" } }],
  };
  const option: EChartsOption | undefined = points && {
    legend: {},
    tooltip: tooltip(percent),
    xAxis: axis(`starting wallet, in ${currency}`, number, { max: "dataMax" }),
    yAxis: percentAxis({ max: 1 }),
    series: [
      line(0, {
        name: "every goal",
        areaStyle: { opacity: 0.15 },
        data: points.map(([wallet, { all }]) => [wallet, all]),
      }),
      ...points[0][1].goals.map(({ name }, i) =>
        line(i + 1, {
          name: `${i + 1}. ${name}`,
          data: points.map(([wallet, { goals }]) => [wallet, goals[i].chance]),
        }),
      ),
      line(5, { markLine }),
    ],
  };
  return (
    <Card
      title="Chance by wallet"
      note={points && `Exact at ${points.length} wallets, joined by lines.`}
      busy={work.busy}
    >
      <WorkStatus work={work} />
      {option && (
        <Chart name="The chance of each goal by starting wallet" option={option} height={320} />
      )}
    </Card>
  );
}
