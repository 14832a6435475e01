import {
  type Banner,
  type Budget,
  countsOf,
  LIMITS,
  loadBanner,
  startingState,
  type Wait,
} from "@tickwork/gacha-pity";
import type { EChartsOption } from "echarts";
import { type ReactNode, useMemo, useState } from "react";
import type { OddsData } from "../data.ts";
import { axis, Chart, line, percentAxis, tooltip } from "../ui/chart.tsx";
import { Choice, NumberField } from "../ui/fields.tsx";
import { number, percent } from "../ui/format.ts";
import { Card, Figures, Page } from "../ui/layout.tsx";
import { WorkStatus } from "../ui/work.tsx";
import { CountFields } from "./counts.tsx";
import { ListingTable, Sentences, Warnings } from "./parts.tsx";
import { useEngine } from "./use-work.ts";

export function OddsPage({ data }: { data: OddsData }): ReactNode {
  const banner = useMemo(() => loadBanner(data.banner), [data]);
  const [asked, setAsked] = useState(data);
  const work = useEngine("odds", asked);
  const { copies = 1, state } = asked.question;
  const ask = (change: OddsData["question"]): void =>
    setAsked({ ...asked, question: { ...asked.question, ...change } });
  const { summary, odds } = work.answer ?? {};
  return (
    <Page kind="Gacha odds" title={banner.name} lead="Exact odds. Nothing on this page is sampled.">
      <Card title="The player" busy={work.busy}>
        <div className="fields">
          <NumberField
            label="Copies"
            min={1}
            max={LIMITS.copies}
            value={copies}
            onChange={(copies) => ask({ copies })}
          />
          <CountFields
            counts={countsOf(banner, state)}
            onChange={(change) => ask({ state: startingState(banner, change, state) })}
          />
        </div>
        <WorkStatus work={work} />
        <Sentences of={[...(work.answer?.lead ?? []), ...(summary?.notes ?? [])]} />
        <Warnings of={banner.warnings} />
      </Card>
      <div className="columns">
        {odds &&
          summary?.rows.map(([unit, ...cells], i) => (
            <Card
              key={i > 0 ? "cost" : "pulls"}
              title={`Chance by ${i > 0 ? "cost" : "pulls"}`}
              busy={work.busy}
            >
              <Figures items={cells.map((cell, column) => [summary.header[column + 1], cell])} />
              <WaitChart wait={i > 0 ? odds.cost : odds.pulls} unit={unit} />
            </Card>
          ))}
      </div>
      <div className="columns">
        <Copies asked={asked} banner={banner} />
        <LongRun data={data} />
      </div>
    </Page>
  );
}

function WaitChart({ wait, unit }: { wait: Wait; unit: string }): ReactNode {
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
  return (
    <>
      <Chart name={`The chance by ${unit}`} option={option} height={280} />
      {wait.worst === null && (
        <p className="note">The chart stops where 99.995% of players are done.</p>
      )}
    </>
  );
}

function Copies({ asked, banner }: { asked: OddsData; banner: Banner }): ReactNode {
  const [budget, setBudget] = useState<Budget>(asked.question.budget ?? { pulls: 100 });
  const work = useEngine(
    "haul",
    useMemo(() => ({ ...asked, budget }), [asked, budget]),
  );
  const report = work.answer;
  const { rows = [], chances = [] } = report?.histogram ?? {};
  const option: EChartsOption = {
    tooltip: tooltip(percent),
    xAxis: {
      type: "category",
      name: "copies",
      nameLocation: "middle",
      nameGap: 28,
      data: rows.map(([copies]) => copies),
    },
    yAxis: percentAxis({ splitNumber: 3 }),
    series: [{ type: "bar", name: "chance", data: [...chances] }],
  };
  const price = banner.steps[0].price / banner.steps[0].pulls;
  const fields = (
    <>
      {"pulls" in budget ? (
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
      )}
      <Choice
        label="Counted in"
        options={["pulls", ["currency", banner.currency ?? "cost"]]}
        value={"pulls" in budget ? "pulls" : "currency"}
        onChange={(unit) =>
          setBudget(unit === "pulls" ? { pulls: 100 } : { currency: Math.round(100 * price) })
        }
      />
    </>
  );
  return (
    <Card title="Copies for a budget" note={report?.average} tools={fields} busy={work.busy}>
      <WorkStatus work={work} />
      {report && (
        <>
          <Figures items={[report.atLeast]} />
          <Chart name="The chance of each number of copies" option={option} height={180} />
          <ListingTable name="Copies for a budget" of={report.histogram} />
        </>
      )}
    </Card>
  );
}

function LongRun({ data }: { data: OddsData }): ReactNode {
  const work = useEngine("rates", data);
  return (
    <Card title="Long-run rates" note="With pity and every other rule counted in." busy={work.busy}>
      <WorkStatus work={work} />
      {work.answer && <ListingTable name="Long-run rates" of={work.answer} />}
    </Card>
  );
}
