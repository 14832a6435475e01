// What only lowering can find in a model's texts: unknown names, and values of the wrong kind.
import { type Problem, quote } from "@tickwork/documents";
import { dependencyOrder } from "../collections.ts";
import { Lowering } from "../lowering/lowering.ts";
import { Scope } from "../lowering/scope.ts";
import { runsOf } from "../rules/script.ts";
import type { Plan } from "./plan.ts";

export interface Checked {
  /** In rules, traits and starting values. They refuse the model. */
  readonly errors: readonly Problem[];
  /** In Registers, flows and conditions. They stop a run that needs the expression. */
  readonly faults: readonly Problem[];
  /** The ids of each family's members. */
  readonly members: ReadonlyMap<string, readonly string[]>;
  /** The cells of tables that a family's set reads, by id. */
  readonly frozen: ReadonlySet<string>;
}

export function checkPlan(plan: Plan): Checked {
  const model = new Lowering(
    { plan, parameterValues: plan.parameters.map(() => 0) },
    { purpose: "check" },
  );
  model.lowerTraits();
  model.lowerSetup();
  model.registers.check();
  const flows = plan.edges.flatMap(({ flow }) => (flow.kind === "formula" ? flow.formula : []));
  for (const formula of [...flows, ...plan.actors.flatMap(({ condition }) => condition ?? [])])
    new Scope(model, "diagram").number(formula);
  const rules = [...plan.script.rules.values()];
  for (const rule of rules) model.rules.turn(rule);

  const { cyclic } = dependencyOrder(rules, (rule) =>
    runsOf(rule).flatMap((id) => plan.script.rules.get(id) ?? []),
  );
  const circles = [...cyclic].map(({ id, path }) => ({
    code: "rule-cycle" as const,
    message: `${quote(id)} runs itself, directly or through other rules. To do something again and again, use "activation: repeat".`,
    path,
  }));
  // A text is lowered once for each way to reach it, and finds the same problems each time.
  const found = [
    ...new Map(model.problems.map((each) => [JSON.stringify(each.problem), each])).values(),
  ];
  const where = (isInDiagram: boolean): Problem[] =>
    found.filter((each) => each.isInDiagram === isInDiagram).map(({ problem }) => problem);
  return {
    errors: [...where(false), ...circles],
    faults: where(true),
    members: new Map([
      ...plan.families.map((family) => [family.id, model.pool(family).members] as const),
      ...plan.registers.flatMap((register) =>
        register.each ? [[register.id, model.registers.members(register)] as const] : [],
      ),
    ]),
    frozen: model.frozen,
  };
}
