import { type ReactNode, useMemo } from "react";
import type { Analysis, SimColumn } from "../data.ts";
import { Card } from "../ui/layout.tsx";
import { WorkStatus } from "../ui/work.tsx";
import { Bands } from "./bands.tsx";
import { DiffView } from "./diff-view.tsx";
import { ExactView, SimView } from "./distributions.tsx";
import { methodText } from "./estimates.ts";
import { SweepView } from "./sweep-view.tsx";
import { useEngine } from "./use-work.ts";
import type { Setting } from "./work.ts";

interface ResultsProps {
  /** The command's own. It stands until an edit changes the engine digest or the run settings. */
  readonly given: Analysis;
  readonly isGivenCurrent: boolean;
  readonly setting: Setting;
  readonly titles: ReadonlyMap<string, string>;
}

const TITLES = {
  sim: "How players fare",
  exact: "Exact distribution",
  sweep: "Sweep",
  diff: "Before and after",
};

function isExact({ kind, answer }: Analysis): boolean {
  if (kind === "sweep") return answer.points[0].estimates.every(({ method }) => method === "exact");
  return kind === "diff"
    ? answer.differences.every(({ change }) => change.method === "exact")
    : kind === "exact";
}

/** The Pool in which luck counts most, for its size. */
function mostSpread({ pools, final }: SimColumn): string {
  const spread = ({ id }: { id: string }): number => {
    const { p10, p90 } = final[id].summary;
    return p10 > 0 ? (p90 - p10) / p90 : 0;
  };
  return pools.reduce((most, pool) => (spread(pool) > spread(most) ? pool : most)).id;
}

export function Results({ given, isGivenCurrent, setting, titles }: ResultsProps): ReactNode {
  const request = useMemo(
    () => (isGivenCurrent ? undefined : { ...setting, analysis: given }),
    [isGivenCurrent, setting, given],
  );
  const work = useEngine("analyse", request);
  const shown = work.answer ?? given;
  return (
    <>
      <Card
        title={TITLES[given.kind]}
        note={methodText(setting.config, isExact(shown))}
        busy={work.busy}
      >
        <WorkStatus work={work} />
        {!work.error && <View analysis={shown} titles={titles} />}
      </Card>
      {given.kind === "sim" && given.answer[0].pools.length > 0 && (
        <Bands
          setting={setting}
          pools={given.answer[0].pools}
          first={mostSpread(given.answer[0])}
          profiles={given.question.profiles}
          titles={titles}
        />
      )}
    </>
  );
}

function View({
  analysis,
  titles,
}: {
  analysis: Analysis;
  titles: ResultsProps["titles"];
}): ReactNode {
  switch (analysis.kind) {
    case "sim":
      return (
        <SimView columns={analysis.answer} profiles={analysis.question.profiles} titles={titles} />
      );
    case "exact":
      return <ExactView result={analysis.answer} titles={titles} />;
    case "sweep":
      return <SweepView sweep={analysis.answer} />;
    case "diff":
      return <DiffView diff={analysis.answer} file={analysis.question.file} />;
  }
}
