import { ProblemError, quote } from "@tickwork/documents";
import { findNamed, type Graph } from "../graph/load.ts";
import { type Actor, isActor } from "../graph/plan.ts";
import { requireCount } from "../limits.ts";
import { Machine } from "../live/machine.ts";
import type { Seed } from "../program/luck.ts";
import { explainActor, type Finding } from "./explain-actor.ts";
import { explainPool, type PoolAccount } from "./explain-pool.ts";
import { explainRule } from "./explain-rule.ts";

export interface ExplainOptions {
  readonly seed?: Seed;
  /** The length of the run. */
  readonly steps: number;
  /** One step to look at. A rule, Source or router needs it. */
  readonly step?: number;
}

export interface ActorAccount extends Finding {
  readonly kind: "actor";
  readonly id: string;
  readonly step: number;
}

export type Explanation = PoolAccount | ActorAccount;

/** For a Pool or family, its gains and losses. For a rule, Source or router, why it did or did not fire. */
export function explain(
  graph: Graph,
  name: string,
  { seed, steps, step }: ExplainOptions,
): Explanation {
  const members = graph.pools.filter(({ family }) => family !== undefined);
  const id = findNamed([...graph.file.nodes, ...members, ...graph.rules], name, "node or rule");
  const [node, rule] = [graph.plan.nodes.get(id), graph.plan.script.rules.get(id)];
  const fires = rule !== undefined || (node !== undefined && isActor(node));
  if (fires ? step === undefined : node?.kind === "parameter" || node?.kind === "formula") {
    const why = fires
      ? "fires or not in each step, so name a step"
      : "is a Parameter or Register, which never holds or moves anything";
    throw new ProblemError({ code: "bad-value", message: `${quote(name)} ${why}.` });
  }
  requireCount("steps", step ?? steps);
  const before = step === undefined ? 0 : step - 1;
  const machine = Machine.of(graph, "explain");
  machine.start({ seed });
  while (machine.step < before && !machine.hasEnded) machine.advance();
  if (!fires) return explainPool(machine, id, before, step ?? steps);
  const finding = machine.hasEnded
    ? { fired: false, reasons: [`The run had ended at step ${machine.step}.`] }
    : rule
      ? explainRule(machine, rule)
      : explainActor(machine, node as Actor);
  return { kind: "actor", id, step: before + 1, ...finding };
}
