import type { Graph } from "@tickwork/loop-state";
import { type ReactNode, useMemo } from "react";
import { count } from "../../ui/format.ts";
import { Card, numbered } from "../../ui/layout.tsx";
import { type Work, WorkStatus } from "../../ui/work.tsx";
import type { Finding } from "../ask.ts";
import { DiffView } from "../diff-view.tsx";
import { ExactView, SimView } from "../distributions.tsx";
import { methodText } from "../estimates.ts";
import { SweepView } from "../sweep-view.tsx";
import { AnswerCard } from "./answer-card.tsx";
import { ArbitrageView } from "./arbitrage.tsx";
import { ForecastView } from "./forecast.tsx";
import { LedgerView } from "./ledger.tsx";
import { MilestonesView } from "./milestones.tsx";
import { ObservedView } from "./observed.tsx";
import { ReportView } from "./report.tsx";
import { SolutionView } from "./solution.tsx";
import { TornadoView } from "./tornado.tsx";
import { VerdictsView } from "./verdicts.tsx";

/** The model's own words for its Pools, the metrics of its report, and its time. */
export interface Words {
  readonly titles: ReadonlyMap<string, string>;
  readonly time: Graph["time"];
}

/** An answer's cards, as blocks between which a page may put something else. */
function blocksOf({ answered, config }: Finding, { titles, time }: Words): ReactNode[] {
  const card = (title: string, isExact: boolean, view: ReactNode): ReactNode[] => [
    <Card key={title} title={title} note={methodText(config, time, isExact)}>
      {view}
    </Card>,
  ];
  const { kind, question, answer } = answered;
  switch (kind) {
    case "sim":
      return [
        answer.populations[0].metrics.length > 0 && <ReportView key="report" report={answer} />,
        <AnswerCard key="final" title="How players fare" answer={answer}>
          <SimView columns={answer.populations} profiles={question.profiles} titles={titles} />
        </AnswerCard>,
      ].filter(Boolean);
    case "exact":
      return card("Exact distribution", true, <ExactView result={answer} titles={titles} />);
    case "sweep": {
      const isExact = answer.points[0].estimates.every(({ method }) => method === "exact");
      return card("Sweep", isExact, <SweepView sweep={answer} />);
    }
    case "diff": {
      const isExact = answer.differences.every(({ change }) => change.method === "exact");
      return card(
        "Before and after",
        isExact,
        <DiffView diff={answer} file={question.file} titles={titles} />,
      );
    }
    case "milestones":
      return [<MilestonesView key={kind} result={answer} />];
    case "ledger":
      return [<LedgerView key={kind} ledger={answer} />];
    case "forecast":
      return [<ForecastView key={kind} forecast={answer} />];
    case "sensitivity":
      return [<TornadoView key={kind} result={answer} />];
    case "solve":
      return [
        <SolutionView key={kind} solution={answer} />,
        answer.fit && <ObservedView key="fit" comparison={answer.fit} />,
      ].filter(Boolean);
    case "observed":
      return [<ObservedView key={kind} comparison={answer} />];
    case "test":
      return [<VerdictsView key={kind} verdicts={answer} />];
    case "arbitrage":
      return [<ArbitrageView key={kind} result={answer} />];
  }
}

interface LiveProps {
  readonly work: Work<Finding>;
  readonly words: Words;
  /** The model has changed in a way that could not be asked about yet. */
  readonly isOutdated?: boolean;
}

/** An answer that says when it is only a quick sample, and fades when it is about an earlier model. */
export function LiveAnswer({ work, words, isOutdated = false }: LiveProps): ReactNode {
  const { answer, busy, isRough } = work;
  const blocks = useMemo(() => (answer ? blocksOf(answer, words) : [null]), [answer, words]);
  const state = isOutdated || (busy && !isRough) ? "stale" : busy ? "rough" : "fresh";
  const stamp =
    state === "stale" ? "From before the edit" : `First ${count(answer?.config.runs ?? 0, "run")}`;
  return numbered(blocks).map(([i, block]) => (
    <div key={i} className={`live ${state}`} aria-busy={busy}>
      {i === 0 && <WorkStatus work={work} />}
      {block && state !== "fresh" && <span className="stamp">{stamp}</span>}
      {block}
      {i === 0 &&
        answer?.warnings.map((text) => (
          <p key={text} className="note doubt">
            {text}
          </p>
        ))}
    </div>
  ));
}
