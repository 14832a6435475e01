import { type Problem, quote } from "@tickwork/documents";
import { reachable } from "../collections.ts";
import { asObject } from "../graph/json.ts";
import type { Graph } from "../graph/load.ts";
import type { Actor, Edge } from "../graph/plan.ts";
import { suppliersOf } from "../graph/shapes.ts";
import { problemAt } from "../graph/warnings.ts";
import { idleNodes } from "./idle-nodes.ts";
import { ruleTraps } from "./rule-traps.ts";

/**
 * Wirings and rules that run as written, but seldom as their author meant. Each comes with its fix.
 * A node's `allow` lists the codes that are meant there.
 */
export function trapsOf(
  graph: Graph,
  { hasPlayer = false }: { hasPlayer?: boolean } = {},
): Problem[] {
  const { plan, file, document } = graph;
  const texts = new Map(
    file.edges.map(({ id, fields }) => [id, fields.kind === "resource" ? fields.flow.trim() : ""]),
  );
  const idle = idleNodes(graph, hasPlayer);
  const checks: { [Code in Problem["code"]]?: (actor: Actor) => string | undefined } = {
    "trap-one-draw": (actor) => oneDrawForMany(actor, graph),
    "trap-weight-is-quantity": weightIsQuantity,
    "trap-percent-total": (actor) => percentTotal(actor, texts),
    "trap-fraction": buysFraction,
    "trap-never-acts": (actor) =>
      idle.has(actor) ? `It can never act: ${idle.get(actor)}.` : undefined,
  };
  const inDiagram = file.nodes.flatMap((element) => {
    const node = plan.nodes.get(element.id);
    if (!node || !("inputs" in node)) return [];
    const allowed = [asObject(document.nodes[element.path[1] as number].data).allow].flat();
    return Object.entries(checks).flatMap(([code, check]) => {
      const message = allowed.includes(code) ? undefined : check(node);
      return message ? graph.locate(problemAt(element, code as Problem["code"], message)) : [];
    });
  });
  return [...inDiagram, ...ruleTraps(graph)];
}

const isOne = ({ flow }: Edge): boolean => flow.kind === "constant" && flow.value === 1;

function oneDrawForMany(gate: Actor, { parameterValues }: Graph): string | undefined {
  if (!gate.probabilistic || gate.outputs.length < 2) return undefined;
  const gates = reachable([gate], (node) =>
    suppliersOf(node).filter(({ kind, probabilistic }) => kind === "gate" && !probabilistic),
  );
  const feeds = [...gates].flatMap(({ inputs }) =>
    inputs.filter(({ from }) => from.kind !== "gate"),
  );
  const many = feeds.find(({ flow }) => {
    if (flow.kind === "constant") return flow.value > 1;
    if (flow.kind === "parameter") return parameterValues[flow.parameter.index] > 1;
    return flow.kind !== "range" || flow.high > 1;
  });
  return (
    many &&
    `It draws once, so all that ${quote(many.id)} brings goes the same way. To draw for each unit, take 1 and set "activation: repeat".`
  );
}

function weightIsQuantity({ kind, outputs }: Actor): string | undefined {
  const edge =
    kind === "gate" &&
    outputs.length > 1 &&
    outputs.find((each) => each.to.kind === "converter" && !isOne(each));
  if (!edge) return undefined;
  return `The weight of ${quote(edge.id)} is also the quantity that ${quote(edge.to.id)} needs for one run. Put a Gate between them: the weight goes in, the quantity comes out.`;
}

function percentTotal({ kind, outputs }: Actor, texts: Map<string, string>): string | undefined {
  const shares = outputs.flatMap(({ id, flow }) =>
    texts.get(id)?.endsWith("%") && flow.kind === "constant" ? flow.value : [],
  );
  if (
    kind !== "gate" ||
    shares.length === 0 ||
    outputs.some(({ flow }) => flow.kind !== "constant")
  )
    return undefined;
  const total =
    100 * outputs.reduce((sum, { flow }) => sum + (flow.kind === "constant" ? flow.value : 0), 0);
  if (Math.abs(total - 100) < 1e-6) return undefined;
  const fix =
    shares.length < outputs.length
      ? "A plain 1 counts as 100%, so write every branch as a percentage"
      : total < 100
        ? "Send the rest to a Drain"
        : "Lower them";
  return `Its branches total ${Number(total.toPrecision(10))}%, and would be rescaled to 100%. ${fix}.`;
}

function buysFraction({ kind, allOrNothing, takes }: Actor): string | undefined {
  const edge = kind === "converter" && !allOrNothing && takes.find((each) => !isOne(each));
  return edge
    ? `Short of ${quote(edge.from.id)}, it makes a fraction of its output. Set "mode: pullAll" to buy whole or not at all.`
    : undefined;
}
