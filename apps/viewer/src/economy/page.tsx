import { LIMITS } from "@tickwork/loop-state";
import { type ReactNode, useMemo, useState } from "react";
import type { EconomyData } from "../data.ts";
import { NumberField } from "../ui/fields.tsx";
import { count } from "../ui/format.ts";
import { Card, Page } from "../ui/layout.tsx";
import { mount } from "../ui/mount.ts";
import { Answers } from "./answers/answers.tsx";
import { type Draft, dataOf, draftOf, edited, fileOf } from "./draft.ts";
import { OneRun } from "./one-run.tsx";
import { Results } from "./results.tsx";
import "./economy.css";

/** The rest are in the Inspector. */
const PARAMETERS_SHOWN = 24;

function EconomyPage({ data }: { data: EconomyData }): ReactNode {
  const original = useMemo(() => draftOf(data.model), [data]);
  const [draft, setDraft] = useState(original);
  const [config, setConfig] = useState(data.config);
  const model = draft.graph.document;
  const setting = useMemo(() => ({ model, config }), [model, config]);
  const { analysis } = data;
  const isUntouched = draft === original && config === data.config;
  const kind = analysis?.kind;
  const reset = (): void => {
    setDraft(original);
    setConfig(data.config);
  };
  return (
    <Page
      kind="Economy"
      title={typeof model.name === "string" ? model.name : data.file}
      lead={`${typeof model.name === "string" ? `${data.file}: ` : ""}${count(model.nodes.length, "node")} and ${count(model.edges.length, "edge")}.`}
    >
      <Card
        title="Settings"
        note="Change a value, and the model runs again in this page."
        tools={
          <>
            <button type="button" disabled={isUntouched} onClick={reset}>
              Reset
            </button>
            <button
              type="button"
              disabled={draft.isRefused}
              onClick={() => download(fileOf(draft, data))}
            >
              Download model
            </button>
          </>
        }
      >
        <div className="fields">
          <Parameters draft={draft} onEdit={setDraft} />
          <NumberField
            label="Seed"
            value={config.baseSeed}
            onChange={(baseSeed) => setConfig({ ...config, baseSeed })}
          />
          <NumberField
            label="Steps"
            min={1}
            max={LIMITS.steps}
            value={config.steps}
            onChange={(steps) => setConfig({ ...config, steps })}
          />
          {kind !== undefined && kind !== "exact" && (
            <NumberField
              label="Runs"
              min={1}
              max={LIMITS.runs}
              value={config.runs}
              onChange={(runs) => setConfig({ ...config, runs })}
            />
          )}
        </div>
      </Card>
      <Answers
        answers={data.answers ?? []}
        areCurrent={draft.digest === original.digest && config === data.config}
      />
      {analysis && (
        <Results
          given={analysis}
          isGivenCurrent={draft.digest === original.digest && config === data.config}
          setting={setting}
          titles={draft.titles}
        />
      )}
      <OneRun draft={draft} original={original} setting={setting} onEdit={setDraft} />
    </Page>
  );
}

function Parameters({
  draft,
  onEdit,
}: {
  draft: Draft;
  onEdit: (draft: Draft) => void;
}): ReactNode {
  const fields = draft.outline.nodes.flatMap(({ id, fields }, index) => {
    if (fields.kind !== "parameter") return [];
    const at = { element: "node", index } as const;
    const { value } = dataOf(draft.document, at);
    return (
      <NumberField
        key={id}
        label={draft.titles.get(id) ?? id}
        step="any"
        value={typeof value === "number" ? value : fields.value}
        onChange={(value) => onEdit(edited(draft, at, { value }))}
      />
    );
  });
  return fields.slice(0, PARAMETERS_SHOWN);
}

function download(file: File): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: file.name,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}

mount(EconomyPage);
