// Statements as instructions. Where lanes can take different branches, each branch runs under a
// mask, and a slot keeps its old value in the lanes that the mask leaves out.
import type { Optimised } from "../program/optimise.ts";
import {
  type Block,
  contains,
  type Expr,
  eachStatement,
  isConstant,
  type Statement,
  setsSlot,
} from "../program/program.ts";
import { eachRead } from "../program/slice.ts";
import { Code, TYPE } from "./encoding.ts";
import type { Memory } from "./memory.ts";
import { type Operand, Operands } from "./operands.ts";
import { type OutputLayout, output } from "./outputs.ts";
import { random } from "./random.ts";
import { changeOf, type Kind, type Shapes } from "./shapes.ts";
import { isCall, sizeOf } from "./split.ts";
import { inLocals, inMemory, Scratch, type Storage } from "./storage.ts";

/** What the functions of one module share. */
export interface Module {
  readonly program: Optimised;
  readonly shapes: Shapes;
  readonly lanes: number;
  readonly layout: OutputLayout;
  readonly memory: Memory;
  readonly functions: Code[];
  /** The addresses of the slots that several functions use. */
  readonly shared: ReadonlyMap<number, number>;
  readonly addresses: {
    readonly arrays: readonly number[];
    /** The current runs' three keys, each for all lanes. */
    readonly keys: number;
    /** Loop Studio's hash up to the step's last digit for all lanes, and then those digits' number. */
    readonly tens: number;
    /** Room for a value that nothing reads. */
    readonly discard: number;
    readonly warnings: number;
  };
}

/** The lanes that take part, and how deep the block lies that narrowed them last. */
interface Mask {
  readonly lanes: Storage;
  readonly depth: number;
}

/** A longer branch is skipped when no lane takes it. A shorter one costs less than the test. */
const UNTESTED_SIZE = 16;

export class FunctionWriter {
  readonly operands: Operands;
  private readonly module: Module;
  private readonly code: Code;
  private readonly scratch: Scratch;
  private readonly slots = new Map<number, Storage>();
  /** By depth, the slots whose locals are free again when that block ends. */
  private readonly owned: number[][] = [];
  /** What else is known of a slot that is set once, and kept in locals. */
  private readonly extras = new Map<
    number,
    Pick<Operand, "opposite" | "words"> & { held: Storage[] }
  >();
  /** The slots whose value V8 is still free to work out later. */
  private readonly movable = new Set<number>();
  /** For each slot that is set once to another such slot plus 1, that other slot. */
  private readonly successors = new Map<number, number>();
  /** The variables that are sure to hold 0 in all lanes at this point. */
  private readonly zeros = new Set<number>();
  private mask: Mask | undefined;

  constructor(module: Module, code: Code) {
    this.module = module;
    this.code = code;
    this.operands = new Operands(
      code,
      module.memory,
      module.lanes,
      module.addresses.discard,
      module.functions.length === 0,
    );
    this.scratch = new Scratch(this.operands);
    module.functions.push(code);
  }

  block(block: Block, depth: number): void {
    for (const each of block) {
      this.statement(each, depth);
      this.scratch.release();
    }
    for (const slot of this.owned[depth]?.splice(0) ?? []) {
      this.movable.delete(slot);
      this.zeros.delete(slot);
      for (const each of [this.slots.get(slot), ...(this.extras.get(slot)?.held ?? [])])
        each?.release();
    }
  }

  private slot(slot: number): Storage {
    const known = this.slots.get(slot);
    if (known) return known;
    const { shapes, shared } = this.module;
    const address = shared.get(slot);
    const storage =
      address === undefined
        ? inLocals(this.operands, shapes.of(slot))
        : inMemory(this.operands, shapes.of(slot), address);
    this.slots.set(slot, storage);
    const { depth } = shapes.homes[slot];
    this.owned[depth] ??= [];
    this.owned[depth].push(slot);
    return storage;
  }

  private operand(expr: Expr, result: Kind = "real"): Operand {
    const { operands, module } = this;
    if (isConstant(expr)) return operands.constant(expr);
    const { op, ref } = expr;
    if (op === "slot") return { ...this.slot(ref), ...this.extras.get(ref) };
    const args = expr.args.map((each) => this.operand(each));
    if (op === "load") return args[0].varying ? this.gather(ref, args[0]) : this.cell(ref, args[0]);
    if (op === "select" && result === "int" && args[0].varying && this.isSuccessor(expr.args))
      return operands.apply("add", [args[2], operands.as(args[0], "test", true)], result);
    if (op !== "random") return operands.apply(op, args, result);
    const { lanes, program, addresses } = module;
    const keys = [0, 1, 2].map((which) =>
      inMemory(operands, { kind: "int", varying: lanes > 1 }, addresses.keys + 4 * lanes * which),
    );
    const counters = expr.args.map((each, i) => ({
      value: args[i],
      most: isConstant(each) ? each : program.ranges[each.ref].high,
    }));
    const tens = {
      hash: inMemory(operands, keys[2], addresses.tens),
      count: inMemory(operands, { kind: "int", varying: false }, addresses.tens + 4 * lanes),
    };
    return random({ operands, scratch: this.scratch, keys, tens }, program.sites[ref], counters);
  }

