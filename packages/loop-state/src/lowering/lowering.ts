// One lowering of a model to a step program: where each of its parts lives, and the blocks that
// start a run and take a step. Whoever needs a program puts those blocks together.
import type { Problem } from "@tickwork/documents";
import { lowerDiagram } from "../diagram/step.ts";
import { baseOf, callsOf, type Each, type Expression, TOTALS } from "../expression/syntax.ts";
import { isFault } from "../graph/formulas.ts";
import {
  type Actor,
  type Edge,
  type Family,
  type Formula,
  isActor,
  type Parameter,
  type Plan,
  type Pool,
  type Trigger,
} from "../graph/plan.ts";
import { Hints } from "../hints.ts";
import { grouped, LIMITS } from "../limits.ts";
import { Builder } from "../program/builder.ts";
import { add, not } from "../program/operations.ts";
import {
  type Cell,
  type Expr,
  isConstant,
  load,
  type Operation,
  type Statement,
  statement,
} from "../program/program.ts";
import { expressionsOf } from "../rules/script.ts";
import { domainOf } from "./aggregates.ts";
import type { Cause, Event } from "./events.ts";
import { PoolStore } from "./pools.ts";
import { Registers, STEP } from "./registers.ts";
import { Rules } from "./rules.ts";
import { Scope, type Setting } from "./scope.ts";
import { Sites } from "./sites.ts";
import { TableStore, Texts } from "./tables.ts";
import { type Domain, elementOf, number, type Value } from "./values.ts";

/** What a name stands for. */
export type Binding =
  | { readonly kind: "value"; readonly value: Value; readonly needs?: "parameters" | "traits" }
  | { readonly kind: "pool"; readonly store: PoolStore }
  | { readonly kind: "register"; readonly register: Formula }
  | { readonly kind: "table"; readonly store: TableStore }
  | { readonly kind: "other"; readonly what: string }
  | { readonly kind: "broken" };

/** What `send` holds at the end of a step is in `due` during the step `delay` later. */
export interface Queue {
  readonly edge: Edge | Trigger;
  readonly delay: number;
  readonly send: Operation;
  readonly due: Operation;
}

/** A change of a Pool, at the place in the program where it happens. */
export interface Change {
  readonly model: Lowering;
  readonly pool: PoolStore;
  readonly member: Expr;
  readonly cause: Cause;
  readonly change: Expr;
  readonly turnedAway: Expr;
}

export interface LoweringOptions {
  /** `check` only looks for problems, `explain` keeps the notes, and `exact` keeps states small. */
  readonly purpose: "check" | "explain" | "run" | "exact";
  /** More expressions that will be lowered, so that the totals they read are kept. */
  readonly observed?: readonly Expression[];
  /** The Parameters, Pools and cells whose values may be changed between runs. */
  readonly free?: Iterable<string>;
  /** Lets the caller write statements of its own at each change. */
  readonly onChange?: (change: Change) => void;
}

/** The parts of a graph that lowering reads. */
export interface Lowerable {
  readonly plan: Plan;
  /** By Parameter index. */
  readonly parameterValues: readonly number[];
  /** For tests: the most cases that a network of routers is written out as. */
  readonly casesMax?: number;
  /** By label in lower case, the id of the one node that has it. A metric may name it so. */
  readonly idsByLabel?: ReadonlyMap<string, string>;
}

export class Lowering {
  readonly b: Builder<Event>;
  readonly plan: Plan;
  readonly options: LoweringOptions;
  readonly names = new Map<string, Binding>();
  readonly texts = new Texts();
  readonly hints = new Hints();
  readonly registers = new Registers(this);
  readonly rules: Rules;
  /** The steps in each unit of time that has a name of its own. */
  readonly units = new Map<string, number>();
  /** The step being computed, and between steps the last one taken. */
  readonly step: Operation;
  readonly ended: Operation;
  readonly pools: readonly PoolStore[];
  readonly queues: readonly Queue[];
  /** How often each rule or node has fired, for those that something asks about. */
  readonly firings = new Map<string, Operation>();
  readonly sites: Sites;
  readonly traits = new Map<string, Value & { expr: Operation }>();
  readonly free: ReadonlySet<string>;
  /** The cells that hold Parameters and free starting values, by id. */
  readonly settings = new Map<string, Cell>();
  /** The cells that a family's set reads, by id. */
  readonly frozen = new Set<string>();
  /** A graph file only warns of those in its diagram. */
  readonly problems: { problem: Problem; isInDiagram: boolean }[] = [];
  /** Arrays in which the exact solver remembers a `drawBy` Gate's last roll. */
  private readonly memories = new Map<string, number>();
  readonly graph: Lowerable;
  private readonly queuesByEdge: Map<string, Queue>;
  private readonly settingValues: number[] = [];
  private readonly settingsArray: number;
  /** Part of the setup, which later lowering may still add to. */
  private readonly runStart: Statement[] = [];
  private members = 0;

