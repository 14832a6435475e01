import type { Comparison } from "../expression/syntax.ts";
import type { NodeFields } from "../graph/fields.ts";
import type { EdgeFields } from "../graph/file.ts";
import type { Graph } from "../graph/load.ts";
import type { StateEdge } from "../graph/plan.ts";

/** A model's elements in file order, with their fields as the engine read them. */
export interface Outline {
  readonly nodes: readonly {
    readonly id: string;
    readonly label: string;
    readonly fields: NodeFields;
  }[];
  readonly edges: readonly {
    readonly id: string;
    readonly source: string;
    readonly target: string;
    readonly fields: EdgeFields;
    /** What a state edge does, in words. */
    readonly sentence?: string;
  }[];
}

const COMPARISONS: Record<Comparison, string> = {
  "<": "below",
  "<=": "at most",
  ">": "above",
  ">=": "at least",
  "==": "exactly",
  "!=": "other than",
};

/** For drawing or editing a model. */
export function outlineOf(graph: Graph): Outline {
  const { file, plan } = graph;
  const labels = new Map(file.nodes.map(({ id, label }) => [id, label || id]));
  const nameOf = ({ id }: { id: string }): string => labels.get(id) ?? id;
  const sentences = new Map(plan.stateEdges.map((edge) => [edge.id, sentenceOf(edge, nameOf)]));
  return {
    nodes: file.nodes.map(({ id, label, fields }) => ({ id, label, fields })),
    edges: file.edges.map(({ id, source, target, fields }) => ({
      id,
      source: String(source),
      target: String(target),
      fields,
      ...(fields.kind === "state" && { sentence: sentences.get(id) ?? "This edge does nothing." }),
    })),
  };
}

function sentenceOf(edge: StateEdge, nameOf: (node: { id: string }) => string): string {
  const [from, to] = [nameOf(edge.from), nameOf(edge.to)];
  if (edge.mode === "trigger") {
    const later = edge.delay === 0 ? "in the next step" : `${edge.delay + 1} steps later`;
    return `When ${from} fires, trigger ${to} ${later}.`;
  }
  if (edge.mode === "activator") {
    if (!edge.threshold) return `${to} never acts, because this test never holds.`;
    const { parameter, offset } = edge.threshold;
    const shift = offset === 0 ? "" : ` ${offset > 0 ? "+" : "-"} ${Math.abs(offset)}`;
    const limit = parameter ? nameOf(parameter) + shift : offset;
    return `${to} acts only while ${from} is ${COMPARISONS[edge.comparison]} ${limit}.`;
  }
  const amount = edge.operand === "source" ? `the value of ${from}` : edge.operand;
  const change = {
    "+": `add ${amount} to ${to}`,
    "-": `take ${amount} from ${to}`,
    "=": `set ${to} to ${amount}`,
  }[edge.operator];
  return edge.from.kind === "pool"
    ? `At the start of every step, ${change}.`
    : `After the pulls, if ${from} fired in this step, ${change}.`;
}
