import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../../../cli/src/testing/cli.ts";

/** The files that `digestsOf` takes, and a script that defines `goldens.digestsOf` in a browser. */
export async function digestsJob() {
  const fixtures = join(ROOT, "fixtures");
  const files = Object.fromEntries(
    readdirSync(fixtures, { recursive: true })
      .filter((path) => statSync(join(fixtures, path)).isFile())
      .map((path) => [path, readFileSync(join(fixtures, path), "base64")]),
  );
  // The build fails if a main entry needs anything of Node's.
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "goldens.ts")],
    bundle: true,
    write: false,
    globalName: "goldens",
    conditions: ["@tickwork/source"],
  });
  return { files, script: outputFiles[0].text };
}
