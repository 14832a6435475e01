import type { Exploration } from "@tickwork/turn-pipeline";
import { type CSSProperties, type ReactNode, useMemo } from "react";
import { Diagram } from "../diagram/diagram.tsx";
import type { Shape } from "../diagram/place.ts";
import { percent } from "../ui/format.ts";

interface MapProps {
  readonly found: Exploration;
  readonly selected: number;
  readonly onSelect: (index: number) => void;
}

/** One arrow for each pair of nodes. A jump that any node can make starts at a box of its own. */
function shapeOf({ nodes, links }: Exploration): { shape: Shape; taken: boolean[] } {
  const indexes = new Map(nodes.map(({ id }, index) => [id, index]));
  const arrows = new Map<string, { from: number; to: number; isTaken: boolean }>();
  for (const link of links) {
    const [from, to] = [
      link.from === null ? nodes.length : indexes.get(link.from),
      indexes.get(link.to),
    ];
    if (from === undefined || to === undefined) continue;
    const key = `${from} ${to}`;
    arrows.set(key, { from, to, isTaken: link.runs > 0 || arrows.get(key)?.isTaken === true });
  }
  const edges = [...arrows.values()];
  const length = nodes.length + Number(edges.some(({ from }) => from === nodes.length));
  return {
    shape: {
      nodes: Array.from({ length }, () => ({
        width: 156,
        height: 60,
        room: { width: 164, height: 76 },
      })),
      edges,
    },
    taken: edges.map(({ isTaken }) => isTaken),
  };
}

export function StoryMap({ found, selected, onSelect }: MapProps): ReactNode {
  const { shape, taken } = useMemo(() => shapeOf(found), [found]);
  const node = (index: number): ReactNode => {
    if (index === found.nodes.length) return <div className="box anywhere">from any node</div>;
    const { id, title, type, runs, isStart, isDeadEnd } = found.nodes[index];
    const role = isDeadEnd
      ? "✗ dead end"
      : type === "ending"
        ? "★ ending"
        : isStart
          ? "▸ start"
          : "";
    const classes = [
      "box scene",
      runs === 0 && "unreached",
      type === "ending" && "ending",
      isDeadEnd && "faulty",
    ];
    return (
      <div
        className={classes.filter(Boolean).join(" ")}
        title={`${title} (${id})`}
        style={{ "--share": Math.sqrt(runs / found.runs) } as CSSProperties}
      >
        <b className="clamped">{title}</b>
        <small>
          {[role, runs === 0 ? "not reached" : percent(runs / found.runs, 0)]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </div>
    );
  };
  return (
    <Diagram
      name="The story's nodes"
      shape={shape}
      node={node}
      edge={(index) => ({ className: taken[index] ? "" : "dashed" })}
      selected={{ element: "node", index: selected }}
      onSelect={({ element, index }) =>
        element === "node" && index < found.nodes.length && onSelect(index)
      }
    />
  );
}
