// How each slot is held. Runs go side by side in the lanes of vectors, but only what luck can
// reach needs a vector: the rest is worked out once for all the lanes.
import { TESTS } from "../program/operations.ts";
import type { Optimised } from "../program/optimise.ts";
import {
  type Block,
  type Expr,
  eachOperation,
  eachStatement,
  isConstant,
  type Statement,
  setsSlot,
} from "../program/program.ts";
import { fitsInt32 } from "../program/ranges.ts";
import { eachRead, reachedByLuck } from "../program/slice.ts";

/** In a vector, a test is a mask of all ones or all zeros. */
export type Kind = "test" | "int" | "real";

export interface Shape {
  readonly kind: Kind;
  /** It can differ from lane to lane. */
  readonly varying: boolean;
}

export function kindOfConstant(value: number): Kind {
  return Number.isInteger(value) && Math.abs(value) < 2 ** 31 ? "int" : "real";
}

/** For `slot = slot + by` and the like. */
export function changeOf(
  slot: number,
  expr: Expr,
): { op: "add" | "subtract" | "or"; by: Expr } | undefined {
  if (isConstant(expr) || (expr.op !== "add" && expr.op !== "subtract" && expr.op !== "or"))
    return undefined;
  const [own, by] = expr.args;
  return !isConstant(own) && own.ref === slot ? { op: expr.op, by } : undefined;
}

/** On the benchmarks' models, lanes win until their guessed cost is this many times that of one. */
const LANES_MARGIN = 1.6;
const BRANCHLESS_SIZE = 8;
/**
 * With eight lanes the processor works on one vector while it waits for the other. That pays only
 * while all variables fit in its registers.
 */
const WIDE_VARIABLES_MAX = 6;

/** A chain of values that luck reaches one by one is not worth following further. */
const PASSES_MAX = 50;

export class Shapes {
  readonly kinds: Kind[];
  readonly cellKinds: ("int" | "real")[];
  /** By slot, the innermost block that holds all its uses, and how deep that lies. */
  readonly homes: { block: Block; depth: number }[] = [];
  readonly varyingArrays = new Set<number>();
  /** The slots that are set in several places. */
  readonly variables = new Set<number>();
  /** With one lane, the `if`s that are cheaper to work through than to guess wrongly. */
  readonly branchless = new Set<Statement>();
  /** False if the runs do something that lanes cannot do together. */
  fitsLanes = true;
  private readonly varyingSlots = new Set<number>();
  private readonly program: Optimised;

  constructor(program: Optimised, lanes: number) {
    this.program = program;
    this.kinds = program.ranges.map((range) => (fitsInt32(range) ? "int" : "real"));
    this.cellKinds = program.cellRanges.map((range) => (fitsInt32(range) ? "int" : "real"));
    this.findTests();
    this.findHomes(program.body, []);
    if (lanes === 1)
      for (const each of reachedByLuck(program.body))
        if (this.needsNoBranch(each)) this.branchless.add(each);
    for (let pass = 0, known = -1; lanes > 1 && known < this.varyingCount; pass++) {
      known = this.varyingCount;
      this.findVarying(program.body, 0, -1);
      if (pass > PASSES_MAX) this.fitsLanes = false;
      if (!this.fitsLanes) break;
    }
  }

  private get varyingCount(): number {
    return this.varyingSlots.size + this.varyingArrays.size;
  }

  of(slot: number): Shape {
    return { kind: this.kinds[slot], varying: this.varyingSlots.has(slot) };
  }

  /** The bytes of one of the array's cells, for one lane. */
  cellSize(array: number): number {
    return this.cellKinds[array] === "int" ? 4 : 8;
  }

  varies = (expr: Expr): boolean => {
    if (isConstant(expr)) return false;
    if (expr.op === "slot") return this.varyingSlots.has(expr.ref);
    if (expr.op === "load" && this.varyingArrays.has(expr.ref)) return true;
    return expr.op === "random" || expr.args.some(this.varies);
  };

  /** A slot that is only ever 0 or 1 is a test, unless arithmetic makes it. */
  private findTests(): void {
    const { ranges, body } = this.program;
    const [numbers, seen] = [new Set<number>(), new Set<number>()];
    eachStatement(body, (each) => {
      if (!setsSlot(each)) return;
      (seen.has(each.ref) ? this.variables : seen).add(each.ref);
      const [value] = each.args;
      const isTest =
        each.op === "set" &&
        (isConstant(value) || TESTS.has(value.op) || value.op === "slot" || value.op === "select");
      if (!isTest) numbers.add(each.ref);
    });
    for (const [slot, { low, high }] of ranges.entries())
      if (this.kinds[slot] === "int" && low >= 0 && high <= 1 && !numbers.has(slot))
        this.kinds[slot] = "test";
  }

