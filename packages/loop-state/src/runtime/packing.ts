// A program as JSON. Statements are lists, and a list of names that many parts share is stored once.
import { ProblemError, quote } from "@tickwork/documents/problems";
import { hashOfCharacters } from "../program/luck.ts";
import type { Operation, Statement } from "../program/program.ts";
import type { Program } from "./program.ts";

const PROGRAM_SCHEMA = "loop-state/program/1";

/** What `tickwork loop export --to json` writes. Only the same schema's runtime reads the rest. */
export interface ProgramFile {
  readonly schema: string;
  readonly checksum: number;
  readonly lists: readonly unknown[];
  readonly program: unknown;
}

const checksumOf = ({ lists, program }: Pick<ProgramFile, "lists" | "program">): number =>
  hashOfCharacters(JSON.stringify([lists, program])) >>> 0;

const mapValues = (object: object, map: (value: unknown, key: string) => unknown): object =>
  Object.fromEntries(
    Object.entries(object).flatMap(([key, value]) =>
      value === undefined ? [] : [[key, map(value, key)]],
    ),
  );

export function packProgram(program: Program): ProgramFile {
  const lists = new Map<string, number>();
  const pack = (value: unknown, key?: string): unknown => {
    if (typeof value === "number") return Number.isFinite(value) ? value + 0 : { n: String(value) };
    if (typeof value !== "object" || value === null) return value;
    if (key === "names" || key === "members") {
      const text = JSON.stringify(value);
      if (!lists.has(text)) lists.set(text, lists.size);
      return { l: lists.get(text) };
    }
    if (Array.isArray(value)) return value.map((each) => pack(each));
    if (!("op" in value)) return mapValues(value, pack);
    const { op, ref, args, blocks } = value as Operation & Partial<Statement>;
    if (op === "slot") return { v: ref };
    return { o: pack(blocks ? [op, ref, args, blocks] : [op, ref, args]) };
  };
  const packed = pack(program);
  const body = { lists: [...lists.keys()].map((text) => JSON.parse(text)), program: packed };
  return { schema: PROGRAM_SCHEMA, checksum: checksumOf(body), ...body };
}

export function unpackProgram(json: unknown): Program {
  const file = Object(json) as ProgramFile;
  const again = 'Write it with "tickwork loop export --to json".';
  if (file.schema !== PROGRAM_SCHEMA) {
    const message = `Expected the schema ${quote(PROGRAM_SCHEMA)}, not ${quote(file.schema)}. ${again}`;
    throw new ProblemError({ code: "not-a-program", message, path: ["schema"] });
  }
  if (file.checksum !== checksumOf(file)) {
    const message = `The program has been changed since it was exported. ${again}`;
    throw new ProblemError({ code: "bad-program", message, path: ["checksum"] });
  }
  const unpack = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(unpack);
    if ("v" in value) return { op: "slot", ref: value.v, args: [] };
    if ("n" in value) return Number(value.n);
    if ("l" in value) return file.lists[value.l as number];
    if (!("o" in value)) return mapValues(value, unpack);
    const [op, ref, args, blocks] = unpack(value.o) as unknown[];
    return blocks ? { op, ref, args, blocks } : { op, ref, args };
  };
  return unpack(file.program) as Program;
}
