import { Graph, layout } from "@dagrejs/dagre";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What decides where things go. Nodes and groups are known by their index. */
export interface Shape {
  /** `room` holds the node and a margin. A `caption` hangs under it. */
  readonly nodes: readonly (Size & {
    readonly room?: Size;
    readonly caption?: Size;
    /** Where its author put it. */
    readonly at?: Point;
    readonly group?: number;
  })[];
  readonly edges: readonly {
    readonly from: number;
    readonly to: number;
    readonly labelWidth?: number;
    readonly labelHeight?: number;
    /** It runs against the direction of the layout. */
    readonly isFeedback?: boolean;
  }[];
}

export interface Placement {
  readonly centres: readonly Point[];
  readonly groups: ReadonlyMap<number, Point & Size>;
  /** The bends of each edge, between its two nodes. */
  readonly bends: readonly (readonly Point[])[];
}

/** Past this many elements a layered layout takes too long, and nodes go on a grid. */
const LAYERED_MAX = 1600;
const LOOP_REACH = 36;

/** The node with its caption, as a box whose centre is `drop` under the node's. */
export function roomOf(node: Shape["nodes"][number]): Size & { readonly drop: number } {
  const { width, height } = node.room ?? node;
  const { caption = { width: 0, height: 0 } } = node;
  return {
    width: Math.max(width, caption.width),
    height: height + caption.height,
    drop: caption.height / 2,
  };
}

/** A layout runs left to right, or downwards where it must be narrow. */
export function place(shape: Shape, isNarrow: boolean): Placement {
  const { nodes, edges } = shape;
  const placed = nodes.filter(({ at }) => at).length;
  const columns = Math.ceil(Math.sqrt(nodes.length));
  const automatic =
    placed < nodes.length && nodes.length + edges.length <= LAYERED_MAX
      ? layered(shape, isNarrow)
      : undefined;
  if (automatic && placed === 0) return automatic;
  const centres = nodes.map(
    ({ at }, i) =>
      at ?? automatic?.centres[i] ?? { x: 260 * (i % columns), y: 150 * Math.floor(i / columns) },
  );
  if (automatic) makeWay(nodes, centres);
  const isKept = (i: number): boolean => centres[i] === automatic?.centres[i];
  const bends = bowed(shape, centres).map((bow, i) =>
    automatic && isKept(edges[i].from) && isKept(edges[i].to) ? automatic.bends[i] : bow,
  );
  return { centres, groups: new Map(), bends };
}

/** Moves each node that the layout put where one has been placed by hand, down to a free spot. */
function makeWay(nodes: Shape["nodes"], centres: Point[]): void {
  const rooms = nodes.map(roomOf);
  const meets = (i: number, j: number): boolean =>
    i !== j &&
    2 * Math.abs(centres[i].x - centres[j].x) < rooms[i].width + rooms[j].width &&
    2 * Math.abs(centres[i].y + rooms[i].drop - centres[j].y - rooms[j].drop) <
      rooms[i].height + rooms[j].height;
  for (const [i, { at }] of nodes.entries())
    while (!at && nodes.some((_, j) => meets(i, j)))
      centres[i] = { x: centres[i].x, y: centres[i].y + 40 };
}

