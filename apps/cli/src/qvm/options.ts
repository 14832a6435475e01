import {
  MODULES,
  type Module,
  moduleByName,
  QVM_LIMITS,
  type QvmImage,
} from "@tickwork/qvm-posture";
import { readQvm } from "@tickwork/qvm-posture/node";
import { InvalidArgumentError, Option } from "commander";
import { readingError } from "../shell/files.ts";
import { wholeNumber } from "../shell/options.ts";

export interface ImageOptions {
  readonly entry?: string;
  readonly memory?: number;
  readonly module?: Module;
}

export const FILE_HELP = "a .qvm file, or a .pk3 that holds one";
export const ENTRY = new Option(
  "--entry <name>",
  "the file to take from a .pk3 (default: vm/qagame.qvm)",
);
export const MEMORY = new Option(
  "--memory <MiB>",
  "the most memory that the file may ask for (default: 256)",
).argParser(wholeNumber(1, QVM_LIMITS.memoryBytesMax >> 20));

export const MODULE = new Option(
  "--module <kind>",
  "whose host calls the file makes (default: by its name, or else game)",
).choices(MODULES);

export function moduleOf(file: string, { module, entry = file }: ImageOptions): Module {
  return module ?? moduleByName(entry);
}

export function readImage(file: string, { entry, memory }: ImageOptions): Promise<QvmImage> {
  return readQvm(file, { entry, memoryBytes: memory && memory * 2 ** 20 }).catch((error) => {
    throw readingError(error, file);
  });
}

export const HEX = /^0x[0-9a-f]{1,8}$/i;

/** An instruction index or an address, in decimal or hexadecimal. */
export function position(text: string): number {
  return HEX.test(text) ? Number(text) : wholeNumber(0)(text);
}

/** A 32-bit word: a signed decimal, or its bits in hexadecimal. */
export function word(text: string): number {
  const value = HEX.test(text) ? Number(text) | 0 : wholeNumber(Number.MIN_SAFE_INTEGER)(text);
  if (value === (value | 0)) return value;
  throw new InvalidArgumentError("Expected -2147483648 to 2147483647, or bits such as 0x80000000.");
}
