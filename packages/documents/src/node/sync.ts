import { closeSync, fsyncSync, openSync, statSync } from "node:fs";

/** Waits until a file, or the names in a folder, would survive a power cut. */
export function syncPath(path: string): void {
  const isFolder = statSync(path).isDirectory();
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, isFolder ? "r" : "r+");
    fsyncSync(descriptor);
  } catch (error) {
    // Windows and some network drives cannot sync a folder, and need no more than its files synced.
    const { code = "" } = error as NodeJS.ErrnoException;
    if (!isFolder || !["EPERM", "EACCES", "EISDIR", "EINVAL", "EBADF"].includes(code)) throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
