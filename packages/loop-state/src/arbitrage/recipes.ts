// The model's trades: each rule that pays and gains, and each Converter, with its mean amounts.
import { ProblemError, quote } from "@tickwork/documents";
import type { Expression } from "../expression/syntax.ts";
import { isFault } from "../graph/formulas.ts";
import type { Graph } from "../graph/load.ts";
import type { Actor, Edge, Pool } from "../graph/plan.ts";
import { Causes } from "../live/faults.ts";
import { Lowering } from "../lowering/lowering.ts";
import { targetOf } from "../lowering/members.ts";
import type { PoolStore } from "../lowering/pools.ts";
import { Scope } from "../lowering/scope.ts";
import { elementOf, keyOf, namesOf } from "../lowering/values.ts";
import { Interpreter, Stop } from "../program/interpreter.ts";
import { seededRandom } from "../program/luck.ts";
import { multiply, negate, subtract, truth } from "../program/operations.ts";
import type { Expr, Block as Program } from "../program/program.ts";
import { type Block, type Rule, runsOf, statementsOf, type Term } from "../rules/script.ts";
import { chanceOf, changingIn, draws, meanOf, requireFixed, Unfixed } from "./means.ts";

export interface Recipe {
  /** The id of its rule or Converter, and for a rule with `for` also the element: `buy[ore]`. */
  readonly name: string;
  readonly id: string;
  /** By Pool, the mean amounts of one use. */
  readonly pay: Map<string, number>;
  readonly gain: Map<string, number>;
  /** When it can be used, if that depends on the run. */
  readonly condition?: string;
}

export interface Unjudged {
  readonly name: string;
  readonly why: string;
}

/** With `only`, just the rules and Converters of those ids. */
export function recipesOf(
  graph: Graph,
  only?: ReadonlySet<string>,
): { recipes: Recipe[]; unjudged: Unjudged[] } {
  const { plan } = graph;
  const reader = new RecipeReader(graph);
  const rules = [...plan.script.rules.values()].filter(isTrade);
  const converters = plan.actors.filter(
    ({ kind, inputs, outputs }) => kind === "converter" && inputs.length > 0 && outputs.length > 0,
  );
  for (const rule of rules)
    if (only?.has(rule.id) ?? true) reader.add(rule.id, () => reader.rule(rule));
  for (const actor of converters)
    if (only?.has(actor.id) ?? true) reader.add(actor.id, () => reader.converter(actor));
  return reader.read();
}

/** It costs something and brings something. A faucet does only one, and so does a sink. */
function isTrade(rule: Rule): boolean {
  const operators = statementsOf(rule.block).flatMap((each) =>
    each.kind === "change" ? each.operator : [],
  );
  const costs = rule.pay.length > 0 || operators.includes("-=");
  const brings =
    rule.gain.length + runsOf(rule).length > 0 || operators.some((operator) => operator !== "-=");
  // A banner's own rules have dots in their names.
  return costs && brings && !rule.id.includes(".");
}

/** Writes a small program for each recipe, whose outputs fill it in. */
class RecipeReader {
  private readonly graph: Graph;
  private readonly model: Lowering;
  private readonly setup: Program;
  private readonly programs: { id: string; program: Program }[] = [];
  private readonly listeners: ((value: number) => void)[] = [];
  private readonly unjudged: Unjudged[] = [];
  private readonly recipes: Recipe[] = [];

  constructor(graph: Graph) {
    const model = new Lowering(graph, { purpose: "run" });
    this.graph = graph;
    this.model = model;
    this.setup = model.b.block(() => {
      model.lowerTraits();
      model.lowerSetup();
      model.lowerStart();
    });
  }

  add(id: string, write: () => void): void {
    const { b, registers } = this.model;
    try {
      const program = b.block(() => {
        registers.clear();
        write();
      });
      this.programs.push({ id, program });
    } catch (error) {
      if (!(error instanceof Unfixed)) throw error;
      this.unjudged.push({ name: id, why: error.why });
    }
  }

  read(): { recipes: Recipe[]; unjudged: Unjudged[] } {
    const { graph, recipes, unjudged, setup, programs } = this;
    const { b } = this.model;
    const interpreter = new Interpreter(b, [setup, ...programs.map(({ program }) => program)]);
    // Only the traits draw, and no recipe that reads one is judged.
    interpreter.random = seededRandom(b.sites)(1);
    interpreter.onOutput = (listener, value) => this.listeners[listener](value);
    const failureOf = (program: Program): ProblemError | undefined => {
      try {
        interpreter.action(program)();
        return undefined;
      } catch (error) {
        if (error instanceof Stop) return new Causes().error(graph, b.faults, error, 0);
        if (error instanceof ProblemError) return error;
        throw error;
      }
    };
    const unstarted = failureOf(setup);
    if (unstarted) throw unstarted;
    for (const { id, program } of programs) {
      const before = recipes.length;
      const failure = failureOf(program);
      if (!failure) continue;
      recipes.length = before;
      unjudged.push({ name: id, why: failure.problems[0].message });
    }
    return { recipes: recipes.filter(({ pay, gain }) => pay.size > 0 && gain.size > 0), unjudged };
  }

  private tell(value: Expr, listener: (value: number) => void): void {
    this.model.b.output(this.listeners.push(listener) - 1, value);
  }

