// What a statement reads and writes, and from that, the part of a program that its results need.
import {
  type Block,
  contains,
  eachOperation,
  eachStatement,
  type Statement,
  setsSlot,
  statement,
} from "./program.ts";

/** Slots are numbered from 0 up, and arrays from -1 down. */
export type Place = number;

export const placeOfArray = (array: number): Place => -1 - array;

/** Not counting the statements inside it. */
export function eachRead({ args, draw }: Statement, visit: (place: Place) => void): void {
  eachOperation(args, ({ op, ref }) => {
    if (op === "slot") visit(ref);
    else if (op === "load") visit(placeOfArray(ref));
  });
  for (const array of draw ? [draw.array, draw.memory] : [])
    if (array !== undefined) visit(placeOfArray(array));
}

export function writeOf(each: Statement): Place | undefined {
  return setsSlot(each) ? each.ref : each.op === "store" ? placeOfArray(each.ref) : undefined;
}

/** Keeps the statements that `isResult` names, all that they depend on, and all that sets `kept`. */
export function slice(
  block: Block,
  isResult: (statement: Statement) => boolean,
  kept: Iterable<Place> = [],
): Block {
  const parents = new Map<Statement, Statement | undefined>();
  const writers = new Map<Place, Statement[]>();
  const pending: Statement[] = [];
  const index = (inner: Block, parent?: Statement): void => {
    for (const each of inner) {
      parents.set(each, parent);
      if (isResult(each)) pending.push(each);
      const place = writeOf(each);
      if (place !== undefined) writers.get(place)?.push(each) ?? writers.set(place, [each]);
      for (const nested of each.blocks) index(nested, each);
    }
  };
  index(block);

  const needed = new Set<Statement>();
  const need = (place: Place): void => {
    for (const writer of writers.get(place) ?? []) pending.push(writer);
    writers.delete(place);
  };
  for (const place of kept) need(place);
  for (let each = pending.pop(); each; each = pending.pop()) {
    if (needed.has(each)) continue;
    needed.add(each);
    eachRead(each, need);
    const parent = parents.get(each);
    if (parent) pending.push(parent);
  }
  const prune = (inner: Block): Block =>
    inner
      .filter((each) => needed.has(each))
      .map((each) => (each.blocks.length > 0 ? { ...each, blocks: each.blocks.map(prune) } : each));
  return prune(block);
}

export const isOutput = ({ op }: Statement): boolean => op === "output";

/** Whatever a user is told of. */
export const isReported = ({ op }: Statement): boolean =>
  op === "output" || op === "fault" || op === "warn" || op === "note";

function draws({ op, args }: Statement): boolean {
  let found = op === "draw";
  eachOperation(args, (operation) => {
    found ||= operation.op === "random";
  });
  return found;
}

export function hasLuck(block: Block): boolean {
  return contains(block, draws);
}

/** The statements whose running or result some draw can change. */
export function reachedByLuck(block: Block, isDraw = draws): Set<Statement> {
  const readers = new Map<Place, Statement[]>();
  const reached = new Set<Statement>();
  eachStatement(block, (each) => {
    if (isDraw(each)) reached.add(each);
    eachRead(each, (place) => readers.get(place)?.push(each) ?? readers.set(place, [each]));
  });
  for (const each of reached) {
    const place = writeOf(each) ?? Number.NaN;
    for (const next of [readers.get(place) ?? [], ...each.blocks].flat()) reached.add(next);
    readers.delete(place);
  }
  return reached;
}

/** The block without its notes, and with each draw as the code that samples it, or as the distribution alone. */
export function withDraws(block: Block, as: "samples" | "distributions"): Block {
  return block.flatMap((each): Block => {
    if (each.op === "note") return [];
    if (each.op === "draw")
      return as === "samples" ? withDraws(each.blocks[0], as) : [{ ...each, blocks: [] }];
    // A fault's arguments are only for its message, which comes from a run that has the notes.
    if (each.op === "fault" && as === "samples") return [statement("fault", each.ref)];
    if (each.blocks.length === 0) return [each];
    return [{ ...each, blocks: each.blocks.map((inner) => withDraws(inner, as)) }];
  });
}