  /** Whether a `select` is `test ? x + 1 : x`. Adding the test takes fewer vector instructions. */
  private isSuccessor([, yes, no]: readonly Expr[]): boolean {
    return !isConstant(yes) && !isConstant(no) && this.successors.get(yes.ref) === no.ref;
  }

  private cell(array: number, index: Operand): Storage {
    const { shapes, lanes, addresses } = this.module;
    const varying = shapes.varyingArrays.has(array);
    const offset = this.operands.bits("mul", index, shapes.cellSize(array) * (varying ? lanes : 1));
    return inMemory(
      this.operands,
      { kind: shapes.cellKinds[array], varying },
      addresses.arrays[array],
      offset,
    );
  }

  private gather(array: number, index: Operand): Operand {
    const { operands, module } = this;
    const kind = module.shapes.cellKinds[array];
    // A lane that the mask leaves out may hold any index.
    const last = operands.constant(module.program.arrays[array].length - 1, "int", true);
    const safe = operands.instruction("i32x4.min_u", "int", [
      operands.as(index, "int", true),
      last,
    ]);
    return this.scratch.keep(
      operands.gather(module.addresses.arrays[array], operands.lanesOf(safe), kind),
    );
  }

  /** `home` is the depth of the block that the place belongs to. */
  private assign(place: Storage, value: Operand, home = -1): void {
    const { mask, operands } = this;
    if (!mask || mask.depth <= home) place.assign(value);
    else {
      const fitted = operands.as(value, place.kind, value.varying);
      place.assign(operands.select(mask.lanes, fitted, place, place.kind));
    }
  }

  private statement(each: Statement, depth: number): void {
    const { code, operands, module } = this;
    const { op, ref, blocks } = each;
    if (isCall(each)) {
      this.call(blocks[0], depth + 1);
      return;
    }
    if (op === "set") {
      this.set(ref, each.args[0], depth);
      return;
    }
    const [a, b] = each.args.map((arg) => this.operand(arg));
    if (op === "store") this.assign(this.cell(ref, a), b);
    else if (op === "output") {
      const assign = (place: Storage, value: Operand): void => this.assign(place, value);
      output({ operands, scratch: this.scratch, layout: module.layout, assign }, a, b, !this.mask);
    } else if (op === "warn")
      code
        .i32(0)
        .i32(1)
        .access("i32.store8", module.addresses.warnings + ref);
    // The caller makes such a run again on the interpreter, which has the words for it.
    else if (op === "fault") code.op("unreachable");
    else if (op === "loop") this.loop(each, a, b, depth + 1);
    else if (a.varying || module.shapes.branchless.has(each))
      this.maskedBranches(each, a, depth + 1);
    else if (op === "switch") this.switch(a, blocks, depth + 1);
    else {
      operands.as(a, "test", false).push(0);
      code.open("if");
      this.block(blocks[0], depth + 1);
      if (blocks[1].length > 0) code.op("else");
      this.block(blocks[1], depth + 1);
      code.op("end");
    }
  }

  private set(slot: number, expr: Expr, depth: number): void {
    const { mask, operands, module } = this;
    const { kinds, homes, variables } = module.shapes;
    const place = this.slot(slot);
    const isComputed =
      !isConstant(expr) && (expr.op === "slot" ? this.movable.has(expr.ref) : expr.op !== "load");
    if (isComputed && !module.shared.has(slot)) this.movable.add(slot);
    const change = changeOf(slot, expr);
    const isMasked = mask !== undefined && mask.depth > homes[slot].depth;
    const wasZero = this.zeros.delete(slot);
    if (expr === 0 && depth === homes[slot].depth) this.zeros.add(slot);
    if (!isConstant(expr) && expr.op === "add" && expr.args[1] === 1) {
      const [from] = expr.args;
      if (
        !isConstant(from) &&
        !variables.has(from.ref) &&
        !variables.has(slot) &&
        kinds[from.ref] === "int"
      )
        this.successors.set(slot, from.ref);
    }
    if (isMasked && change) {
      const by = operands.masked(this.operand(change.by), mask.lanes);
      place.assign(
        wasZero && change.op === "or" ? by : operands.apply(change.op, [place, by], kinds[slot]),
      );
      return;
    }
    const value = this.operand(expr, kinds[slot]);
    this.assign(place, value, homes[slot].depth);
    if (!value.varying || variables.has(slot) || module.shared.has(slot)) return;
    // The copies cost nothing: V8 drops whichever form of the value goes unused.
    const held: Storage[] = [];
    const keep = (part?: Operand): Operand | undefined => {
      if (!part) return part;
      held.push(inLocals(operands, part));
      held[held.length - 1].assign(part);
      return held[held.length - 1];
    };
    const { opposite, words } = value;
    this.extras.set(slot, {
      opposite: keep(opposite),
      words: words && { high: keep(words.high) as Operand, low: keep(words.low) },
      held,
    });
  }

