// Fails if an import runs the wrong way, or if a pure package's main entry could not run in a
// browser. Biome's rules, in biome.json, keep the clock, locale and Math.random out.
import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const BASE = ["determinism", "documents"];
const BETWEEN_DOMAINS = {
  "gacha-pity": ["loop-state"],
  "combat-bots": ["combat-engines"],
  "combat-ratings": ["combat-bots", "combat-engines"],
};

const faults = [];
for (const name of readdirSync("packages")) {
  const allowed = BASE.includes(name) ? [] : [...BASE, ...(BETWEEN_DOMAINS[name] ?? [])];
  const sources = readdirSync(`packages/${name}/src`, { recursive: true })
    .filter((file) => file.endsWith(".ts") && !/\.test\.ts$|(^|[\\/])testing[\\/]/.test(file))
    .map((file) => `packages/${name}/src/${file}`);
  for (const file of sources) {
    for (const [, target] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)) {
      const other = /^@tickwork\/([^/]+)/.exec(target)?.[1];
      const leaves =
        target.startsWith(".") &&
        !new URL(target, `file:///${file}`).pathname.startsWith(`/packages/${name}/`);
      if (leaves || (other && !allowed.includes(other))) faults.push(`${file} imports ${target}`);
    }
  }
  if (name === "batch") continue;
  await build({
    entryPoints: [`packages/${name}/src/index.ts`],
    bundle: true,
    write: false,
    platform: "browser",
    conditions: ["@tickwork/source"],
    logLevel: "silent",
    metafile: true,
  }).then(
    ({ metafile }) => {
      const impure = Object.keys(metafile.inputs).filter((file) =>
        /^packages\/[^/]+\/src\/(node|postgres|openai)\b/.test(file),
      );
      faults.push(...impure.map((file) => `${name}: the main entry reaches ${file}`));
    },
    ({ errors }) => faults.push(...errors.map((at) => `${at.location?.file}: ${at.text}`)),
  );
}
if (
  /https?:\/\//.test(readFileSync("pnpm-lock.yaml", "utf8").replace(/^\s*deprecated:.*$/gm, ""))
) {
  faults.push("pnpm-lock.yaml holds a URL");
}

console.log(faults.join("\n") || "Imports run one way, and the main entries are pure.");
process.exitCode = faults.length > 0 ? 1 : 0;
