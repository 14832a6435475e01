import { longFlow, shortFlow } from "@tickwork/loop-state/editing";
import type { ReactNode } from "react";
import { Choice, TextField } from "../ui/fields.tsx";

type Data = Record<string, unknown>;

/** A choice's first option is its default. An empty entry leaves the field out. */
type Input = "text" | "number" | readonly string[];

/** The editable fields of an element. `isExtended` is the schema that has seasons. */
function inputsOf({ kind, mode }: Data, isExtended: boolean): Record<string, Input> {
  const extra = (inputs: Record<string, Input>): Record<string, Input> =>
    isExtended ? inputs : {};
  switch (kind) {
    case "resource":
      return { flow: "text", ...extra({ transit: "number" }) };
    case "state": {
      const own: Record<string, Input> =
        mode === "activator"
          ? { expr: "text" }
          : mode === "label"
            ? { expr: "text", timing: ["phase0", "afterPull"], when: ["", "source-fired"] }
            : { delay: "number" };
      return { mode: ["trigger", "activator", "label"], ...own };
    }
    case "pool":
      return { label: "text", initial: "number", capacity: "number" };
    case "parameter":
      return { label: "text", value: "number" };
    case "register":
      return { label: "text", expr: "text" };
    default:
      return {
        label: "text",
        activation: [
          "automatic",
          "onStart",
          "passive",
          "interactive",
          ...(isExtended ? ["repeat"] : []),
        ],
        mode: kind === "source" ? ["pushAny", "pushAll"] : ["pullAny", "pullAll"],
        ...(kind === "gate" && {
          distribution: ["deterministic", "probabilistic"],
          ...extra({ drawBy: "text" }),
        }),
        ...extra({ if: "text" }),
      };
  }
}

/** The engine takes `afterPull` only with its `when`, so choosing a timing brings the other along. */
function changeOf(name: string, value: unknown): Data {
  if (name === "flow" && typeof value === "string") {
    // It is typed as the diagram shows it. What cannot be read is left for the engine to explain.
    const phrase = longFlow(value);
    return { flow: "value" in phrase ? phrase.value : value };
  }
  if (name !== "timing") return { [name]: value };
  return value === "afterPull"
    ? { timing: value, when: "source-fired" }
    : { timing: undefined, when: undefined };
}

interface FieldsProps {
  readonly data: Data;
  readonly isExtended: boolean;
  readonly onChange: (fields: Data) => void;
}

export function InspectorFields({ data, isExtended, onChange }: FieldsProps): ReactNode {
  return Object.entries(inputsOf(data, isExtended)).map(([name, input]) => {
    const value = String(name === "flow" ? shortFlow(String(data.flow ?? "")) : (data[name] ?? ""));
    const change = (text: string): void =>
      onChange(changeOf(name, text === "" ? undefined : input === "number" ? Number(text) : text));
    if (input === "text")
      return <TextField key={name} label={name} value={value} onChange={change} />;
    if (input === "number")
      return (
        <TextField
          key={name}
          label={name}
          type="number"
          step="any"
          value={value}
          onChange={change}
        />
      );
    const options = [...new Set([...input, value || input[0]])].map(
      (option) => [option, option || "(none)"] as const,
    );
    return (
      <Choice
        key={name}
        label={name}
        options={options}
        value={value || input[0]}
        onChange={change}
      />
    );
  });
}