  private switch(index: Operand, cases: readonly Block[], depth: number): void {
    const { code } = this;
    for (let i = 0; i <= cases.length; i++) code.open("block");
    this.operands.as(index, "int", false).push(0);
    code.table(Array.from({ length: cases.length + 1 }, (_, i) => i));
    for (const [i, block] of cases.entries()) {
      code.op("end");
      this.block(block, depth);
      code.op("br", cases.length - 1 - i);
    }
    code.op("end");
  }

  /** The current lanes in which the test holds. */
  private narrowed(test: Operand): Storage {
    const { operands, mask } = this;
    const lanes = inLocals(operands, {
      kind: "test",
      varying: test.varying || test.constant === 1 || mask?.lanes.varying === true,
    });
    lanes.assign(mask ? operands.apply("and", [mask.lanes, test], "test") : test);
    return lanes;
  }

  private under(lanes: Storage, block: Block, depth: number): void {
    const outer = this.mask;
    this.mask = { lanes, depth };
    this.block(block, depth);
    this.mask = outer;
  }

  private maskedBranches({ op, blocks }: Statement, on: Operand, depth: number): void {
    const { operands, code } = this;
    for (const [i, block] of blocks.entries()) {
      if (block.length === 0) continue;
      const test =
        op === "switch"
          ? operands.apply("equal", [on, operands.constant(i)], "test")
          : i === 0
            ? on
            : operands.apply("not", [on], "test");
      const lanes = this.narrowed(test);
      const isTested = lanes.varying && (sizeOf(block) > UNTESTED_SIZE || needsALane(block));
      if (isTested) operands.pushAny(lanes);
      if (isTested) code.open("if");
      this.under(lanes, block, depth);
      if (isTested) code.op("end");
      lanes.release();
    }
  }

  /**
   * V8 moves arithmetic down to where it is first needed, even into a loop, where it is then done in
   * every pass. Storing a value before the loop keeps its arithmetic there.
   */
  private pinInputs(body: Block): void {
    const inputs = new Set<number>();
    eachStatement(body, (each) => eachRead(each, (slot) => inputs.add(slot)));
    eachStatement(body, (each) => setsSlot(each) && inputs.delete(each.ref));
    for (const slot of inputs) {
      if (!this.movable.delete(slot)) continue;
      const value = this.slot(slot);
      inMemory(this.operands, value, this.module.addresses.discard).assign(value);
    }
  }

  private loop({ ref, blocks }: Statement, count: Operand, goesOn: Operand, depth: number): void {
    const { operands, code } = this;
    const index = this.slot(ref);
    const isUnder = operands.apply("less", [index, count], "test");
    const test = goesOn.constant === 1 ? isUnder : operands.apply("and", [isUnder, goesOn], "test");
    const lanes = test.varying ? this.narrowed(operands.constant(1)) : undefined;
    this.pinInputs(blocks[0]);
    this.zeros.clear();
    index.assign(operands.constant(0));
    code.open("loop");
    if (lanes) {
      lanes.assign(operands.apply("and", [lanes, test], "test"));
      operands.pushAny(lanes);
    } else test.push(0);
    code.open("if");
    if (lanes) this.under(lanes, blocks[0], depth);
    else this.block(blocks[0], depth);
    index.assign(operands.apply("add", [index, operands.constant(1)], index.kind));
    code.op("br", 1).op("end").op("end");
    lanes?.release();
  }

  private call(block: Block, depth: number): void {
    const { module, mask, operands } = this;
    const parts = Array.from({ length: mask ? operands.parts(mask.lanes) : 0 }, (_, part) => part);
    for (const part of parts) mask?.lanes.push(part);
    this.code.op("call", module.functions.length);
    const callee = new FunctionWriter(module, new Code(parts.map(() => TYPE.v128)));
    if (mask) callee.mask = { ...mask, lanes: inLocals(callee.operands, mask.lanes, parts) };
    callee.block(block, depth);
    this.zeros.clear();
  }
}

/** Whether the block does something that must not happen when no lane is in it. */
function needsALane(block: Block): boolean {
  return contains(block, ({ op, args: [value] }) =>
    op === "set"
      ? !isConstant(value) && (value.op === "load" || value.op === "random")
      : op !== "if" && op !== "switch",
  );
}
