import type { Problem } from "@tickwork/documents";
import type { Graph } from "../graph/load.ts";
import { misreadingsOf, warningsOf } from "../graph/warnings.ts";
import { trapsOf } from "./traps.ts";

export interface Review {
  /** Under these a run would give numbers that the author may not mean, so no command gives any. */
  readonly refusals: readonly Problem[];
  readonly warnings: readonly Problem[];
}

/** In the short form, these wirings could mean two things. */
const AMBIGUITIES = ["trap-one-draw", "trap-percent-total"];

/**
 * All that is doubtful in a model that has loaded, sorted by whether it may still be run. With
 * `hasPlayer`, someone will click its interactive nodes.
 */
export function review(
  graph: Graph,
  { isShortForm = false, hasPlayer = false }: { isShortForm?: boolean; hasPlayer?: boolean } = {},
): Review {
  const traps = trapsOf(graph, { hasPlayer });
  const isAmbiguous = ({ code }: Problem): boolean => isShortForm && AMBIGUITIES.includes(code);
  const ambiguities = traps.filter(isAmbiguous).map((trap) => ({
    ...trap,
    message: `${trap.message} If it is meant as it stands, give the Gate "allow: [${trap.code}]".`,
  }));
  return {
    refusals: [...misreadingsOf(graph), ...ambiguities],
    warnings: [...warningsOf(graph), ...traps.filter((trap) => !isAmbiguous(trap))],
  };
}
