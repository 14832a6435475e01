import { own } from "../collections.ts";
import type { Scope } from "../turn/turn.ts";
import { callFault, FUNCTIONS } from "./functions.ts";
import type { Syntax } from "./parse.ts";
import { ROOTS, readPath } from "./paths.ts";
import {
  ARITHMETIC,
  COMPARISONS,
  ExpressionFault,
  isTrue,
  member,
  numeric,
  type Value,
} from "./values.ts";

/**
 * Goods that are not held count as 0, except in a condition that is only that count or compares it with
 * null. There they are null, as in PlotPlay, so that a price multiplier of a missing count gives nothing away.
 */
export type Use = "condition" | "value";

export type Evaluator = (scope: Scope) => Value;

/** Turns a tree into closures. No text of the game's ever becomes code. */
export function compile(syntax: Syntax, use: Use = "condition"): Evaluator {
  const testsForNull =
    syntax.kind === "compare" &&
    syntax.parts.some((part) => part.kind === "constant" && part.value === null);
  const parts = syntax.parts.map((part) => compile(part, testsForNull ? "condition" : "value"));
  const [first, second] = parts;
  const all = (scope: Scope): Value[] => parts.map((part) => part(scope));
  switch (syntax.kind) {
    case "constant": {
      const { value } = syntax;
      return () => value;
    }
    case "list":
      return all;
    case "or":
      return (scope) => parts.some((part) => isTrue(part(scope)));
    case "and":
      return (scope) => parts.every((part) => isTrue(part(scope)));
    case "not":
      return (scope) => !isTrue(first(scope));
    case "negate":
      return (scope) => -numeric(first(scope));
    case "member":
      return (scope) => member(first(scope), second(scope));
    case "arithmetic": {
      const operate = ARITHMETIC[syntax.operator];
      return (scope) => operate(numeric(first(scope)), numeric(second(scope)));
    }
    case "compare": {
      const tests = syntax.operators.map((operator) => COMPARISONS[operator]);
      return (scope) => {
        let left = first(scope);
        for (let i = 0; i < tests.length; i++) {
          const right = parts[i + 1](scope);
          if (!tests[i](left, right)) return false;
          left = right;
        }
        return true;
      };
    }
    case "path": {
      const root = own(ROOTS, syntax.name);
      const keys = syntax.parts.flatMap((key) => (key.kind === "constant" ? [key.value] : []));
      if (use === "value" && syntax.name === "inventory" && parts.length === 3)
        return (scope) => readPath(scope, root, all(scope)) ?? 0;
      if (keys.length === parts.length) return (scope) => readPath(scope, root, keys);
      return (scope) => readPath(scope, root, all(scope));
    }
    case "call": {
      const fault = callFault(syntax.name, parts.length);
      // Only the branch that is picked is worked out, so `if(n > 0, 10 / n, 0)` is safe.
      if (fault === undefined && syntax.name === "if")
        return (scope) => parts[isTrue(first(scope)) ? 1 : 2](scope);
      if (fault === undefined) {
        const { call } = FUNCTIONS[syntax.name];
        return (scope) => call(scope, all(scope));
      }
      return () => {
        throw new ExpressionFault(fault);
      };
    }
  }
}
