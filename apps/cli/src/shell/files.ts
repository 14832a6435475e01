import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DOCUMENT_LIMITS, type Document, ProblemError, parseDocument } from "@tickwork/documents";
import { noteInput } from "./overwrite-guard.ts";

const MISTAKES: Record<string, string> = {
  ENOENT: "There is no such file.",
  ENOTDIR: "There is no such file.",
  EISDIR: "This is a folder, not a file.",
  EACCES: "There is no permission to read this file.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "This is not UTF-8 text. Save it again as UTF-8.",
};

/** Turns a failure to read `file` into a problem, if the user can mend it. */
export function readingError(error: unknown, file: string): unknown {
  const message = MISTAKES[(error as NodeJS.ErrnoException).code ?? ""];
  return message ? new ProblemError({ code: "unreadable", message, file }) : error;
}

/** A file's bytes, a piece at a time. Every file that a command reads is opened here. */
export function* readPieces(file: string): Generator<Buffer> {
  noteInput(file);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    for (;;) {
      const piece = Buffer.allocUnsafe(1 << 16);
      const size = readSync(descriptor, piece);
      if (size === 0) return;
      yield piece.subarray(0, size);
    }
  } catch (error) {
    throw readingError(error, file);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Reads no more than the limit, even from a pipe or device whose size is unknown. */
export function readBytes(file: string, limit: number = DOCUMENT_LIMITS.size): Buffer {
  return joinPieces(readPieces(file), file, limit);
}

function joinPieces(pieces: Iterable<Buffer>, file: string, limit: number): Buffer {
  const all: Buffer[] = [];
  let size = 0;
  for (const piece of pieces) {
    all.push(piece);
    size += piece.length;
    if (size <= limit) continue;
    const message = `The file is over the limit of ${limit >> 20} MiB.`;
    throw new ProblemError({ code: "too-large", message, file });
  }
  return Buffer.concat(all);
}

export function readText(file: string, limit?: number): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readBytes(file, limit));
  } catch (error) {
    throw readingError(error, file);
  }
}

export function readDocumentFile(file: string): Document {
  return parseDocument(readText(file), { file });
}

/** For use before long work, so that its result has somewhere to go. */
export function requireWritable(file: string): string {
  const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();
  if (!isFolder(file) && isFolder(dirname(file))) return file;
  const message = isFolder(file) ? MISTAKES.EISDIR : "The folder for this file does not exist.";
  throw new ProblemError({ code: "unwritable", message, file });
}

/** Indented if there is room. A save too large to be read back is not written. */
export function saveText(save: unknown): string {
  for (const indent of [2, 0]) {
    const text = `${JSON.stringify(save, null, indent)}\n`;
    if (Buffer.byteLength(text) <= DOCUMENT_LIMITS.size) return text;
  }
  const message = `The save would be over the limit of ${DOCUMENT_LIMITS.size >> 20} MiB.`;
  throw new ProblemError({ code: "too-large", message });
}
