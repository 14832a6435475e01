import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ProblemError, splitSheetName } from "@tickwork/documents";
import type { LogFile, Shelf } from "@tickwork/gacha-pity";
import { warn } from "../shell/errors.ts";
import { readPieces } from "../shell/files.ts";
import { count } from "../shell/text.ts";

const LOG = /\.([ct]sv|xlsx|jsonl?|ndjson)$/i;
/** What a system or an open spreadsheet leaves in a folder. */
const LITTER = /(^|[\\/])(\.|~\$|__MACOSX)/;

/** The files that were named, and the logs in the folders that were, each once. */
export function logFiles(names: readonly string[], options: { strict?: boolean }): LogFile[] {
  const all = names.flatMap((name) =>
    statSync(name, { throwIfNoEntry: false })?.isDirectory() ? logsIn(name, options) : name,
  );
  const isOnDisk = (name: string): boolean => existsSync(name) && statSync(name).isFile();
  const byPlace = new Map(all.map((name) => [isOnDisk(name) ? realpathSync(name) : name, name]));
  return [...byPlace.values()].map((name) => ({
    name,
    bytes: readPieces(splitSheetName(name).file),
  }));
}

function logsIn(folder: string, options: { strict?: boolean }): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => !LITTER.test(name))
    .sort()
    .map((name) => join(folder, name))
    .filter((file) => !statSync(file, { throwIfNoEntry: false })?.isDirectory());
  const others = files.filter((file) => !LOG.test(file));
  if (others.length === files.length)
    throw new ProblemError({
      code: "empty",
      message: "The folder holds no CSV, .xlsx or JSON file.",
      file: folder,
    });
  const message = `Left out: ${count(others.length, "file")} of another kind, such as ${others[0]}.`;
  if (others.length > 0) warn([{ code: "log-assumed", message, file: folder }], options);
  return files.filter((file) => LOG.test(file));
}

/** Lends `work` temporary files. Each is unlinked once open, so none outlives the process. */
export function withShelves<Result>(work: (shelves: () => Shelf) => Result): Result {
  const descriptors: number[] = [];
  const shelf = (): Shelf => {
    let descriptor: number | undefined;
    const move =
      (transfer: typeof readSync | typeof writeSync) => (place: number, numbers: Float64Array) => {
        if (descriptor === undefined) {
          const file = join(tmpdir(), `tickwork-${randomUUID()}`);
          descriptor = openSync(file, "wx+", 0o600);
          descriptors.push(descriptor);
          rmSync(file);
        }
        for (let done = 0; done < numbers.byteLength; )
          done += (transfer as typeof readSync)(
            descriptor,
            numbers,
            done,
            numbers.byteLength - done,
            8 * place + done,
          );
      };
    return { read: move(readSync), write: move(writeSync) };
  };
  try {
    return work(shelf);
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor);
  }
}
