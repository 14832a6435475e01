import { cpSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const manifest = JSON.parse(readFileSync(join(here, "package.json"), "utf8"));
rmSync(join(here, "dist"), { recursive: true, force: true });

await build({
  absWorkingDir: here,
  entryPoints: { main: "src/main.ts", worker: "src/worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  conditions: ["@tickwork/source"],
  // What loads its own worker or wasm files cannot be bundled, so it is a real dependency.
  external: Object.keys(manifest.dependencies),
  banner: {
    js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);',
  },
  logLevel: "warning",
});

// The starter files are the fixtures, less the folders that only tests read.
cpSync(join(here, "../../fixtures"), join(here, "dist/examples"), {
  recursive: true,
  filter: (path) => !/[\\/]fixtures[\\/][^\\/]+[\\/](vectors|golden|formats)$/.test(path),
});
// Its paths start from this repository's root. The starter is gates.json.
rmSync(join(here, "dist/examples/combat/combat-gates.json"));

await import("../viewer/build.mjs");
cpSync(join(here, "../viewer/dist"), join(here, "dist/pages"), {
  recursive: true,
  filter: (path) => !path.endsWith(".json"),
});
// The editor is served, and is no offline page.
renameSync(join(here, "dist/pages/studio.html"), join(here, "dist/studio.html"));
