import { isShortForm } from "@tickwork/loop-state";
import { asObject, type Json } from "@tickwork/loop-state/editing";
import type { ReactNode } from "react";
import { put } from "../edit/actions.ts";
import { Entry, Pairs } from "./bound.tsx";
import { isExtended } from "./forms.tsx";

export function SettingsForm({ model }: { model: Json }): ReactNode {
  const entry = (label: string, path: string[], placeholder?: string): ReactNode => (
    <Entry
      label={label}
      placeholder={placeholder}
      value={path.reduce<unknown>((value, key) => asObject(value)[key], model)}
      write={(text, value) => put(text, path, value)}
    />
  );
  const [run, seed] = isShortForm(model) ? ["run", "seed"] : ["recommendedRunConfig", "baseSeed"];
  return (
    <>
      {entry("Title", ["name"])}
      {entry("Steps in a run", [run, "steps"], "100")}
      {entry("Runs", [run, "runs"], "10000")}
      {entry("Seed", [run, seed], "1")}
      {isExtended(model) && (
        <>
          {entry("A step is a", ["time", "step"], "step; or day, or session")}
          <Pairs
            title="Steps in"
            noun="unit"
            path={["time"]}
            map={model.time}
            floor={0}
            suggestions={["day", "week", "month"]}
            skipped="step"
          />
          {entry("New players in a step", ["population", "installs"], "for the forecast")}
        </>
      )}
    </>
  );
}
