import { type ProblemCode, ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import { QVM_LIMITS } from "./limits.ts";
import { isBranch, OPCODES } from "./opcodes.ts";

export interface QvmHeader {
  readonly magic: number;
  readonly instructionCount: number;
  readonly codeOffset: number;
  readonly codeLength: number;
  readonly dataOffset: number;
  readonly dataLength: number;
  readonly litLength: number;
  readonly bssLength: number;
  /** 0 under the first magic, which has no jump targets. */
  readonly jtrgLength: number;
}

/** A checked bytecode file. Running it never changes it. */
export interface QvmImage {
  readonly file: Uint8Array;
  readonly header: QvmHeader;
  /** Data, lit and bss, rounded up to a power of two. */
  readonly memoryBytes: number;
  /** One of each for every instruction. An absent operand is 0. */
  readonly opcodes: Uint8Array;
  readonly operands: Int32Array;
}

export interface LoadOptions {
  /** The most memory that the file may ask for. Default 256 MiB. */
  readonly memoryBytes?: number;
}

const optionsSchema = z.object({
  memoryBytes: z.int().min(1).max(QVM_LIMITS.memoryBytesMax).default(QVM_LIMITS.memoryBytes),
});

const MAGIC_1 = 0x12721444;
const MAGIC_2 = 0x12721445;
const FIELDS = [
  "magic",
  "instructionCount",
  "codeOffset",
  "codeLength",
  "dataOffset",
  "dataLength",
  "litLength",
  "bssLength",
  "jtrgLength",
] as const;

function refuse(code: ProblemCode, message: string): never {
  throw new ProblemError({ code, message });
}

/** Checks and decodes a `.qvm` file, or throws a ProblemError. */
export function loadQvm(bytes: Uint8Array, options: LoadOptions = {}): QvmImage {
  const limit = validate(optionsSchema, options).memoryBytes;
  if (bytes.length > QVM_LIMITS.fileBytes)
    refuse("too-large", `The file is over the limit of ${QVM_LIMITS.fileBytes >> 20} MiB.`);
  const file = new Uint8Array(bytes);
  const header = readHeader(file);
  requireSections(header, file.length);
  let memoryBytes = 1;
  while (memoryBytes < header.dataLength + header.litLength + header.bssLength) memoryBytes *= 2;
  if (memoryBytes > limit) {
    const size = (amount: number): string =>
      amount % 2 ** 20 === 0 ? `${amount / 2 ** 20} MiB` : `${amount} bytes`;
    refuse(
      "too-much-memory",
      `The file asks for ${size(memoryBytes)} of memory, over the limit of ${size(limit)}.`,
    );
  }
  return { file, header, memoryBytes, ...decode(file, header) };
}

function readHeader(file: Uint8Array): QvmHeader {
  const start = String.fromCharCode(...file.subarray(0, 4));
  if (start === "NTVE") {
    refuse(
      "native-placeholder",
      "The file begins \"NTVE\": it is a placeholder for native code, such as Debian's OpenArena ships, and holds no bytecode. Take the file from the game's own release.",
    );
  }
  if (start.startsWith("PK"))
    refuse("bad-magic", "This is a zip archive, such as a .pk3, and not the .qvm file inside it.");
  if (file.length < 4)
    refuse("truncated", file.length === 0 ? "The file is empty." : "The file ends in its header.");
  const view = new DataView(file.buffer);
  const magic = view.getUint32(0, true);
  if (magic !== MAGIC_1 && magic !== MAGIC_2) {
    const found = magic.toString(16).padStart(8, "0");
    refuse(
      "bad-magic",
      `This is not a QVM file: its magic is 0x${found}, not 0x12721444 or 0x12721445.`,
    );
  }
  const words = magic === MAGIC_1 ? 8 : 9;
  if (file.length < 4 * words) refuse("truncated", "The file ends in its header.");
  const entries = FIELDS.map((name, i) => [name, i < words ? view.getInt32(4 * i, true) : 0]);
  return Object.fromEntries(entries);
}

function requireSections(header: QvmHeader, fileLength: number): void {
  for (const name of FIELDS) {
    if (header[name] < 0)
      refuse("bad-section", `The header's ${name} is negative: ${header[name]}.`);
  }
  if (header.instructionCount === 0 || header.codeLength === 0)
    refuse("empty-code", "The file has no instructions.");
  const dataEnd = header.dataOffset + header.dataLength;
  const ends = {
    code: header.codeOffset + header.codeLength,
    data: dataEnd,
    lit: dataEnd + header.litLength,
    "jump target": dataEnd + header.litLength + (header.jtrgLength & ~3),
  };
  for (const [name, end] of Object.entries(ends)) {
    if (end <= fileLength) continue;
    refuse(
      "bad-section",
      `The ${name} section ends at byte ${end}, but the file has ${fileLength}. Is it cut short?`,
    );
  }
}

function decode(file: Uint8Array, header: QvmHeader): Pick<QvmImage, "opcodes" | "operands"> {
  const { instructionCount, codeOffset, codeLength } = header;
  const cut = (): never =>
    refuse(
      "truncated",
      `The code's ${codeLength} bytes end before its ${instructionCount} instructions do.`,
    );
  if (instructionCount > codeLength) cut();
  const code = new DataView(file.buffer, codeOffset, codeLength);
  const opcodes = new Uint8Array(instructionCount);
  const operands = new Int32Array(instructionCount);
  for (let index = 0, at = 0; index < instructionCount; index++) {
    if (at === codeLength) cut();
    const opcode = code.getUint8(at++);
    if (opcode >= OPCODES.length)
      refuse("bad-opcode", `Instruction ${index} has opcode ${opcode}; the last is 59.`);
    const { name, operandBytes } = OPCODES[opcode];
    if (at + operandBytes > codeLength) cut();
    opcodes[index] = opcode;
    if (operandBytes > 0)
      operands[index] = operandBytes === 1 ? code.getUint8(at) : code.getInt32(at, true);
    at += operandBytes;
    if (isBranch(opcode) && operands[index] >>> 0 >= instructionCount) {
      refuse(
        "bad-branch",
        `Instruction ${index}, ${name}, branches to ${operands[index]}; the code ends at ${instructionCount - 1}.`,
      );
    }
  }
  return { opcodes, operands };
}