  constructor(graph: Lowerable, options: LoweringOptions) {
    const { plan } = graph;
    const b = new Builder<Event>(options.purpose === "explain");
    this.b = b;
    this.graph = graph;
    this.plan = plan;
    this.options = options;
    this.free = new Set(options.free);
    [this.step, this.ended] = [b.slot(), b.slot()];
    this.settingsArray = b.arrays.push({ length: 0 }) - 1;
    this.bindConstants();

    for (const register of plan.registers) {
      if (register.each) this.registers.domains.set(register, this.familySet(register.each));
      this.names.set(register.id, { kind: "register", register });
    }
    this.pools = [...plan.pools, ...plan.families].map(
      (pool) =>
        new PoolStore(this, pool, pool.kind === "family" ? this.familySet(pool.each) : undefined),
    );
    for (const store of this.pools) this.names.set(store.id, { kind: "pool", store });
    this.registers.plan();

    const timed = [
      ...plan.edges.filter(({ transit }) => transit > 0),
      ...plan.stateEdges.filter((edge) => edge.mode === "trigger"),
    ];
    this.queues = timed.map((edge) => ({
      edge,
      delay: "transit" in edge ? edge.transit : edge.delay + 1,
      send: b.slot(),
      due: b.slot(),
    }));
    this.queuesByEdge = new Map(this.queues.map((queue) => [queue.edge.id, queue]));
    for (const gate of plan.actors) if (gate.drawBy) this.memories.set(gate.id, b.array(3));
    this.sites = new Sites(b, plan.script);
    this.keepTotals();
    this.rules = new Rules(this);
  }

  private bindConstants(): void {
    const { plan, names, b, texts } = this;
    const { script } = plan;
    const name = (ids: Iterable<string>, what: string): void => {
      for (const id of ids) names.set(id, { kind: "other", what });
    };
    for (const node of plan.nodes.values())
      name([node.id], isActor(node) ? `a ${node.kind}` : "a Pool or Register");
    name(script.rules.keys(), "a rule");
    name(script.traits.keys(), "a trait that is worked out later");
    for (const id of script.broken) if (!plan.nodes.has(id)) names.set(id, { kind: "broken" });
    for (const [id, steps] of script.units) this.units.set(id, steps);
    const isFree = !names.has(script.stepName) && !script.traits.has(script.stepName);
    if (isFree && script.stepName !== "step" && !this.units.has(script.stepName))
      this.units.set(script.stepName, 1);
    for (const [id, steps] of this.units) names.set(id, { kind: "value", value: number(steps) });
    for (const parameter of plan.parameters)
      names.set(parameter.id, {
        kind: "value",
        value: number(this.parameter(parameter)),
        needs: "parameters",
      });
    for (const table of script.tables.values()) {
      for (const cells of [table.keys, ...table.columns.values()])
        for (const cell of cells) if (typeof cell === "string") texts.numberOf(cell);
      names.set(table.id, { kind: "table", store: new TableStore(b, texts, table) });
    }
  }

  private familySet(each: Each): Domain {
    const scope = new Scope(this, "set", { written: each });
    let domain: Domain | undefined;
    this.b.block(() => {
      domain = domainOf(scope, each.set);
      const isKnown =
        domain && isConstant(domain.count) && (domain.table || isConstant(domain.first));
      this.members += isKnown ? (domain?.count as number) : 0;
      if (domain && !isKnown)
        scope.refuse(
          each.set,
          "a family's ends must be numbers or cells of tables, or plain arithmetic on those.",
        );
      if (this.members > LIMITS.elements)
        scope.refuse(
          each.set,
          `the families have over ${grouped(LIMITS.elements)} members in all.`,
          "too-large",
        );
      if (!isKnown || this.members > LIMITS.elements) domain = undefined;
    });
    return domain ?? { first: 1, count: 0 };
  }

  private keepTotals(): void {
    const { plan, b } = this;
    const flows = plan.edges.flatMap(({ flow }) => (flow.kind === "formula" ? flow.formula : []));
    const formulas = [
      ...plan.registers,
      ...flows,
      ...plan.actors.flatMap(({ condition }) => condition ?? []),
    ];
    const bodies = [
      ...formulas.flatMap(({ body }) => (isFault(body) ? [] : body)),
      ...[...plan.script.rules.values()].flatMap(expressionsOf),
      ...(this.options.observed ?? []),
    ];
    for (const { name, operands } of bodies.flatMap((body) => callsOf(body, TOTALS))) {
      const id = baseOf(operands[0])?.id ?? "";
      const binding = this.bindingOf(id, true);
      const node = plan.nodes.get(id);
      if (name !== "times" && binding?.kind === "pool")
        binding.store.keepTotal(name as "gained" | "spent");
      if (
        name === "times" &&
        !this.firings.has(id) &&
        (plan.script.rules.has(id) || (node && isActor(node)))
      )
        this.firings.set(id, b.slot());
    }
  }

