// An interactive node's action: a pass of the diagram in which only that node starts anything.
import { groupBy, reachable } from "../collections.ts";
import { Readings } from "../diagram/readings.ts";
import { lowerPass } from "../diagram/step.ts";
import { nextRouters } from "../diagram/turns.ts";
import { type Actor, type Edge, EPSILON, isRouter, type Stage, type Take } from "../graph/plan.ts";
import type { Lowering } from "../lowering/lowering.ts";
import {
  add,
  all,
  and,
  any,
  atMost,
  greater,
  multiply,
  not,
  select,
} from "../program/operations.ts";
import type { Block, Expr, Operation } from "../program/program.ts";
import { hasLuck } from "../program/slice.ts";
import type { ActionProgram } from "../runtime/program.ts";

/** Any number but the main pass's 0, so that nothing arrives. */
const ROUND = 1;

/**
 * A copy of the node's network. The automatic routers below the node pass on what it sends, but
 * take nothing of their own, except for a Converter's other ingredients.
 */
function stageOf({ plan }: Lowering, node: Actor, count: Expr): { stage: Stage; copy: Actor } {
  const acting = reachable([node], (from) =>
    nextRouters(from).filter(({ activation }) => activation === "automatic"),
  );
  const network = reachable([node], ({ inputs, outputs }) =>
    [...inputs.map(({ from }) => from), ...outputs.map(({ to }) => to)].filter(isRouter),
  );
  const copies = new Map<unknown, Actor>();
  for (const actor of [...network].sort((a, b) => a.index - b.index)) {
    const activation = acting.has(actor) ? "automatic" : "passive";
    copies.set(actor, { ...actor, activation, triggers: [], inputs: [], takes: [], outputs: [] });
  }
  const edges = new Map<Edge, Edge>();
  const copyOf = (edge: Edge): Edge => {
    const { from, to } = edge;
    if (!edges.has(edge))
      edges.set(edge, { ...edge, from: copies.get(from) ?? from, to: copies.get(to) ?? to });
    return edges.get(edge) as Edge;
  };
  for (const actor of network) {
    const { inputs, takes, outputs } = copies.get(actor) as Actor;
    const mayTake = actor === node || actor.kind === "converter";
    inputs.push(...actor.inputs.filter(({ from }) => mayTake || from.kind !== "pool").map(copyOf));
    if (mayTake) takes.push(...(actor.takes.map(copyOf) as Take[]));
    outputs.push(...actor.outputs.map(copyOf));
  }
  const actors = [...copies.values()];
  const stage = {
    sources: actors.filter(({ kind }) => kind === "source"),
    routers: actors.filter(isRouter),
    phase0Labels: [],
    afterPullLabels: plan.main.afterPullLabels.flatMap((label) => {
      const from = copies.get(label.from);
      return from ? { ...label, from } : [];
    }),
    action: { id: node.id, count },
  };
  return { stage, copy: copies.get(node) as Actor };
}

/** Notes the node's price, and gives whether its Pools are too low for it to move anything. */
function isShort(model: Lowering, node: Actor, readings: Readings): Expr {
  const { b } = model;
  const lacks = [...groupBy(node.takes, ({ from }) => from)].map(([pool, takes]) => {
    const { members, place } = model.pool(pool);
    const amounts = takes.map((edge) => {
      const { flow } = edge;
      if (flow.kind === "range") return flow.low;
      if (flow.kind === "dice") return flow.count;
      if (flow.kind === "percent") return multiply(flow.fraction, place());
      return flow.kind === "all" ? place() : readings.flow(edge);
    });
    const asked = b.sum(amounts);
    b.note({ kind: "price", rule: node.id, members }, [0, asked]);
    const isEmpty = node.allOrNothing ? 1 : atMost(place(), EPSILON);
    const test = b.let(and(greater(asked, add(place(), EPSILON)), isEmpty));
    return { members, has: place(), asked, test };
  });
  const tests = lacks.map(({ test }) => test);
  const needsAll = node.allOrNothing || node.kind === "converter" || tests.length === 0;
  const short = b.let(needsAll ? any(tests) : all(tests));
  for (const { members, has, asked, test } of lacks)
    b.note({ kind: "cannot-pay", rule: node.id, members }, [0, has, asked], select(short, test, 0));
  return short;
}

export function nodeAction(
  model: Lowering,
  node: Actor,
  label: string,
  count: Operation,
): ActionProgram {
  const { b } = model;
  const { id } = node;
  const { stage, copy } = stageOf(model, node, count);
  const ifPossible = (block: Block): Block =>
    b.block(() => {
      const readings = new Readings(model, stage, ROUND);
      b.when(
        readings.isActive(copy),
        () => b.when(not(isShort(model, copy, readings)), () => b.append(block)),
        () => b.note({ kind: "refused", rule: id, code: "not-allowed", message: "switched off" }),
      );
    });
  const pass = b.block(() => {
    const fired = lowerPass(model, stage, ROUND).get(copy) as Expr;
    const message = "nothing could move";
    b.note({ kind: "refused", rule: id, code: "blocked", message }, [], not(fired));
  });
  const isLucky = hasLuck(pass);
  return {
    id,
    label,
    attempt: ifPossible(isLucky ? [...pass, ...b.block(() => b.set(count, add(count, 1)))] : pass),
    // Trying it would tell the player how the luck falls.
    preview: isLucky ? ifPossible([]) : undefined,
    dependsOnLuck: isLucky,
  };
}
