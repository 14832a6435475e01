import { Graph as Diagram, layout } from "@dagrejs/dagre";
import type { GraphDocument } from "../graph/file.ts";

export interface Position {
  readonly x: number;
  readonly y: number;
}

/** Past this many elements, a layered layout takes too long, and nodes go on a grid. */
const LAYERED_MAX = 1500;
const CELL = { width: 140, height: 60 };

/** A position for each node, in file order, with resource flowing from left to right. */
export function layOut({ nodes, edges }: GraphDocument): Position[] {
  if (nodes.length + edges.length > LAYERED_MAX) {
    const columns = Math.ceil(Math.sqrt(nodes.length));
    return nodes.map((_, i) => ({ x: (i % columns) * 200, y: Math.floor(i / columns) * 110 }));
  }
  const diagram = new Diagram().setGraph({ rankdir: "LR", nodesep: 40, ranksep: 70 });
  // By index, since the library keeps its nodes in plain objects.
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  for (const name of names.values()) diagram.setNode(name, { ...CELL });
  for (const { source, target } of edges) {
    const [from, to] = [names.get(source), names.get(target)];
    if (from && to && from !== to) diagram.setEdge(from, to, {});
  }
  layout(diagram);
  return [...names.values()].map((name) => {
    const { x, y } = diagram.node(name);
    return { x: Math.round(x - CELL.width / 2), y: Math.round(y - CELL.height / 2) };
  });
}
