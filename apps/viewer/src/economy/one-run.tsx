import { spanText } from "@tickwork/loop-state";
import { type ReactNode, useMemo, useState } from "react";
import type { Selection } from "../diagram/diagram.tsx";
import { number } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";
import { Player } from "../ui/player.tsx";
import { WorkStatus } from "../ui/work.tsx";
import type { Draft } from "./draft.ts";
import { type Chosen, FlowDiagram } from "./flow-diagram.tsx";
import { Inspector } from "./inspector.tsx";
import { pictureOf } from "./picture.ts";
import type { Subject } from "./questions.ts";
import { Timeline } from "./timeline.tsx";
import { useEngine } from "./use-work.ts";

interface OneRunProps {
  readonly draft: Draft;
  readonly subject: Subject;
  readonly onEdit: (draft: Draft) => void;
  readonly onSet: (id: string, value: number) => void;
}

export function OneRun({ draft, subject, onEdit, onSet }: OneRunProps): ReactNode {
  const work = useEngine("playOnce", subject);
  const [wanted, setStep] = useState(1);
  const [chosen, choose] = useState<Chosen>();
  const { graph, outline } = draft;
  const picture = useMemo(() => pictureOf(graph), [graph]);
  const selected = useMemo((): Selection | undefined => {
    const index = chosen
      ? outline[`${chosen.element}s`].findIndex(({ id }) => id === chosen.id)
      : -1;
    return chosen && index >= 0 ? { element: chosen.element, index } : undefined;
  }, [chosen, outline]);
  const select = (at?: Selection): void =>
    choose(at && { element: at.element, id: outline[`${at.element}s`][at.index].id });

  const run = work.answer;
  const last = run?.reports?.length ?? 0;
  const step = Math.min(wanted, last);
  const report = run?.reports?.[step - 1];
  const values = Object.fromEntries(
    Object.entries(run?.values ?? {}).map(([id, all]) => [id, all[step]]),
  );
  const { baseSeed, steps } = subject.config;
  const unit = graph.time.step;
  const extent = run?.endedAt
    ? ` It ends at ${unit} ${number(run.endedAt)}.`
    : run && !work.busy && last < steps
      ? ` Only its first ${spanText(graph.time, last)} are played here.`
      : "";
  const whose = subject.profile ? `as ${subject.profile.name}` : "with no profile";
  return (
    <Card
      title="One player"
      note={`From seed ${baseSeed}, ${whose}.${extent} What is bold happened in this ${unit}.`}
      busy={work.busy}
    >
      <WorkStatus work={work} />
      <div className="with-side">
        <div className="stack">
          <FlowDiagram
            picture={picture}
            moment={{ values, report }}
            chosen={chosen}
            onChoose={choose}
          />
          <Player unit={unit} last={last} at={step} onMove={setStep} />
        </div>
        <Inspector
          values={{ ...subject.profile?.values, ...subject.set }}
          onSelect={select}
          {...{ draft, run, selected, onEdit, onSet }}
        />
      </div>
      {run && <Timeline draft={draft} run={run} step={step} selected={selected} />}
    </Card>
  );
}
