/** This file lies beside the worker entry, in the sources and in the bundle. */
export const WORKER: URL = new URL(
  import.meta.url.endsWith(".ts") ? "worker.ts" : "worker.js",
  import.meta.url,
);

/** The starter files and the viewer's pages are here, even when the sources are run. */
export const DIST: URL = new URL("../dist/", import.meta.url);
