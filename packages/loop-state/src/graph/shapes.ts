import { type ProblemCode, quote } from "@tickwork/documents";
import { connected, reachable, unique } from "../collections.ts";
import { type Actor, isCapped, isRelay, isRouter, type Plan } from "./plan.ts";

/** A refusal, and the node at fault. */
export interface ShapeFault {
  readonly code: ProblemCode;
  readonly id: string;
  readonly message: string;
}

export const suppliersOf = (node: Actor): Actor[] =>
  unique(node.inputs.map((edge) => edge.from).filter(isRelay));

const successorsOf = (node: Actor): Actor[] =>
  unique(node.outputs.map((edge) => edge.to).filter(isRelay));

/**
 * Whether the Gate takes from several Pools for a Converter that pays back into one of them. Filled
 * one after another, its edges would each meet a full Pool that the others empty.
 */
export function isSizedWhole(gate: Actor): boolean {
  if (gate.kind !== "gate" || gate.takes.length < 2) return false;
  const capped = new Set<unknown>(gate.takes.map(({ from }) => from).filter(isCapped));
  const below = capped.size > 0 ? [...reachable([gate], successorsOf)] : [];
  return (
    below.some(({ kind }) => kind === "converter") &&
    below.some(({ outputs }) => outputs.some(({ to }) => capped.has(to)))
  );
}

/** The wirings for which the rules of a step have no answer. */
export function shapeFaults(plan: Plan): ShapeFault[] {
  const relays = plan.actors.filter(isRelay);
  const clusters = connected<Actor>(relays, (node) => [
    ...suppliersOf(node),
    ...successorsOf(node),
  ]);
  return [...clusters.flatMap(splitRejoin), ...clusters.flatMap(mixedSupply), ...mixedRepeat(plan)];
}

function splitRejoin(cluster: Actor[]): ShapeFault[] {
  if (!cluster.some((node) => node.kind === "converter" && suppliersOf(node).length > 0)) return [];
  const successors = new Map(cluster.map((node) => [node, successorsOf(node)]));
  const links = [...successors.values()].reduce((count, list) => count + list.length, 0);
  // A tree cannot rejoin, and the search below is not linear.
  if (links < cluster.length) return [];
  for (const [split, branches] of successors) {
    const seen = new Set<Actor>();
    for (const branch of branches.length > 1 ? branches : []) {
      for (const node of reachable([branch], (from) => successors.get(from) ?? [])) {
        if (seen.has(node)) {
          const message = `Paths split at ${quote(split.id)} and rejoin at ${quote(node.id)}, among nodes that supply a Converter. Put a Pool on one path.`;
          return [{ code: "split-rejoin", id: split.id, message }];
        }
        seen.add(node);
      }
    }
  }
  return [];
}

function mixedSupply(cluster: Actor[]): ShapeFault[] {
  const joins = cluster.filter((node) => node.kind === "converter" && suppliersOf(node).length > 1);
  const mixer = [...reachable(joins, suppliersOf)].find(
    (node) => node.kind === "gate" && node.takes.length + suppliersOf(node).length > 1,
  );
  if (!mixer) return [];
  const downstream = reachable([mixer], successorsOf);
  const join = joins.find((node) => downstream.has(node));
  const message = `The Gate ${quote(mixer.id)} has several inputs and leads to ${quote(join?.id)}, a Converter with several suppliers. Put a Pool after that Gate.`;
  return [{ code: "shape-unsupported", id: mixer.id, message }];
}

function mixedRepeat(plan: Plan): ShapeFault[] {
  return plan.edges.flatMap(({ from, to }) => {
    if (!isRouter(from) || !isRouter(to)) return [];
    if ((from.activation === "repeat") === (to.activation === "repeat")) return [];
    const [repeats, once] = from.activation === "repeat" ? [from, to] : [to, from];
    const message = `${quote(repeats.id)} repeats but ${quote(once.id)}, joined to it, does not. Make both repeat, or put a Pool between them.`;
    return [{ code: "mixed-repeat", id: once.id, message }];
  });
}
