// PGlite starts PostgreSQL with syncing off, on a file system that ignores requests to sync. This
// turns it on and passes the requests to the disk, so PostgreSQL's own crash recovery holds.
import { fsyncSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { syncPath } from "@tickwork/documents/node";
import { peer } from "./database.ts";

/** The parts of Emscripten's NODEFS that syncing needs. */
interface HostFiles {
  stream_ops: {
    fsync?(stream: { nfd?: number; node: unknown }): number;
    write(
      stream: unknown,
      bytes: unknown,
      offset: number,
      length: number,
      position: number,
    ): number;
  };
  realPath(node: unknown): string;
  tryFSOperation(work: () => unknown): unknown;
}

function passSyncsOn({ NODEFS }: { NODEFS: HostFiles }): void {
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    NODEFS.tryFSOperation(() =>
      nfd === undefined ? syncPath(NODEFS.realPath(node)) : fsyncSync(nfd),
    );
    return 0;
  };
}

/** Node reports a disk that fills in mid-write as a short write, which PGlite takes for a whole one. */
function finishWrites({ NODEFS }: { NODEFS: HostFiles }): void {
  const { write } = NODEFS.stream_ops;
  NODEFS.stream_ops.write = (stream, bytes, offset, length, position) => {
    for (let done = 0; done < length; )
      done += write(stream, bytes, offset + done, length - done, position + done);
    return length;
  };
}

const DISK_FAILURES = ["ENOSPC", "EDQUOT", "EFBIG", "EROFS", "EACCES", "EIO"];

/** PGlite reports a failing disk as a bare number or as "Aborted()", so the real error is caught on its way in. */
function watchDisk({ NODEFS }: { NODEFS: HostFiles }, onFailure: (error: Error) => void): void {
  const attempt = NODEFS.tryFSOperation;
  NODEFS.tryFSOperation = (work) =>
    attempt(() => {
      try {
        return work();
      } catch (error) {
        if (DISK_FAILURES.includes((error as NodeJS.ErrnoException).code ?? ""))
          onFailure(error as Error);
        throw error;
      }
    });
}

export async function openDurable(folder: string): Promise<PGlite> {
  const { PGlite } = await peer("@electric-sql/pglite", import("@electric-sql/pglite"));
  const { NodeFS } = await import("@electric-sql/pglite/nodefs");
  let failure: Error | undefined;
  const prepare = (module: { NODEFS: HostFiles }): void => {
    passSyncsOn(module);
    finishWrites(module);
    watchDisk(module, (error) => {
      failure = error;
    });
  };
  class SyncedFiles extends NodeFS {
    override init(...[database, options]: Parameters<InstanceType<typeof NodeFS>["init"]>) {
      const preRun = [...(options.preRun ?? []), prepare as () => void];
      return super.init(database, { ...options, preRun });
    }
  }
  return PGlite.create({
    fs: new SyncedFiles(folder),
    // The default method, fdatasync, is one that Emscripten answers without asking the file system.
    startParams: PGlite.defaultStartParams.flatMap((word) =>
      word === "-F" ? ["-c", "fsync=on", "-c", "wal_sync_method=fsync"] : word,
    ),
  }).catch((cause) => {
    throw (
      failure ??
      (cause instanceof Error ? cause : new Error("Its files cannot be read.", { cause }))
    );
  });
}

/** Syncs a folder and all that is in it. */
export function syncTree(folder: string): void {
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }))
    syncPath(join(folder, name));
  syncPath(folder);
}
