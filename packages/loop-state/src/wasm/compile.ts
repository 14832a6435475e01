import { FNV32_BASIS, FNV32_PRIME, hashDigits, runKey } from "@tickwork/determinism";
import type { Optimised } from "../program/optimise.ts";
import { type Block, type Cell, setsSlot } from "../program/program.ts";
import { eachRead } from "../program/slice.ts";
import { Code, encodeModule, TYPE } from "./encoding.ts";
import { FunctionWriter, type Module } from "./function.ts";
import { Memory } from "./memory.ts";
import type { Windows } from "./outputs.ts";
import { Shapes } from "./shapes.ts";
import { isCall, split } from "./split.ts";
import { inLocals, inMemory } from "./storage.ts";

/** The little that is used of the global, which Node's types leave out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (
    module: object,
  ) => { exports: { r(from: number, to: number): void; m: { buffer: ArrayBuffer } } };
  RuntimeError: new () => Error;
  CompileError: new () => Error;
};

/** Where the kernel counts results, in place of writing them to `outputs`. */
interface KernelWindows {
  /** For each cell, a count for each whole number from its start. */
  readonly table: Uint32Array;
  readonly starts: Int32Array;
  /** For each column, 1 once any run's result was written and not counted. */
  readonly written: Uint8Array;
  /** While its one element is 0, nothing is counted. */
  readonly isOn: Int32Array;
}

/** A program compiled to WebAssembly. */
export interface Kernel {
  /** How many runs go side by side. */
  readonly lanes: number;
  /** A column of `batch` runs for each of the program's outputs. */
  readonly outputs: Float64Array;
  /** A byte for each of the program's warnings, which is 1 once it has come up. */
  readonly warned: Uint8Array;
  readonly windows?: KernelWindows;
  setCell(cell: Cell, value: number): void;
  setSeed(run: number, seed: number): void;
  /**
   * Makes the runs between these multiples of `lanes`. Gives `to`, or else the first of a group of
   * runs in which one met a fault.
   */
  run(from: number, to: number): number;
}

export const LANES = [1, 4, 8] as const;
export type Lanes = (typeof LANES)[number];

/**
 * Gives nothing where the host forbids WebAssembly or has none. `batch` is a multiple of 8.
 * Without `lanes`, it takes as many as the program's branches make worthwhile.
 */
export function compile(
  optimised: Optimised,
  batch: number,
  lanes?: Lanes,
  windows?: Windows,
): Kernel | undefined {
  if (typeof WebAssembly === "undefined") return undefined;
  const program = { ...optimised, body: split(optimised.body) };
  const module = layOut(program, batch, lanes, windows);
  const seeds = module.memory.reserve(3 * 4 * batch);
  writeEntry(module, seeds);
  const bytes = encodeModule(module.functions, module.memory.size);
  try {
    return kernelOf(module, seeds, new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports);
  } catch (error) {
    if (isForbidden()) return undefined;
    throw error;
  }
}

/** A host that refuses even an empty module refuses all. */
function isForbidden(): boolean {
  try {
    return !new WebAssembly.Module(encodeModule([new Code([TYPE.v128])], 0));
  } catch {
    return true;
  }
}

function layOut(program: Optimised, batch: number, asked?: Lanes, windows?: Windows): Module {
  let shapes = new Shapes(program, asked ?? 4);
  const lanes = shapes.fitsLanes ? (asked ?? shapes.bestLanes()) : 1;
  if (lanes === 1 && asked !== 1) shapes = new Shapes(program, lanes);
  const memory = new Memory();
  const addresses = {
    keys: memory.reserve(3 * 4 * lanes),
    tens: memory.reserve(4 * lanes + 4),
    discard: memory.reserve(8 * lanes),
    warnings: memory.reserve(program.warnings.length),
    arrays: program.arrays.map(({ length, values }, array) =>
      values
        ? memory.place((shapes.cellKinds[array] === "int" ? Int32Array : Float64Array).from(values))
        : memory.reserve(
            shapes.cellSize(array) * length * (shapes.varyingArrays.has(array) ? lanes : 1),
          ),
    ),
  };
  const layout = {
    batch,
    run: memory.reserve(4),
    outputs: memory.reserve(8 * batch * program.outputs),
    windows: windows && {
      ...windows,
      table: memory.reserve(4 * windows.cells * windows.slots),
      starts: memory.reserve(4 * windows.cells),
      written: memory.reserve(program.outputs),
      isOn: memory.reserve(4),
    },
  };
  const shared = new Map<number, number>();
  for (const slot of sharedSlots(program.body)) {
    const { kind, varying } = shapes.of(slot);
    shared.set(slot, memory.reserve((kind === "real" ? 8 : 4) * (varying ? lanes : 1)));
  }
  return { program, shapes, lanes, layout, memory, functions: [], shared, addresses };
}

