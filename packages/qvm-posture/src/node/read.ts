import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { ProblemError, quote } from "@tickwork/documents";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import { type LoadOptions, loadQvm, type QvmImage } from "../qvm/image.ts";
import { QVM_LIMITS } from "../qvm/limits.ts";

export interface ReadOptions extends LoadOptions {
  /** The file to take from a `.pk3`. Default `vm/qagame.qvm`. */
  readonly entry?: string;
}

/** Loads a `.qvm`, or one entry of a `.pk3` without reading the rest. The first bytes decide which. */
export async function readQvm(file: string, options: ReadOptions = {}): Promise<QvmImage> {
  try {
    return loadQvm(await readBytecode(file, options.entry), options);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    throw new ProblemError(error.problems.map((problem) => ({ ...problem, file })));
  }
}

async function readBytecode(file: string, entry: string | undefined): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  // One byte more than the limit, for the loader to refuse.
  for await (const chunk of createReadStream(file, { end: QVM_LIMITS.fileBytes })) {
    if (chunks.push(chunk) === 1 && chunk.toString("latin1", 0, 2) === "PK")
      return unpack(file, entry ?? "vm/qagame.qvm");
  }
  if (entry === undefined) return Buffer.concat(chunks);
  const message = `This is not a zip archive, so it has no entry ${quote(entry)}.`;
  throw new ProblemError({ code: "bad-archive", message });
}

async function unpack(file: string, name: string): Promise<Uint8Array> {
  let zip: ZipFile | undefined;
  try {
    // Nothing is extracted, so the names of other entries need not be safe paths.
    zip = await openPromise(file, { autoClose: false, decodeStrings: false });
    const entry = await findEntry(zip, name);
    if (entry.uncompressedSize > QVM_LIMITS.fileBytes) {
      const message = `${quote(name)} unpacks to ${entry.uncompressedSize} bytes, over the limit of ${QVM_LIMITS.fileBytes >> 20} MiB.`;
      throw new ProblemError({ code: "too-large", message });
    }
    // yauzl stops an entry that outgrows its stated size, but leaves the checksum to its caller.
    const bytes = await buffer(await zip.openReadStreamPromise(entry));
    if (crc32(bytes) !== entry.crc32) throw new Error(`${quote(name)} fails its checksum`);
    return bytes;
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    const reason = (error as Error).message.replace(/\.$/, "");
    throw new ProblemError({
      code: "bad-archive",
      message: `The zip archive cannot be read: ${reason}.`,
    });
  } finally {
    zip?.close();
  }
}

/** The engine ignores letter case and the kind of slash. */
function folded(name: string): string {
  return name.toLowerCase().replaceAll("\\", "/");
}

async function findEntry(zip: ZipFile, name: string): Promise<Entry> {
  const matches: Entry[] = [];
  const others: string[] = [];
  for await (const entry of zip.eachEntry()) {
    const found = entry.fileNameRaw.toString();
    if (folded(found) === folded(name)) matches.push(entry);
    else if (folded(found).endsWith(".qvm") && others.length < 8) others.push(quote(found));
  }
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) throw new Error(`it holds ${quote(name)} ${matches.length} times`);
  const instead =
    others.length > 0
      ? `It has ${others.join(", ")}.`
      : "It has no .qvm file; try the game's other .pk3 files.";
  throw new ProblemError({
    code: "no-entry",
    message: `The archive has no ${quote(name)}. ${instead}`,
  });
}
