import type { Effect, Outline, Run } from "@tickwork/loop-state";
import { type ReactNode, useMemo } from "react";
import { Diagram, type Selection } from "../diagram/diagram.tsx";
import type { Point, Shape } from "../diagram/place.ts";
import { number } from "../ui/format.ts";
import type { Draft } from "./draft.ts";
import { NodeSymbol } from "./symbol.tsx";

interface FlowDiagramProps {
  readonly draft: Draft;
  readonly run?: Run;
  readonly step: number;
  readonly selected?: Selection;
  readonly onSelect: (selection: Selection) => void;
}

const LABEL_MAX = 22;

function labelOf({ fields }: Outline["edges"][number]): string {
  const written =
    fields.kind === "resource"
      ? fields.flow + (fields.transit ? ` in ${fields.transit}` : "")
      : fields.mode === "trigger"
        ? "*"
        : fields.expr;
  const text = written.replace(fields.kind === "resource" ? /^=|@/g : /@/g, "");
  return text.length > LABEL_MAX ? `${text.slice(0, LABEL_MAX - 1)}…` : text;
}

/** Whether a state edge took effect. A label without `applied` applies in every step. */
export function tookEffect(effect: Effect): boolean {
  return effect.kind === "activator" ? effect.satisfied : effect.applied !== false;
}

/** The shape, and the file's index of each edge in it: one with a loose end is not drawn. */
function shapeOf({ outline, graph }: Draft): { shape: Shape; drawn: number[] } {
  const indexes = new Map(outline.nodes.map(({ id }, index) => [id, index]));
  const nodes = graph.document.nodes.map(({ position }) => {
    const { x, y } = (position ?? {}) as Point;
    return {
      width: 56,
      height: 56,
      room: { width: 76, height: 86 },
      at: Number.isFinite(x) && Number.isFinite(y) ? { x, y } : undefined,
    };
  });
  const edges = outline.edges.flatMap((edge, index) => {
    const [from, to] = [indexes.get(edge.source), indexes.get(edge.target)];
    const isFeedback = edge.fields.kind === "state" && edge.fields.mode === "activator";
    // In coarse steps, so that most edits leave the layout alone.
    const labelWidth = 10 + 42 * Math.ceil(labelOf(edge).length / 7);
    return from === undefined || to === undefined
      ? []
      : { from, to, labelWidth, isFeedback, index };
  });
  return { shape: { nodes, edges }, drawn: edges.map(({ index }) => index) };
}

export function FlowDiagram({ draft, run, step, selected, onSelect }: FlowDiagramProps): ReactNode {
  const { shape, drawn } = useMemo(() => shapeOf(draft), [draft]);
  const { nodes, edges } = draft.outline;
  const report = run?.reports?.[step - 1];
  const fired = new Set(report?.fired);
  const moved = new Map(report?.events.map(({ edgeId, amount }) => [edgeId, amount]));
  const effects = new Map(report?.stateEvents.map(({ edgeId, effect }) => [edgeId, effect]));

  const node = (index: number): ReactNode => {
    const { id, fields } = nodes[index];
    const values =
      fields.kind === "pool"
        ? run?.values
        : fields.kind === "register"
          ? run?.registers
          : undefined;
    const value = fields.kind === "parameter" ? fields.value : values?.[id]?.[step];
    const text = value === undefined ? undefined : value === null ? "–" : number(value, 4);
    return (
      <NodeSymbol
        fields={fields}
        title={draft.titles.get(id) ?? id}
        value={text}
        hasFired={fired.has(id)}
      />
    );
  };
  const edge = (index: number): { className: string; label: string } => {
    const each = edges[drawn[index]];
    const [amount, effect] = [moved.get(each.id), effects.get(each.id)];
    const label = labelOf(each);
    if (each.fields.kind === "state")
      return { className: effect && tookEffect(effect) ? "dashed active" : "dashed", label };
    if (amount === undefined) return { className: "", label };
    return {
      className: "active",
      label: label === number(amount, 4) ? label : `${label} ▸ ${number(amount, 4)}`,
    };
  };
  return (
    <Diagram
      name="The model's diagram"
      shape={shape}
      node={node}
      edge={edge}
      selected={
        selected?.element === "edge"
          ? { element: "edge", index: drawn.indexOf(selected.index) }
          : selected
      }
      onSelect={({ element, index }) =>
        onSelect({ element, index: element === "edge" ? drawn[index] : index })
      }
    />
  );
}
