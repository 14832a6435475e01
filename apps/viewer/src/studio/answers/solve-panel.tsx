import { type ReactNode, useId, useState } from "react";
import { LiveAnswer } from "../../economy/answers/answers.tsx";
import type { Question, Subject } from "../../economy/questions.ts";
import { Choice, Toggle } from "../../ui/fields.tsx";
import { number } from "../../ui/format.ts";
import { Card, numbered } from "../../ui/layout.tsx";
import { Suggestions } from "../build/bound.tsx";
import { useWorkspace } from "../files/context.ts";
import type { Loaded } from "../read.ts";
import { useStudioWork } from "../use-work.ts";
import { withAnswer } from "./apply.ts";

type Row = Readonly<Record<string, string>>;

const AIMS = [
  ["<=", "at most"],
  [">=", "at least"],
  ["=", "equal to"],
  ["maximize", "greatest"],
  ["minimize", "least"],
] as const;

const hasLimit = ({ aim = "<=" }: Row): boolean => !aim.endsWith("imize");

function questionOf(ranges: readonly Row[], goals: readonly Row[], exact: boolean): Question {
  const best = (aim: string): string | undefined => goals.find((goal) => goal.aim === aim)?.metric;
  return {
    kind: "solve",
    question: {
      vary: ranges.map(({ id, from, to, step }) => `${id}=${from}..${to}${step ? `:${step}` : ""}`),
      target: goals
        .filter(hasLimit)
        .map(({ metric, aim = "<=", limit }) => `${metric} ${aim} ${limit}`),
      maximize: best("maximize"),
      minimize: best("minimize"),
      exact,
    },
  };
}

interface SolveProps {
  readonly loaded: Loaded;
  readonly subject: Subject;
  readonly metrics: readonly string[];
  readonly parameters: readonly string[];
  readonly isOutdated: boolean;
}

export function SolvePanel({
  loaded,
  subject,
  metrics,
  parameters,
  isOutdated,
}: SolveProps): ReactNode {
  const workspace = useWorkspace();
  const [ranges, setRanges] = useState<readonly Row[]>([{}]);
  const [goals, setGoals] = useState<readonly Row[]>([{}]);
  const [exact, setExact] = useState(false);
  const [request, setRequest] = useState<{ subject: Subject; asked: Question }>();
  const work = useStudioWork("ask", request);
  const lists = { id: useId(), metric: useId() } as Row;
  const input = (
    rows: readonly Row[],
    set: typeof setRanges,
    i: number,
    key: string,
    label: string,
  ): ReactNode => (
    <label className={`field ${key}`}>
      <span>{i === 0 ? label : `${label} (${i + 1})`}</span>
      <input
        required={key !== "step"}
        list={lists[key]}
        value={rows[i][key] ?? ""}
        spellCheck={false}
        onChange={({ target }) => set(rows.with(i, { ...rows[i], [key]: target.value }))}
      />
    </label>
  );
  const more = (
    rows: readonly Row[],
    set: typeof setRanges,
    noun: string,
    canGrow = true,
  ): ReactNode => (
    <div className="chips">
      <button type="button" disabled={!canGrow} onClick={() => set([...rows, {}])}>
        Another {noun}
      </button>
      {rows.length > 1 && (
        <button type="button" onClick={() => set(rows.slice(0, -1))}>
          Drop the last {noun}
        </button>
      )}
    </div>
  );
  const isStale = isOutdated || request?.subject !== subject;
  const answered = work.busy ? undefined : work.answer?.answered;
  const values = answered?.kind === "solve" ? answered.answer.values : undefined;
  const { source } = workspace.snapshot;
  return (
    <>
      <Card title="Which values meet a goal?">
        <form
          className="solve stack"
          onSubmit={(event) => {
            event.preventDefault();
            setRequest({ subject, asked: questionOf(ranges, goals, exact) });
          }}
        >
          {numbered(ranges).map(([i]) => (
            <div key={i} className="row">
              {input(ranges, setRanges, i, "id", "Vary")}
              {input(ranges, setRanges, i, "from", "from")}
              {input(ranges, setRanges, i, "to", "to")}
              {input(ranges, setRanges, i, "step", "in steps of")}
            </div>
          ))}
          {more(ranges, setRanges, "range")}
          {numbered(goals).map(([i, goal]) => (
            <div key={i} className="row">
              {input(goals, setGoals, i, "metric", "So that")}
              <Choice
                label={i === 0 ? "is" : `is (${i + 1})`}
                options={AIMS.filter(
                  ([aim]) =>
                    hasLimit({ aim }) || goals.every((other) => other === goal || hasLimit(other)),
                )}
                value={goal.aim ?? "<="}
                onChange={(aim) => setGoals(goals.with(i, { ...goal, aim }))}
              />
              {hasLimit(goal) && input(goals, setGoals, i, "limit", "this")}
            </div>
          ))}
          {more(goals, setGoals, "goal")}
          <div className="tools">
            <button type="submit" className="primary" disabled={isOutdated}>
              Search
            </button>
            <Toggle label="Exactly, without sampling" value={exact} onChange={setExact} />
            {work.busy && (
              <button type="button" onClick={() => setRequest(undefined)}>
                Stop
              </button>
            )}
          </div>
          <Suggestions id={lists.id} names={parameters} />
          <Suggestions id={lists.metric} names={metrics} />
        </form>
      </Card>
      {values && source && !isStale && (
        <button
          type="button"
          className="primary"
          onClick={() => workspace.edit((text) => withAnswer(text, source, subject, values))}
        >
          Apply{" "}
          {Object.entries(values)
            .map(([id, value]) => `${id} = ${number(value)}`)
            .join(", ")}
        </button>
      )}
      {request && <LiveAnswer work={work} words={loaded.words} isOutdated={isStale} />}
    </>
  );
}
