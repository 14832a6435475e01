import { check, type Problem, quote } from "@tickwork/documents";
import * as z from "zod";
import { byId, compareText } from "../collections.ts";
import { Hints } from "../hints.ts";
import { readScript } from "../rules/read.ts";
import { Reader } from "../rules/statements.ts";
import type { FileEdge, FileNode, GraphFile } from "./file.ts";
import { type Context, readFlow } from "./flow.ts";
import { createFormula, orderRegisters } from "./formulas.ts";
import {
  type Actor,
  type Diagnostic,
  type Dialect,
  type Edge,
  type Family,
  type Formula,
  isActor,
  isCapped,
  isRelay,
  isRouter,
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
  const planner = new Planner(file);
  const nodes = file.nodes.toSorted(byId);
  for (const node of nodes) planner.addNode(node);
  for (const node of nodes) planner.linkNode(node);
  for (const edge of file.edges.toSorted(byId)) planner.addEdge(edge);
  return { plan: planner.finish(), problems: planner.problems };
}

const OPTIONS = z.object({
  luck: z.enum(["tickwork", "loop-studio"]).default("tickwork"),
  labelOrder: z.enum(["id", "written"]).default("id"),
});

class Planner {
  readonly dialect: Dialect;
  readonly nodes = new Map<string, Node>();
  private readonly file: GraphFile;
  private readonly reader = new Reader();
  readonly problems: Problem[] = this.reader.problems;
  private readonly hints = new Hints();
  private readonly families: Family[] = [];
  private readonly pools: Pool[] = [];
  private readonly parameters: Parameter[] = [];
  private readonly registers: Formula[] = [];
  private readonly actors: Actor[] = [];
  private readonly edges: Edge[] = [];
  private readonly stateEdges: StateEdge[] = [];
  private readonly diagnostics: Diagnostic[] = [];

  constructor(file: GraphFile) {
    this.file = file;
    this.dialect = file.dialect;
  }

  addNode({ id, fields, path }: FileNode): void {
    const add = <Kind extends Node>(list: Kind[], node: Kind): void => {
      list.push(node);
      this.nodes.set(id, node);
    };
    const set = "for" in fields ? fields.for : undefined;
    const each =
      set === undefined ? set : this.reader.each({ text: set, path: [...path, "data", "for"] });
    if (fields.kind === "pool") {
      const { initial, capacity = Infinity } = fields;
      const holder = { id, path, initial: 0, capacity: Infinity };
      if (each) add(this.families, { kind: "family", ...holder, each });
      else add(this.pools, { kind: "pool", ...holder, index: this.pools.length });
      if (typeof initial === "number" && typeof capacity === "number" && initial > capacity) {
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
      add(this.registers, { ...createFormula(id, { text: "0" }, this), each });
    } else {
      add(this.actors, {
        kind: fields.kind,
        id,
        path,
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
    const formula = (field: string, text: string): Formula =>
      createFormula(id, { text, path: [...path, "data", field] }, this);
    if (fields.kind === "register") Object.assign(node, formula("expr", fields.expr));
    if (fields.kind === "pool") {
      for (const field of ["initial", "capacity"] as const) {
        const given = fields[field];
        if (given !== undefined)
          (node as Pool)[field] = typeof given === "number" ? given + 0 : formula(field, given);
      }
    }
    if (!isActor(node)) return;
    if ("if" in fields && fields.if !== undefined) node.condition = formula("if", fields.if);
    if (fields.kind !== "gate" || fields.drawBy === undefined) return;
    const counter = this.nodes.get(fields.drawBy);
    if (counter?.kind === "pool" && node.probabilistic) {
      node.drawBy = counter;
      return;
    }
    const hint = this.hints.about(fields.drawBy, () => this.pools.map((pool) => pool.id));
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
    const warn: Context["warn"] = (code, cause, outcome) =>
      this.diagnostics.push({ code, id, message: `${cause} ${outcome}`.trim(), cause });
    const hint = (name: string): string => this.hints.about(name, () => this.nodes.keys());
    const context = { dialect: this.dialect, nodes: this.nodes, warn, hint };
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
    if (transit > 0 && !(to.kind === "pool" && !isCapped(to))) {
      const message = `${quote(id)}: An edge with a transit time must end at a Pool without a capacity.`;
      this.problems.push({ code: "bad-field", message, path: [...path, "data", "transit"] });
    }
    if (!carriesResource(from, to)) {
      if (from.kind === "source" && from.allOrNothing) from.jammed = true;
      warn(
        "edge-inert",
        `Nothing moves from a ${from.kind} to a ${to.kind}: ${rewiring(from, to)}.`,
        "",
      );
      return;
    }
    const ends = { id, path: [...path, "data", "flow"], from, to };
    const flow = readFlow(fields.flow, ends, context);
    const edge: Edge = { ...ends, index: this.edges.length, flow, transit };
    this.edges.push(edge);
    if (isActor(from)) from.outputs.push(edge);
    if (isActor(to)) to.inputs.push(edge);
  }

  private endOf(id: unknown, { warn, hint }: Context): Pool | Actor | undefined {
    const node = this.nodes.get(id as string);
    if (node && (node.kind === "pool" || isActor(node))) return node;
    const why = !node
      ? `There is no node ${quote(id)}.${typeof id === "string" ? hint(id) : ""}`
      : node.kind === "family"
        ? `${quote(id)} is a family, which only rules can change.`
        : `${quote(id)} is a Parameter or Register.`;
    warn("edge-inert", why, "The edge does nothing.");
    return undefined;
  }

  finish(): Plan {
    const { dialect, nodes, pools, families, parameters, actors, edges, stateEdges, diagnostics } =
      this;
    for (const actor of actors) {
      actor.inputs.sort((a, b) => compareText(a.from.id, b.from.id));
      for (const edge of actor.inputs)
        if (edge.from.kind === "pool") actor.takes.push(edge as Take);
    }
    const registers = orderRegisters(this.registers);
    const own = dialect === 3 ? this.file.document : { luck: "loop-studio" };
    const options = check(OPTIONS, own);
    const { luck: generator, labelOrder } = options.ok ? options.data : OPTIONS.parse({});
    const { script, problems } = readScript(own, nodes);
    for (const problem of [...(options.ok ? [] : options.problems), ...problems])
      this.problems.push(problem);
    const main = this.stage(false, labelOrder);
    const round = actors.some((actor) => actor.activation === "repeat")
      ? this.stage(true, labelOrder)
      : undefined;
    return {
      dialect,
      generator,
      script,
      nodes,
      pools,
      families,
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

  private stage(repeats: boolean, labelOrder: "id" | "written"): Stage {
    const belongs = (node: Node): boolean =>
      (isActor(node) && node.activation === "repeat") === repeats;
    const actors = this.actors.filter(belongs);
    const labels = this.stateEdges
      .filter((edge) => edge.mode === "label")
      .filter(({ from }) => belongs(from));
    if (labelOrder === "written") {
      const places = new Map(this.file.edges.map(({ id }, place) => [id, place]));
      labels.sort((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
    }
    return {
      sources: actors.filter((actor) => actor.kind === "source"),
      routers: actors.filter(isRouter),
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
