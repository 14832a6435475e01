import {
  type Banner,
  type Budget,
  LIMITS,
  loadBanner,
  type StartingState,
  type Wait,
} from "@tickwork/gacha-pity";
import type { EChartsOption } from "echarts";
import { type ReactNode, useMemo, useState } from "react";
import type { OddsData } from "../data.ts";
import { axis, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { NumberField, Toggle } from "../ui/fields.tsx";
import { count, number, percent } from "../ui/format.ts";
import { Card, Figures, Page, Table } from "../ui/layout.tsx";
import { WorkStatus } from "../ui/work.tsx";
import { useEngine } from "./use-work.ts";

type TierState = NonNullable<StartingState["tiers"]>[number];

export function OddsPage({ data }: { data: OddsData }): ReactNode {
  const banner = useMemo(() => loadBanner(data.banner), [data]);
  const [asked, setAsked] = useState(data);
  const { copies = 1, items, singles, state = { version: 1 } } = asked.question;
  const [{ id, featured }] = banner.tiers;
  const rarest: TierState = state.tiers?.find((tier) => tier.id === id) ?? { id };
  const ask = (change: OddsData["question"]): void =>
    setAsked({ ...asked, question: { ...asked.question, ...change } });
  const start = (change: Partial<TierState>): void =>
    ask({
      state: {
        ...state,
        tiers: [{ ...rarest, ...change }, ...(state.tiers ?? []).filter((tier) => tier.id !== id)],
      },
    });
  return (
    <Page
      kind="Gacha odds"
      title={banner.name}
      lead={`Exact odds${items ? ` of ${items.join(" or ")}` : ""}${singles ? ", a pull at a time" : ""}. Nothing on this page is sampled.`}
    >
      <Card title="The player">
        <div className="fields">
          <NumberField
            label="Copies"
            min={1}
            max={LIMITS.copies}
            value={copies}
            onChange={(copies) => ask({ copies })}
          />
          <NumberField
            label="Starting pity"
            min={0}
            value={rarest.misses ?? 0}
            onChange={(misses) => start({ misses })}
          />
          {featured?.guarantee && (
            <Toggle
              label="The next hit is sure to be featured"
              value={rarest.losses === featured.guarantee}
              onChange={(isSure) => start({ losses: isSure ? featured.guarantee : 0 })}
            />
          )}
        </div>
      </Card>
      <Waits asked={asked} banner={banner} />
      <div className="columns">
        <Copies asked={asked} banner={banner} />
        <LongRun data={data} />
      </div>
    </Page>
  );
}

function Waits({ asked, banner }: { asked: OddsData; banner: Banner }): ReactNode {
  const work = useEngine("odds", asked);
  const goal = count(asked.question.copies ?? 1, "copy", "copies");
  const cards = [
    ["pulls", "Chance by pulls", "pulls"],
    ["cost", "Chance by cost", banner.currency ?? "cost"],
  ] as const;
  return (
    <div className="columns">
      {cards.map(([key, title, unit]) => (
        <Card key={key} title={title} note={`Of having ${goal}.`} busy={work.busy}>
          <WorkStatus work={work} />
          {work.answer && <WaitView wait={work.answer[key]} unit={unit} />}
        </Card>
      ))}
    </div>
  );
}

function WaitView({ wait, unit }: { wait: Wait; unit: string }): ReactNode {
  const option = useMemo((): EChartsOption => {
    const data = [[0, 0]];
    for (const [spent, chance] of wait.distribution) {
      const reached = data[data.length - 1][1];
      if (reached > 0.99995 && wait.worst === null) break;
      data.push([spent, Math.min(1, reached + chance)]);
    }
    const marks = (["p50", "p90"] as const).map((name) => ({
      xAxis: wait[name],
      label: { formatter: name, color: "inherit" },
    }));
    const markLine = { silent: true, symbol: "none", data: marks };
    return {
      tooltip: tooltip(percent),
      xAxis: axis(unit, number, { max: "dataMax" }),
      yAxis: percentAxis({ max: 1 }),
      series: [
        line(0, { name: "chance", step: "end", areaStyle: { opacity: 0.15 }, data }),
        line(5, { markLine }),
      ],
    };
  }, [wait, unit]);
  const quantiles = (["mean", "p50", "p90", "p99"] as const).map(
    (key) => [key, number(wait[key], 5)] as const,
  );
  return (
    <>
      <Figures
        items={[
          ...quantiles,
          ["worst case", wait.worst === null ? "unbounded" : number(wait.worst)],
        ]}
      />
      <Chart name={`The chance by ${unit}`} option={option} height={280} />
    </>
  );
}

function Copies({ asked, banner }: { asked: OddsData; banner: Banner }): ReactNode {
  const [budget, setBudget] = useState<Budget>(asked.question.budget ?? { pulls: 100 });
  const work = useEngine(
    "haul",
    useMemo(() => ({ ...asked, budget }), [asked, budget]),
  );
  const haul = work.answer;
  const seen = haul?.copies.distribution.filter(([, chance]) => chance >= 5e-5) ?? [];
  const option: EChartsOption = {
    tooltip: tooltip(percent),
    xAxis: {
      type: "category",
      name: "copies",
      nameLocation: "middle",
      nameGap: 28,
      data: seen.map(([copies]) => copies),
    },
    yAxis: percentAxis(),
    series: [
      {
        type: "bar",
        name: "chance",
        data: seen.map(([, chance]) => chance),
        label: {
          show: seen.length < 9,
          position: "top",
          color: "inherit",
          formatter: ({ value }) => percent(Number(value)),
        },
      },
    ],
  };
  const field =
    "pulls" in budget ? (
      <NumberField
        label="Pulls"
        min={0}
        max={LIMITS.pulls}
        value={budget.pulls}
        onChange={(pulls) => setBudget({ pulls })}
      />
    ) : (
      <NumberField
        label="Budget"
        min={0}
        step="any"
        value={budget.currency}
        onChange={(currency) => setBudget({ currency })}
      />
    );
  const price = haul && banner.currency ? ` for ${number(haul.cost)} ${banner.currency}` : "";
  return (
    <Card
      title="Copies for a budget"
      note={
        haul &&
        `${count(haul.pulls, "pull")}${price}: ${number(haul.copies.mean, 4)} copies on average.`
      }
      tools={field}
      busy={work.busy}
    >
      <WorkStatus work={work} />
      {haul && <Chart name="The chance of each number of copies" option={option} height={220} />}
    </Card>
  );
}

function LongRun({ data }: { data: OddsData }): ReactNode {
  const work = useEngine("rates", data);
  const rows = work.answer?.tiers.map(({ id, rate, items }) => {
    const featured = items.reduce((sum, item) => sum + (item.featured ? item.rate : 0), 0);
    return [
      id,
      percent(rate, 4),
      featured > 0 ? percent(featured, 4) : "",
      rate > 0 ? number(1 / rate, 4) : "",
    ];
  });
  return (
    <Card title="Long-run rates" note="With pity and every other rule counted in." busy={work.busy}>
      <WorkStatus work={work} />
      {rows && (
        <Table
          name="Long-run rates"
          header={["tier", "rate", "featured", "pulls per hit"]}
          rows={rows}
        />
      )}
    </Card>
  );
}
