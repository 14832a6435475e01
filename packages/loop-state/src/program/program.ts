// The step program: what a model does, in a few kinds of statement over numbered slots. A model
// is lowered to it once. The interpreter, the compiler and the exact solver know nothing else.
import type { Path, ProblemCode } from "@tickwork/documents";

/** Every value is a double. A test gives 1 or 0. `operations.ts` defines them all. */
export type Operator =
  | "add"
  | "subtract"
  | "multiply"
  | "divide"
  | "min"
  | "max"
  | "less"
  | "atMost"
  | "equal"
  | "and"
  | "or"
  | "not"
  | "select"
  | "abs"
  | "floor"
  | "sqrt"
  | "exponent"
  | "powerOfTwo";

/**
 * - `slot` reads slot `ref`.
 * - `load` reads array `ref` at `[index]`.
 * - `random` is the number in [0, 1) that site `ref` has for `[count, round, index]`.
 */
export interface Operation {
  readonly op: Operator | "slot" | "load" | "random";
  readonly ref: number;
  readonly args: readonly Expr[];
}

export type Expr = number | Operation;

/**
 * | `op`     | `ref` is  | `args`            | Does                                                  |
 * | -------- | --------- | ----------------- | ----------------------------------------------------- |
 * | `set`    | a slot    | value             |                                                       |
 * | `store`  | an array  | index, value      |                                                       |
 * | `if`     |           | test              | The first block, or else the second                   |
 * | `switch` |           | index             | That block, if there is one                           |
 * | `loop`   | a slot    | count, goes on    | The block, with the slot counting from 0              |
 * | `draw`   | a slot    | see `Draw`        | The block, which sets the slot from `random` numbers  |
 * | `note`   | an event  | what it shows     | Tells the interpreter's listener                      |
 * | `warn`   | a warning |                   | Records it, and carries on                            |
 * | `fault`  | a fault   | what it shows     | Stops the run                                         |
 * | `output` |           | column, value     | Gives a result of the run                             |
 *
 * A loop's arguments are constants or slots. The second may change, and is read before each pass.
 */
export interface Statement {
  readonly op:
    | "set"
    | "store"
    | "if"
    | "switch"
    | "loop"
    | "draw"
    | "note"
    | "warn"
    | "fault"
    | "output";
  readonly ref: number;
  readonly args: readonly Expr[];
  readonly blocks: readonly Block[];
  readonly draw?: Draw;
}

export type Block = readonly Statement[];

/**
 * What a `draw` statement samples, for the exact solver to list instead. Its arguments are:
 *
 * - `roll`: the chance of a 1.
 * - `dice`: how many, and their sides. The value is the sum of faces that count from 0.
 * - `branch`: a weight for each index.
 * - `pick`: how many weights there are, which lie as running totals in `array`.
 * - `binomial`: the trials and their chance.
 * - `other`: the least and the greatest value. The outcomes cannot be listed.
 */
export interface Draw {
  readonly kind: "roll" | "dice" | "branch" | "pick" | "binomial" | "other";
  readonly site: number;
  readonly array?: number;
  /**
   * For a `branch` that has the same luck for the same count: an array of three, in which the exact
   * solver remembers the last count and the bounds of its number. The count is the last argument.
   */
  readonly memory?: number;
}

/** A place that draws. Its luck depends on its name and the run alone. */
export interface Site {
  readonly elementId: string;
  readonly purpose: string;
  /** What `count` and `round` are: the step; the step and its round; or a count of draws. */
  readonly clock: "step" | "round" | "count";
  readonly generator: Generator;
}

export type Generator = "tickwork" | "loop-studio";

export interface ArraySpec {
  readonly length: number;
  /** A table has values, and no statement changes it. Other arrays are filled before they are read. */
  readonly values?: readonly number[];
  /** It holds nothing of use before its first cell is set, which starts each filling of it. */
  readonly isScratch?: boolean;
}

/** Text, with the place of each argument. `names` spells an argument that is an index. */
export type Wording = readonly (
  | string
  | { readonly arg: number; readonly names?: readonly (string | number)[] }
)[];

export interface Fault {
  readonly code: ProblemCode;
  readonly path?: Path;
  /** Where the failing part starts in the text at `path`, from 0. */
  readonly offset?: number;
  readonly isInKey?: boolean;
  readonly wording: Wording;
  /** The Register whose lack of a value this reports. The first argument is the member. */
  readonly register?: string;
}

/** The numbered things that statements refer to. */
export interface Tables<Event = unknown> {
  readonly slots: number;
  readonly arrays: readonly ArraySpec[];
  readonly sites: readonly Site[];
  readonly events: readonly Event[];
  readonly faults: readonly Fault[];
  readonly warnings: readonly { readonly code: ProblemCode; readonly id: string }[];
}

/** A program that makes a whole run from nothing, and gives its results with `output`. */
export interface Program extends Tables {
  readonly body: Block;
  readonly outputs: number;
}

/** A cell of a table. */
export interface Cell {
  readonly array: number;
  readonly index: number;
}

const NONE: readonly never[] = [];

export function statement(
  op: Statement["op"],
  ref: number,
  args: readonly Expr[] = NONE,
  blocks: readonly Block[] = NONE,
): Statement {
  return { op, ref, args, blocks };
}

export function slotOf(ref: number): Operation {
  return { op: "slot", ref, args: NONE };
}

export function load(array: number, index: Expr): Operation {
  return { op: "load", ref: array, args: [index] };
}

export function isConstant(expr: Expr): expr is number {
  return typeof expr === "number";
}

/** Visits each statement, before those inside it. */
export function eachStatement(block: Block, visit: (statement: Statement) => void): void {
  for (const each of block) {
    visit(each);
    for (const inner of each.blocks) eachStatement(inner, visit);
  }
}

export function eachOperation(exprs: readonly Expr[], visit: (operation: Operation) => void): void {
  for (const expr of exprs) {
    if (isConstant(expr)) continue;
    visit(expr);
    eachOperation(expr.args, visit);
  }
}

export function setsSlot({ op }: Statement): boolean {
  return op === "set" || op === "loop" || op === "draw";
}

export function contains(block: Block, test: (statement: Statement) => boolean): boolean {
  return block.some((each) => test(each) || each.blocks.some((inner) => contains(inner, test)));
}
