import {
  Controls,
  type OnConnectEnd,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from "@xyflow/react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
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
const FIT = { padding: IS_NARROW ? "24px" : "48px", maxZoom: 1.2 } as const;
/** Around the nodes, for their captions. */
const MARGIN = 44;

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

/** Fits the view when the scene or the frame changes, and keeps the selected node in it. */
function Camera({
  layout,
  leastZoom = 0.02,
  scene,
  node,
}: Pick<CanvasProps, "layout" | "leastZoom" | "scene"> & { node?: number }): null {
  const { viewportInitialized: isReady, getViewport, setViewport, setCenter } = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const framed = useRef({ view: "", node });
  useEffect(() => {
    const boxes = [...layout.nodes, ...layout.groups.values()];
    if (!isReady || width === 0 || boxes.length === 0) return;
    const last = framed.current;
    const view = String([scene, width, height]);
    framed.current = { view, node };
    let viewport = getViewport();
    if (view !== last.view) {
      const span = (axis: "x" | "y", side: "width" | "height"): number[] => [
        Math.min(...boxes.map((box) => box[axis] - box[side] / 2)) - MARGIN,
        Math.max(...boxes.map((box) => box[axis] + box[side] / 2)) + MARGIN,
      ];
      const [[left, right], [top, bottom]] = [span("x", "width"), span("y", "height")];
      const whole = Math.min(FIT.maxZoom, width / (right - left), height / (bottom - top));
      const zoom = Math.max(leastZoom, whole);
      // What does not fit opens around the node at which the flow starts.
      const axis = IS_NARROW ? "y" : "x";
      const first = boxes.reduce((a, b) => (b[axis] < a[axis] ? b : a));
      const offset = (room: number, low: number, high: number, wanted: number): number =>
        (high - low) * zoom <= room
          ? (room - (low + high) * zoom) / 2
          : Math.min(-low * zoom, Math.max(room - high * zoom, room / 2 - wanted * zoom));
      viewport = {
        x: offset(width, left, right, first.x),
        y: offset(height, top, bottom, first.y),
        zoom,
      };
      setViewport(viewport);
    } else if (node === last.node) return;
    const box = layout.nodes[node ?? -1];
    if (!box) return;
    const { x, y, zoom } = viewport;
    const isInView =
      Math.abs(x + box.x * zoom - width / 2) < (width - box.width * zoom) / 2 &&
      Math.abs(y + box.y * zoom - height / 2) < (height - box.height * zoom) / 2;
    if (zoom < 0.45 || !isInView) setCenter(box.x, box.y, { zoom: Math.max(zoom, 0.9) });
  }, [layout, leastZoom, scene, node, width, height, isReady, getViewport, setViewport, setCenter]);
  return null;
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
