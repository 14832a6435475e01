import type { Point, Size } from "./place.ts";

/** An edge as it is drawn. */
export interface Route {
  readonly path: string;
  readonly arrowhead: string;
  readonly label: Point;
  /** Points along the line, about `SPACING` apart. */
  readonly trail: readonly Point[];
}

type End = Point & Size & { readonly caption?: Size };

const GAP = 3;
const SPACING = 10;

/** A smooth line from the rim of one node to the rim of another, drawn towards its bends. */
export function route(from: End, bends: readonly Point[], to: End): Route {
  const last = bends[bends.length - 1];
  const [start, end] = [rim(from, bends[0]), rim(to, last)];
  const ends = bends.map((bend, i) => (i + 1 < bends.length ? between(bend, bends[i + 1]) : end));
  const curves = bends.map(({ x, y }, i) => `Q${x} ${y} ${ends[i].x} ${ends[i].y}`);
  const middle = bends.length >> 1;
  const angle = Math.atan2(end.y - last.y, end.x - last.x);
  const barb = (turn: number): string =>
    `${end.x - 10 * Math.cos(angle + turn)} ${end.y - 10 * Math.sin(angle + turn)}`;
  return {
    path: `M${start.x} ${start.y}${curves.join("")}`,
    arrowhead: `M${end.x} ${end.y}L${barb(0.42)}L${barb(-0.42)}Z`,
    label: between(bends[middle], between(ends[middle - 1] ?? start, ends[middle])),
    trail: bends.flatMap((bend, i) => along(ends[i - 1] ?? start, bend, ends[i])),
  };
}

function along(a: Point, bend: Point, b: Point): Point[] {
  const length = Math.min(200, 2 + Math.ceil(Math.hypot(b.x - a.x, b.y - a.y) / SPACING));
  return Array.from({ length }, (_, i) => {
    const t = i / (length - 1);
    const mix = (axis: "x" | "y"): number =>
      (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * bend[axis] + t * t * b[axis];
    return { x: mix("x"), y: mix("y") };
  });
}

export function between(a: Point, b: Point): Point {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

/** A square node holds a round symbol; any other is a box, whose edges prefer its sides. */
function rim({ x, y, width, height, caption }: End, toward: Point): Point {
  const [dx, dy] = [toward.x - x, toward.y - y];
  // A line that would cross the caption starts under it.
  const under = height / 2 + (caption?.height ?? 0);
  if (caption && dy > under && Math.abs(dx) < 0.7 * dy)
    return { x: x + (dx * under) / dy / 2, y: y + under };
  if (width !== height && Math.abs(dx) > width / 2 && Math.abs(dy) < 2 * Math.abs(dx))
    return {
      x: x + Math.sign(dx) * (width / 2 + GAP),
      y: y + Math.max(-height / 4, Math.min(height / 4, dy / 4)),
    };
  const [across, down] = [Math.abs(dx) / (width / 2 + GAP), Math.abs(dy) / (height / 2 + GAP)];
  const reach = (width === height ? Math.hypot(across, down) : Math.max(across, down)) || 1;
  return { x: x + dx / reach, y: y + dy / reach };
}
