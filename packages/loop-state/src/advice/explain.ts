import { ProblemError, quote } from "@tickwork/documents";
import { findNamed, type Graph } from "../graph/load.ts";
import { isActor } from "../graph/plan.ts";
import { requireCount } from "../limits.ts";
import { luckOf } from "../step/draw.ts";
import { type ActorAccount, explainActor } from "./explain-actor.ts";
import { explainPool, type PoolAccount } from "./explain-pool.ts";

export interface ExplainOptions {
  readonly seed?: number;
  /** The length of the run. */
  readonly steps: number;
  /** One step to look at. A Source or router needs it. */
  readonly step?: number;
}

export type Explanation = PoolAccount | ActorAccount;

/** For a Pool, its gains and losses. For a Source or router, why it did or did not fire. */
export function explain(
  graph: Graph,
  name: string,
  { seed = 1, steps, step }: ExplainOptions,
): Explanation {
  const node = graph.plan.nodes.get(findNamed(graph.file.nodes, name, "node"));
  requireCount("steps", step ?? steps);
  if (node?.kind === "pool")
    return explainPool(graph, node, luckOf(seed), step === undefined ? 0 : step - 1, step ?? steps);
  if (node && isActor(node) && step !== undefined)
    return explainActor(graph, node, luckOf(seed), step);
  const why =
    node && isActor(node)
      ? "fires or not in each step, so name a step"
      : "is a Parameter or Register, which never holds or moves anything";
  throw new ProblemError({ code: "bad-value", message: `${quote(name)} ${why}.` });
}
