import { validate } from "@tickwork/documents";
import * as z from "zod";
import { Core } from "./core.ts";
import { type Fault, Trap } from "./fault.ts";
import type { QvmImage } from "./image.ts";
import type { Stop } from "./interpreter.ts";
import { QVM_LIMITS } from "./limits.ts";
import type { QvmMemory } from "./memory.ts";
import { OP, OPCODES } from "./opcodes.ts";
import { Tiers } from "./tiers.ts";

/** Answers a call. `argument(0)` is its first word; floats go in and out as their bits. */
export type HostFunction = (argument: (index: number) => number, memory: QvmMemory) => number;

export interface QvmOptions {
  /** By call target. A negative one is a host call; any other is a function to intercept. */
  readonly host?: Readonly<Record<number, HostFunction>>;
  /** The lowest address that the program stack may reach. Default: 65,536 below the top. */
  readonly stackFloor?: number;
  /** Instructions interpreted in a region before it is compiled. Infinity never compiles. */
  readonly compileAfter?: number;
}

export interface CallOptions {
  /** The instruction to start at. Default 0. */
  readonly entry?: number;
  /** The most instructions to run. */
  readonly budget?: number;
  /** The most bytes to copy or fill. */
  readonly copyBytes?: number;
  /** Called every few million instructions, with the count so far. */
  readonly onProgress?: (instructions: number) => void;
}

/** `instructions` counts every one that was started, the one at fault included. */
export type CallResult =
  | { readonly result: number; readonly instructions: number; readonly fault: null }
  | { readonly result: null; readonly instructions: number; readonly fault: Fault };

const callSchema = z.object({
  args: z
    .array(
      z
        .int()
        .min(-(2 ** 31))
        .max(2 ** 32 - 1),
    )
    .max(QVM_LIMITS.arguments),
  entry: z.int().min(0).default(0),
  budget: z.int().min(0).default(QVM_LIMITS.budget),
  copyBytes: z.int().min(0).default(QVM_LIMITS.copyBytes),
});

/** Short enough that the counter stays a small integer and progress shows. */
const STRETCH = 2 ** 22;
/** The return address, a scratch word and the arguments. */
const ENTRY_FRAME_BYTES = 8 + 4 * QVM_LIMITS.arguments;

/** A loaded program. Its memory lasts from call to call, as it does in the game. */
export class Qvm {
  readonly memory: QvmMemory;
  private readonly image: QvmImage;
  private readonly core: Core;
  private readonly tiers: Tiers;
  private readonly host: Readonly<Record<number, HostFunction>>;
  private isRunning = false;

  constructor(image: QvmImage, { host = {}, stackFloor, compileAfter }: QvmOptions = {}) {
    this.image = image;
    this.host = host;
    this.core = new Core(image);
    this.tiers = new Tiers(image, this.core, compileAfter);
    this.memory = this.core.memory;
    this.core.stackFloor = Math.max(0, stackFloor ?? image.memoryBytes - QVM_LIMITS.stackBytes);
    for (const target of Object.keys(host).map(Number)) {
      if (target >= 0) this.core.intercepted[target] = 1;
    }
  }

  /** In a host function, the base of the caller's stack frame. */
  get stackPointer(): number {
    return this.core.sp;
  }

  /** Whether any call so far has run this instruction. */
  hasRun(instruction: number): boolean {
    return this.core.ran[instruction] === 1;
  }