  private begin(
    id: string,
    condition?: string,
    element?: { expr: Expr; spell(value: number): string },
  ): void {
    this.tell(element?.expr ?? 0, (value) => {
      const name = element ? `${id}[${element.spell(value)}]` : id;
      this.recipes.push({ name, id, pay: new Map(), gain: new Map(), condition });
    });
  }

  /** A gain, or below 0 a payment. */
  private transfer({ members }: PoolStore, member: Expr, amount: Expr): void {
    let pool = "";
    this.tell(member, (index) => {
      pool = members[index];
    });
    this.tell(amount, (value) => {
      if (!Number.isFinite(value))
        throw new ProblemError({
          code: "no-value",
          message: `Its amount of ${pool} has no value.`,
        });
      const side = this.recipes[this.recipes.length - 1][value < 0 ? "pay" : "gain"];
      if (value !== 0) side.set(pool, (side.get(pool) ?? 0) + Math.abs(value));
    });
  }

  private change(
    scope: Scope,
    written: Omit<Term, "body">,
    target: Expression,
    amount: Expr,
  ): void {
    for (const key of target.type === "apply" ? target.operands.slice(1) : [])
      requireFixed(scope, written, key);
    const { store, member = 0 } = targetOf(scope.at(written, [target]), target) ?? {};
    if (store) this.transfer(store, member, amount);
  }

  rule(rule: Rule): void {
    const { model } = this;
    const { b, plan } = model;
    const { id, each, test, pay, gain, block } = rule;
    const outer = new Scope(model, "rule");
    const isOpen = test && (draws(test.body) || changingIn(plan, test.body) !== undefined);
    const write = (scope: Scope, element?: Parameters<RecipeReader["begin"]>[2]): void =>
      b.when(test && !isOpen ? truth(scope.number(test)) : 1, () => {
        this.begin(id, isOpen ? test.text : undefined, element);
        for (const { target, amount } of pay)
          this.change(
            scope,
            target,
            target.body,
            b.let(negate(meanOf(scope, amount, amount.body))),
          );
        for (const { target, amount } of gain)
          this.change(scope, target, target.body, b.let(meanOf(scope, amount, amount.body)));
        this.statements(scope, block, 1);
      });
    if (!each) {
      write(outer);
      return;
    }
    requireFixed(outer, each, each.set);
    const domain = model.rules.domainOf(outer, rule);
    if (!domain) return;
    b.loop(domain.count, (index) => {
      const element = elementOf(domain, index);
      const names = namesOf(element, model.texts);
      const expr = names ? element.expr : keyOf(element).expr;
      write(outer.with(each, element), { expr, spell: (value) => String(names?.[value] ?? value) });
    });
  }

  /** Statements that run with this chance. */
  private statements(outer: Scope, block: Block, chance: Expr): void {
    const { b } = this.model;
    let scope = outer;
    for (const each of block) {
      if (each.kind === "let") {
        requireFixed(scope, each, each.value);
        scope = scope.with(each, scope.at(each, [each.value]).value(each.value));
      } else if (each.kind === "if") {
        let rest = chance;
        for (const { test, block } of each.branches) {
          const [inner, taken] = [
            scope,
            test ? b.let(multiply(rest, chanceOf(scope, test, test.body))) : rest,
          ];
          b.when(truth(taken), () => this.statements(inner, block, taken));
          rest = b.let(subtract(rest, taken));
        }
      } else if (each.kind === "change" && ["+=", "-="].includes(each.operator)) {
        const amount = multiply(chance, meanOf(scope, each, each.value));
        this.change(
          scope,
          each,
          each.target,
          b.let(each.operator === "+=" ? amount : negate(amount)),
        );
      } else throw new Unfixed(`${quote(each.text)} is no fixed gain or payment.`);
    }
  }

  converter(actor: Actor): void {
    const { model } = this;
    const { id, inputs, outputs, condition, activators } = actor;
    const kept = outputs.filter(({ to }) => to.kind !== "drain");
    const ends = [...inputs.map(({ from }) => from), ...kept.map(({ to }) => to)];
    const router = ends.find(({ kind }) => kind !== "pool");
    if (router) throw new Unfixed(`It trades with ${quote(router.id)}, which is no Pool.`);
    const label = model.plan.stateEdges.find(
      (edge) => edge.mode === "label" && edge.from === actor,
    );
    if (label) throw new Unfixed(`It also changes ${quote(label.to.id)} by a label.`);
    this.begin(
      id,
      condition?.text ?? (activators.length > 0 ? `${activators[0].from.id} allows it` : undefined),
    );
    for (const edge of inputs)
      this.transfer(model.pool(edge.from as Pool), 0, negate(this.quantity(edge)));
    for (const edge of kept) this.transfer(model.pool(edge.to as Pool), 0, this.quantity(edge));
  }

  private quantity({ flow, id }: Edge): Expr {
    if (flow.kind === "constant") return flow.value;
    if (flow.kind === "range") return (flow.low + flow.high) / 2;
    if (flow.kind === "dice") return (flow.count * (flow.sides + 1)) / 2;
    if (flow.kind === "parameter") return this.model.parameter(flow.parameter);
    if (flow.kind === "formula" && !isFault(flow.formula.body))
      return meanOf(new Scope(this.model, "rule"), flow.formula, flow.formula.body);
    throw new Unfixed(`The flow of ${quote(id)} is no fixed quantity.`);
  }
}
