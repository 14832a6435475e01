import type { Problem } from "@tickwork/documents";
import { type ReactNode, useEffect, useId, useMemo, useState } from "react";
import { LiveAnswer } from "../../economy/answers/answers.tsx";
import type { Question, Subject } from "../../economy/questions.ts";
import { Choice, TextField } from "../../ui/fields.tsx";
import { Suggestions } from "../build/bound.tsx";
import type { Loaded } from "../read.ts";
import { useStudioWork } from "../use-work.ts";
import {
  metricsOf,
  type Picks,
  picksFor,
  poolExpressions,
  questionOf,
  reportQuestion,
  TABS,
  type Tab,
} from "./asking.ts";
import { type Play, PlayPanel } from "./play-panel.tsx";
import { SolvePanel } from "./solve-panel.tsx";

export interface AnswersProps {
  /** The last model that loaded. */
  readonly loaded: Loaded;
  readonly subject: Subject;
  readonly isOutdated: boolean;
  readonly parameters: readonly string[];
  readonly tab: Tab;
  readonly picks: Picks;
  readonly play: Play;
  readonly onTab: (tab: Tab) => void;
  readonly onPicks: (picks: Picks) => void;
  readonly onProfile: (name?: string) => void;
  /** Hears of what stopped a run. */
  readonly onFaults: (faults?: readonly Problem[]) => void;
}

function useAnswer(subject: Subject, asked?: Question) {
  return useStudioWork(
    "ask",
    useMemo(() => asked && { subject, asked }, [subject, asked]),
  );
}

function Pickers({ tab, loaded, picks, onPicks }: AnswersProps): ReactNode {
  const list = useId();
  const { of = "", pool = "", by = "", metric = "" } = picksFor(loaded, picks);
  const { step, units } = loaded.words.time;
  const pick = (key: keyof Picks) => (value: string) => onPicks({ ...picks, [key]: value });
  return (
    <div className="row">
      {tab === "Milestones" && (
        <TextField label="Milestones of" list={list} value={of} onChange={pick("of")} />
      )}
      {tab === "Sensitivity" && (
        <TextField label="What moves" list={list} value={metric} onChange={pick("metric")} />
      )}
      {(tab === "Ledger" || tab === "Forecast") && (
        <Choice label="Of the Pool" options={loaded.pools} value={pool} onChange={pick("pool")} />
      )}
      {(tab === "Milestones" || tab === "Ledger") && (
        <Choice
          label="By"
          options={[["", "what suits"], step, ...Object.keys(units)]}
          value={by}
          onChange={pick("by")}
        />
      )}
      <Suggestions
        id={list}
        names={tab === "Milestones" ? poolExpressions(loaded) : metricsOf(loaded)}
      />
    </div>
  );
}

function Asked(props: AnswersProps): ReactNode {
  const { tab, loaded, subject, picks, isOutdated } = props;
  const asked = useMemo(
    () => questionOf(tab, loaded, subject, picks),
    [tab, loaded, subject, picks],
  );
  const work = useAnswer(subject, asked);
  if (!asked)
    return (
      <p className="note">
        Add {tab === "Expectations" ? "an Expectation, such as p10(gold) >= 100," : "a Pool"} and
        the answer appears here.
      </p>
    );
  return (
    <>
      {tab !== "Expectations" && <Pickers {...props} />}
      <LiveAnswer work={work} words={loaded.words} isOutdated={isOutdated} />
    </>
  );
}

/** The model as it was pinned, for the players that are chosen now. */
function sameAs(baseline: Loaded, { profile }: Subject): Subject {
  const own = baseline.profiles.find(({ name }) => name === profile?.name) ?? profile;
  return own ? { ...baseline.subject, profile: own, mix: undefined } : baseline.subject;
}

export function AnswersPane(props: AnswersProps): ReactNode {
  const { loaded, subject, isOutdated, tab, onTab, onFaults } = props;
  const [baseline, pin] = useState<Loaded>();
  const report = useAnswer(
    subject,
    useMemo(() => reportQuestion(loaded, subject), [loaded, subject]),
  );
  const metrics = useMemo(() => metricsOf(loaded), [loaded]);
  const against = useMemo(
    (): Question | undefined =>
      baseline && {
        kind: "diff",
        question: { file: "the pinned baseline", before: sameAs(baseline, subject), metrics },
      },
    [baseline, subject, metrics],
  );
  const change = useAnswer(subject, against);
  useEffect(() => onFaults(report.problems), [report.problems, onFaults]);
  const shown = { words: loaded.words, isOutdated };
  const everyone = loaded.subject.mix
    ? "everyone"
    : tab === "Report" || tab === "Expectations"
      ? "every profile"
      : "no profile";
  return (
    <>
      <div role="tablist" className="tabs" aria-label="Answers">
        {TABS.map((each) => (
          <button
            key={each}
            type="button"
            role="tab"
            aria-selected={each === tab}
            onClick={() => onTab(each)}
          >
            {each}
          </button>
        ))}
      </div>
      <div className="answer-list stack" role="tabpanel" aria-label={tab}>
        {(loaded.profiles.length > 0 || tab === "Report") && (
          <div className="row">
            {loaded.profiles.length > 0 && (
              <Choice
                label="For"
                options={[
                  ["", tab === "Play" ? "no profile" : everyone],
                  ...loaded.profiles.map(({ name }) => name),
                ]}
                value={subject.profile?.name ?? ""}
                onChange={(name) => props.onProfile(name || undefined)}
              />
            )}
            {tab === "Report" && (
              <button
                type="button"
                disabled={!baseline && isOutdated}
                onClick={() => pin(baseline ? undefined : loaded)}
              >
                {baseline ? "Unpin the baseline" : "Pin as baseline"}
              </button>
            )}
          </div>
        )}
        {tab === "Report" && (
          <>
            {baseline && <LiveAnswer work={change} {...shown} />}
            {baseline && loaded.profiles.length > 0 && !subject.profile && !subject.mix && (
              <p className="note">
                Before and after is for a player with no profile. Pick one under “For” to compare
                it.
              </p>
            )}
            <LiveAnswer work={report} {...shown} />
          </>
        )}
        {tab === "Play" && <PlayPanel {...props} />}
        {/* A search goes on, and keeps its form, behind another tab. */}
        <div className="stack" hidden={tab !== "Solve"}>
          <SolvePanel {...props} metrics={metrics} />
        </div>
        {!["Report", "Solve", "Play"].includes(tab) && <Asked key={tab} {...props} />}
      </div>
    </>
  );
}
