import { diagnosticProblems, type Run, type Values } from "@tickwork/loop-state";
import { type ReactNode, useMemo } from "react";
import type { Selection } from "../diagram/diagram.tsx";
import { Choice } from "../ui/fields.tsx";
import { Badge, numbered } from "../ui/layout.tsx";
import { type Draft, dataOf, edited } from "./draft.ts";
import { InspectorFields } from "./inspector-fields.tsx";

interface InspectorProps {
  readonly draft: Draft;
  /** Those that stand in for the model's own. */
  readonly values: Values;
  readonly run?: Run;
  readonly selected?: Selection;
  readonly onSelect: (selection?: Selection) => void;
  readonly onEdit: (draft: Draft) => void;
  readonly onSet: (id: string, value: number) => void;
}

export function edgeTitle({ outline, titles }: Draft, index: number): string {
  const { source, target } = outline.edges[index];
  return `${titles.get(source) ?? source} → ${titles.get(target) ?? target}`;
}

export function Inspector({
  draft,
  values,
  run,
  selected,
  onSelect,
  onEdit,
  onSet,
}: InspectorProps): ReactNode {
  const { nodes, edges } = draft.outline;
  const key = selected ? `${selected.element} ${selected.index}` : "";
  const chooser = useMemo(() => {
    const { outline, titles } = draft;
    const options = [
      ["", "(none)"] as const,
      ...outline.nodes.map(
        ({ id, fields }, i) => [`node ${i}`, `${titles.get(id)} (${fields.kind})`] as const,
      ),
      ...outline.edges.map(
        ({ fields }, i) => [`edge ${i}`, `${edgeTitle(draft, i)} (${fields.kind})`] as const,
      ),
    ];
    const choose = (value: string): void => {
      const [element, index] = value.split(" ");
      onSelect(
        value ? { element: element as Selection["element"], index: Number(index) } : undefined,
      );
    };
    return <Choice label="Node or edge" options={options} value={key} onChange={choose} />;
  }, [draft, key, onSelect]);
  const element = selected && (selected.element === "node" ? nodes : edges)[selected.index];
  const settable = element?.fields.kind === "pool" ? "initial" : "value";
  const own = selected?.element === "node" &&
    element &&
    Object.hasOwn(values, element.id) && { [settable]: values[element.id] };
  const sentence =
    selected?.element === "edge" && !draft.isRefused && edges[selected.index].sentence;
  const problems = [...draft.problems, ...diagnosticProblems(draft.graph, run?.diagnostics ?? [])];
  return (
    <aside className="side stack" aria-label="Inspector">
      <h3>Inspector</h3>
      {chooser}
      {!selected && <p className="note">Select a node or an edge to read and edit its fields.</p>}
      {sentence && <p className="sentence">{sentence}</p>}
      {selected && element && (
        <InspectorFields
          key={key}
          data={{ ...dataOf(draft.document, selected), kind: element.fields.kind, ...own }}
          isExtended={draft.document.schema === "loop-state/graph"}
          onChange={(fields) =>
            typeof fields[settable] === "number"
              ? onSet(element.id, fields[settable])
              : onEdit(edited(draft, selected, fields))
          }
        />
      )}
      <div role="status" className="stack">
        {draft.isRefused && <Badge tone="bad">Edit refused</Badge>}
        {numbered(problems.slice(0, 50)).map(([i, { message, code }]) => (
          <p key={i} className="problem">
            {message} [{code}]
          </p>
        ))}
      </div>
    </aside>
  );
}
