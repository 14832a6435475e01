import { didYouMean, type Problem, quote } from "@tickwork/documents";
import { byId, compareText } from "../collections.ts";
import type { FileEdge, FileNode, GraphFile } from "./file.ts";
import { type Context, readFlow } from "./flow.ts";
import { createFormula, orderRegisters, withDependencies } from "./formulas.ts";
import {
  type Actor,
  type Diagnostic,
  type Edge,
  type Formula,
  isActor,
  isRelay,
  isRouter,
  type Model,
  type Node,
  type Parameter,
  type Plan,
  type Pool,
  type Stage,
  type StateEdge,
  type Take,
} from "./plan.ts";
import { readStateEdge } from "./state-edges.ts";

/** Turns a checked file into a plan, along with the faults that only linking can find. */
export function analyse(file: GraphFile): { plan: Plan; problems: Problem[] } {
  const planner = new Planner(file.model);
  const nodes = file.nodes.toSorted(byId);
  for (const node of nodes) planner.addNode(node);
  for (const node of nodes) planner.linkNode(node);
  for (const edge of file.edges.toSorted(byId)) planner.addEdge(edge);
  return { plan: planner.finish(), problems: planner.problems };
}

class Planner {
  readonly model: Model;
  readonly nodes = new Map<string, Node>();
  readonly problems: Problem[] = [];
  private readonly pools: Pool[] = [];
  private readonly parameters: Parameter[] = [];
  private readonly registers: Formula[] = [];
  private readonly actors: Actor[] = [];
  private readonly edges: Edge[] = [];
  private readonly stateEdges: StateEdge[] = [];
  private readonly diagnostics: Diagnostic[] = [];

  constructor(model: Model) {
    this.model = model;
  }

  addNode({ id, fields, path }: FileNode): void {
    const add = <Kind extends Node>(list: Kind[], node: Kind): void => {
      list.push(node);
      this.nodes.set(id, node);
    };
    if (fields.kind === "pool") {
      const { initial, capacity = Infinity } = fields;
      add(this.pools, {
        kind: "pool",
        id,
        index: this.pools.length,
        initial: initial + 0,
        capacity,
      });
      if (initial > capacity) {
        const message = `${quote(id)} starts at ${initial}, over its capacity of ${capacity}.`;
        this.problems.push({
          code: "initial-over-capacity",
          message,
          path: [...path, "data", "initial"],
        });
      }
    } else if (fields.kind === "parameter") {
      add(this.parameters, { kind: "parameter", id, index: this.parameters.length });
    } else if (fields.kind === "register") {
      add(this.registers, { kind: "formula", id, body: { type: "number", value: 0 }, uses: [] });
    } else {
      add(this.actors, {
        kind: fields.kind,
        id,
        index: this.actors.length,
        activation: fields.activation,
        allOrNothing: fields.mode === (fields.kind === "source" ? "pushAll" : "pullAll"),
        probabilistic: fields.kind === "gate" && fields.distribution === "probabilistic",
        drawBy: undefined,
        condition: undefined,
        jammed: false,
        inputs: [],
        takes: [],
        outputs: [],
        activators: [],
        triggers: [],
      });
    }
  }

  /** Reads the fields that name other nodes, once all of them exist. */
  linkNode({ id, fields, path }: FileNode): void {
    const node = this.nodes.get(id) as Node;
    if (fields.kind === "register") Object.assign(node, createFormula(id, fields.expr, this));
    if (!isActor(node)) return;
    if ("if" in fields && fields.if !== undefined)
      node.condition = createFormula(id, fields.if, this);
    if (fields.kind !== "gate" || fields.drawBy === undefined) return;
    const counter = this.nodes.get(fields.drawBy);
    if (counter?.kind === "pool" && node.probabilistic) {
      node.drawBy = counter;
      return;
    }
    const hint = didYouMean(
      fields.drawBy,
      this.pools.map((pool) => pool.id),
    );
    const why = node.probabilistic
      ? `${quote(fields.drawBy)} is no Pool.${hint}`
      : "Only a probabilistic Gate draws.";
    this.problems.push({
      code: "bad-field",
      message: `${quote(id)}: ${why}`,
      path: [...path, "data", "drawBy"],
    });
  }

