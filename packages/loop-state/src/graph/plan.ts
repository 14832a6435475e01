// A plan is a graph analysed once: every text parsed, every id resolved, every list in the order
// that a step needs. The step program is lowered from it.
import type { Path, ProblemCode } from "@tickwork/documents";
import type { Comparison, Each, Expression, Written } from "../expression/syntax.ts";
import type { Expr, Generator } from "../program/program.ts";
import type { Script } from "../rules/script.ts";

/** Amounts this small count as nothing. */
export const EPSILON = 1e-9;

/** 1 and 2 are Loop Studio's. 3 is ours, `loop-state/graph`. */
export type Dialect = 1 | 2 | 3;

interface Element {
  readonly id: string;
  /** Its place, in id order, among the plan's elements of its type. */
  readonly index: number;
}

/** A number, or an expression that is worked out at the start of each run. */
export type Start = number | Formula;

interface Holder {
  readonly id: string;
  readonly path: Path;
  initial: Start;
  /** Infinity if uncapped. */
  capacity: Start;
}

export interface Pool extends Holder, Element {
  readonly kind: "pool";
}

/** A Pool with a member for each element of a set. */
export interface Family extends Holder {
  readonly kind: "family";
  readonly each: Each;
}

export interface Parameter extends Element {
  readonly kind: "parameter";
}

/** Why a Register has no value. */
export interface NoValue {
  readonly code: Extract<ProblemCode, `M_REG_${string}`>;
  /** The finer cause of a parse or arithmetic fault. */
  readonly detail?: string;
  readonly column?: number;
  readonly message: string;
}

/** A Register, or another expression of the diagram: a flow, an `if`, or a Pool's start. */
export interface Formula extends Written {
  readonly kind: "formula";
  /** The id of the Register, or of the element that holds the expression. */
  readonly id: string;
  /** A fault here is one that no values can mend. */
  body: Expression | NoValue;
  /** The Registers that it names. */
  uses: readonly Formula[];
  /** For a family of Registers, its set. */
  readonly each?: Each;
}

export type Activation = "automatic" | "onStart" | "passive" | "interactive" | "repeat";

/** A node that can act: a Source, or a router (Gate, Converter, Drain or End). */
export interface Actor extends Element {
  readonly kind: "source" | "gate" | "converter" | "drain" | "end";
  readonly path: Path;
  readonly activation: Activation;
  /** `pushAll` or `pullAll`. */
  readonly allOrNothing: boolean;
  readonly probabilistic: boolean;
  drawBy?: Pool;
  condition?: Formula;
  /** A `pushAll` Source with a dropped edge to another actor never pushes. */
  jammed: boolean;
  /** In input order: by source id, then edge id. */
  readonly inputs: Edge[];
  /** The inputs that come from Pools. */
  readonly takes: Take[];
  readonly outputs: Edge[];
  readonly activators: Activator[];
  readonly triggers: Trigger[];
}

export type Node = Pool | Family | Parameter | Formula | Actor;

/** A flow as its edge reads it: `all` and `percent` remain only where they are amounts. */
export type Flow =
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "all" }
  | { readonly kind: "percent"; readonly fraction: number }
  | { readonly kind: "range"; readonly low: number; readonly high: number }
  | { readonly kind: "dice"; readonly count: number; readonly sides: number }
  | { readonly kind: "parameter"; readonly parameter: Parameter }
  | { readonly kind: "formula"; readonly formula: Formula };

/** A resource edge. */
export interface Edge extends Element {
  readonly path: Path;
  readonly from: Pool | Actor;
  readonly to: Pool | Actor;
  readonly flow: Flow;
  /** Steps under way; 0 arrives at once. */
  readonly transit: number;
}

export interface Take extends Edge {
  readonly from: Pool;
}

export interface Trigger {
  readonly mode: "trigger";
  readonly id: string;
  readonly from: Pool | Actor;
  readonly to: Pool | Actor;
  readonly delay: number;
}

export interface Activator {
  readonly mode: "activator";
  readonly id: string;
  readonly from: Pool;
  readonly to: Pool | Actor;
  readonly comparison: Comparison;
  /** The threshold is the Parameter, if any, plus the offset. Absent: never satisfied. */
  readonly threshold?: { readonly parameter?: Parameter; readonly offset: number };
}

export interface Label {
  readonly mode: "label";
  readonly id: string;
  /** A Pool in Phase 0; a router under `afterPull`. */
  readonly from: Pool | Actor;
  readonly to: Pool;
  readonly operator: "+" | "-" | "=";
  readonly operand: number | "source";
}

export type StateEdge = Trigger | Activator | Label;

/** What takes part in a step's main pass, or in its `repeat` rounds. */
export interface Stage {
  readonly sources: readonly Actor[];
  readonly routers: readonly Actor[];
  /** Both in the order in which they apply. */
  readonly phase0Labels: readonly Label[];
  readonly afterPullLabels: readonly Label[];
  /** For a player's action: its node, and the count of such actions, which keys the luck. */
  readonly action?: { readonly id: string; readonly count: Expr };
}

export interface Diagnostic {
  readonly code: ProblemCode;
  /** An edge's id; for `router-cycle` and `gate-no-weight`, a node's. */
  readonly id: string;
  readonly message: string;
  /** @internal The message, less how the run carries on, for where the file is refused instead. */
  readonly cause?: string;
}

export interface Plan {
  readonly dialect: Dialect;
  /** Where the diagram's luck comes from. */
  readonly generator: Generator;
  readonly script: Script;
  readonly nodes: ReadonlyMap<string, Node>;
  readonly pools: readonly Pool[];
  readonly families: readonly Family[];
  readonly parameters: readonly Parameter[];
  /** Each after those it names. */
  readonly registers: readonly Formula[];
  readonly actors: readonly Actor[];
  readonly edges: readonly Edge[];
  readonly stateEdges: readonly StateEdge[];
  readonly main: Stage;
  /** Absent if no node repeats. */
  readonly round?: Stage;
  readonly diagnostics: readonly Diagnostic[];
}

export function isActor(node: Node): node is Actor {
  return "activation" in node;
}

export function isCapped({ capacity }: Pool): boolean {
  return capacity !== Infinity;
}

export function isRouter(node: Node): node is Actor {
  return isActor(node) && node.kind !== "source";
}

/** Gates and Converters pass resource on; Drains and Ends absorb it. */
export function isRelay(node: Node): node is Actor & { kind: "gate" | "converter" } {
  return node.kind === "gate" || node.kind === "converter";
}

export function awaitsTrigger(actor: { activation: Activation }): boolean {
  return actor.activation === "passive" || actor.activation === "interactive";
}

/** Whether the actor is active in every pass of its stage or in none; undefined if it varies. */
export function fixedActivity(actor: Actor): boolean | undefined {
  if (awaitsTrigger(actor)) return actor.triggers.length === 0 ? false : undefined;
  const varies = actor.activation === "onStart" || actor.condition || actor.activators.length > 0;
  return varies ? undefined : true;
}

/** Whether the flow is always above 0 or never; undefined if it varies. */
export function fixedSign(flow: Flow): boolean | undefined {
  if (flow.kind === "constant") return flow.value > 0;
  return flow.kind === "dice" || (flow.kind === "range" && flow.low > 0) ? true : undefined;
}
