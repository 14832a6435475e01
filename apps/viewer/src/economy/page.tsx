import { spanText } from "@tickwork/loop-state";
import { type ReactNode, useMemo, useState } from "react";
import { download } from "../ui/download.ts";
import { count } from "../ui/format.ts";
import { Page } from "../ui/layout.tsx";
import { mount } from "../ui/mount.ts";
import { messageOf } from "../ui/serve.ts";
import { LiveAnswer, type Words } from "./answers/answers.tsx";
import { Bands } from "./bands.tsx";
import { commandsOf } from "./commands.ts";
import { draftOf, fileOf } from "./draft.ts";
import { reviveEstimates } from "./estimates.ts";
import { OneRun } from "./one-run.tsx";
import type { Answered, DrawnReport, EconomyData, Subject } from "./questions.ts";
import { Settings } from "./settings.tsx";
import { useEngine } from "./use-work.ts";
import "./economy.css";

interface AskedProps {
  readonly given: Answered;
  readonly subject: Subject;
  /** The command's own answer stands until an edit could change a number. */
  readonly isCurrent: boolean;
  readonly isOutdated: boolean;
  readonly words: Words;
  readonly config: Subject["config"];
}

function Asked({ given, subject, isCurrent, config, ...rest }: AskedProps): ReactNode {
  const request = useMemo(
    () => (isCurrent ? undefined : { subject, asked: given }),
    [isCurrent, subject, given],
  );
  const work = useEngine("ask", request);
  const first = useMemo(() => ({ answered: given, config, warnings: [] }), [given, config]);
  return (
    <LiveAnswer work={work.error ? work : { ...work, answer: work.answer ?? first }} {...rest} />
  );
}

/** The Pool in which luck counts most, for its size. */
function mostSpread({ pools, final }: DrawnReport["populations"][number]): string {
  const spread = ({ id }: { id: string }): number => {
    const { p10, p90 } = final[id].summary;
    return p10 > 0 ? (p90 - p10) / p90 : 0;
  };
  return pools.reduce((most, pool) => (spread(pool) > spread(most) ? pool : most)).id;
}

function EconomyPage({ data }: { data: EconomyData }): ReactNode {
  const given = data.subject;
  const original = useMemo(() => draftOf(given.model), [given]);
  const [draft, setDraft] = useState(original);
  const [config, setConfig] = useState(given.config);
  const [set, setValues] = useState(given.set);
  const [failure, setFailure] = useState<string>();
  const { graph, titles } = draft;
  const { document: model, time } = graph;
  const subject = useMemo(() => ({ ...given, model, set, config }), [given, model, set, config]);
  const words = useMemo(() => ({ titles, time }), [titles, time]);
  const isSame = draft.digest === original.digest;
  const isAsGiven = config === given.config && set === given.set;
  const onSet = (id: string, value: number): void => setValues({ ...set, [id]: value });
  const reset = (): void => {
    setDraft(original);
    setConfig(given.config);
    setValues(given.set);
    setFailure(undefined);
  };
  const save = (): void => {
    try {
      download(fileOf(draft, data.file, subject));
      setFailure(undefined);
    } catch (error) {
      setFailure(messageOf(error));
    }
  };
  const sim = data.answers.find((each) => each.kind === "sim");
  const players = given.profile
    ? `For the profile ${given.profile.name}`
    : given.mix
      ? `For everyone: ${given.mix.map(({ name }) => name).join(", ")}`
      : sim?.question.profiles.length
        ? `For ${sim.question.profiles.map(({ name }) => name).join(", ")}`
        : "With the model's own values";
  const problem = draft.isRefused
    ? `An edit in the Inspector is refused: ${draft.problems[0].message}`
    : failure;
  return (
    <Page
      kind="Economy"
      title={typeof model.name === "string" ? model.name : data.file}
      lead={`${players}, over ${spanText(time, config.steps)}.`}
    >
      <div className={data.answers.length > 0 ? "beside-settings" : "stack"}>
        {data.answers.map((answered) => (
          <Asked
            key={answered.kind}
            given={answered}
            config={given.config}
            isCurrent={isSame && isAsGiven}
            isOutdated={draft.isRefused}
            {...{ subject, words }}
          />
        ))}
        {sim && sim.answer.populations[0].pools.length > 0 && (
          <Bands
            pools={sim.answer.populations[0].pools}
            first={mostSpread(sim.answer.populations[0])}
            profiles={sim.question.profiles}
            unit={time.step}
            {...{ subject, titles }}
          />
        )}
        <Settings {...{ data, draft, subject, onSet }} onConfig={setConfig}>
          <button type="button" disabled={draft === original && isAsGiven} onClick={reset}>
            Reset
          </button>
          <button type="button" disabled={draft.isRefused} onClick={save}>
            Download model
          </button>
          {problem && <p className="problem">{problem}</p>}
        </Settings>
      </div>
      <OneRun {...{ draft, subject, onSet }} onEdit={setDraft} />
      <footer className="stack note">
        <p>
          To get these numbers again, run this in the model's folder
          {isSame ? ":" : ", once you have downloaded the edited model:"}
        </p>
        {commandsOf(data, subject).map((command) => (
          <code key={command} className="command">
            {command}
          </code>
        ))}
        <p>
          {data.file} has {count(model.nodes.length, "node")}, {count(model.edges.length, "edge")}{" "}
          and {count(graph.rules.length, "rule")}. Engine digest {isSame ? "unchanged" : "changed"}:{" "}
          <code title={draft.digest}>{draft.digest.slice(0, 12)}</code>
        </p>
      </footer>
    </Page>
  );
}

mount(EconomyPage, reviveEstimates);
