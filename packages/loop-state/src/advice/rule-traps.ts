// Rules and tables that are written as the language allows, but can do no good.
import { type Problem, quote } from "@tickwork/documents";
import { reachable } from "../collections.ts";
import {
  baseOf,
  callsOf,
  DRAWS,
  type Expression,
  referencesOf,
  TOTALS,
} from "../expression/syntax.ts";
import { isFault } from "../graph/formulas.ts";
import type { Graph } from "../graph/load.ts";
import type { Formula, Plan } from "../graph/plan.ts";
import { expressionsOf, type Rule, runsOf, statementsOf } from "../rules/script.ts";

export function ruleTraps({ plan, document }: Graph): Problem[] {
  const { rules, tables } = plan.script;
  if (rules.size + tables.size === 0) return [];
  const runBy = (rule: Rule): Rule[] => runsOf(rule).flatMap((id) => rules.get(id) ?? []);
  const used = reachable(
    [...rules.values()].filter(({ activation }) => activation !== "passive"),
    runBy,
  );
  const names = new Set(
    everyExpression(plan)
      .flatMap(referencesOf)
      .flatMap(({ id }) => [id, id.slice(0, id.lastIndexOf("."))]),
  );
  const inMetrics = new Set(
    JSON.stringify([document.report, document.expect, document.population]).match(
      /[\p{L}\p{N}_]+/gu,
    ),
  );
  // A name with a dot belongs to a banner, which the author did not write out.
  const isOwn = ({ id }: { id: string }): boolean => !id.includes(".");
  const unused = [...tables.values()].filter(
    (table) => isOwn(table) && !names.has(table.id) && !inMetrics.has(table.id),
  );
  const trapsIn = (rule: Rule): Problem[] => {
    const percent = [...rule.pay, ...rule.gain].find(({ amount }) =>
      /^\s*[\d.]+\s*%\s*$/.test(amount.text),
    );
    const messages = {
      "trap-percent-amount":
        percent &&
        `${percent.amount.text} is a plain number here, and no share of ${quote(percent.target.text)}. For a share, write ${percent.amount.text} * ${percent.target.text}.`,
      "trap-never-acts":
        !used.has(rule) &&
        `It is passive, and no rule runs it. Add "run ${rule.id}" to one, or make it automatic.`,
      "trap-endless-repeat":
        rule.activation === "repeat" &&
        !canStop(plan, rule, [...reachable([rule], runBy)]) &&
        'Once it fires it can never stop: it uses nothing up, and changes nothing that its "if" reads. Give it something to pay.',
    } satisfies { [Code in Problem["code"]]?: unknown };
    return Object.entries(messages).flatMap(([code, message]) =>
      message && !rule.allow.includes(code)
        ? {
            code: code as keyof typeof messages,
            message: `${quote(rule.id)}: ${message}`,
            path: rule.path,
          }
        : [],
    );
  };
  return [
    ...unused.map(({ id }) => ({
      code: "trap-unused-table" as const,
      message: `Nothing reads the table ${quote(id)}.`,
      path: ["tables", id],
    })),
    ...[...rules.values()].filter(isOwn).flatMap(trapsIn),
  ];
}

const bodiesOf = (formulas: readonly (Formula | number | undefined)[]): Expression[] =>
  formulas.flatMap((each) => (typeof each !== "object" || isFault(each.body) ? [] : each.body));

function everyExpression({
  script,
  registers,
  pools,
  families,
  actors,
  edges,
}: Plan): Expression[] {
  return [
    ...[...script.rules.values()].flatMap(expressionsOf),
    ...[...script.traits.values()].map(({ body }) => body),
    ...[...registers, ...families].flatMap(({ each }) => each?.set ?? []),
    ...bodiesOf([
      ...registers,
      ...[...pools, ...families].flatMap(({ initial, capacity }) => [initial, capacity]),
      ...actors.map(({ condition }) => condition),
      ...edges.map(({ flow }) => (flow.kind === "formula" ? flow.formula : undefined)),
    ]),
  ];
}

/** `acting` is the rule and all that it runs. */
function canStop(
  { nodes }: Plan,
  { test, choice, each, pay, gain }: Rule,
  acting: readonly Rule[],
): boolean {
  const statements = acting.flatMap(({ block }) => statementsOf(block));
  const targets = statements.flatMap((one) =>
    one.kind === "change" ? one.target : one.kind === "reset" ? one.targets : [],
  );
  const transfers = acting
    .flatMap((rule) => [...rule.pay, ...rule.gain])
    .map(({ target }) => target.body);
  const changed = new Set([...targets, ...transfers].map((target) => baseOf(target)?.id));
  const isPaidBack = ({ target, amount: { body } }: (typeof pay)[number]): boolean => {
    const back = gain.find((other) => other.target.text === target.text)?.amount.body;
    const isUntouched =
      acting.length === 1 &&
      !targets.some((other) => baseOf(other)?.id === baseOf(target.body)?.id);
    return (
      body.type === "number" &&
      body.value <= (back?.type === "number" && isUntouched ? back.value : 0)
    );
  };
  const deciding = reachable(
    [test?.body, choice?.body, choice && each?.set].flatMap((body) => body ?? []),
    (body) =>
      bodiesOf(
        referencesOf(body)
          .map(({ id }) => nodes.get(id))
          .filter((node) => node?.kind === "formula"),
      ),
  );
  return (
    !pay.every(isPaidBack) ||
    statements.some(({ kind }) => kind === "end") ||
    [...deciding].some(
      (body) =>
        callsOf(body, [...Object.keys(DRAWS), ...TOTALS]).length > 0 ||
        referencesOf(body).some(({ id }) => changed.has(id)),
    )
  );
}
