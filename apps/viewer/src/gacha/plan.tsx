import {
  countsOf,
  LIMITS,
  loadBanner,
  type Plan,
  SPEND_LABELS,
  startingState,
} from "@tickwork/gacha-pity";
import type { EChartsOption } from "echarts";
import { type ReactNode, useMemo, useState } from "react";
import type { PlanData } from "../data.ts";
import { axis, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { Choice, NumberField } from "../ui/fields.tsx";
import { count, number, percent } from "../ui/format.ts";
import { Card, Figures, numbered, Page } from "../ui/layout.tsx";
import { WorkStatus } from "../ui/work.tsx";
import { CountFields } from "./counts.tsx";
import { ListingTable, Sentences, Warnings } from "./parts.tsx";
import { useEngine } from "./use-work.ts";

const POLICIES = Object.entries(SPEND_LABELS);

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
        </div>
        {numbered(plan.banners).map(([i, entry]) => {
          // A plan's entry has no count of the pulls made.
          const { pulls: _, ...counts } = countsOf(banners[i], startingState(banners[i], entry));
          const prefix = `Goal ${i + 1}: `;
          return (
            <div key={i} className="fields goal">
              <NumberField
                label={`${prefix}Copies`}
                min={1}
                max={LIMITS.copies}
                value={entry.copies}
                onChange={(copies) => changeGoal(i, { copies })}
              />
              <Choice
                label={`${prefix}Spend`}
                options={[["", "as the plan does"], ...POLICIES]}
                value={entry.spend ?? ""}
                onChange={(spend) =>
                  changeGoal(i, { spend: (spend || undefined) as Plan["spend"] })
                }
              />
              {groups.indexOf(groups[i]) === i && (
                <CountFields
                  counts={counts}
                  prefix={prefix}
                  onChange={(count) =>
                    changeGoal(i, { guarantee: undefined, losses: undefined, ...counts, ...count })
                  }
                />
              )}
            </div>
          );
        })}
        <Warnings
          of={banners.flatMap(({ name, warnings }) =>
            warnings.map((each) => ({ ...each, file: name })),
          )}
        />
      </Card>
      <Card title="Goals" busy={work.busy}>
        <WorkStatus work={work} />
        {work.answer && (
          <>
            <Figures items={[["every goal is met", work.answer.all]]} />
            <Sentences of={work.answer.lead.slice(1)} />
            <ListingTable name="Goals" of={work.answer.goals} />
          </>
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
