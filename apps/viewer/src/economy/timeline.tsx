import type { Run, StepReport } from "@tickwork/loop-state";
import type { EChartsOption } from "echarts";
import { type ReactNode, useMemo } from "react";
import type { Selection } from "../diagram/diagram.tsx";
import { axis, Chart, line, tooltip } from "../ui/chart.tsx";
import { number, signed } from "../ui/format.ts";
import type { Draft } from "./draft.ts";
import { tookEffect } from "./flow-diagram.tsx";
import { edgeTitle } from "./inspector.tsx";

interface TimelineProps {
  readonly draft: Draft;
  readonly run: Run;
  readonly step: number;
  readonly selected?: Selection;
}

const LINES_MAX = 12;
const LANES_MAX = 10;
const STEPS_SHOWN = 20;

export function Timeline(props: TimelineProps): ReactNode {
  return (
    <div className="columns">
      <Values {...props} />
      <Lanes {...props} />
    </div>
  );
}

function Values({ draft, run, step, selected }: TimelineProps): ReactNode {
  const id = selected?.element === "node" ? draft.outline.nodes[selected.index].id : undefined;
  const pools = draft.graph.pools.filter(({ isHidden }) => !isHidden).length;
  const series = useMemo(() => {
    const all = [...Object.entries(run.values), ...Object.entries(run.registers)];
    const chosen = all.filter(([each]) => each === id || each.startsWith(`${id}[`));
    const usual = draft.graph.pools.flatMap(({ id, isHidden }) =>
      isHidden ? [] : [[id, run.values[id] ?? []] as const],
    );
    return (chosen.length > 0 ? chosen : usual)
      .slice(0, LINES_MAX)
      .map(([each, values], i) =>
        line(i, { name: draft.titles.get(each), data: values.map((value, x) => [x, value]) }),
      );
  }, [run, id, draft]);
  const option = useMemo((): EChartsOption => {
    const markLine = {
      silent: true,
      symbol: "none",
      label: { show: false },
      data: [{ xAxis: step }],
    };
    return {
      legend: {},
      tooltip: tooltip(),
      xAxis: axis(draft.graph.time.step, number, { max: run.reports?.length, minInterval: 1 }),
      yAxis: axis(""),
      series: [...series, line(5, { markLine })],
    };
  }, [series, step, run, draft]);
  return (
    <div>
      <h3>Values</h3>
      <p className="note">
        {pools > LINES_MAX && `These are the first ${LINES_MAX} of ${number(pools)} Pools. `}
        Select a Pool or Register to see it alone.
      </p>
      <Chart name="Values by step" option={option} height={290} />
    </div>
  );
}

type Mark = { readonly isOn: boolean; readonly text: string } | undefined;

function edgeMark({ stateEvents }: StepReport, id: string): Mark {
  const effect = stateEvents.find(({ edgeId }) => edgeId === id)?.effect;
  if (!effect) return undefined;
  const isOn = tookEffect(effect);
  if (effect.kind === "activator") return { isOn, text: isOn ? "holds" : "does not hold" };
  return {
    isOn,
    text: !isOn
      ? "not applied"
      : effect.kind === "label"
        ? `applied ${signed(effect.delta)}`
        : "applied",
  };
}

const firing =
  (id: string) =>
  ({ fired }: StepReport): Mark =>
    fired.includes(id) ? { isOn: true, text: "fired" } : undefined;

/** The selected element comes first, then labels, other state edges and the nodes and rules that fire. */
function lanesOf(
  draft: Draft,
  selected?: Selection,
): { key: string; title: string; mark(report: StepReport): Mark }[] {
  const { nodes, edges } = draft.outline;
  const rank = (element: string, index: number, usual: number): number =>
    selected?.element === element && selected.index === index ? 0 : usual;
  const lanes = [
    ...edges.flatMap(({ id, fields }, i) =>
      fields.kind === "state"
        ? {
            key: `edge ${i}`,
            title: `${edgeTitle(draft, i)} ${fields.mode === "trigger" ? "*" : fields.expr.replaceAll("@", "")}`,
            rank: rank("edge", i, fields.mode === "label" ? 1 : 2),
            mark: (report: StepReport) => edgeMark(report, id),
          }
        : [],
    ),
    ...nodes.flatMap(({ id, fields }, i) =>
      "activation" in fields
        ? {
            key: `node ${i}`,
            title: draft.titles.get(id) ?? id,
            rank: rank("node", i, 3),
            mark: firing(id),
          }
        : [],
    ),
    ...draft.graph.rules.flatMap(({ id, label }) =>
      id.includes(".") ? [] : { key: `rule ${id}`, title: label, rank: 3, mark: firing(id) },
    ),
  ];
  return lanes.sort((a, b) => a.rank - b.rank);
}

function Lanes({ draft, run: { reports = [] }, step, selected }: TimelineProps): ReactNode {
  const lanes = useMemo(() => lanesOf(draft, selected), [draft, selected]);
  const first = 1 + STEPS_SHOWN * Math.floor(Math.max(0, step - 1) / STEPS_SHOWN);
  const steps = reports.slice(first - 1, first - 1 + STEPS_SHOWN).map((_, i) => first + i);
  const now = (each: number): string | undefined => (each === step ? "now" : undefined);
  return (
    <div>
      <h3>Timeline</h3>
      <p className="note">● fired, applied or held&emsp;○ was due, but did not apply or hold</p>
      <div className="scroll">
        <table className="lanes" aria-label="Timeline">
          <thead>
            <tr>
              <th className="left">{draft.graph.time.step}</th>
              {steps.map((each) => (
                <th key={each} className={now(each)}>
                  {each === step || each % 5 === 0 ? <span>{each}</span> : ""}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {lanes.slice(0, LANES_MAX).map(({ key, title, mark }) => (
              <tr key={key}>
                <th scope="row" className="left" title={title}>
                  {title}
                </th>
                {steps.map((each) => {
                  const found = mark(reports[each - 1]);
                  return (
                    <td
                      key={each}
                      className={now(each)}
                      title={found && `Step ${each}: ${found.text}`}
                      data-on={found?.isOn}
                    >
                      {found && (found.isOn ? "●" : "○")}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {lanes.length > LANES_MAX && (
        <p className="note">
          These are {LANES_MAX} of {number(lanes.length)} rows. Select a node or edge to see its
          own.
        </p>
      )}
    </div>
  );
}