function layered({ nodes, edges }: Shape, isNarrow: boolean): Placement {
  const groups = [...new Set(nodes.flatMap(({ group }) => group ?? []))];
  const graph = new Graph({ multigraph: true, compound: groups.length > 0 });
  graph.setGraph({
    rankdir: isNarrow ? "TB" : "LR",
    nodesep: groups.length > 0 ? 44 : 12,
    edgesep: groups.length > 0 ? 30 : 14,
    // Top to bottom, half of this gap is all the room that a group has for its name.
    ranksep: isNarrow ? (groups.length > 0 ? 44 : 26) : 36,
  });
  for (const group of groups) graph.setNode(`g${group}`, { width: 0, height: 0 });
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const looped = new Set(edges.flatMap(({ from, to }) => (from === to ? from : [])));
  const isLoose = (i: number): boolean => !linked.has(i) && nodes[i].group === undefined;
  for (const [i, node] of nodes.entries()) {
    if (isLoose(i)) continue;
    const { width, height } = roomOf(node);
    // A loop stands where no other edge comes in: above the node, or beside it in a layout that runs down.
    const extra = looped.has(i) ? 2 * LOOP_REACH : 0;
    graph.setNode(
      `n${i}`,
      isNarrow ? { width: width + extra, height } : { width, height: height + extra },
    );
    if (node.group !== undefined) graph.setParent(`n${i}`, `g${node.group}`);
  }
  const keys = edges.map(({ from, to, isFeedback, labelWidth = 0, labelHeight = 14 }, i) => {
    const key = { v: `n${isFeedback ? to : from}`, w: `n${isFeedback ? from : to}`, name: `e${i}` };
    if (from !== to) graph.setEdge(key, { width: labelWidth, height: labelHeight, labelpos: "c" });
    return key;
  });
  if (graph.nodeCount() > 0) layout(graph);
  // Nodes with no edge go in rows above the rest.
  const rowLength = Math.max(
    graph.graph().width ?? 0,
    (isNarrow ? 80 : 200) * Math.sqrt(nodes.length),
  );
  const rowHeight =
    16 + Math.max(...nodes.map((node, i) => (isLoose(i) ? roomOf(node).height : 0)));
  let [row, filled] = [1, 0];
  const centres = nodes.map((node, i): Point => {
    const { width, drop } = roomOf(node);
    if (!isLoose(i)) {
      const { x, y } = graph.node(`n${i}`) as Point;
      return { x, y: y - drop };
    }
    if (filled > rowLength) [row, filled] = [row + 1, 0];
    filled += width + 44;
    return { x: filled - 44 - width / 2, y: (0.5 - row) * rowHeight - 8 - drop };
  });
  return {
    centres,
    groups: new Map(groups.map((group) => [group, graph.node(`g${group}`) as Point & Size])),
    bends: edges.map(({ from, to, isFeedback }, i) => {
      if (from === to) return loop(centres[from], nodes[from], isNarrow);
      const bends: Point[] = graph.edge(keys[i]).points.slice(1, -1);
      return isFeedback ? bends.reverse() : bends;
    }),
  };
}

/** How far the middle of an edge may be drawn to one side, from the least up. */
const BOWS = [0, ...[70, 110, 150, 200, 260, 330].flatMap((by) => [-by, by])];

/** Straight edges, but bowed apart where several join two nodes, or where a node is in the way. */
function bowed({ nodes, edges }: Shape, centres: readonly Point[]): Point[][] {
  const rooms = nodes.map(roomOf);
  const used = new Map<string, number[]>();
  return edges.map(({ from, to }) => {
    if (from === to) return loop(centres[from], nodes[from]);
    const ends = [Math.min(from, to), Math.max(from, to)];
    const [a, b] = ends.map((i) => centres[i]);
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const length = Math.hypot(dx, dy) || 1;
    const crossings = (bow: number): number =>
      centres.filter(({ x, y }, i) => {
        const { width, height, drop } = rooms[i];
        const t = ((x - a.x) * dx + (y + drop - a.y) * dy) / length ** 2;
        if (i === from || i === to || t <= 0 || t >= 1) return false;
        const aside = ((y + drop - a.y) * dx - (x - a.x) * dy) / length;
        const reach = (Math.abs(dy) * width + Math.abs(dx) * height) / length / 2;
        return Math.abs(aside - 2 * t * (1 - t) * bow) < reach + 2;
      }).length;
    const taken = used.get(String(ends)) ?? [];
    const free = BOWS.filter((bow) => taken.every((other) => Math.abs(bow - other) >= 70));
    const isClear = free.length === 0 || edges.length > LAYERED_MAX || crossings(free[0]) === 0;
    const counts = isClear ? [0] : free.map(crossings);
    const bow = free[counts.indexOf(Math.min(...counts))] ?? 70 * taken.length;
    used.set(String(ends), [...taken, bow]);
    return [{ x: (a.x + b.x) / 2 - (dy / length) * bow, y: (a.y + b.y) / 2 + (dx / length) * bow }];
  });
}

function loop({ x, y }: Point, { width, height }: Size, isBeside = false): Point[] {
  return [-32, 0, 32].map((along) => {
    const out = along === 0 ? LOOP_REACH : LOOP_REACH - 10;
    return isBeside
      ? { x: x + width / 2 + out, y: y + along / 2 }
      : { x: x + along, y: y - height / 2 - out };
  });
}
