import type { Named, Profile, Series } from "@tickwork/loop-state";
import type { EChartsOption } from "echarts";
import { type ReactNode, useMemo, useState } from "react";
import { axis, band, Chart, line, tooltip } from "../ui/chart.tsx";
import { Choice } from "../ui/fields.tsx";
import { count, number } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";
import { WorkStatus } from "../ui/work.tsx";
import type { Subject } from "./questions.ts";
import { useEngine } from "./use-work.ts";

interface BandsProps {
  readonly subject: Subject;
  readonly unit: string;
  readonly pools: readonly Named[];
  readonly first: string;
  readonly profiles: readonly Profile[];
  readonly titles: ReadonlyMap<string, string>;
}

function optionOf(series: Series, unit: string): EChartsOption {
  const between = (low: number[], high: number[]): number[][] =>
    low.map((value, step) => [step, value, high[step]]);
  const along = (values: number[]): number[][] => values.map((value, step) => [step, value]);
  const unseen = (name: keyof Series) =>
    line(0, { name, data: along(series[name]), lineStyle: { opacity: 0 } });
  return {
    legend: { data: ["p50", "mean"] },
    tooltip: tooltip(),
    xAxis: axis(unit, number, { max: series.mean.length - 1, minInterval: 1 }),
    yAxis: axis(""),
    series: [
      ...band(0, between(series.min, series.max), 0.1, "all"),
      ...band(0, between(series.p10, series.p90), 0.28, "most"),
      unseen("max"),
      unseen("p90"),
      line(0, { name: "p50", data: along(series.p50) }),
      line(1, { name: "mean", data: along(series.mean) }),
      unseen("p10"),
      unseen("min"),
    ],
  };
}

export function Bands({ subject, unit, pools, first, profiles, titles }: BandsProps): ReactNode {
  const [pool, setPool] = useState(first);
  const [profile, setProfile] = useState(profiles[0]?.name);
  const request = useMemo(
    () => ({
      subject: {
        ...subject,
        profile: profiles.find(({ name }) => name === profile) ?? subject.profile,
      },
      pool,
    }),
    [subject, pool, profiles, profile],
  );
  const work = useEngine("bands", request);
  const { runs = 0, series } = work.answer ?? {};
  const option = useMemo(() => series && optionOf(series, unit), [series, unit]);
  const sample = runs < subject.config.runs ? `the first ${count(runs, "run")}` : "all runs";
  return (
    <Card
      title={`From ${unit} to ${unit}`}
      note={
        option && `The dark band is p10 to p90 and the light one is min to max, over ${sample}.`
      }
      busy={work.busy}
      tools={
        <>
          <Choice
            label="Pool"
            options={pools.map(({ id }) => [id, titles.get(id) ?? id])}
            value={pool}
            onChange={setPool}
          />
          {profiles.length > 0 && (
            <Choice
              label="Profile"
              options={profiles.map(({ name }) => name)}
              value={profile}
              onChange={setProfile}
            />
          )}
        </>
      }
    >
      <WorkStatus work={work} />
      {option && (
        <Chart name={`Percentile bands of ${titles.get(pool)}`} option={option} height={300} />
      )}
    </Card>
  );
}
