// A counter is a slot that is only added to, and that nothing reads until the run is over. It
// need not tell states apart: each state carries a list of chances, one for each of its values.
import {
  type Block,
  type Expr,
  eachStatement,
  isConstant,
  type Statement,
} from "../program/program.ts";
import { eachRead, type Place } from "../program/slice.ts";

const isOverflowTest = (expr: Expr): boolean =>
  !isConstant(expr) && expr.op === "less" && expr.args[1] === Infinity;

/** The first of the candidates that is a counter in `block`, with the slots that hold it on its way. */
export function findCounter(block: Block, candidates: Iterable<Place>): Set<number> | undefined {
  const readers = new Map<Place, Statement[]>();
  const setters = new Map<number, Statement[]>();
  eachStatement(block, (each) => {
    eachRead(each, (place) => readers.get(place)?.push(each) ?? readers.set(place, [each]));
    if (each.op === "set") setters.get(each.ref)?.push(each) ?? setters.set(each.ref, [each]);
  });
  const counterFrom = (slot: number): Set<number> | undefined => {
    const slots = new Set([slot]);
    for (const each of slots) {
      for (const reader of readers.get(each) ?? []) {
        if (reader.op !== "set") return undefined;
        if (!isOverflowTest(reader.args[0])) slots.add(reader.ref);
      }
    }
    const holds = (expr: Expr): boolean =>
      !isConstant(expr) && expr.op === "slot" && slots.has(expr.ref);
    const passesOn = ({ args: [value] }: Statement): boolean => {
      if (isConstant(value)) return false;
      const pattern = value.args.map((arg) => Number(holds(arg))).join("");
      return (
        holds(value) ||
        ["add 10", "add 01", "subtract 10", "select 011"].includes(`${value.op} ${pattern}`)
      );
    };
    const outright = [...slots]
      .flatMap((each) => setters.get(each) ?? [])
      .filter((each) => !passesOn(each));
    const [start] = outright;
    return outright.length === 1 &&
      start.ref === slot &&
      block.includes(start) &&
      !holds(start.args[0]) &&
      isConstant(start.args[0])
      ? slots
      : undefined;
  };
  for (const place of candidates) {
    const found = place >= 0 ? counterFrom(place) : undefined;
    if (found) return found;
  }
  return undefined;
}
