// An interactive rule's actions: one attempt, for the element that the player names if it has any.
import { callsOf, DRAWS, partsOf } from "../expression/syntax.ts";
import type { Lowering } from "../lowering/lowering.ts";
import { Scope } from "../lowering/scope.ts";
import { type Domain, elementOf } from "../lowering/values.ts";
import { and, atLeast, less, subtract } from "../program/operations.ts";
import type { Block, Expr, Operation } from "../program/program.ts";
import type { Rule, Term } from "../rules/script.ts";
import type { ActionProgram } from "../runtime/program.ts";

const draws = (term: Pick<Term, "body"> | undefined): boolean =>
  term !== undefined && callsOf(term.body, Object.keys(DRAWS)).length > 0;

/** The rule without the parts of its test and price that luck decides. */
function certainPart(rule: Rule): Rule {
  const { each, test, choice } = rule;
  const isDrawn =
    choice !== undefined &&
    (choice.way === "random" || [choice, test, each && { body: each.set }].some(draws));
  const readsElement = ({ body }: Term): boolean =>
    partsOf(body).some((part) => part.type === "reference" && part.id.split(".")[0] === each?.name);
  const isCertain = (term: Term): boolean => !draws(term) && !(isDrawn && readsElement(term));
  return {
    ...rule,
    ...(isDrawn && { each: undefined, choice: undefined }),
    test: test && isCertain(test) ? test : undefined,
    pay: rule.pay.filter(({ target, amount }) => isCertain(target) && isCertain(amount)),
  };
}

const firstOf = (domain: Domain): Expr => (domain.table ? 0 : domain.first);

function actionOf(model: Lowering, rule: Rule, element: Operation): ActionProgram {
  const { b, rules } = model;
  const { id, label } = rule;
  const isNamed = rule.each !== undefined && !rule.choice;
  const domainNow = (): Domain => rules.domainOf(new Scope(model, "rule"), rule) as Domain;
  const attempt = (tried: Rule, isPreview: boolean): Block =>
    b.block(() => {
      rules.startCounting();
      if (!isNamed) return void rules.attempt(tried, undefined, isPreview);
      const domain = domainNow();
      const index = b.let(subtract(element, firstOf(domain)));
      b.when(
        and(atLeast(index, 0), less(index, domain.count)),
        () => rules.attempt(tried, elementOf(domain, index), isPreview),
        () => b.note({ kind: "refused", rule: id, code: "not-allowed", message: "not on offer" }),
      );
    });
  const certain = certainPart(rule);
  const action = {
    id,
    label,
    attempt: attempt(rule, false),
    preview: attempt(certain, true),
    dependsOnLuck:
      certain.choice !== rule.choice ||
      certain.test !== rule.test ||
      certain.pay.length < rule.pay.length,
  };
  if (!isNamed) return action;
  let names: readonly (string | number)[] | undefined;
  const range = b.block(() => {
    const domain = domainNow();
    names = domain.table?.table.keys;
    b.output(0, firstOf(domain));
    b.output(1, domain.count);
  });
  return { ...action, elements: { names, range } };
}

/**
 * With `choose: lowest` or `highest`, the player may leave the choice to the rule or make it. What
 * luck picks, the player cannot name.
 */
export function ruleActions(model: Lowering, rule: Rule, element: Operation): ActionProgram[] {
  const { each, choice } = rule;
  const mayName = each && !draws({ body: each.set }) && choice?.way !== "random" && !draws(choice);
  const forms = [
    ...(!each || choice ? [rule] : []),
    ...(mayName ? [{ ...rule, choice: undefined }] : []),
  ];
  return forms.map((form) => actionOf(model, form, element));
}