function sharedSlots(body: Block): Set<number> {
  const shared = new Set<number>();
  const users: Block[] = [];
  const visit = (block: Block, owner: Block): void => {
    const use = (slot: number): void => {
      if (slot < 0) return;
      users[slot] ??= owner;
      if (users[slot] !== owner) shared.add(slot);
    };
    for (const each of block) {
      eachRead(each, use);
      if (setsSlot(each)) use(each.ref);
      for (const inner of each.blocks) visit(inner, isCall(each) ? inner : owner);
    }
  };
  visit(body, body);
  return shared;
}

/** The exported function, which makes one group of runs after another. */
function writeEntry(module: Module, seeds: number): void {
  const { lanes, layout, addresses, program } = module;
  const { batch } = layout;
  const code = new Code([TYPE.i32, TYPE.i32]);
  const writer = new FunctionWriter(module, code);
  const { operands } = writer;
  const scalar = { kind: "int", varying: false } as const;
  const [run, to] = [0, 1].map((parameter) => inLocals(operands, scalar, [parameter]));
  const shape = { kind: "int", varying: lanes > 1 } as const;
  code.open("loop");
  inMemory(operands, scalar, layout.run).assign(run);
  for (const which of [0, 1, 2]) {
    const key = inMemory(operands, shape, seeds + 4 * batch * which, operands.bits("shl", run, 2));
    inMemory(operands, shape, addresses.keys + 4 * lanes * which).assign(key);
  }
  inMemory(operands, scalar, addresses.tens + 4 * lanes).assign(operands.constant(-1));
  writer.block(program.body, 0);
  run.assign(operands.bits("add", run, lanes));
  operands.apply("less", [run, to], "test").push(0);
  code.op("br_if", 0).op("end");
}

function kernelOf(
  { program, shapes, lanes, layout, memory, addresses }: Module,
  seeds: number,
  { r: runAll, m: { buffer } }: InstanceType<typeof WebAssembly.Instance>["exports"],
): Kernel {
  memory.fill(buffer);
  const { batch, windows } = layout;
  const keys = new Int32Array(buffer, seeds, 3 * batch);
  const progress = new Int32Array(buffer, layout.run, 1);
  const hashesText = program.sites.some(({ generator }) => generator === "loop-studio");
  return {
    lanes,
    outputs: new Float64Array(buffer, layout.outputs, batch * program.outputs),
    warned: new Uint8Array(buffer, addresses.warnings, program.warnings.length),
    windows: windows && {
      table: new Uint32Array(buffer, windows.table, windows.cells * windows.slots),
      starts: new Int32Array(buffer, windows.starts, windows.cells),
      written: new Uint8Array(buffer, windows.written, program.outputs),
      isOn: new Int32Array(buffer, windows.isOn, 1),
    },
    setCell({ array, index }, value) {
      const Cells = shapes.cellKinds[array] === "int" ? Int32Array : Float64Array;
      new Cells(buffer, addresses.arrays[array] + shapes.cellSize(array) * index, 1)[0] = value;
    },
    setSeed(run, seed) {
      const key = runKey(seed);
      keys[run] = key[0];
      keys[batch + run] = key[1];
      if (hashesText)
        keys[2 * batch + run] = Math.imul(hashDigits(FNV32_BASIS, seed >>> 0) ^ 124, FNV32_PRIME);
    },
    run(from, to) {
      try {
        runAll(from, to);
        return to;
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) return progress[0];
        throw error;
      }
    },
  };
}
