import { findNamed, type Graph } from "../graph/load.ts";
import type { Holder } from "../totals/periods.ts";

/** The Pool, family or member of that id or label, with its id in results. */
export function findHolder(graph: Graph, name: string): { id: string; holder: Holder } {
  const { pools, checked } = graph;
  if (pools.some(({ family }) => family === name)) return { id: name, holder: { id: name } };
  const id = findNamed(pools, name, "Pool");
  const family = pools.find((pool) => pool.id === id)?.family;
  const member = family === undefined ? undefined : checked.members.get(family)?.indexOf(id);
  return { id, holder: { id: family ?? id, member } };
}
