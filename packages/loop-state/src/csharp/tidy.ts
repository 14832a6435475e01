// Lowering names every part of an expression. This puts the parts back together, for people to read.
import { apply, OPERATIONS } from "../program/operations.ts";
import {
  type Block,
  type Expr,
  eachOperation,
  eachStatement,
  isConstant,
  type Operator,
  type Statement,
} from "../program/program.ts";
import { eachRead, type Place, placeOfArray, writeOf } from "../program/slice.ts";

/** An expression of more operations keeps its name. */
const SIZE_MAX = 12;

/** Writes a slot's value in the place of each read where that is the same. `slice` drops the rest. */
export function inlined(block: Block, lasting: ReadonlySet<Place>): Block {
  const [reads, writes] = [new Map<Place, number>(), new Map<Place | undefined, number>()];
  eachStatement(block, (each) => {
    eachRead(each, (place) => reads.set(place, (reads.get(place) ?? 0) + 1));
    writes.set(writeOf(each), (writes.get(writeOf(each)) ?? 0) + 1);
  });
  /** By slot, the expression that it still equals. `loops` is absent for one that costs nothing. */
  const known = new Map<Place, { value: Expr; loops?: number }>();
  const dependants = new Map<Place, Place[]>();
  const forget = (place: Place | undefined): void => {
    if (place === undefined) return;
    for (const slot of [place, ...(dependants.get(place) ?? [])]) known.delete(slot);
    dependants.delete(place);
  };
  const remember = (slot: Place, value: Expr, loops: number): void => {
    const inputs: Place[] = [];
    let size = 0;
    eachOperation([value], ({ op, ref }) => {
      size += op === "random" ? Infinity : 1;
      if (op === "slot" || op === "load") inputs.push(op === "slot" ? ref : placeOfArray(ref));
    });
    const isFree = size <= 1 && size === inputs.length;
    const isUsedOnce = reads.get(slot) === 1 && writes.get(slot) === 1 && size <= SIZE_MAX;
    if (lasting.has(slot) || inputs.includes(slot) || !(isFree || isUsedOnce)) return;
    known.set(slot, { value, loops: isFree ? undefined : loops });
    for (const input of inputs) dependants.get(input)?.push(slot) ?? dependants.set(input, [slot]);
  };
  const rewrite = (expr: Expr, loops: number): Expr => {
    if (isConstant(expr)) return expr;
    if (expr.op !== "slot") {
      const args = expr.args.map((arg) => rewrite(arg, loops));
      // Adding 0 turns -0 into 0, as the interpreter does with its constants.
      const folded = expr.op in OPERATIONS && apply(expr.op as Operator, ...args);
      return typeof folded === "number" ? folded + 0 : { ...expr, args };
    }
    const found = known.get(expr.ref);
    return found && (found.loops ?? loops) === loops ? found.value : expr;
  };
  const walk = (statements: Block, loops: number): Block => {
    const written = statements.flatMap((each): Statement | Block => {
      const isLoop = each.op === "loop";
      if (isLoop) eachStatement([each], (inner) => forget(writeOf(inner)));
      const args = isLoop ? each.args : each.args.map((arg) => rewrite(arg, loops));
      if (each.op === "if" && isConstant(args[0]))
        return walk(each.blocks[args[0] === 0 ? 1 : 0], loops);
      forget(writeOf(each));
      if (each.op === "set") remember(each.ref, args[0], loops);
      const blocks = each.blocks.map((inner) => walk(inner, loops + Number(isLoop)));
      return { ...each, args, blocks };
    });
    for (const each of statements) if (each.op === "set") known.delete(each.ref);
    return written;
  };
  return walk(block, 0);
}

/** The slots that cannot be local variables: read before they are set, or outside the block that set them. */
export function sharedSlots(methods: readonly Block[]): Set<number> {
  const shared = new Set<number>();
  const [seen, open] = [new Set<number>(), new Set<number>()];
  const walk = (block: Block, counter?: number): void => {
    const declared: number[] = [];
    const use = (slot: Place, mayDeclare = false): void => {
      if (slot < 0 || open.has(slot)) return;
      if (mayDeclare && !seen.has(slot) && open.add(slot)) declared.push(slot);
      else shared.add(slot);
      seen.add(slot);
    };
    if (counter !== undefined) use(counter, true);
    for (const each of block) {
      eachRead(each, (place) => use(place));
      if (each.op === "set") use(each.ref, true);
      for (const inner of each.blocks) walk(inner, each.op === "loop" ? each.ref : undefined);
    }
    for (const slot of declared) open.delete(slot);
  };
  for (const method of methods) walk(method);
  return shared;
}
