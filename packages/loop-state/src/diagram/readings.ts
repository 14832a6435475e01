// What a pass reads from the values committed before it: who is active, and each edge's flow.
import { quote } from "@tickwork/documents";
import { comparison as compared } from "../expression/syntax.ts";
import {
  type Activator,
  type Actor,
  awaitsTrigger,
  type Edge,
  EPSILON,
  type Formula,
  fixedActivity,
  fixedSign,
  isActor,
  type Stage,
} from "../graph/plan.ts";
import type { Lowering } from "../lowering/lowering.ts";
import { Scope } from "../lowering/scope.ts";
import { branch, dice, type Source } from "../program/distributions.ts";
import {
  add,
  all,
  and,
  any,
  equal,
  floor,
  greater,
  less,
  max,
  min,
  or,
  select,
  truth,
} from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import type { Turns } from "./turns.ts";

/** The generator's counter has 52 bits. */
const COUNT_MAX = 2 ** 52 - 1;

export class Readings {
  private readonly model: Lowering;
  private readonly round: Expr;
  private readonly action: Stage["action"];
  private readonly scope: Scope;
  private readonly activity = new Map<Actor, Expr>();
  private readonly flows = new Map<Edge, Expr>();
  private readonly counts = new Map<Actor, Expr>();

  /** `round` is 0 in the main pass. */
  constructor(model: Lowering, stage: Stage, round: Expr) {
    const { b, plan } = model;
    this.model = model;
    this.round = round;
    this.action = stage.action;
    const actors = [...stage.sources, ...stage.routers];
    const edges = new Set(actors.flatMap(({ takes, outputs }) => [...takes, ...outputs]));
    const formulas = [...edges].flatMap(({ flow }) =>
      flow.kind === "formula" ? flow.formula : [],
    );
    this.scope = new Scope(model, "diagram").reading([
      ...formulas,
      ...actors.flatMap(({ condition }) => condition ?? []),
    ]);

    const tests = round === 0 ? plan.stateEdges : actors.flatMap(({ activators }) => activators);
    const holds = new Map(
      tests.flatMap((edge) => (edge.mode === "activator" ? [[edge, this.test(edge)]] : [])),
    );
    for (const actor of actors) {
      const isDue = b.let(this.isDue(actor));
      const isAllowed = b.let(
        and(isDue, all(actor.activators.map((edge) => holds.get(edge) ?? 0))),
      );
      const { condition } = actor;
      const isActive = condition
        ? this.ifNeeded(isAllowed, () => truth(this.scope.number(condition)))
        : isAllowed;
      this.activity.set(actor, fixedActivity(actor) === false ? 0 : isActive);
      b.note({ kind: "actor", actor }, [isDue, isAllowed, isActive]);
      if (actor.drawBy) this.counts.set(actor, b.let(floor(model.pool(actor.drawBy).place())));
    }
    for (const edge of edges) this.read(edge);
  }

  isActive(actor: Actor): Expr {
    return this.activity.get(actor) ?? 0;
  }

  private isDue(actor: Actor): Expr {
    if (awaitsTrigger(actor))
      return any(actor.triggers.map((edge) => truth(this.model.queue(edge).due)));
    return actor.activation === "onStart" ? equal(this.model.step, 1) : 1;
  }

  private test(edge: Activator): Expr {
    const { model } = this;
    const { from, comparison, threshold } = edge;
    const value = model.pool(from).place();
    const limit = add(
      threshold?.parameter ? model.parameter(threshold.parameter) : 0,
      threshold?.offset ?? 0,
    );
    const holds = threshold ? model.b.let(compared(comparison, value, limit)) : 0;
    model.b.note({ kind: "activator", edge }, [holds, value, limit]);
    return holds;
  }

  private ifNeeded(isNeeded: Expr, work: () => Expr): Expr {
    const { b } = this.model;
    const result = b.variable(0);
    b.when(isNeeded, () => result.set(work()));
    return b.let(result.value);
  }

  /** Whether an active end of the edge looks at its flow. A node that is switched off needs nothing. */
  private isNeeded({ from, to }: Edge): Expr {
    if (!isActor(from)) return this.isActive(to as Actor);
    if (!isActor(to)) return this.isActive(from);
    const byTarget = to.kind === "converter" ? this.isActive(to) : 0;
    return or(byTarget, and(this.isActive(from), from.probabilistic ? 1 : this.isActive(to)));
  }

