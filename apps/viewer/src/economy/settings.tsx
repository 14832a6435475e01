import { LIMITS } from "@tickwork/loop-state";
import { type ReactNode, useState } from "react";
import { NumberField } from "../ui/fields.tsx";
import { number } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";
import { type Draft, dataOf } from "./draft.ts";
import type { EconomyData, Subject } from "./questions.ts";
import { Slider } from "./slider.tsx";

interface SettingsProps {
  readonly data: EconomyData;
  readonly draft: Draft;
  readonly subject: Subject;
  readonly onSet: (id: string, value: number) => void;
  readonly onConfig: (config: Subject["config"]) => void;
  readonly children: ReactNode;
}

const SLIDERS_AT_FIRST = 12;

export function Settings({
  data,
  draft,
  subject,
  onSet,
  onConfig,
  children,
}: SettingsProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const { config, set, profile } = subject;
  const values = new Map(Object.entries({ ...profile?.values, ...set }));
  const sliders = draft.outline.nodes.flatMap(({ id, fields }, index) =>
    fields.kind === "parameter" ? (
      <Slider
        key={id}
        label={draft.titles.get(id) ?? id}
        value={values.get(id) ?? fields.value}
        isPercent={data.percents.includes(id)}
        bounds={dataOf(draft.document, { element: "node", index })}
        onChange={(value) => onSet(id, value)}
      />
    ) : (
      []
    ),
  );
  const field = (label: string, key: keyof typeof config, max?: number): ReactNode => (
    <NumberField
      label={label}
      min={max && 1}
      max={max}
      value={config[key]}
      onChange={(value) => onConfig({ ...config, [key]: value })}
    />
  );
  return (
    <div className="settings">
      <Card title="Try other values" note="A value that you change here holds for every player.">
        <div className="sliders">{showsAll ? sliders : sliders.slice(0, SLIDERS_AT_FIRST)}</div>
        {!showsAll && sliders.length > SLIDERS_AT_FIRST && (
          <button type="button" onClick={() => setShowsAll(true)}>
            Show all {number(sliders.length)}
          </button>
        )}
        <div className="fields">
          {field("Steps", "steps", LIMITS.steps)}
          {data.answers.some(({ kind }) => kind !== "exact") && field("Runs", "runs", LIMITS.runs)}
          {field("Seed", "baseSeed")}
        </div>
        <div className="fields">{children}</div>
      </Card>
    </div>
  );
}
