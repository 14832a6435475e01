// Rules: their turns and their attempts.
import { quote } from "@tickwork/documents";
import { reachable } from "../collections.ts";
import type { Expression } from "../expression/syntax.ts";
import { awaitsTrigger, EPSILON } from "../graph/plan.ts";
import { grouped, LIMITS } from "../limits.ts";
import { modulo } from "../program/maths.ts";
import {
  add,
  and,
  atLeast,
  equal,
  greater,
  isWhole,
  less,
  max,
  multiply,
  negate,
  not,
  select,
  subtract,
  truth,
} from "../program/operations.ts";
import type { Expr, Fault, Operation } from "../program/program.ts";
import { type Amount, type Rule, runsOf, statementsOf, type Term } from "../rules/script.ts";
import { best, domainOf, drawByWeight, seriesOf } from "./aggregates.ts";
import type { Lowering } from "./lowering.ts";
import { targetOf } from "./members.ts";
import type { PoolStore } from "./pools.ts";
import { Scope } from "./scope.ts";
import { Statements } from "./statements.ts";
import { type Domain, elementOf, namesOf, number, type Value } from "./values.ts";

/** An entry of `pay` or `gain`, worked out. */
export interface Transfer {
  readonly store: PoolStore;
  readonly member: Expr;
  readonly amount: Expr;
}

export class Rules {
  private readonly model: Lowering;
  readonly byId: ReadonlyMap<string, Rule>;
  /** The rules that can end the run, themselves or through those that they run. */
  readonly ending: Set<Rule>;
  /** Attempts and loop passes so far in this step. */
  private passes: Operation | undefined;
  private readonly statements: Statements;

  constructor(model: Lowering) {
    this.model = model;
    this.statements = new Statements(model, this);
    this.byId = model.plan.script.rules;
    const all = [...this.byId.values()];
    const runs = new Map(all.map((rule) => [rule, new Set(runsOf(rule))]));
    const ends = all.filter(({ block }) => statementsOf(block).some(({ kind }) => kind === "end"));
    this.ending = reachable(ends, ({ id }) => all.filter((rule) => runs.get(rule)?.has(id)));
  }

  /** Each rule's turn, in written order. */
  lowerTurns(): void {
    const { b, plan, ended } = this.model;
    let mayHaveEnded = plan.actors.some(({ kind }) => kind === "end");
    this.startCounting();
    for (const rule of this.byId.values()) {
      if (awaitsTrigger(rule)) continue;
      b.note({ kind: "turn", rule: rule.id });
      b.when(mayHaveEnded ? not(ended) : 1, () => this.turn(rule));
      mayHaveEnded ||= this.ending.has(rule);
    }
  }

  /**
   * Starts the count of attempts in a step. The exact solver has a budget instead, since a count
   * would stop equal states from merging.
   */
  startCounting(): void {
    const { b, options } = this.model;
    this.passes = options.purpose === "exact" ? undefined : b.variable(0).slot;
  }

  private limitFault({ id, path }: Rule): Fault {
    const wording = [
      `${quote(id)} was still going after ${grouped(LIMITS.attempts)} attempts and loop passes in one step. A rule that repeats needs something to pay that runs out, or an "if" that turns false.`,
    ];
    return { code: "repeat-limit", path, wording };
  }

  count(rule: Rule): void {
    const { b } = this.model;
    if (!this.passes) return;
    b.set(this.passes, add(this.passes, 1));
    b.fault(greater(this.passes, LIMITS.attempts), this.limitFault(rule));
  }

  turn(rule: Rule): void {
    const { model } = this;
    const { b } = model;
    const scope = new Scope(model, "rule");
    const attempts = (element?: Value): void => {
      if (rule.activation !== "repeat") {
        this.attempt(rule, element);
        return;
      }
      const goesOn = b.variable(1);
      b.loop(
        LIMITS.attempts + 1,
        () => goesOn.set(and(this.attempt(rule, element), this.carriesOn(rule))),
        goesOn,
      );
      if (!this.passes) b.fault(goesOn.value, this.limitFault(rule));
    };
    const take = (): void => {
      const { each, choice } = rule;
      if (!each || choice) attempts();
      else this.eachElement(this.domainOf(scope, rule), this.ending.has(rule), attempts);
    };
    b.when(model.opaque(this.isDue(rule)), take, () => b.note({ kind: "not-due", rule: rule.id }));
  }

  domainOf(scope: Scope, { each }: Pick<Rule, "each">): Domain | undefined {
    return each && domainOf(scope.at(each, [each.set]), each.set);
  }

  private carriesOn(rule: Rule): Expr {
    return this.ending.has(rule) ? not(this.model.ended) : 1;
  }

  eachElement(domain: Domain | undefined, mayEnd: boolean, write: (element: Value) => void): void {
    const { b, ended } = this.model;
    if (!domain) return;
    const goesOn = mayEnd ? b.variable(1) : undefined;
    const pass = (index: Expr): void => {
      write(elementOf(domain, index));
      goesOn?.set(not(ended));
    };
    b.loop(this.model.opaque(domain.count), pass, goesOn);
  }

