import { type Curves, estimateText, type Forecast } from "@tickwork/loop-state";
import { type ReactNode, useState } from "react";
import { axis, Chart, percentAxis, tooltip } from "../../ui/chart.tsx";
import { Choice } from "../../ui/fields.tsx";
import { number, percent } from "../../ui/format.ts";
import { Figures } from "../../ui/layout.tsx";
import { AnswerCard, banded } from "./answer-card.tsx";

interface CurveProps {
  readonly forecast: Forecast;
  readonly title: string;
  readonly across: string;
  readonly lines: Readonly<Record<string, (curves: Curves) => readonly number[]>>;
  readonly isShare?: boolean;
}

function Curve({ forecast, title, across, lines, isShare }: CurveProps): ReactNode {
  const series = Object.entries(lines).flatMap(([name, read], n) => {
    const [values, lows, highs] = [forecast, forecast.low, forecast.high].map(read);
    return banded(
      n,
      name,
      values.map((value, step) => [step, value, lows[step], highs[step]]).slice(1),
    );
  });
  const option = {
    legend: Object.keys(lines).length > 1 ? {} : undefined,
    tooltip: tooltip(isShare ? percent : number),
    xAxis: axis(across, number, { min: 1, max: forecast.config.steps, minInterval: 1 }),
    yAxis: isShare ? percentAxis() : axis(""),
    series,
  };
  return (
    <div>
      <h3>{title}</h3>
      <Chart name={title} option={option} />
    </div>
  );
}

export function ForecastView({ forecast }: { forecast: Forecast }): ReactNode {
  const { pools, total, active, ltv, time, config } = forecast;
  const [chosen, setChosen] = useState(pools[0]);
  const pool = pools.includes(chosen) ? chosen : pools.at(0);
  const [calendar, age] = [
    { forecast, across: `calendar ${time.step}` },
    { forecast, across: `a player's own ${time.step}` },
  ];
  const ofPool = (id: string): [string, string][] => [
    [`${id} gained in all`, estimateText(total.gained[id])],
    [
      `${id} for each install, by its ${time.step} ${number(config.steps)}`,
      number(ltv[id][config.steps], 3),
    ],
  ];
  return (
    <AnswerCard
      title="Forecast"
      answer={forecast}
      tools={
        pools.length > 1 && (
          <Choice label="Pool" options={pools} value={chosen} onChange={setChosen} />
        )
      }
    >
      <Figures
        items={[
          ["installs", number(total.installs)],
          [
            "most active at once",
            number(
              active.reduce((most, each) => Math.max(most, each)),
              4,
            ),
          ],
          ...(pool === undefined ? [] : ofPool(pool)),
        ]}
      />
      <div className="columns">
        <Curve {...calendar} title="Active players" lines={{ active: (curves) => curves.active }} />
        <Curve
          {...age}
          title="Retention"
          lines={{ retention: (curves) => curves.retention }}
          isShare
        />
      </div>
      {pool !== undefined && (
        <div className="columns">
          <Curve
            {...calendar}
            title={`${pool}, by all players in each ${time.step}`}
            lines={{
              gained: ({ gained }) => gained[pool],
              ...(total.spent[pool].value > 0 && { spent: ({ spent }) => spent[pool] }),
            }}
          />
          <Curve {...age} title={`LTV in ${pool}`} lines={{ LTV: (curves) => curves.ltv[pool] }} />
        </div>
      )}
    </AnswerCard>
  );
}
