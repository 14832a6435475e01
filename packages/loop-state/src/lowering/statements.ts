// The statements under a rule's `do`.
import { ProblemError, quote } from "@tickwork/documents";
import { LIMITS } from "../limits.ts";
import { add, multiply, negate, not, subtract, truth } from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { type Block, type Rule, type Statement, statementsOf } from "../rules/script.ts";
import type { Lowering } from "./lowering.ts";
import { indexIn, refuseUnknown, targetOf } from "./members.ts";
import type { Rules } from "./rules.ts";
import { Scope } from "./scope.ts";
import { elementOf } from "./values.ts";

const CHANGES: Record<string, (before: Expr, value: Expr) => Expr> = {
  "=": (_, value) => value,
  "+=": add,
  "-=": subtract,
  "*=": multiply,
};

export class Statements {
  private readonly model: Lowering;
  private readonly rules: Rules;
  /** How many `run` statements lead to the one that is being lowered. */
  private depth = 0;

  constructor(model: Lowering, rules: Rules) {
    this.model = model;
    this.rules = rules;
  }

  private mayEnd(block: Block): boolean {
    return statementsOf(block).some(
      (each) =>
        each.kind === "end" ||
        (each.kind === "run" && this.rules.ending.has(this.rules.byId.get(each.rule.id) as Rule)),
    );
  }

  block(rule: Rule, outer: Scope, block: Block): void {
    const { b, ended } = this.model;
    let scope = outer;
    for (const [at, statement] of block.entries()) {
      if (statement.kind === "let")
        scope = scope.with(
          statement,
          scope.at(statement, [statement.value]).value(statement.value),
        );
      else this.statement(rule, scope, statement);
      if (!this.mayEnd([statement])) continue;
      b.when(not(ended), () => this.block(rule, scope, block.slice(at + 1)));
      return;
    }
  }

  private statement(
    rule: Rule,
    outer: Scope,
    statement: Exclude<Statement, { kind: "let" }>,
  ): void {
    const { model } = this;
    const { b } = model;
    switch (statement.kind) {
      case "change": {
        const scope = outer.at(statement, [statement.target, statement.value]);
        const target = this.rules.memberOf(scope, statement.target);
        const value = scope.numberOf(statement.value);
        const asked = { "+=": value, "-=": negate(value) }[statement.operator as string];
        target?.store.change(
          rule.id,
          target.member,
          (before) => CHANGES[statement.operator](before, value),
          asked,
        );
        return;
      }
      case "if": {
        const from = (at: number): void => {
          const { test, block = [] } = statement.branches[at] ?? {};
          b.when(
            test ? model.opaque(truth(outer.number(test))) : 1,
            () => this.block(rule, outer, block),
            () => from(at + 1),
          );
        };
        from(0);
        return;
      }
      case "for":
        this.rules.eachElement(
          this.rules.domainOf(outer, statement),
          this.mayEnd(statement.block),
          (element) => {
            this.rules.count(rule);
            this.block(rule, outer.with(statement.each, element), statement.block);
          },
        );
        return;
      case "reset":
        for (const target of statement.targets) {
          const { store, member } = targetOf(outer.at(statement, [target]), target) ?? {};
          const reset = (each: Expr): void =>
            store?.change(rule.id, each, () => store.initial(each));
          if (member === undefined) store?.eachMember(reset);
          else reset(member);
        }
        return;
      case "end":
        b.note({ kind: "ended", rule: rule.id });
        b.set(model.ended, 1);
        return;
      case "run":
        this.run(outer.at(statement, statement.key ? [statement.key] : []), statement);
    }
  }

  private run(scope: Scope, { rule: name, key, path }: Statement & { kind: "run" }): void {
    const { names, options } = this.model;
    const rule = this.rules.byId.get(name.id);
    if (!rule) {
      const written = scope.textOf(name);
      const banners = [...this.rules.byId.keys()].flatMap(
        (id) => /^(.*)\.pull$/.exec(id)?.[1] ?? [],
      );
      if (names.get(name.id)?.kind === "broken") return;
      if (banners.includes(written))
        scope.refuse(name, `the banner ${quote(written)} has no batch.`);
      else if (written !== name.id)
        scope.refuse(
          name,
          `there is no banner ${quote(written)}.${this.model.hints.about(written, () => banners)}`,
          "unknown-name",
        );
      else if (names.has(name.id)) scope.refuse(name, `${quote(name.id)} is no rule.`);
      else refuseUnknown(scope, name);
      return;
    }
    if (key ? !rule.each : rule.each && !rule.choice) {
      scope.refuse(
        name,
        key
          ? `${quote(rule.id)} has no "for", so it takes no [key].`
          : `${quote(rule.id)} has a "for", so say which element: run ${rule.id}[key].`,
      );
      return;
    }
    const domain = key && this.rules.domainOf(new Scope(this.model, "rule"), rule);
    const element = key && domain && elementOf(domain, indexIn(scope, domain, key, rule.id));
    // Each rule is checked on its own turn.
    if (options.purpose === "check") return;
    if (++this.depth > LIMITS.nesting)
      throw new ProblemError({
        code: "too-large",
        message: `Rules run rules more than ${LIMITS.nesting} deep here.`,
        path,
      });
    this.rules.attempt(rule, element);
    this.depth--;
  }
}