  private isDue({ activation, every, from }: Rule): Expr {
    const { b, step } = this.model;
    const steps = (term: Term): Expr => {
      const scope = new Scope(this.model, "timing", { written: term });
      const value = scope.number(term);
      const isBad = not(and(isWhole(value), atLeast(value, 0)));
      if (isBad === 1) scope.refuse(term.body, "a number of steps is whole, and 0 or more.");
      else
        scope.require(isBad, term.body, [
          "is ",
          number(value),
          ", but a number of steps is whole, and 0 or more.",
        ]);
      return value;
    };
    const isStart = activation === "onStart" ? equal(step, 1) : 1;
    if (!every) return isStart;
    const [period, first] = [steps(every), from ? steps(from) : 0];
    const since = b.let(subtract(step, first));
    return and(
      isStart,
      greater(period, 0),
      atLeast(since, 0),
      equal(modulo(b, since, b.let(max(1, period))), 0),
    );
  }

  /**
   * Gives whether the rule fired. A rule that has `choose` picks its own element, unless it is given
   * one. A preview only notes the price.
   */
  attempt(rule: Rule, element?: Value, isPreview = false): Expr {
    const { b, texts } = this.model;
    const { id, each, test, choice } = rule;
    const outer = new Scope(this.model, "rule");
    const enter = (value?: Value): Scope => (each && value ? outer.with(each, value) : outer);
    const tell = (kind: "fired" | "chose" | "test-failed", value?: Value): void =>
      b.note(
        { kind, rule: id, names: value && namesOf(value, texts), hasElement: value !== undefined },
        value ? [value.expr] : [],
      );
    const fired = b.variable(0);
    const fire = (value?: Value): void => {
      const scope = enter(value);
      const pay = this.transfers(scope, rule.pay);
      for (const { store, member, amount } of isPreview ? pay : [])
        b.note({ kind: "price", rule: id, members: store.members }, [member, amount]);
      this.ifAffordable(rule, pay, () => {
        if (isPreview) return;
        const gain = this.transfers(scope, rule.gain);
        tell("fired", value);
        for (const { store, member, amount } of pay)
          store.change(id, member, (level) => subtract(level, amount), negate(amount));
        for (const { store, member, amount } of gain)
          store.change(id, member, (level) => add(level, amount), amount);
        this.model.countFiring(id, 1);
        this.statements.block(rule, scope, rule.block);
        fired.set(1);
      });
    };

    this.count(rule);
    if (element || !choice) {
      const passes = test ? truth(enter(element).number(test)) : 1;
      b.when(
        this.model.opaque(passes),
        () => fire(element),
        () => tell("test-failed", element),
      );
      return fired.value;
    }
    const domain = this.domainOf(outer, rule);
    if (!domain) return 0;
    const scope = outer.at(choice, [choice.body, ...(test ? [test.body] : [])]);
    const series = seriesOf(
      scope,
      domain,
      (value) => scope.with(each as NonNullable<typeof each>, value),
      (inner) => inner.number(choice),
      test && ((inner) => truth(inner.number(test))),
    );
    const index =
      choice.way === "random"
        ? drawByWeight(scope, series, this.model.sites.sourceOf(choice, choice.text), choice.body)
        : this.model.registers.choiceOf(
            rule,
            () => best(scope, series, choice.way === "lowest").index,
          );
    const chosen = (): void => {
      const value = elementOf(domain, index);
      tell("chose", value);
      fire(value);
    };
    b.when(atLeast(index, 0), chosen, () => b.note({ kind: "nothing-to-choose", rule: id }));
    return fired.value;
  }

  transfers(outer: Scope, entries: readonly Amount[]): Transfer[] {
    return entries.flatMap(({ target, amount: term }) => {
      const found = this.memberOf(outer.at(target, [target.body]), target.body);
      const scope = outer.at(term, [term.body]);
      const value = scope.numberOf(term.body);
      const isNegative = less(value, -EPSILON);
      if (isNegative === 1)
        scope.refuse(
          term.body,
          'an amount cannot be negative. To take something away, use "pay", or "-=" under "do".',
        );
      else
        scope.require(
          isNegative,
          term.body,
          ["is ", number(value), `, but an amount of ${quote(target.text)} cannot be negative.`],
          "negative-amount",
        );
      return found ? { ...found, amount: this.model.b.let(max(0, value)) } : [];
    });
  }

  memberOf(scope: Scope, target: Expression): Omit<Transfer, "amount"> | undefined {
    const { store, member } = targetOf(scope, target) ?? {};
    if (store && member === undefined)
      scope.refuse(
        target,
        `${quote(store.id)} is a family. Name one member, as in ${store.id}[key].`,
      );
    return store && member !== undefined ? { store, member } : undefined;
  }

  private ifAffordable(rule: Rule, pay: readonly Transfer[], write: () => void): void {
    const { b } = this.model;
    const canPay = pay.map(({ store, member }) => {
      // Entries that name one member add up.
      const asked = b.sum(
        pay
          .filter((other) => other.store === store)
          .map((other) =>
            select(other.member === member ? 1 : equal(other.member, member), other.amount, 0),
          ),
      );
      const isShort = b.let(
        less(store.place(member), subtract(asked, max(EPSILON, multiply(1e-12, asked)))),
      );
      b.note(
        { kind: "cannot-pay", rule: rule.id, members: store.members },
        [member, store.place(member), asked],
        isShort,
      );
      return not(isShort);
    });
    b.when(and(...canPay), write);
  }
}
