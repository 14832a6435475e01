import { MiniMap, useReactFlow, useViewportStore } from "@xyflow/react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import type { Layout } from "./layout.ts";

export const ZOOM_MAX = 1.2;
/** Around the nodes, for their captions. */
const MARGIN = 40;

interface CameraProps {
  readonly layout: Layout;
  readonly leastZoom?: number;
  readonly scene?: unknown;
  readonly node?: number;
}

function boundsOf({
  nodes,
  groups,
  edges,
}: Layout): Record<"x" | "y", [low: number, high: number]> {
  // A label needs no margin of its own.
  const labels = edges.map(({ label: { x, y, width = 0 } }) => ({
    x,
    y,
    width: width - 2 * MARGIN,
    height: 0,
  }));
  const boxes = [...nodes, ...groups.values(), ...labels];
  const span = (axis: "x" | "y", side: "width" | "height"): [number, number] => [
    boxes.reduce((low, box) => Math.min(low, box[axis] - box[side] / 2), Infinity) - MARGIN,
    boxes.reduce((high, box) => Math.max(high, box[axis] + box[side] / 2), -Infinity) + MARGIN,
  ];
  return { x: span("x", "width"), y: span("y", "height") };
}

/**
 * Fits the view when the scene or the frame changes, and keeps the selected node in it. A diagram
 * that opens only in part gets a map.
 */
export function Camera({ layout, leastZoom = 0.02, scene, node }: CameraProps): ReactNode {
  const { viewportInitialized: isReady, getViewport, setViewport, setCenter } = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const bounds = useMemo(() => boundsOf(layout), [layout]);
  const whole = Math.min(
    ZOOM_MAX,
    width / (bounds.x[1] - bounds.x[0]),
    height / (bounds.y[1] - bounds.y[0]),
  );
  const view = String([scene, width, height]);
  const framed = useRef({ view: "", node });
  useEffect(() => {
    if (!isReady || width === 0 || layout.nodes.length === 0) return;
    const last = framed.current;
    framed.current = { view, node };
    let viewport = getViewport();
    if (view !== last.view) {
      const zoom = Math.max(leastZoom, whole);
      // What does not fit opens around the node nearest to the top left, where the flow starts.
      const first = layout.nodes.reduce((a, b) => (b.x + b.y < a.x + a.y ? b : a));
      const offset = (room: number, [low, high]: number[], wanted: number): number =>
        (high - low) * zoom <= room
          ? (room - (low + high) * zoom) / 2
          : Math.min(-low * zoom, Math.max(room - high * zoom, room / 2 - wanted * zoom));
      viewport = {
        x: offset(width, bounds.x, first.x),
        y: offset(height, bounds.y, first.y),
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
  });
  const isCut = layout.nodes.length > 0 && whole < 0.98 * leastZoom;
  return (
    isCut && <MiniMap pannable ariaLabel="The whole diagram" style={{ width: 100, height: 64 }} />
  );
}
