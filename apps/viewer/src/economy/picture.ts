// What the diagram shows of a model: rules as boxes, a family as one node, and no loose numbers.
import { type Graph, type Outline, outlineOf } from "@tickwork/loop-state";
import { asObject, type Effect, rulesOf, shortFlow } from "@tickwork/loop-state/editing";
import { type Layout, layOut } from "../diagram/layout.ts";
import { type Point, place, type Shape } from "../diagram/place.ts";

type Fields = Outline["nodes"][number]["fields"];

export interface Figure {
  readonly id: string;
  readonly kind: Exclude<Fields["kind"], "parameter" | "register"> | "rule" | "banner";
  readonly title: string;
  /** Under a rule's title. */
  readonly detail?: string;
  readonly activation?: string;
  readonly draws?: boolean;
  /** A Pool's starting value, if that is a plain number. */
  readonly start?: number;
  /** The ids of a family's members. */
  readonly members?: readonly string[];
  readonly at?: Point;
}

export interface Link {
  readonly from: string;
  readonly to: string;
  readonly label: string;
  readonly isDashed: boolean;
  readonly isFeedback?: boolean;
  /** It is an edge of the model, or else what a rule does. */
  readonly edge?: string;
  readonly rule?: string;
}

export interface Picture {
  readonly figures: readonly Figure[];
  readonly links: readonly Link[];
}

const WHEN: Readonly<Record<string, string>> = {
  onStart: "at the start",
  interactive: "by choice",
  passive: "when run",
};

function pointOf(position: unknown): Point | undefined {
  const { x, y } = asObject(position) as unknown as Point;
  return Math.abs(x) < 1e7 && Math.abs(y) < 1e7 && x === +x && y === +y ? { x, y } : undefined;
}

function linkOf({ id, source, target, fields }: Outline["edges"][number]): Link {
  const ends = { edge: id, from: source, to: target };
  if (fields.kind === "resource") {
    const transit = fields.transit ? ` in ${fields.transit}` : "";
    return { ...ends, label: shortFlow(fields.flow) + transit, isDashed: false };
  }
  const label = fields.mode === "trigger" ? "*" : fields.expr.replaceAll("@", "");
  return { ...ends, label, isDashed: true, isFeedback: fields.mode === "activator" };
}

/** One link for each thing that the rule touches, and each way in which it does. */
function linksOf(
  rule: string,
  effects: readonly Effect[],
  drawnAs: (id: string) => string,
): Link[] {
  const links = new Map<string, Link & { texts: Set<string> }>();
  for (const { kind, target, text } of effects) {
    const [own, other] = [drawnAs(rule), drawnAs(target)];
    const [from, to] = kind === "takes" ? [other, own] : [own, other];
    const key = `${kind} ${other}`;
    const written = other === target ? text : target.slice(other.length + 1);
    const texts = (links.get(key)?.texts ?? new Set<string>()).add(written);
    const label = [...texts].join("; ") || "runs";
    if (from !== to)
      links.set(key, {
        rule,
        from,
        to,
        label,
        isDashed: kind === "sets" || kind === "runs",
        texts,
      });
  }
  return Array.from(links.values(), ({ texts: _, ...link }) => link);
}

export function pictureOf(graph: Graph): Picture {
  const { nodes, edges } = outlineOf(graph);
  const all = rulesOf(graph);
  // A banner is many Pools and rules, such as `event.pull`, but one thing to its author.
  const banners = all.flatMap(({ id }) => /^(.+)\.pull$/.exec(id)?.[1] ?? []);
  const drawnAs = (id: string): string => banners.find((name) => id.startsWith(`${name}.`)) ?? id;
  const rules = all.filter(({ id }) => drawnAs(id) === id);
  const written = new Map(graph.document.nodes.map((node) => [node.id, node]));
  const positions = new Map(Object.entries(asObject(graph.document.rulePositions)));
  const members = new Map<string | undefined, string[]>();
  for (const { id, family } of graph.pools)
    if (family && !members.get(family)?.push(id)) members.set(family, [id]);
  const figures = [
    ...nodes.flatMap(({ id, fields }): Figure[] => {
      if (fields.kind === "parameter" || fields.kind === "register" || drawnAs(id) !== id)
        return [];
      // The pity counts of a group of banners are hidden, and belong to none of them.
      if (fields.kind === "pool" && fields.hidden && id.includes(".")) return [];
      const { data, position } = asObject(written.get(id));
      const { label } = asObject(data);
      return [
        {
          id,
          kind: fields.kind,
          title: typeof label === "string" && label !== "" ? label : id,
          activation: fields.kind === "pool" ? undefined : fields.activation,
          draws: fields.kind === "gate" && fields.distribution === "probabilistic",
          start:
            fields.kind === "pool" && typeof fields.initial === "number"
              ? fields.initial * (members.get(id)?.length ?? 1)
              : undefined,
          members: members.get(id),
          at: pointOf(position),
        },
      ];
    }),
    ...rules.map(
      ({ id, label, activation, conditions }, i): Figure => ({
        id,
        kind: "rule",
        title: `${i + 1}. ${label}`,
        detail: [WHEN[activation] ?? [], conditions].flat().join(", "),
        activation,
        at: pointOf(positions.get(id)),
      }),
    ),
    ...banners.map(
      (id): Figure => ({
        id,
        kind: "banner",
        title: id,
        detail: "banner",
        at: pointOf(positions.get(id)),
      }),
    ),
  ];
  const ids = new Set(figures.map(({ id }) => id));
  const links = [
    ...edges.map(linkOf),
    ...rules.flatMap(({ id, effects }) => linksOf(id, effects, drawnAs)),
  ];
  return { figures, links: links.filter(({ from, to }) => ids.has(from) && ids.has(to)) };
}

