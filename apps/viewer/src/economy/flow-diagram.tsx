import type { Effect, StepReport } from "@tickwork/loop-state";
import { type ReactNode, useEffect, useId, useMemo, useState } from "react";
import { Canvas, IS_NARROW } from "../diagram/diagram.tsx";
import type { EdgeLook, Selection } from "../diagram/parts.tsx";
import type { Point } from "../diagram/place.ts";
import { Toggle } from "../ui/fields.tsx";
import { number } from "../ui/format.ts";
import { around, type Figure, type Link, type Picture, shortened } from "./picture.ts";
import { NodeSymbol } from "./symbol.tsx";
import { useEngine } from "./use-work.ts";

/** A node, rule or banner, or an edge. */
export interface Chosen {
  readonly element: "node" | "edge";
  readonly id: string;
}

/** A run at one step. */
export interface Moment {
  readonly values: Readonly<Record<string, number>>;
  readonly report?: Partial<StepReport>;
}

interface FlowDiagramProps {
  readonly picture: Picture;
  readonly moment?: Moment;
  readonly chosen?: Chosen;
  readonly tools?: ReactNode;
  readonly onChoose: (chosen: Chosen, isClicked: boolean) => void;
  /** With these two, nodes can be dragged and joined. */
  readonly onMove?: (figure: Figure, centre: Point) => void;
  readonly onConnect?: (from: Figure, to: Figure) => void;
}

/** Labels of 13 pixels are then over 10. */
const LEAST_ZOOM = 0.8;
/** With more figures, an editor draws only those in view. */
const MANY = 60;

/** Whether a state edge took effect. A label without `applied` applies in every step. */
export function tookEffect(effect: Effect): boolean {
  return effect.kind === "activator" ? effect.satisfied : effect.applied !== false;
}

/** Says how each link looks after this step. */
function looksAfter({ events, stateEvents, rules }: Partial<StepReport>): (link: Link) => EdgeLook {
  const moved = new Map(events?.map(({ edgeId, amount }) => [edgeId, amount]));
  const applied = new Set(
    stateEvents?.flatMap((each) => (tookEffect(each.effect) ? each.edgeId : [])),
  );
  const changed = new Map<string, number>();
  for (const event of rules ?? []) {
    if (event.kind !== "changed") continue;
    const ends = [event.rule, event.pool.replace(/\[.*/, "")];
    const key = String(event.amount < 0 ? ends.reverse() : ends);
    changed.set(key, (changed.get(key) ?? 0) + Math.abs(event.amount));
  }
  return ({ edge, from, to, label: title, isDashed }) => {
    const text = { label: shortened(title), title };
    if (isDashed)
      return { ...text, className: applied.has(edge ?? "") ? "dashed active" : "dashed" };
    const amount = edge === undefined ? changed.get(String([from, to])) : moved.get(edge);
    if (amount === undefined) return { ...text, className: "" };
    const shown = number(amount, 4);
    return { ...text, className: "active", remark: shown === title ? undefined : `▸ ${shown}` };
  };
}

function Search({ picture, onChoose }: Pick<FlowDiagramProps, "picture" | "onChoose">): ReactNode {
  const list = useId();
  const options = useMemo(
    () => picture.figures.map(({ id, title }) => <option key={id} value={id} label={title} />),
    [picture],
  );
  const find = (text: string, isDone: boolean): void => {
    const has = (name: string): boolean => name.toLowerCase().includes(text.toLowerCase());
    const found =
      picture.figures.find(({ id }) => id === text) ??
      picture.figures.find(({ id, title }) => isDone && text !== "" && (has(title) || has(id)));
    if (found) onChoose({ element: "node", id: found.id }, false);
  };
  return (
    <>
      <input
        type="search"
        aria-label="Find in the diagram"
        placeholder="Find…"
        list={list}
        onChange={({ target }) => find(target.value, false)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && find(currentTarget.value, true)}
      />
      <datalist id={list}>{options}</datalist>
    </>
  );
}

export function FlowDiagram(props: FlowDiagramProps): ReactNode {
  const { picture, moment, chosen, onChoose, onMove, onConnect } = props;
  const [isFocused, setFocused] = useState(false);
  const [isFull, setFull] = useState(false);
  useEffect(() => {
    const leave = ({ key }: KeyboardEvent): void => void (key === "Escape" && setFull(false));
    addEventListener("keydown", leave);
    return () => removeEventListener("keydown", leave);
  }, []);
  const wanted =
    chosen?.element === "edge"
      ? picture.links.find(({ edge }) => edge === chosen.id)?.from
      : picture.figures.find(({ id }) => id === chosen?.id)?.id;
  const centre = isFocused ? wanted : undefined;
  // An edit that changes nothing in the picture must not redraw it.
  const key = useMemo(
    () => JSON.stringify(centre === undefined ? picture : around(picture, centre)),
    [picture, centre],
  );
  const request = useMemo(() => ({ picture: JSON.parse(key), isNarrow: IS_NARROW }), [key]);
  const { answer, busy } = useEngine("arrange", request);
  const { figures = [], links = [] } = answer?.picture ?? {};

  const fired = new Set(moment?.report?.fired);
  const node = (index: number): ReactNode => {
    const figure = figures[index];
    const sum = (figure.members ?? [figure.id]).reduce(
      (total, id) => total + (moment?.values[id] ?? Number.NaN),
      0,
    );
    const value = moment ? sum : (figure.start ?? Number.NaN);
    return (
      <NodeSymbol
        figure={figure}
        value={Number.isFinite(value) ? number(value, 4) : undefined}
        hasFired={fired.has(figure.id)}
      />
    );
  };
  const lookOf = looksAfter(moment?.report ?? {});
  const select = ({ element, index }: Selection): void => {
    const { edge, rule = "" } =
      element === "edge" ? links[index] : { rule: figures[index].id, edge: undefined };
    onChoose(edge === undefined ? { element: "node", id: rule } : { element, id: edge }, true);
  };
  const index =
    chosen?.element === "edge"
      ? links.findIndex(({ edge }) => edge === chosen.id)
      : figures.findIndex(({ id }) => id === chosen?.id);
  return (
    <div className={isFull ? "model-diagram full-screen" : "model-diagram"} aria-busy={busy}>
      <div className="tools">
        <Search picture={picture} onChoose={onChoose} />
        <Toggle label="Only its neighbours" value={isFocused} onChange={setFocused} />
        {props.tools}
        <button type="button" onClick={() => setFull(!isFull)}>
          {isFull ? "Leave full screen" : "Full screen"}
        </button>
      </div>
      {answer && (
        <Canvas
          name="The model's diagram"
          layout={answer.layout}
          leastZoom={LEAST_ZOOM}
          scene={figures.length > MANY ? "many" : [links.length, ...figures.map(({ id }) => id)]}
          drawsOnlyInView={onMove && figures.length > MANY}
          node={(at) => figures[at] && node(at)}
          edge={(at) => (links[at] ? lookOf(links[at]) : { className: "" })}
          selected={chosen && index >= 0 ? { element: chosen.element, index } : undefined}
          onSelect={select}
          onMove={onMove && centre === undefined ? (at, to) => onMove(figures[at], to) : undefined}
          onConnect={onConnect && ((from, to) => onConnect(figures[from], figures[to]))}
        />
      )}
    </div>
  );
}
