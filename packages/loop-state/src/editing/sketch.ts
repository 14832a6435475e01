import { baseOf, type Expression } from "../expression/syntax.ts";
import { type Graph, inspect } from "../graph/load.ts";
import type { Activation } from "../graph/plan.ts";
import { expand } from "../model/expand.ts";
import { isShortForm } from "../model/load.ts";
import { type Amount, type Statement, statementsOf } from "../rules/script.ts";

/** A parsed model as far as it can be read, whatever its problems. It is to be drawn, never run. */
export function sketchOf(json: unknown): Graph {
  if (!isShortForm(json)) return inspect(json, (problem) => problem).graph;
  const { document, origin } = expand(json);
  return inspect(document, (problem) => ({
    ...problem,
    path: problem.path && origin(problem.path),
  })).graph;
}

/** What a rule does to a Pool, a family or another rule. */
export interface Effect {
  readonly kind: "takes" | "adds" | "sets" | "runs";
  readonly target: string;
  /** The amount, or the change, as it is written. */
  readonly text: string;
}

export interface RuleSketch {
  readonly id: string;
  readonly label: string;
  readonly activation: Activation;
  /** When it takes its turn, such as `every week` and `if level < 60`. */
  readonly conditions: readonly string[];
  readonly effects: readonly Effect[];
}

function effectOn(kind: Effect["kind"], target: Expression, text: string): Effect[] {
  const base = baseOf(target);
  return base ? [{ kind, target: base.id, text: text.trim() }] : [];
}

function effectsOf(statement: Statement): Effect[] {
  if (statement.kind === "run") return effectOn("runs", statement.rule, "");
  if (statement.kind === "reset")
    return statement.targets.flatMap((target) => effectOn("sets", target, "reset"));
  if (statement.kind !== "change") return [];
  const { text, target, operator } = statement;
  const change = text.slice(text.indexOf(operator, target.end));
  return operator === "+=" || operator === "-="
    ? effectOn(operator === "+=" ? "adds" : "takes", target, change.slice(2))
    : effectOn("sets", target, change);
}

/** The rules in the order of their turns, each with what it touches. */
export function rulesOf({ plan }: Graph): RuleSketch[] {
  const amounts = (kind: Effect["kind"], list: readonly Amount[]): Effect[] =>
    list.flatMap(({ target, amount }) => effectOn(kind, target.body, amount.text));
  return Array.from(plan.script.rules.values(), (rule) => ({
    id: rule.id,
    label: rule.label,
    activation: rule.activation,
    conditions: Object.entries({ every: rule.every, for: rule.each, if: rule.test }).flatMap(
      ([word, written]) => (written ? `${word} ${written.text}` : []),
    ),
    effects: [
      ...amounts("takes", rule.pay),
      ...amounts("adds", rule.gain),
      ...statementsOf(rule.block).flatMap(effectsOf),
    ],
  }));
}
