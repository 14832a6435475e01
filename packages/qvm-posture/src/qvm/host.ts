import { floatFromBits, floatToBits } from "../binary32.ts";
import { Trap } from "./fault.ts";
import type { QvmImage } from "./image.ts";
import { QVM_LIMITS } from "./limits.ts";
import {
  type CallOptions,
  type CallResult,
  type HostFunction,
  Qvm,
  type QvmOptions,
} from "./machine.ts";

/** Call targets in Quake III's game module. */
export const HOST_CALLS = {
  print: -1,
  trace: -25,
  memset: -101,
  memcpy: -102,
  sqrt: -107,
} as const;

export const MODULES = ["game", "cgame", "ui"] as const;
export type Module = (typeof MODULES)[number];

const { trace: _, ...SHARED_CALLS } = HOST_CALLS;

/** Each of Quake III's modules numbers its calls in its own way, but for those of the C library. */
const CALLS: Record<Module, Readonly<Record<string, number>>> = {
  game: { ...HOST_CALLS, error: -2 },
  cgame: { ...SHARED_CALLS, error: -2 },
  ui: { ...SHARED_CALLS, error: -1, print: -2 },
};

export function hostCallName(target: number, module: Module): string | undefined {
  return Object.keys(CALLS[module]).find((name) => CALLS[module][name] === target);
}

/** The host calls that need no world. */
export const LIBRARY: Readonly<Record<number, HostFunction>> = {
  [HOST_CALLS.memset]: (argument, memory) => {
    memory.fill(argument(0), argument(1), argument(2));
    return 0;
  },
  [HOST_CALLS.memcpy]: (argument, memory) => {
    memory.copy(argument(0), argument(1), argument(2));
    return 0;
  },
  [HOST_CALLS.sqrt]: (argument) => floatToBits(Math.sqrt(floatFromBits(argument(0)))),
};

/** `host` adds to the calls that `runQvm` answers, or replaces them. */
export interface RunOptions extends CallOptions, QvmOptions {
  /** Which module the file is, and so which call prints. Default "game". */
  readonly module?: Module;
}

export type RunResult = CallResult & { readonly output: string };

/** One call on fresh memory, with print, memset, memcpy and sqrt. */
export function runQvm(
  image: QvmImage,
  args: readonly number[] = [],
  options: RunOptions = {},
): RunResult {
  let printed = new Uint8Array(4096);
  let length = 0;
  const print: HostFunction = (argument, memory) => {
    const text = memory.readString(argument(0));
    const needed = length + text.length;
    if (needed > QVM_LIMITS.outputBytes)
      throw new Trap("output-limit", `The output is over ${QVM_LIMITS.outputBytes >> 20} MiB.`);
    if (needed > printed.length) {
      const larger = new Uint8Array(2 * needed);
      larger.set(printed);
      printed = larger;
    }
    printed.set(text, length);
    length = needed;
    return 0;
  };
  const host = { ...LIBRARY, [CALLS[options.module ?? "game"].print]: print, ...options.host };
  const ending = new Qvm(image, { ...options, host }).call(args, options);
  return { ...ending, output: new TextDecoder().decode(printed.subarray(0, length)) };
}

/** Bytecode does not say which module it is, so this goes by the file's name, as the engine does. */
export function moduleByName(file: string): Module {
  const [, named] = /(?:^|[^a-z])(cgame|ui)(?![a-z])[^\\/]*\.qvm$/i.exec(file) ?? [];
  return (named?.toLowerCase() as Module | undefined) ?? "game";
}