  /** Works out now whatever a label could change, and the draws that decide who moves. */
  private read(edge: Edge): void {
    const { model } = this;
    const { flow, from } = edge;
    const keep = (work: () => Expr): unknown =>
      this.flows.set(edge, this.ifNeeded(this.isNeeded(edge), work));
    if (flow.kind === "formula")
      keep(() => this.amount(edge, this.scope.number(flow.formula), flow.formula));
    if (flow.kind === "parameter") {
      const value = model.b.let(model.parameter(flow.parameter));
      if (model.plan.dialect < 3)
        this.flows.set(edge, model.b.let(select(less(value, 0), 1, value)));
      else {
        model.b.when(this.isNeeded(edge), () => this.amount(edge, value));
        this.flows.set(edge, model.b.let(max(0, value)));
      }
    }
    const isRandom = flow.kind === "range" || flow.kind === "dice";
    const isRate = from.kind === "pool" ? edge.to.kind === "converter" : from.kind !== "source";
    if (isRandom && isRate && (!fixedSign(flow) || (from as Actor).probabilistic))
      keep(() => this.roll(edge));
  }

  /** A value that is below 0 only by rounding counts as 0. */
  private amount(edge: Edge, value: Expr, formula?: Formula): Expr {
    const { b } = this.model;
    const what = formula ? `${quote(formula.text.trim())}` : "Its Parameter";
    const wording = [`The flow of ${quote(edge.id)} is negative. ${what} is `, { arg: 0 }, "."];
    b.fault(less(value, -EPSILON), { code: "flow-value", path: edge.path, wording }, [value]);
    return b.let(max(0, value));
  }

  /** The amount or rate on an edge, unless that is a share of a Pool. Call it once a pass. */
  flow(edge: Edge, isNeeded: Expr = 1): Expr {
    const { flow } = edge;
    if (flow.kind === "constant") return flow.value;
    return this.flows.get(edge) ?? this.ifNeeded(isNeeded, () => this.roll(edge));
  }

  isPositive(edge: Edge): Expr {
    const fixed = fixedSign(edge.flow);
    return fixed === undefined ? greater(this.flows.get(edge) ?? 0, 0) : Number(fixed);
  }

  private source(elementId: string, purpose: string, count?: Expr): Source {
    const { b, plan, step } = this.model;
    const { round, action } = this;
    if (action && count === undefined)
      return this.source(elementId, `${purpose}@${action.id}`, action.count);
    const clock = count !== undefined ? "count" : round === 0 ? "step" : "round";
    const site = b.site({ elementId, purpose, clock, generator: plan.generator });
    const counted =
      plan.generator === "tickwork" && count !== undefined ? min(count, COUNT_MAX) : count;
    const key = counted === undefined ? [step, round] : [counted, 0];
    return { site, begin: () => (index) => ({ op: "random", ref: site, args: [...key, index] }) };
  }

  private roll({ id, flow }: Edge): Expr {
    const { b } = this.model;
    if (flow.kind === "dice")
      return b.let(add(flow.count, dice(b, this.source(id, "flow-die"), flow.count, flow.sides)));
    if (flow.kind !== "range") throw new Error("The ledger reads a share of a Pool.");
    return b.let(
      add(flow.low, dice(b, this.source(id, "flow-range"), 1, flow.high - flow.low + 1)),
    );
  }

  /** A branch into a router on a cycle is left out. */
  weights(gate: Actor, turns: Turns): Expr[] {
    return gate.outputs.map((edge) => select(turns.cyclic(edge.to as Actor), 0, this.flow(edge)));
  }

  /** The index of the output that the Gate picks, or -1 if none has a weight. */
  pick(gate: Actor, turns: Turns, matters: Expr): Expr {
    const { model } = this;
    const { b } = model;
    const weights = this.weights(gate, turns).map((weight) => b.let(weight));
    const total = b.sum(weights);
    const count = this.counts.get(gate);
    const repeatsBy = count === undefined ? undefined : { count, memory: model.memoryOf(gate) };
    const picked = b.variable(-1);
    b.when(and(matters, greater(total, 0)), () =>
      picked.set(branch(b, this.source(gate.id, "gate-route", count), weights, total, repeatsBy)),
    );
    return b.let(picked.value);
  }
}
