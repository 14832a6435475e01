// Bundles each src/<page>/main.ts into dist/<page>.html, whole but for its data.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const at = (...path) => join(import.meta.dirname, ...path);
const pages = readdirSync(at("src")).filter((name) => existsSync(at("src", name, "main.ts")));
const stampOf = (files) =>
  [pages, files.map((file) => statSync(at(file), { throwIfNoEntry: false })?.mtimeMs)].join();
const last =
  existsSync(at("dist/stamp.json")) && JSON.parse(readFileSync(at("dist/stamp.json"), "utf8"));

if (!last || last.stamp !== stampOf(last.files)) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: at(),
    entryPoints: Object.fromEntries(pages.map((page) => [page, `src/${page}/main.ts`])),
    outdir: "dist",
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    target: "es2023",
    conditions: ["@tickwork/source"],
    logLevel: "warning",
  });
  mkdirSync(at("dist"), { recursive: true });
  for (const page of pages) {
    const [script, style] = ["js", "css"].map(
      (type) => outputFiles.find(({ path }) => path === at("dist", `${page}.${type}`)).text,
    );
    writeFileSync(at("dist", `${page}.html`), html(page, script, style));
  }
  const sources = Object.keys(metafile.inputs).filter((file) => !file.includes("node_modules"));
  const files = ["build.mjs", "../../pnpm-lock.yaml", ...sources];
  writeFileSync(at("dist/stamp.json"), JSON.stringify({ files, stamp: stampOf(files) }));
}

function html(page, bundle, style) {
  // esbuild escapes `</script`, but `<!--` also changes how a script element is read.
  const script = bundle.replaceAll("<!--", "\\x3c!--");
  const hash = createHash("sha256").update(script).digest("base64");
  // A story's player may attach a model, at an address of their own.
  const reach = { play: "http: https:", studio: "'self'" }[page];
  const connects = reach ? `; connect-src ${reach}` : "";
  // Studio's server also has the solver for linear programs.
  const served = page === "studio" ? " 'self'" : "";
  // The economy kernel is compiled at run time, hence `unsafe-eval`.
  const policy = `default-src 'none'; script-src 'sha256-${hash}' 'unsafe-eval'${served}; worker-src blob:; style-src 'unsafe-inline'; img-src data:${connects}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tickwork</title>
<link rel="icon" href="data:,">
<script id="data" type="application/json"></script>
<style>${style}</style>
<noscript>This page needs JavaScript.</noscript>
<div id="page"></div>
<script id="code">${script}</script>
</html>
`;
}
