import {
  Controls,
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  useReactFlow,
} from "@xyflow/react";
import { createContext, type ReactNode, useContext, useEffect, useMemo } from "react";
import { place, type Shape } from "./place.ts";
import { type Route, route } from "./route.ts";
import "@xyflow/react/style.css";
import "./diagram.css";

export interface Selection {
  readonly element: "node" | "edge";
  readonly index: number;
}

/** How things look just now. It may change at every step without a new layout. */
interface Looks {
  node(index: number): ReactNode;
  edge(index: number): { readonly className: string; readonly label?: string };
  group?(index: number): ReactNode;
  readonly selected?: Selection;
}

interface DiagramProps extends Looks {
  readonly name: string;
  readonly shape: Shape;
  readonly onSelect?: (selection: Selection) => void;
}

const LooksContext = createContext<Looks | undefined>(undefined);
const useLooks = (): Looks => useContext(LooksContext) as Looks;
const isSelected = ({ selected }: Looks, element: string, index: number): boolean =>
  selected?.element === element && selected.index === index;

type Indexed = { index: number };

function Face({ data: { index } }: NodeProps<Node<Indexed>>): ReactNode {
  const looks = useLooks();
  return (
    <div className={isSelected(looks, "node", index) ? "face chosen" : "face"}>
      {looks.node(index)}
      {/* Edges are routed here, but React Flow draws none without handles. */}
      <Handle type="source" position={Position.Right} />
      <Handle type="target" position={Position.Left} />
    </div>
  );
}

function Frame({ data }: NodeProps<Node<Indexed>>): ReactNode {
  return <div className="frame">{useLooks().group?.(data.index)}</div>;
}

function Arrow({ data }: EdgeProps<Edge<Indexed & { route: Route }>>): ReactNode {
  const looks = useLooks();
  if (!data) return null;
  const { className, label } = looks.edge(data.index);
  const { path, arrowhead, label: at } = data.route;
  return (
    <g className={`arrow ${className}${isSelected(looks, "edge", data.index) ? " chosen" : ""}`}>
      <path className="reach" d={path} />
      <path className="shaft" d={path} />
      <path className="head" d={arrowhead} />
      <text x={at.x} y={at.y}>
        {label}
      </text>
    </g>
  );
}

const NODE_TYPES = { face: Face, frame: Frame };
const EDGE_TYPES = { arrow: Arrow };
const IS_NARROW = innerWidth < 600;
const FIT = { padding: IS_NARROW ? "24px" : "48px", maxZoom: 1.2 } as const;

function elementsOf(shape: Shape): { nodes: Node<Indexed>[]; edges: Edge<Indexed>[] } {
  const { centres, groups, bends } = place(shape, IS_NARROW);
  const boxes = shape.nodes.map(({ width, height }, i) => ({
    x: centres[i].x,
    y: centres[i].y,
    width,
    height,
  }));
  const nodeOf = (
    type: string,
    index: number,
    { x, y, width, height }: (typeof boxes)[0],
  ): Node<Indexed> => ({
    id: `${type}${index}`,
    type,
    data: { index },
    position: { x: x - width / 2, y: y - height / 2 },
    width,
    height,
    zIndex: type === "frame" ? -1 : 0,
  });
  return {
    nodes: [
      ...Array.from(groups, ([index, box]) => nodeOf("frame", index, box)),
      ...boxes.map((box, index) => nodeOf("face", index, box)),
    ],
    edges: shape.edges.map(({ from, to }, index) => ({
      id: `arrow${index}`,
      type: "arrow",
      source: `face${from}`,
      target: `face${to}`,
      data: { index, route: route(boxes[from], bends[index], boxes[to]) },
    })),
  };
}

/** In a diagram too large to read whole, zooms in on the selected node. */
function Follow({ node }: { node?: number }): null {
  const { getZoom, fitView } = useReactFlow();
  useEffect(() => {
    const box = document.querySelector(`[data-id="face${node}"]`)?.getBoundingClientRect();
    const view = document.querySelector(".diagram")?.getBoundingClientRect();
    if (!box || !view) return;
    const isInView =
      box.left > view.left &&
      box.right < view.right &&
      box.top > view.top &&
      box.bottom < view.bottom;
    if (getZoom() < 0.45 || !isInView) fitView({ nodes: [{ id: `face${node}` }], maxZoom: 0.9 });
  }, [node, getZoom, fitView]);
  return null;
}

export function Diagram({ name, shape, onSelect, ...looks }: DiagramProps): ReactNode {
  // An edit that moves nothing must not cost a layout.
  const key = useMemo(() => JSON.stringify(shape), [shape]);
  const { nodes, edges } = useMemo(() => elementsOf(JSON.parse(key)), [key]);
  const { selected } = looks;
  return (
    <figure className="diagram" aria-label={name}>
      <LooksContext value={looks}>
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          edgeTypes={EDGE_TYPES}
          fitView
          fitViewOptions={FIT}
          minZoom={0.02}
          zoomOnScroll={false}
          preventScrolling={false}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          onNodeClick={(_, { type, data }) =>
            type === "face" && onSelect?.({ element: "node", index: data.index })
          }
          onEdgeClick={(_, { data }) => data && onSelect?.({ element: "edge", index: data.index })}
        >
          <Controls showInteractive={false} fitViewOptions={FIT} orientation="horizontal" />
          <Follow
            node={
              selected?.element === "edge" ? shape.edges[selected.index]?.from : selected?.index
            }
          />
        </ReactFlow>
      </LooksContext>
    </figure>
  );
}
