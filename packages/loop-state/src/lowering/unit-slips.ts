// `day` is how many steps a day lasts, but `if: day >= 3` is meant as the number of the day. It
// would run without complaint and never be true, so such uses are refused.
import { quote } from "@tickwork/documents";
import { type Application, type Expression, isComparison, partsOf } from "../expression/syntax.ts";
import type { Scope } from "./scope.ts";

/** For each function, the operand that would count the days. */
const COUNTING: Record<string, number> = {
  "[]": 1,
  lookup: 1,
  interpolate: 1,
  mod: 0,
  "^": 1,
  pow: 1,
};

export function refuseUnitAsClock(scope: Scope, { name, operands }: Application): void {
  const { model } = scope;
  const { units } = model;
  const isFixed = (side: Expression): boolean =>
    partsOf(side).every((part) =>
      part.type === "reference" ? model.isFixed(part.id) : part.type === "number",
    );
  const suspects = isComparison(name)
    ? operands.filter((_, i) => isFixed(operands[1 - i]))
    : Object.hasOwn(COUNTING, name)
      ? [operands[COUNTING[name]]]
      : [];
  const unit = suspects.find((each) => each?.type === "reference" && units.has(each.id));
  if (unit?.type !== "reference") return;
  const clock = units.get(unit.id) === 1 ? "step()" : `ceil(step() / ${unit.id})`;
  scope.refuse(
    unit,
    `${quote(unit.id)} is how many steps one lasts, and never changes. For the number of the current one, write ${clock}. For its length, write 1 * ${unit.id}.`,
  );
}