/** Only one figure, and those that a link joins it to. */
export function around({ figures, links }: Picture, id: string): Picture {
  const near = links.filter(({ from, to }) => from === id || to === id);
  const ids = new Set([id, ...near.flatMap(({ from, to }) => [from, to])]);
  return {
    figures: figures.filter((each) => ids.has(each.id)).map(({ at: _, ...figure }) => figure),
    links: near,
  };
}

const LABEL_MAX = 24;

export function shortened(text: string): string {
  return text.length > LABEL_MAX ? `${text.slice(0, LABEL_MAX - 1)}…` : text;
}

/** As economy.css has them. */
const CAPTION = { width: 130, line: 17 };

let pen: OffscreenCanvasRenderingContext2D | null = null;

/** In coarse steps, so that most edits leave the layout alone. */
function widthOf(text: string, font: string): number {
  pen ??= new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.font = `${font} system-ui, sans-serif`;
  return 12 * Math.ceil((pen.measureText(text).width + 8) / 12);
}

function shapeOf({ figures, links }: Picture): Shape {
  const indexes = new Map(figures.map(({ id }, index) => [id, index]));
  const nodes = figures.map(({ kind, title, detail = "", at }) => {
    if (kind === "rule" || kind === "banner") {
      const width = Math.max(widthOf(title, "bold 14px") + 16, widthOf(shortened(detail), "12px"));
      return { width: Math.min(210, width + 12), height: detail ? 50 : 38, at };
    }
    const text = widthOf(title, "14px");
    const lines = text > CAPTION.width ? 2 : 1;
    const caption = { width: Math.min(CAPTION.width, text), height: 4 + lines * CAPTION.line };
    return { width: 56, height: 56, room: { width: 64, height: 60 }, caption, at };
  });
  const edges = links.map(({ from, to, label, isDashed, isFeedback }) => ({
    from: indexes.get(from) as number,
    to: indexes.get(to) as number,
    // A solid line also has room for the amount that moved.
    labelWidth: Math.max(isDashed ? 0 : 48, widthOf(shortened(label), "bold 13px")),
    labelHeight: isDashed ? 18 : 30,
    isFeedback,
  }));
  return { nodes, edges };
}

/** About the shape of the pane that a diagram has on a laptop. */
const PANE = { width: 760, height: 520 };

/**
 * Whether more of it can be read that way. Only the wiring decides, so that the other nodes stay
 * where they are when one is moved by hand.
 */
function runsDown({ nodes, edges }: Shape, isNarrow: boolean): boolean {
  if (isNarrow && !nodes.some(({ at }) => at)) return true;
  if (nodes.length > 40) return false;
  const unplaced = { nodes: nodes.map((node) => ({ ...node, at: undefined })), edges };
  const [across, down] = [false, true].map((isDown) => {
    const { centres } = place(unplaced, isDown);
    const span = (axis: "x" | "y"): number => {
      const all = centres.map((centre) => centre[axis]);
      return 120 + Math.max(...all) - Math.min(...all);
    };
    return Math.min(PANE.width / span("x"), PANE.height / span("y"));
  });
  return across < 0.7 && down > across;
}

let last: { key: string; layout: Layout } | undefined;

export function arrange({ picture, isNarrow }: { picture: Picture; isNarrow: boolean }): {
  picture: Picture;
  layout: Layout;
} {
  const shape = shapeOf(picture);
  const key = JSON.stringify([shape, isNarrow]);
  if (last?.key !== key) last = { key, layout: layOut(shape, runsDown(shape, isNarrow)) };
  return { picture, layout: last.layout };
}