  addEdge({ id, source, target, fields, path }: FileEdge): void {
    const warn: Context["warn"] = (code, message) => this.diagnostics.push({ code, id, message });
    const context = { model: this.model, nodes: this.nodes, warn };
    const from = this.endOf(source, context);
    const to = from && this.endOf(target, context);
    if (!from || !to) return;

    if (fields.kind === "state") {
      const edge = readStateEdge(fields, { id, from, to }, context);
      if (edge) this.stateEdges.push(edge);
      if (edge?.mode === "activator" && isActor(to)) to.activators.push(edge);
      if (edge?.mode === "trigger" && isActor(to)) to.triggers.push(edge);
      return;
    }
    const { transit = 0 } = fields;
    if (transit > 0 && !(to.kind === "pool" && to.capacity === Infinity)) {
      const message = `${quote(id)}: An edge with a transit time must end at a Pool without a capacity.`;
      this.problems.push({ code: "bad-field", message, path: [...path, "data", "transit"] });
    }
    if (!carriesResource(from, to)) {
      if (from.kind === "source" && from.allOrNothing) from.jammed = true;
      warn(
        "edge-inert",
        `Nothing moves from a ${from.kind} to a ${to.kind}: ${rewiring(from, to)}.`,
      );
      return;
    }
    const flow = readFlow(fields.flow, { id, from, to }, context);
    const edge: Edge = { id, index: this.edges.length, from, to, flow, transit };
    this.edges.push(edge);
    if (isActor(from)) from.outputs.push(edge);
    if (isActor(to)) to.inputs.push(edge);
  }

  private endOf(id: unknown, { warn }: Context): Pool | Actor | undefined {
    const node = this.nodes.get(id as string);
    if (node && (node.kind === "pool" || isActor(node))) return node;
    const hint = !node && typeof id === "string" ? didYouMean(id, this.nodes.keys()) : "";
    const why = node ? `${quote(id)} is a Parameter or Register` : `There is no node ${quote(id)}`;
    warn("edge-inert", `${why}, so the edge does nothing.${hint}`);
    return undefined;
  }

  finish(): Plan {
    const { model, nodes, pools, parameters, actors, edges, stateEdges, diagnostics } = this;
    for (const actor of actors) {
      actor.inputs.sort((a, b) => compareText(a.from.id, b.from.id));
      for (const edge of actor.inputs)
        if (edge.from.kind === "pool") actor.takes.push(edge as Take);
    }
    const registers = orderRegisters(this.registers);
    const main = this.stage(false);
    const round = actors.some((actor) => actor.activation === "repeat")
      ? this.stage(true)
      : undefined;
    return {
      model,
      nodes,
      pools,
      parameters,
      registers,
      actors,
      edges,
      stateEdges,
      main,
      round,
      diagnostics,
    };
  }

  private stage(repeats: boolean): Stage {
    const belongs = (node: Node): boolean =>
      (isActor(node) && node.activation === "repeat") === repeats;
    const actors = this.actors.filter(belongs);
    const labels = this.stateEdges
      .filter((edge) => edge.mode === "label")
      .filter(({ from }) => belongs(from));
    const formulas = actors.flatMap((actor) => [
      ...(actor.condition ? [actor.condition] : []),
      ...[...actor.takes, ...actor.outputs].flatMap(({ flow }) =>
        flow.kind === "formula" ? flow.formula : [],
      ),
    ]);
    return {
      sources: actors.filter((actor) => actor.kind === "source"),
      routers: actors.filter(isRouter),
      formulas: withDependencies(formulas),
      phase0Labels: labels.filter(({ from }) => from.kind === "pool"),
      afterPullLabels: labels.filter(({ from }) => from.kind !== "pool"),
    };
  }
}

function carriesResource(from: Pool | Actor, to: Pool | Actor): boolean {
  if (from.kind === "source") return to.kind === "pool";
  return from.kind === "pool" ? isRouter(to) : isRelay(from) && to.kind !== "source";
}

function rewiring(from: Pool | Actor, to: Pool | Actor): string {
  if (to.kind === "source") return "a Source takes nothing in";
  if (from.kind === "pool") return "put a Gate between them";
  return from.kind === "source"
    ? "put a Pool between them"
    : "use a Gate or Converter to pass things on";
}
