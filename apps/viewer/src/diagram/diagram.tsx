import { Controls, type OnConnectEnd, ReactFlow } from "@xyflow/react";
import { type ReactNode, useMemo, useState } from "react";
import { Camera, ZOOM_MAX } from "./camera.tsx";
import { type Box, type Layout, layOut } from "./layout.ts";
import {
  type DrawnEdge,
  type DrawnNode,
  EDGE_TYPES,
  type Looks,
  LooksContext,
  NODE_TYPES,
  type Selection,
} from "./parts.tsx";
import type { Point, Shape } from "./place.ts";
import { between, route } from "./route.ts";
import "@xyflow/react/style.css";
import "./diagram.css";

export type { Selection };

interface CanvasProps extends Looks {
  readonly name: string;
  readonly layout: Layout;
  /** It opens no smaller than this, even if that shows only a part. */
  readonly leastZoom?: number;
  /** The view is fitted anew when this changes. */
  readonly scene?: unknown;
  /** Leaves what is out of view out of the page, so that a large diagram redraws quickly. */
  readonly drawsOnlyInView?: boolean;
  readonly onSelect?: (selection: Selection) => void;
  readonly onMove?: (node: number, centre: Point) => void;
  readonly onConnect?: (from: number, to: number) => void;
}

export const IS_NARROW: boolean = innerWidth < 600;
const FIT = { padding: IS_NARROW ? "24px" : "48px", maxZoom: ZOOM_MAX } as const;

function nodesOf({ nodes, groups }: Layout): DrawnNode[] {
  const nodeOf = (type: string, index: number, { x, y, width, height }: Box): DrawnNode => ({
    id: `${type}${index}`,
    type,
    data: { index },
    position: { x: x - width / 2, y: y - height / 2 },
    width,
    height,
    zIndex: type === "frame" ? -1 : 0,
  });
  return [
    ...Array.from(groups, ([index, box]) => nodeOf("frame", index, box)),
    ...nodes.map((box, index) => nodeOf("face", index, box)),
  ];
}

const boxOf = ({ position: { x, y }, width = 0, height = 0 }: DrawnNode): Box => ({
  x: x + width / 2,
  y: y + height / 2,
  width,
  height,
});

/** The edges of a node that has been dragged run straight, until the next layout. */
function edgesOf({ edges, nodes, groups }: Layout, drawn: readonly DrawnNode[]): DrawnEdge[] {
  const boxes = drawn.slice(groups.size).map(boxOf);
  const hasMoved = (i: number): boolean =>
    Math.hypot(boxes[i].x - nodes[i].x, boxes[i].y - nodes[i].y) > 0.5;
  return edges.map((edge, index) => {
    const [from, to] = [boxes[edge.from], boxes[edge.to]];
    const isDragged = hasMoved(edge.from) || hasMoved(edge.to);
    return {
      id: `arrow${index}`,
      type: "arrow",
      source: `face${edge.from}`,
      target: `face${edge.to}`,
      data: { index, route: isDragged ? route(from, [between(from, to)], to) : edge },
    };
  });
}

/** Draws a layout that was worked out elsewhere. */
export function Canvas(props: CanvasProps): ReactNode {
  const { name, layout, selected, onSelect, onMove, onConnect } = props;
  const laid = useMemo(() => nodesOf(layout), [layout]);
  const [changed, setChanged] = useState({ laid, nodes: laid });
  const nodes = changed.laid === laid ? changed.nodes : laid;
  const edges = useMemo(() => edgesOf(layout, nodes), [layout, nodes]);
  // A line may be dropped anywhere on a node, and not only on its handle.
  const endLine: OnConnectEnd = (event, { fromNode }) => {
    const { clientX, clientY } = "changedTouches" in event ? event.changedTouches[0] : event;
    const under = document.elementFromPoint(clientX, clientY)?.closest(".react-flow__node-face");
    const id = under?.getAttribute("data-id");
    const target = nodes.find((node) => node.id === id && id !== fromNode?.id);
    if (target && fromNode) onConnect?.(fromNode.data.index as number, target.data.index);
  };
  return (
    <figure className={onConnect ? "diagram editable" : "diagram"} aria-label={name}>
      <LooksContext value={props}>
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          minZoom={0.02}
          zoomOnScroll={false}
          panOnScroll={onMove !== undefined}
          preventScrolling={onMove !== undefined}
          onlyRenderVisibleElements={props.drawsOnlyInView}
          nodesDraggable={onMove !== undefined}
          nodesConnectable={onConnect !== undefined}
          nodeDragThreshold={4}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          deleteKeyCode={null}
          panActivationKeyCode={null}
          onNodesChange={
            onMove && ((changes) => setChanged({ laid, nodes: changes.applyTo(nodes) }))
          }
          onNodeDragStop={(_, node) => onMove?.(node.data.index, boxOf(node))}
          onConnectEnd={endLine}
          onNodeClick={(_, { type, data }) =>
            type === "face" && onSelect?.({ element: "node", index: data.index })
          }
          onEdgeClick={(_, { data }) => data && onSelect?.({ element: "edge", index: data.index })}
        >
          <Controls showInteractive={false} fitViewOptions={FIT} orientation="horizontal" />
          <Camera
            {...props}
            node={
              selected?.element === "edge" ? layout.edges[selected.index]?.from : selected?.index
            }
          />
        </ReactFlow>
      </LooksContext>
    </figure>
  );
}

export function Diagram({
  shape,
  ...props
}: Omit<CanvasProps, "layout"> & { shape: Shape }): ReactNode {
  // An edit that moves nothing must not cost a layout.
  const key = useMemo(() => JSON.stringify(shape), [shape]);
  const layout = useMemo(() => layOut(JSON.parse(key), IS_NARROW), [key]);
  return <Canvas {...props} layout={layout} />;
}
