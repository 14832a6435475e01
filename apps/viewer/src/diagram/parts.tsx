import {
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
} from "@xyflow/react";
import { createContext, type ReactNode, useContext } from "react";
import type { Route } from "./route.ts";

export interface Selection {
  readonly element: "node" | "edge";
  readonly index: number;
}

export interface EdgeLook {
  readonly className: string;
  readonly label?: string;
  /** A second line, under the label. */
  readonly remark?: string;
  /** The label in full. */
  readonly title?: string;
}

/** How things look just now. It may change at every step without a new layout. */
export interface Looks {
  node(index: number): ReactNode;
  edge(index: number): EdgeLook;
  group?(index: number): ReactNode;
  readonly selected?: Selection;
}

export const LooksContext = createContext<Looks | undefined>(undefined);
const useLooks = (): Looks => useContext(LooksContext) as Looks;
const isSelected = ({ selected }: Looks, element: string, index: number): boolean =>
  selected?.element === element && selected.index === index;

export type DrawnNode = Node<{ index: number }>;
export type DrawnEdge = Edge<{ index: number; route: Omit<Route, "trail"> }>;

function Face({ data: { index } }: NodeProps<DrawnNode>): ReactNode {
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

function Frame({ data }: NodeProps<DrawnNode>): ReactNode {
  return <div className="frame">{useLooks().group?.(data.index)}</div>;
}

function Arrow({ data }: EdgeProps<DrawnEdge>): ReactNode {
  const looks = useLooks();
  if (!data) return null;
  const { className, label, remark, title } = looks.edge(data.index);
  const { path, arrowhead, label: at } = data.route;
  return (
    <g className={`arrow ${className}${isSelected(looks, "edge", data.index) ? " chosen" : ""}`}>
      {title && <title>{title}</title>}
      <path className="reach" d={path} />
      <path className="shaft" d={path} />

      <text x={at.x} y={at.y - (remark ? 7 : 0)}>
        {label}
      </text>
      {remark && (
        <text className="remark" x={at.x} y={at.y + 8}>
          {remark}
        </text>
      )}
      <path className="head" d={arrowhead} />
    </g>
  );
}

export const NODE_TYPES = { face: Face, frame: Frame };
export const EDGE_TYPES = { arrow: Arrow };
