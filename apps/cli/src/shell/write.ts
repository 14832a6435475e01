// Files are written whole or not at all: into a draft, which then takes the old file's place.
import {
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { constants as os } from "node:os";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { syncPath } from "@tickwork/documents/node";
import stubborn from "stubborn-fs";
import { requireWritable } from "./files.ts";
import { requireUnread } from "./overwrite-guard.ts";

type Chunks = Iterable<string | Uint8Array>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** On Windows a virus scanner or an indexer holds a new file for a moment, and renaming it fails. */
const RENAME_MS = process.platform === "win32" ? 5000 : 0;
const FAILURES: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it would be larger than this system allows",
  EROFS: "the disk is read-only",
  EACCES: "there is no permission",
  EPERM: "there is no permission, or another program has it open",
};

let drafts = 0;
let pending: Promise<void> = Promise.resolve();

/** Node hears of a signal while it polls for events, and only two turns are sure to span that. */
async function hearSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** Until the function that this gives is called, however the process is ended, `draft` goes with it. */
function watch(draft: string): () => void {
  const remove = (): void => rmSync(draft, { force: true });
  const stop = (signal: (typeof SIGNALS)[number]): void => process.exit(128 + os.signals[signal]);
  const signals = SIGNALS.map((signal) => [signal, () => stop(signal)] as const);
  // A story that is saved on each of many piped lines has many of these at once.
  process.setMaxListeners(0).on("exit", remove);
  for (const [signal, listener] of signals) process.on(signal, listener);
  return () => {
    remove();
    process.off("exit", remove);
    // A signal that came during the write would be lost with its listener.
    void hearSignals().then(() => {
      for (const [signal, listener] of signals) process.off(signal, listener);
    });
  };
}

/** Pauses wherever it is safe to stop, the last time just before the old file is replaced. */
function* writing(file: string, chunks: Chunks): Generator<void> {
  requireUnread(requireWritable(file));
  const old = statSync(file, { throwIfNoEntry: false });
  const isDevice = old !== undefined && !old.isFile();
  const target = old && !isDevice ? realpathSync(file) : file;
  const draft = join(dirname(target), `.tickwork-${process.pid}-${drafts++}.draft`);
  const release = isDevice ? undefined : watch(draft);
  try {
    const descriptor = openSync(isDevice ? file : draft, "w", old?.mode);
    try {
      if (old && !isDevice) fchmodSync(descriptor, old.mode);
      for (const chunk of chunks) yield writeFileSync(descriptor, chunk);
      if (isDevice) return;
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    yield;
    stubborn.retry.renameSync({ timeout: RENAME_MS })(draft, target);
    syncPath(dirname(target));
  } catch (cause) {
    const { code = "", syscall, message } = cause as NodeJS.ErrnoException;
    if (syscall === undefined) throw cause;
    throw new Error(`${file} cannot be written: ${FAILURES[code] ?? message}.`, { cause });
  } finally {
    release?.();
  }
}

/** Writes a save or a ticket at once. A signal ends the process after it is whole. */
export function writeWhole(file: string, chunks: Chunks): void {
  Array.from(writing(file, chunks));
}

/** Starts to write a result of any size. A signal stops it, and leaves the old file. */
export function writeResult(file: string, chunks: Chunks): void {
  pending = pending.then(async () => {
    for (const _ of writing(file, chunks)) await hearSignals();
  });
  // The failure is reported by whoever waits for `written`.
  pending.catch(() => {});
}

/** Settles when every result is written. */
export function written(): Promise<void> {
  return pending;
}

/**
 * Before `text` replaces a file that people edit, copies that file to `FILE.1.bak`, or the next free
 * number. Gives the copy's name, unless nothing would be lost.
 */
export function keepCopy(file: string, text: string): string | undefined {
  requireUnread(file);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
  const old = readFileSync(file);
  if (old.length === 0 || old.equals(Buffer.from(text))) return undefined;
  for (let i = 1; ; i++) {
    const copy = `${file}.${i}.bak`;
    if (!existsSync(copy)) {
      copyFileSync(file, copy, constants.COPYFILE_EXCL);
      syncPath(copy);
    }
    if (old.equals(readFileSync(copy))) return copy;
  }
}