  /** In a metric, a name may also be a label. */
  bindingOf(id: string, orLabel = false): Binding | undefined {
    const labelled = orLabel ? this.graph.idsByLabel?.get(id.toLowerCase()) : undefined;
    return this.names.get(id) ?? (labelled === undefined ? labelled : this.names.get(labelled));
  }

  /** Whether the name is of something that no run changes. */
  isFixed(id: string): boolean {
    const binding = this.names.get(id) ?? this.names.get(id.slice(0, id.lastIndexOf(".")));
    return binding?.kind === "table" || binding?.kind === "value";
  }

  /** Writes statements that run only the first time in a run that they are reached. */
  onceARun(write: () => void): void {
    const { b } = this;
    const isDone = b.slot();
    this.runStart.push(statement("set", isDone.ref, [0]));
    b.when(not(isDone), () => {
      write();
      b.set(isDone, 1);
    });
  }

  pool({ id }: Pool | Family): PoolStore {
    return (this.names.get(id) as Binding & { kind: "pool" }).store;
  }

  queue(edge: Edge | Trigger): Queue {
    return this.queuesByEdge.get(edge.id) as Queue;
  }

  memoryOf(gate: Actor): number {
    return this.memories.get(gate.id) as number;
  }

  parameter({ id, index }: Parameter): Expr {
    const value = this.graph.parameterValues[index];
    // A check must hold whatever the value is.
    return this.free.has(id) || this.options.purpose === "check" ? this.setting(id, value) : value;
  }

  /** A number that whoever runs the program may change between runs. */
  setting(id: string, value: number): Expr {
    const { settings, settingsArray: array, settingValues: values } = this;
    if (!settings.has(id)) settings.set(id, { array, index: values.push(value) - 1 });
    this.b.arrays[array] = { length: values.length, values };
    return load(array, (settings.get(id) as Cell).index);
  }

  get keepsAccounts(): boolean {
    return this.b.keepsNotes || this.options.onChange !== undefined;
  }

  /**
   * While checking, hides a constant from the builder, so that no branch is dropped before its
   * text is checked.
   */
  opaque(value: Expr): Expr {
    return this.options.purpose === "check" ? this.b.slot() : value;
  }

  report(problem: Problem, setting: Setting): void {
    this.problems.push({ problem, isInDiagram: setting === "diagram" || setting === "register" });
  }

  countFiring(id: string, fired: Expr): void {
    const count = this.firings.get(id);
    if (count) this.b.set(count, add(count, fired));
  }

  /** Draws the traits. `choose` may put a saved value in the place of a draw. */
  lowerTraits(choose = (_id: string, drawn: Expr): Expr => drawn): void {
    const { b } = this;
    for (const counter of this.sites.traitCounts.values()) b.set(counter, 0);
    for (const [id, term] of this.plan.script.traits) {
      const drawn = new Scope(this, "trait").formula(term);
      const value = { ...drawn, expr: b.slot() };
      b.set(value.expr, choose(id, drawn.expr));
      this.traits.set(id, value);
      this.names.set(id, { kind: "value", value, needs: "traits" });
    }
  }

  /** Works out what follows from the Parameters and traits alone. */
  lowerSetup(): void {
    const scope = new Scope(this, "start");
    for (const store of this.pools) {
      const { pool, domain } = store;
      store.prepare((start, member) => {
        if (typeof start === "number") return start;
        return (
          pool.kind === "family" && domain
            ? scope.with(pool.each, elementOf(domain, member))
            : scope
        ).number(start);
      });
    }
    this.registers.clear();
    this.b.push(statement("if", 0, [1], [this.runStart, []]));
  }

  /** Gives everything else its value at step 0. */
  lowerStart(): void {
    const { b } = this;
    const counters = [
      this.step,
      this.ended,
      ...this.firings.values(),
      ...this.sites.counts.values(),
    ];
    for (const slot of [...counters, ...this.queues.flatMap(({ send, due }) => [send, due])])
      b.set(slot, 0);
    for (const memory of this.memories.values())
      for (const at of [0, 1, 2]) b.set(load(memory, at), -1);
    for (const store of this.pools) store.start();
  }

  /** One whole step, whose number is given. */
  lowerStep(step: Expr): void {
    this.b.set(this.step, step);
    this.registers.forget(STEP);
    lowerDiagram(this);
    this.rules.lowerTurns();
  }
}
