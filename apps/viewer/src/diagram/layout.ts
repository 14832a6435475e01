// Where everything goes: the nodes, the lines between them, and each line's label.
import { type Point, place, roomOf, type Shape, type Size } from "./place.ts";
import { between, type Route, route } from "./route.ts";

/** `x` and `y` are its centre. */
export type Box = Point & Size;

export interface Layout {
  readonly nodes: readonly Box[];
  readonly groups: ReadonlyMap<number, Box>;
  readonly edges: readonly (Omit<Route, "trail"> & {
    readonly label: Point & Partial<Size>;

    readonly from: number;
    readonly to: number;
  })[];
}

const CELL = 120;

/** Boxes, filed by the cells of a grid so that a look-up meets only those nearby. */
class Taken {
  private readonly cells = new Map<string, (Box & { owner?: number })[]>();

  private *cellsOf({ x, y, width, height }: Box): Generator<string> {
    for (let i = Math.floor((x - width / 2) / CELL); i * CELL <= x + width / 2; i++)
      for (let j = Math.floor((y - height / 2) / CELL); j * CELL <= y + height / 2; j++)
        yield `${i} ${j}`;
  }

  add(box: Box & { owner?: number }): void {
    for (const cell of this.cellsOf(box))
      if (!this.cells.get(cell)?.push(box)) this.cells.set(cell, [box]);
  }

  meets(box: Box, except = -1): boolean {
    for (const cell of this.cellsOf(box))
      for (const { x, y, width, height, owner } of this.cells.get(cell) ?? [])
        if (
          owner !== except &&
          2 * Math.abs(x - box.x) < width + box.width &&
          2 * Math.abs(y - box.y) < height + box.height
        )
          return true;
    return false;
  }
}

/** Where a label may stand off its line, across and down, in halves of its own size. */
const SHIFTS = [
  [0, 0],
  ...[1, 2, 3, 4, 6].flatMap((by) => [
    [0, -by],
    [0, by],
    [by, 0],
    [-by, 0],
  ]),
];

/** The spot on or beside its line that covers nothing, and if possible lies on no other line. */
function spotFor(
  edge: number,
  { label, trail }: Route,
  size: Size,
  solid: Taken,
  lines: Taken,
): Box {
  const distance = ({ x, y }: Point): number => Math.hypot(x - label.x, y - label.y);
  // A short line may have room only at its very middle.
  const middle =
    trail.length > 1 && trail.length < 8 ? [between(trail[0], trail[trail.length - 1])] : [];
  const points = [
    label,
    ...middle,
    ...trail.slice(1, -1).sort((a, b) => distance(a) - distance(b)),
  ];
  let best = { cost: Infinity, box: { ...label, ...size } };
  for (const [across, down] of SHIFTS)
    for (const point of points) {
      const away = 45 * Math.abs(down) + 60 * Math.abs(across) + distance(point) / 3;
      if (away >= best.cost) continue;
      const box = {
        x: point.x + (across * size.width) / 2,
        y: point.y + (down * size.height) / 2,
        ...size,
      };
      if (solid.meets(box)) continue;
      const cost = away + (lines.meets(box, edge) ? 70 : 0);
      if (cost < best.cost) best = { cost, box };
    }
  return best.box;
}

export function layOut(shape: Shape, isNarrow: boolean): Layout {
  const { centres, groups, bends } = place(shape, isNarrow);
  const nodes = shape.nodes.map(({ width, height, caption }, i) => {
    const { x, y } = centres[i];
    return { x, y, width, height, caption };
  });
  const routes = shape.edges.map(({ from, to }, i) => route(nodes[from], bends[i], nodes[to]));
  const [solid, lines] = [new Taken(), new Taken()];
  for (const [i, box] of nodes.entries()) {
    const { caption } = box;
    solid.add(box);
    if (caption)
      solid.add({ ...caption, x: box.x, y: box.y + box.height / 2 + roomOf(shape.nodes[i]).drop });
  }
  for (const [owner, { trail }] of routes.entries())
    for (const point of trail) lines.add({ ...point, width: 2, height: 2, owner });
  const edges = shape.edges.map(({ from, to, labelWidth: width, labelHeight: height }, i) => {
    const { path, arrowhead, label } = routes[i];
    if (!width || !height) return { from, to, path, arrowhead, label };
    const spot = spotFor(i, routes[i], { width, height }, solid, lines);
    solid.add(spot);
    return { from, to, path, arrowhead, label: spot };
  });
  return { nodes, groups, edges };
}