  private findHomes(block: Block, path: Block[]): void {
    path.push(block);
    const use = (slot: number): void => {
      if (slot < 0) return;
      const home = this.homes[slot];
      if (!home) this.homes[slot] = { block, depth: path.length - 1 };
      // A slot is set before it is read, so an earlier use lies in a block that is still open.
      else if (path[home.depth] !== home.block) this.homes[slot] = { block: path[0], depth: 0 };
    };
    for (const each of block) {
      eachRead(each, use);
      if (setsSlot(each)) use(each.ref);
      for (const inner of each.blocks) this.findHomes(inner, path);
    }
    path.pop();
  }

  /** `masked` is the depth of the innermost block that only some lanes enter. */
  private findVarying(block: Block, depth: number, masked: number): void {
    for (const each of block) {
      const { op, ref, args, blocks } = each;
      const varies = args.some(this.varies);
      if (op === "set" && (varies || masked > this.homes[ref].depth)) this.varyingSlots.add(ref);
      if (op === "store" && (varies || masked >= 0)) this.varyingArrays.add(ref);
      if (!this.canShareLanes(each)) this.fitsLanes = false;
      for (const inner of blocks) this.findVarying(inner, depth + 1, varies ? depth + 1 : masked);
    }
  }

  /** Whether both sides of an `if` are short, and safe to work out whichever is taken. */
  private needsNoBranch({ op, blocks }: Statement): boolean {
    const { ranges, arrays } = this.program;
    const rangeOf = (expr: Expr): { low: number; high: number } =>
      isConstant(expr) ? { low: expr, high: expr } : ranges[expr.ref];
    const isSafe = ({ op, ref, args: [value] }: Statement): boolean => {
      if (op !== "set") return false;
      if (this.variables.has(ref) && this.kinds[ref] === "real") {
        const by = changeOf(ref, value)?.by;
        return (
          by !== undefined &&
          Number.isFinite(rangeOf(by).high - rangeOf(by).low) &&
          !ranges[ref].mayBeNaN
        );
      }
      if (isConstant(value) || value.op !== "load")
        return isConstant(value) || value.op !== "random";
      // Only an index that was worked out before the test is sure to lie in its range.
      const [index] = value.args;
      return (
        rangeOf(index).low >= 0 &&
        rangeOf(index).high < arrays[value.ref].length &&
        !inside.some((each) => !isConstant(index) && each.ref === index.ref && !isTableLoad(each))
      );
    };
    const isTableLoad = ({ args: [value] }: Statement): boolean =>
      !isConstant(value) && value.op === "load" && arrays[value.ref].values !== undefined;
    const inside = blocks.flat();
    return op === "if" && inside.length <= BRANCHLESS_SIZE && inside.every(isSafe);
  }

  bestLanes(): number {
    const { body } = this.program;
    if (this.cost(body, 4) >= LANES_MARGIN * this.cost(body, 1)) return 1;
    const lasting = [...this.variables].filter(
      (slot) => this.homes[slot]?.depth === 0 && this.varyingSlots.has(slot),
    );
    return lasting.length <= WIDE_VARIABLES_MAX &&
      !body.some(({ op, args }) => op === "loop" && args.some(this.varies))
      ? 8
      : 4;
  }

  private canShareLanes({ op, args }: Statement): boolean {
    let can = !((op === "store" || op === "output") && this.varies(args[0]));
    eachOperation(args, (operation) => {
      const { ref } = operation;
      if (operation.op === "load" && this.varyingArrays.has(ref))
        can &&= !this.varies(operation.args[0]);
      // Loop Studio's key is text, whose length would differ from lane to lane.
      if (operation.op === "random" && this.program.sites[ref].generator === "loop-studio")
        can &&= !operation.args.some(this.varies);
    });
    return can;
  }

  /**
   * A guess at the work for one run, in operations. Lanes take every branch that any of them
   * takes, and stay in a loop for as long as the last of them does.
   */
  cost(block: Block, lanes: number): number {
    let total = 0;
    for (const { op, ref, args, blocks } of block) {
      const costs = blocks.map((inner) => this.cost(inner, lanes));
      const sum = costs.reduce((a, b) => a + b, 0);
      const diverges = args.some(this.varies);
      if (op === "loop") total += sum * (diverges && lanes > 1 ? 17 : 10);
      else if (blocks.length > 0 && diverges && lanes > 1)
        total += (sum + blocks.length) * (op === "switch" ? 0.6 : 1);
      // A branch that luck decides is one that the processor will often guess wrongly.
      else if (blocks.length > 0) total += sum / blocks.length + (diverges ? 4 : 1 / lanes);
      else {
        const [value] = args;
        const size = op === "set" && !isConstant(value) && value?.op === "random" ? 20 : 1;
        const isWide = op === "set" && this.kinds[ref] === "real";
        total += lanes === 1 ? size : diverges ? size * (isWide ? 0.6 : 0.3) : size / lanes;
      }
    }
    return total;
  }
}
