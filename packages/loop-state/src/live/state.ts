import { ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { isFault } from "../graph/formulas.ts";
import type { Graph } from "../graph/load.ts";
import type { Formula, NoValue } from "../graph/plan.ts";
import type { Lowering } from "../lowering/lowering.ts";
import type { Places } from "../lowering/pools.ts";
import { namesOf } from "../lowering/values.ts";
import type { Operation } from "../program/program.ts";
import { wordsOf } from "./faults.ts";
import { type LuckOptions, Machine, type Pending } from "./machine.ts";
import { reportStep, type StepReport } from "./report.ts";

/** A run between two steps, as plain data. Parts that a model has no use for are absent. */
export interface State {
  readonly step: number;
  readonly values: Readonly<Record<string, number>>;
  readonly ended: boolean;
  readonly fired: readonly string[];
  readonly triggerQueue: readonly { edgeId: string; target: string; deliveryStep: number }[];
  /** Amounts under way on edges with a transit time. */
  readonly inTransit?: readonly { edgeId: string; arrivalStep: number; amount: number }[];
  /** A trait that is a row is kept as its key. */
  readonly traits?: Readonly<Record<string, number | string>>;
  /** How often each rule's draws have been made, and the totals that the model reads. */
  readonly counts?: Readonly<Record<string, number>>;
}

export type StepOptions = LuckOptions;

export type RegisterReading = { readonly value: number } | NoValue;

/** A model with traits draws them here, so give it the options that its steps will have. */
export function initialState(graph: Graph, options: StepOptions = {}): State {
  const machine = Machine.of(graph, "explain");
  machine.start(options);
  return stateOf(machine, []);
}

/** One step, with its full report. An ended state comes back unchanged. */
export function step(
  graph: Graph,
  state: State,
  options: StepOptions = {},
): { state: State; report: StepReport } {
  if (state.ended)
    return {
      state,
      report: { events: [], activated: [], fired: [], stateEvents: [], diagnostics: [] },
    };
  const machine = machineAt(graph, state, options);
  const report = reportStep(machine);
  return { state: stateOf(machine, report.fired), report };
}

const DETAILS: Record<string, string> = { "division-by-zero": "EVAL_DIV_ZERO" };

/** Each Register's value in this state, or why it has none. */
export function readRegisters(graph: Graph, state: State): Record<string, RegisterReading> {
  const machine = machineAt(graph, state, {});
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

type Entry = readonly [id: string, place: Operation];

const entriesOf = (members: readonly string[], places: Places): Entry[] =>
  members.map((id, member) => [id, places(member)]);

export const poolPlaces = ({ pools }: Lowering): Entry[] =>
  pools.flatMap(({ members, place }) => entriesOf(members, place));

function countPlaces({ pools, firings, sites }: Lowering): Entry[] {
  const totals = pools.flatMap(({ members, totals }) =>
    Object.entries(totals).flatMap(([name, places]) =>
      entriesOf(
        members.map((id) => `${name}(${id})`),
        places,
      ),
    ),
  );
  return [
    ...sites.counts,
    ...[...firings].map(([id, place]): Entry => [`times(${id})`, place]),
    ...totals,
  ];
}

function stateOf(machine: Machine, fired: readonly string[]): State {
  const { model, pending } = machine;
  const read = (entries: Entry[]): Record<string, number> =>
    Object.fromEntries(entries.map(([id, place]) => [id, machine.read(place)]));
  const inTransit = pending.flatMap(({ queue: { edge }, dueStep, amount }) =>
    "flow" in edge ? { edgeId: edge.id, arrivalStep: dueStep, amount } : [],
  );
  const traits = [...model.traits].map(([id, value]) => {
    const held = machine.read(value.expr);
    return [id, namesOf(value, model.texts)?.[held] ?? held];
  });
  const counts = countPlaces(model);
  return {
    step: machine.step,
    values: read(poolPlaces(model)),
    ended: machine.hasEnded,
    fired,
    triggerQueue: pending.flatMap(({ queue: { edge }, dueStep }) =>
      "flow" in edge ? [] : { edgeId: edge.id, target: edge.to.id, deliveryStep: dueStep },
    ),
    ...(inTransit.length > 0 && { inTransit }),
    ...(traits.length > 0 && { traits: Object.fromEntries(traits) }),
    ...(counts.length > 0 && { counts: read(counts) }),
  };
}

const AMOUNT = z.number().min(0);
const STEP = z.int().min(0);

function machineAt(graph: Graph, state: State, options: StepOptions): Machine {
  const machine = Machine.of(graph, "explain");
  const { model } = machine;
  const checked = <Data>(schema: z.ZodType<Data>, value: unknown, ...path: string[]): Data =>
    validate(schema, value, { code: "bad-state", path });
  machine.start(options, () => {
    for (const [id, value] of model.traits) {
      const names = namesOf(value, model.texts);
      const given = checked<unknown>(
        names ? z.literal(names) : z.number(),
        state.traits?.[id],
        "traits",
        id,
      ) as number;
      machine.write(value.expr, names ? names.indexOf(given) : given);
    }
  });
  machine.write(model.step, checked(STEP, state.step, "step"));
  for (const [id, place] of poolPlaces(model))
    machine.write(place, checked(AMOUNT, state.values[id], "values", id));
  for (const [id, place] of countPlaces(model))
    machine.write(place, checked(AMOUNT, state.counts?.[id] ?? 0, "counts", id));

  const queues = new Map(model.queues.map((queue) => [queue.edge.id, queue]));
  const pendingOf = (edgeId: string, dueStep: number, amount: number): Pending => {
    const queue = queues.get(edgeId);
    if (queue) return { queue, dueStep, amount };
    throw new ProblemError({
      code: "bad-state",
      message: `The state names an edge ${quote(edgeId)} that this graph lacks.`,
    });
  };
  machine.enqueue([
    ...state.triggerQueue.map(({ edgeId, deliveryStep }) => pendingOf(edgeId, deliveryStep, 1)),
    ...(state.inTransit ?? []).map(({ edgeId, arrivalStep, amount }) =>
      pendingOf(edgeId, arrivalStep, amount),
    ),
  ]);
  return machine;
}
