import { type ReactNode, useState } from "react";
import type { Selection } from "../diagram/diagram.tsx";
import { count, number } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";
import { Player } from "../ui/player.tsx";
import { WorkStatus } from "../ui/work.tsx";
import type { Draft } from "./draft.ts";
import { FlowDiagram } from "./flow-diagram.tsx";
import { Inspector } from "./inspector.tsx";
import { Timeline } from "./timeline.tsx";
import { useEngine } from "./use-work.ts";
import type { Setting } from "./work.ts";

interface OneRunProps {
  readonly draft: Draft;
  readonly original: Draft;
  readonly setting: Setting;
  readonly onEdit: (draft: Draft) => void;
}

export function OneRun({ draft, original, setting, onEdit }: OneRunProps): ReactNode {
  const work = useEngine("playOnce", setting);
  const [wanted, setStep] = useState(1);
  const [selected, select] = useState<Selection>();
  const run = work.answer;
  const last = run?.reports?.length ?? 0;
  const step = Math.min(wanted, last);
  const { baseSeed, steps } = setting.config;
  const extent = run?.endedAt
    ? ` It ends at step ${number(run.endedAt)}.`
    : run && !work.busy && last < steps
      ? ` Only its first ${count(last, "step")} are played here.`
      : "";
  return (
    <Card
      title="One run"
      note={`From seed ${baseSeed}.${extent} Bold symbols fired in this step, and bold arrows moved or applied.`}
      busy={work.busy}
    >
      <WorkStatus work={work} />
      <div className="with-side">
        <div className="stack">
          <FlowDiagram draft={draft} run={run} step={step} selected={selected} onSelect={select} />
          <Player unit="step" last={last} at={step} onMove={setStep} />
        </div>
        <Inspector
          draft={draft}
          original={original}
          run={run}
          selected={selected}
          onSelect={select}
          onEdit={onEdit}
        />
      </div>

      {run && <Timeline draft={draft} run={run} step={step} selected={selected} />}
    </Card>
  );
}
