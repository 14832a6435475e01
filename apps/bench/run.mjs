// `npm run bench [-- NAME...]` runs each src/<domain>/<name>.bench.ts whose path holds a NAME.
// Each is bundled like the CLI and gets a process of its own, so none warms the compiler for another.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const { dependencies } = JSON.parse(readFileSync(join(here, "package.json"), "utf8"));
const wanted = process.argv.slice(2);
const files = readdirSync(join(here, "src"), { recursive: true })
  .filter((file) => file.endsWith(".bench.ts"))
  .filter((file) => wanted.length === 0 || wanted.some((name) => file.includes(name)))
  .sort();

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0].model}`);
for (const file of files) {
  const name = file.replace(/\.bench\.ts$/, "");
  const outfile = join(here, "dist", `${name.replace(/[\\/]/g, "-")}.js`);
  await build({
    entryPoints: [join(here, "src", file)],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    conditions: ["@tickwork/source"],
    external: Object.keys(dependencies).filter((peer) => !peer.startsWith("@tickwork/")),
    banner: {
      js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);',
    },
  });
  console.log(`\n${name}`);
  const { status } = spawnSync(process.execPath, [outfile], {
    cwd: join(here, "../.."),
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
