// Runs a step program as it stands. It generates no code, so it works wherever JavaScript does:
// each block becomes a list of numbers, which one loop reads.
import type { Random } from "./luck.ts";
import { OPERATIONS } from "./operations.ts";
import {
  type Block,
  type Expr,
  eachOperation,
  eachStatement,
  isConstant,
  type Operator,
  type Statement,
  type Tables,
} from "./program.ts";

/** Thrown by a `fault` statement. Whoever runs the program puts it into words. */
export class Stop {
  readonly fault: number;
  readonly values: readonly number[];

  constructor(fault: number, values: readonly number[]) {
    this.fault = fault;
    this.values = values;
  }
}

/** An instruction is five numbers: one of these, then a target and three operands, which are addresses. */
const CODES = [
  "copy",
  "add",
  "subtract",
  "multiply",
  "less",
  "select",
  "not",
  "jump",
  "unless",
  "next",
  "load",
  "store",
  "switch",
  "random",
  "operate",
  "call",
] as const;
const WIDTH = 5;
const OPERATORS = Object.keys(OPERATIONS) as Operator[];
const OPERATE = Object.values(OPERATIONS);

/** No expression needs more intermediate values at once. */
const TEMPORARIES = 256;

export class Interpreter<Event = unknown> {
  /** The slots, the arrays, the constants, and room for intermediate values. */
  readonly memory: Float64Array;
  /** Where each array starts in `memory`. */
  readonly offsets: readonly number[];
  /** The warnings that have come up, by number. */
  readonly warned = new Set<number>();
  random: Random = () => 0;
  onNote: ((event: Event, values: number[]) => void) | undefined;
  onOutput: (column: number, value: number) => void = () => {};
  /** Gives the value of a `draw` statement that has no block to sample it with. */
  onDraw: (draw: Statement, args: number[]) => number = () => 0;
  private readonly events: readonly Event[];
  private readonly constants = new Map<number, number>();
  private readonly temporaries: number;

  /** It can run these blocks, and any part of them. */
  constructor({ slots, arrays, events }: Tables<Event>, blocks: readonly Block[]) {
    let size = slots;
    this.offsets = arrays.map(({ length }) => {
      size += length;
      return size - length;
    });
    let widest = 0;
    const gather = (args: readonly Expr[]): void => {
      widest = Math.max(widest, args.length);
      for (const arg of args)
        if (isConstant(arg) && !this.constants.has(arg)) this.constants.set(arg, size++);
    };
    gather([0, 1]);
    eachStatement(blocks.flat(), ({ args }) => {
      gather(args);
      eachOperation(args, (operation) => gather(operation.args));
    });
    this.temporaries = size;
    this.memory = new Float64Array(size + widest + TEMPORARIES);
    for (const [array, { values }] of arrays.entries())
      if (values) this.memory.set(values, this.offsets[array]);
    for (const [value, address] of this.constants) this.memory[address] = value;
    this.events = events;
  }

