// The part of a graph that can influence one observation. The rest only multiplies states.
import { groupBy, reachable } from "../collections.ts";
import { type Comparison, readsStep, referencesOf } from "../expression/syntax.ts";
import { asObject } from "../graph/file.ts";
import { isFault, withDependencies } from "../graph/formulas.ts";
import { type Graph, loadGraph } from "../graph/load.ts";
import {
  type Activator,
  type Actor,
  awaitsTrigger,
  type Edge,
  type Formula,
  fixedSign,
  isActor,
  isRouter,
  type Node,
  type Plan,
  type Pool,
} from "../graph/plan.ts";
import type { Observation } from "../metrics/metric.ts";

export interface Slice {
  /** The same Pools under the same indexes, with only the edges that matter. */
  readonly graph: Graph;
  /** By index, the Pools whose values can change what happens next. */
  readonly controlling: ReadonlySet<number>;
  /** The Pools that the observation reads, and that nothing else does. */
  readonly counters: readonly Pool[];
  /** Whether a pass can depend on the number of its step. */
  readonly readsStep: boolean;
}

function namedBy(plan: Plan, { body }: Formula): Node[] {
  return isFault(body) ? [] : referencesOf(body).flatMap(({ id }) => plan.nodes.get(id) ?? []);
}

const formulaOf = ({ flow }: Edge): Formula[] => (flow.kind === "formula" ? [flow.formula] : []);
const isRandom = ({ flow }: Edge): boolean => flow.kind === "range" || flow.kind === "dice";

export function slice(whole: Graph, observation: Observation, steps: number): Slice {
  const { plan } = whole;
  const edgesAt = groupBy(
    plan.edges.flatMap((edge) => [edge.from, edge.to].map((node) => ({ node, edge }))),
    ({ node }): Node => node,
  );
  const labelsOn = groupBy(
    plan.stateEdges.filter((edge) => edge.mode === "label"),
    (label): Node => label.to,
  );
  const signalling = new Set<Node>(plan.stateEdges.map((edge) => edge.from));
  /** Each edge of such a Source stands alone. */
  const isPlainSource = (node: Node): boolean =>
    node.kind === "source" &&
    !node.allOrNothing &&
    !signalling.has(node) &&
    node.activation !== "repeat";
  const repeating = plan.actors.filter((actor) => actor.activation === "repeat");

  const influences = (node: Node): Node[] => {
    if (node.kind === "formula") return namedBy(plan, node);
    const edges = (edgesAt.get(node) ?? []).map(({ edge }) => edge);
    if (!isActor(node)) {
      const sources = (labelsOn.get(node) ?? []).filter(
        ({ from, operand }) => from.kind !== "pool" || operand === "source",
      );
      return [
        ...edges.flatMap((edge) => [edge.from, edge.to, ...formulaOf(edge)]),
        ...sources.map(({ from }) => from),
      ];
    }
    const own = isPlainSource(node) ? [] : edges;
    // A round that luck left idle is tried again only while another node keeps the rounds going.
    const isLucky = node.activation === "repeat" && (node.probabilistic || edges.some(isRandom));
    return [
      ...own.flatMap((edge) => [
        edge.from,
        ...formulaOf(edge),
        ...(isRouter(edge.to) || (edge.to as Pool).capacity < Infinity ? [edge.to] : []),
      ]),
      ...[...node.activators, ...(awaitsTrigger(node) ? node.triggers : [])].map(
        ({ from }) => from,
      ),
      ...[node.condition ?? [], node.drawBy ?? []].flat(),
      ...(isLucky ? repeating : []),
    ];
  };
  const observed = observation.kind === "end" ? [] : [observation.of];
  const matters = reachable<Node>(
    [...observed, ...plan.actors.filter((actor) => actor.kind === "end")],
    influences,
  );

  const kept = new Map<string, Edge | undefined>();
  for (const edge of plan.edges) {
    const owner = isActor(edge.from) && !isPlainSource(edge.from) ? edge.from : edge.to;
    if (matters.has(owner)) kept.set(edge.id, edge);
  }
  for (const { id, mode, to } of plan.stateEdges)
    if (matters.has(to) && (mode === "label" || isActor(to))) kept.set(id, undefined);
  const jamming = new Set<unknown>(plan.actors.filter((actor) => actor.jammed).map(({ id }) => id));
  const edges = whole.document.edges.flatMap((raw) => {
    const edge = kept.get(raw.id as string);
    // How much a Converter pays into a Pool that does not matter is not worth enumerating.
    if (
      edge?.from.kind === "converter" &&
      !matters.has(edge.to) &&
      isRandom(edge) &&
      fixedSign(edge.flow)
    ) {
      return { ...raw, data: { ...asObject(raw.data), flow: "1" } };
    }
    return kept.has(raw.id as string) || jamming.has(raw.source) ? raw : [];
  });

  const actors = plan.actors.filter((actor) => matters.has(actor));
  const keptEdges = [...kept.values()].filter((edge) => edge !== undefined);
  const formulas = withDependencies([
    ...actors.flatMap((actor) => actor.condition ?? []),
    ...keptEdges.flatMap(formulaOf),
    ...(observation.kind === "first" ? [observation.of] : []),
  ]);
  const read = new Set<Node>([
    ...formulas.flatMap((formula) => namedBy(plan, formula)),
    ...plan.stateEdges
      .filter(
        (edge) =>
          kept.has(edge.id) &&
          (edge.mode === "activator" || (edge.mode === "label" && edge.operand === "source")),
      )
      .map(({ from }) => from),
  ]);
  const isControlling = (pool: Pool): boolean => {
    const takes = (edgesAt.get(pool) ?? [])
      .map(({ edge }) => edge)
      .filter(({ from }) => from === pool);
    const onlyGains = (labelsOn.get(pool) ?? []).every(({ operator }) => operator === "+");
    return (
      read.has(pool) ||
      pool.capacity < Infinity ||
      !onlyGains ||
      steps * mostTaken(takes, whole) > pool.initial
    );
  };
  const controlling = plan.pools.filter((pool) => matters.has(pool) && isControlling(pool));
  const shown = reachable<Node>(observed, (node) =>
    node.kind === "formula" ? namedBy(plan, node) : [],
  );
  return {
    graph: loadGraph({ ...whole.document, edges }),
    controlling: new Set(controlling.map(({ index }) => index)),
    counters: plan.pools.filter((pool) => shown.has(pool) && !controlling.includes(pool)),
    readsStep: formulas.some(({ body }) => !isFault(body) && readsStep(body)),
  };
}

