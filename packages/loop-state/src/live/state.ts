import { isFault } from "../graph/formulas.ts";
import type { Graph } from "../graph/load.ts";
import type { Formula, NoValue } from "../graph/plan.ts";
import type { LuckOptions } from "../runtime/runner.ts";
import type { State } from "../runtime/state.ts";
import { wordsOf } from "./faults.ts";
import { Machine } from "./machine.ts";
import { reportStep, type StepReport } from "./report.ts";

export type StepOptions = LuckOptions;

export type RegisterReading = { readonly value: number } | NoValue;

/** The state remembers the seed that it is given, and a model with traits draws them here. */
export function initialState(graph: Graph, options: StepOptions = {}): State {
  return Machine.of(graph, "explain").begin(options);
}

/** One step, with its full report. An ended state comes back unchanged. */
export function step(
  graph: Graph,
  state: State,
  options: StepOptions = {},
): { state: State; report: StepReport } {
  const machine = Machine.of(graph, "explain");
  machine.load(state, options);
  if (state.ended)
    return {
      state,
      report: { events: [], activated: [], fired: [], stateEvents: [], diagnostics: [] },
    };
  const report = reportStep(machine);
  return { state: machine.save({ ...state, fired: report.fired }), report };
}

const DETAILS: Record<string, string> = { "division-by-zero": "EVAL_DIV_ZERO" };

/** Each Register's value in this state, or why it has none. */
export function readRegisters(graph: Graph, state: State): Record<string, RegisterReading> {
  const machine = Machine.of(graph, "explain");
  machine.load(state);
  const values = machine.registers();
  const whyNot = (register: Formula, member: number): NoValue => {
    const met = machine.causes.of(register.id, member);
    if (isFault(register.body)) return register.body;
    if (!met) return { code: "M_REG_EVAL", message: "It is text, or a row whose key is text." };
    const { code, register: other } = met.fault;
    const message = wordsOf(met);
    if (other !== undefined) return { code: "M_REG_DEPENDS_ON_INVALID", message };
    if (code.startsWith("M_REG_")) return { code: code as NoValue["code"], message };
    return { code: "M_REG_EVAL", detail: DETAILS[code] ?? "EVAL_NOT_FINITE", message };
  };
  const readings = graph.registers.map(({ id, family }, column) => {
    if (!Number.isNaN(values[column])) return [id, { value: values[column] }];
    const member = family === undefined ? 0 : (graph.checked.members.get(family)?.indexOf(id) ?? 0);
    return [id, whyNot(graph.plan.nodes.get(family ?? id) as Formula, member)];
  });
  return Object.fromEntries(readings);
}