  /** A function that runs the block. */
  action(block: Block): () => void {
    const code: number[] = [];
    const calls: (() => void)[] = [];
    const emit = (name: (typeof CODES)[number], target = 0, a = 0, b = 0, c = 0): number =>
      code.push(CODES.indexOf(name), target, a, b, c) - WIDTH;
    const land = (jump: number): void => {
      code[jump + 1] = code.length;
    };
    /** The address of the value. What it takes to work out lies from `free` up. */
    const address = (expr: Expr, free: number, target = free): number => {
      if (isConstant(expr)) return this.constants.get(expr) as number;
      const { op, ref } = expr;
      if (op === "slot") return ref;
      const [a, b, c] = expr.args.map((arg, i) => address(arg, free + i));
      if (op === "load") emit(op, target, a, this.offsets[ref]);
      else if (op === "random") {
        emit(op, target, a, b, c);
        emit("jump", code.length + WIDTH, ref);
      } else if ((CODES as readonly string[]).includes(op)) emit(op as "add", target, a, b, c);
      else emit("operate", target, a, b, OPERATORS.indexOf(op));
      return target;
    };
    const write = (each: Statement): void => {
      const { op, ref, blocks } = each;
      if (op === "draw" && blocks.length > 0) return void blocks[0].forEach(write);
      const args = each.args.map((arg, i) =>
        address(arg, this.temporaries + i, op === "set" ? ref : undefined),
      );
      if (op === "set") {
        if (args[0] !== ref) emit("copy", ref, args[0]);
      } else if (op === "store") emit(op, this.offsets[ref], args[0], args[1]);
      else if (op === "if") {
        const skip = emit("unless", 0, args[0]);
        blocks[0].forEach(write);
        const done = blocks[1].length > 0 ? emit("jump") : undefined;
        land(skip);
        blocks[1].forEach(write);
        if (done !== undefined) land(done);
      } else if (op === "switch") {
        const exits = [emit(op, 0, args[0], blocks.length)];
        for (const [i, entry] of blocks.map(() => emit("jump")).entries()) {
          land(entry);
          blocks[i].forEach(write);
          exits.push(emit("jump"));
        }
        exits.forEach(land);
      } else if (op === "loop") {
        const [zero, one] = [0, 1].map((value) => address(value, 0));
        emit("copy", ref, zero);
        const top = emit("next", 0, ref, args[0], args[1]);
        blocks[0].forEach(write);
        emit("add", ref, ref, one);
        emit("jump", top);
        land(top);
      } else emit("call", calls.push(this.callOf(each, args)) - 1);
    };
    block.forEach(write);
    const instructions = Int32Array.from(code);
    return () => this.execute(instructions, calls);
  }

  /** A function that reads a constant or a slot. */
  reader(expr: Expr): () => number {
    return isConstant(expr) ? () => expr : () => this.memory[expr.ref];
  }

  private callOf(statement: Statement, args: readonly number[]): () => void {
    const { memory } = this;
    const { op, ref } = statement;
    // Adding 0 turns -0 into 0.
    const values = (): number[] => args.map((address) => memory[address] + 0);
    if (op === "note") return () => this.onNote?.(this.events[ref], values());
    if (op === "warn") return () => void this.warned.add(ref);
    if (op === "output") return () => this.onOutput(memory[args[0]], memory[args[1]] + 0);
    return () => {
      if (op === "fault") throw new Stop(ref, values());
      memory[ref] = this.onDraw(statement, values());
    };
  }

  /** The cases are in the order of `CODES`. Literal numbers let JavaScript engines use a jump table. */
  private execute(code: Int32Array, calls: readonly (() => void)[]): void {
    const m = this.memory;
    for (let at = 0; at < code.length; ) {
      const target = code[at + 1];
      const a = code[at + 2];
      const b = code[at + 3];
      const c = code[at + 4];
      at += WIDTH;
      // biome-ignore format: one line for each instruction
      switch (code[at - WIDTH]) {
        case 0: m[target] = m[a]; break;
        case 1: m[target] = m[a] + m[b]; break;
        case 2: m[target] = m[a] - m[b]; break;
        case 3: m[target] = m[a] * m[b]; break;
        case 4: m[target] = m[a] < m[b] ? 1 : 0; break;
        case 5: m[target] = m[a] !== 0 ? m[b] : m[c]; break;
        case 6: m[target] = 1 - m[a]; break;
        case 7: at = target; break;
        case 8: if (m[a] === 0) at = target; break;
        case 9: if (!(m[a] < m[b] && m[c] !== 0)) at = target; break;
        case 10: m[target] = m[b + m[a]]; break;
        case 11: m[target + m[a]] = m[b]; break;
        case 12: at = m[a] >= 0 && m[a] < b ? at + WIDTH * (m[a] | 0) : target; break;
        // The jump that follows only carries the site.
        case 13: m[target] = this.random(code[at + 2], m[a], m[b], m[c]); break;
        case 14: m[target] = OPERATE[c](m[a], m[b], 0); break;
        default: calls[target]();
      }
    }
  }
}