  /** Whatever the bytecode does, this gives a result or a fault. A host function's error passes. */
  call(args: readonly number[] = [], options: CallOptions = {}): CallResult {
    if (this.isRunning) throw new Error("A host function may not call the machine that called it.");
    const { entry, budget, copyBytes } = validate(callSchema, { ...options, args });
    const { core } = this;
    let granted = 0;
    core.fuel = 0;
    this.memory.copyBytesLeft = copyBytes;
    this.isRunning = true;
    try {
      this.enter(entry, args);
      for (let stop: Stop = "paused"; stop !== "returned"; stop = this.tiers.advance()) {
        if (stop === "needs-host") this.callHost();
        else if (stop === "copies") this.copyBlock();
        else if (stop !== "paused") throw this.trapFor(stop);
        if (core.fuel > 0) continue;
        if (granted === budget)
          throw new Trap("budget-exhausted", `The budget of ${budget} instructions is spent.`);
        if (granted > 0) options.onProgress?.(granted);
        core.fuel = Math.min(STRETCH, budget - granted);
        granted += core.fuel;
      }
      if (core.depth !== 1)
        throw new Trap("unbalanced-result", `The run ended with ${core.depth} operands, not 1.`);
      return { result: core.stack[1], instructions: granted - core.fuel, fault: null };
    } catch (error) {
      if (!(error instanceof Trap)) throw error;
      const fault = { code: error.code, instruction: core.pc, message: error.message };
      return { result: null, instructions: granted - core.fuel, fault };
    } finally {
      this.isRunning = false;
      this.memory.copyBytesLeft = Number.POSITIVE_INFINITY;
    }
  }

  private enter(entry: number, args: readonly number[]): void {
    const { core, memory } = this;
    core.pc = entry;
    core.sp = memory.size - ENTRY_FRAME_BYTES;
    core.depth = 0;
    if (entry >= this.image.opcodes.length)
      throw new Trap("call-out-of-range", `The entry, ${entry}, is outside the code.`);
    if (core.sp < core.stackFloor) throw this.programStackTrap();
    memory.writeWord(core.sp, -1);
    memory.writeWord(core.sp + 4, 0);
    for (let i = 0; i < QVM_LIMITS.arguments; i++)
      memory.writeWord(core.sp + 8 + 4 * i, args[i] ?? 0);
  }

  private callHost(): void {
    const { core, memory } = this;
    const target = core.stack[core.depth];
    if (target < 0) memory.writeWord(core.sp + 4, -1 - target);
    const answer = this.host[target];
    if (answer === undefined) {
      const message = `Nothing answers host call ${target} (engine call ${-1 - target}).`;
      throw new Trap("unhandled-host-call", message);
    }
    core.stack[core.depth] = answer((index) => memory.readWord(core.sp + 8 + 4 * index), memory);
    core.pc++;
  }

  private copyBlock(): void {
    const { core } = this;
    this.memory.copy(core.stack[core.depth - 1], core.stack[core.depth], core.operands[core.pc]);
    core.depth -= 2;
    core.pc++;
  }

  private trapFor(stop: Exclude<Stop, "paused" | "returned" | "needs-host" | "copies">): Trap {
    const { pc, sp, depth, stack } = this.core;
    const opcode = this.image.opcodes[pc];
    const { name, pops } = OPCODES[opcode];
    switch (stop) {
      case "undefined":
        return new Trap("undefined-instruction", "UNDEF was run.");
      case "operand-stack":
        return depth < pops
          ? new Trap("operand-stack-underflow", `${name} needs ${pops} operands, but has ${depth}.`)
          : new Trap("operand-stack-overflow", `The operand stack is full, at ${depth} words.`);
      case "program-stack":
        return this.programStackTrap();
      case "division":
        return stack[depth] === 0
          ? new Trap("division-by-zero", `${name} divides by zero.`)
          : new Trap("division-overflow", `${name} divides -2147483648 by -1.`);
      case "end-of-code":
        return new Trap("jump-out-of-range", "The run went on past the last instruction.");
      case "bad-target": {
        const kind = opcode === OP.LEAVE ? "return" : opcode === OP.CALL ? "call" : "jump";
        const target = kind === "return" ? this.memory.readWord(sp) : stack[depth];
        return new Trap(`${kind}-out-of-range`, `A ${kind} to ${target} is outside the code.`);
      }
    }
  }

  private programStackTrap(): Trap {
    const { sp, stackFloor } = this.core;
    if (sp < stackFloor)
      return new Trap(
        "program-stack-overflow",
        `The program stack grew below address ${stackFloor}.`,
      );
    return sp >= this.memory.size
      ? new Trap("program-stack-underflow", "The stack pointer rose above the top of memory.")
      : new Trap("program-stack-misaligned", `The stack pointer, ${sp}, is not a multiple of 4.`);
  }
}
