import { type Block, type Statement, statement } from "../program/program.ts";

/** V8 takes more than proportionally long to optimise a function of many more statements. */
const FUNCTION_SIZE = 1000;
/** A smaller block is not worth a call. */
const CALL_SIZE = 20;

const sizes = new WeakMap<Statement, number>();

export function sizeOf(block: Block): number {
  let total = 0;
  for (const each of block) {
    if (each.blocks.length > 0 && !sizes.has(each))
      sizes.set(
        each,
        each.blocks.reduce((sum, inner) => sum + sizeOf(inner), 1),
      );
    total += each.blocks.length > 0 ? (sizes.get(each) as number) : 1;
  }
  return total;
}

/** `if 1`, which the optimiser never leaves in a program, marks a block that is a function. */
export const isCall = ({ op, args }: Statement): boolean => op === "if" && args[0] === 1;

/** Cuts a large program into functions. */
export function split(body: Block): Block {
  return sizeOf(body) > 3 * FUNCTION_SIZE ? inPieces(body) : body;
}

function inPieces(block: Block): Block {
  const pieces: Statement[] = [];
  let [open, size] = [[] as Statement[], 0];
  const close = (): void => {
    pieces.push(...(size > CALL_SIZE ? [statement("if", 0, [1], [open, []])] : open));
    [open, size] = [[], 0];
  };
  for (const each of block) {
    const own = sizeOf([each]);
    if (size + own > FUNCTION_SIZE) close();
    if (own > FUNCTION_SIZE) {
      pieces.push({ ...each, blocks: each.blocks.map(inPieces) });
      continue;
    }
    open.push(each);
    size += own;
  }
  close();
  return pieces;
}