/** The most that these edges can take in a step. A Pool that cannot run dry controls nothing. */
function mostTaken(takes: readonly Edge[], { parameterValues }: Graph): number {
  const most = ({ flow, to }: Edge): number => {
    if ((to as Actor).activation === "repeat") return Infinity;
    if (flow.kind === "constant") return Number.isInteger(flow.value) ? flow.value : 2 * flow.value;
    if (flow.kind === "parameter")
      return Math.max(1, Math.ceil(parameterValues[flow.parameter.index]));
    return flow.kind === "range"
      ? flow.high
      : flow.kind === "dice"
        ? flow.count * flow.sides
        : Infinity;
  };
  const total = (edges: readonly Edge[]): number =>
    edges.reduce((sum, edge) => sum + most(edge), 0);
  const activatorsOf = ({ to }: Edge): Activator[] => (to as Actor).activators;
  // A test and its opposite never hold together, as with a roll and the pity that replaces it.
  const [test] = takes.flatMap(activatorsOf);
  if (!test || total(takes) === Infinity) return total(takes);
  const without = (comparison: Comparison): number =>
    total(takes.filter((edge) => !activatorsOf(edge).some((own) => isTest(own, test, comparison))));
  return Math.max(without(test.comparison), without(OPPOSITE[test.comparison]));
}

const OPPOSITE: Record<Comparison, Comparison> = {
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
  "==": "!=",
  "!=": "==",
};

/** Whether `own` compares the same two things as `other`, in this way. */
function isTest(own: Activator, other: Activator, comparison: Comparison): boolean {
  return (
    own.comparison === comparison &&
    own.from === other.from &&
    own.threshold?.parameter === other.threshold?.parameter &&
    own.threshold?.offset === other.threshold?.offset
  );
}
