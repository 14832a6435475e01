import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { bin, must, ROOT, scratch, tickwork } from "./testing/programs.ts";

const page = readFileSync(join(ROOT, "docs/economies/shipping.md"), "utf8");
const blockOf = (language) => new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "ms").exec(page)[1];
const resolveDir = join(ROOT, "apps/cli");
const bundle = (contents, options) =>
  build({
    stdin: { contents, loader: "ts", resolveDir },
    conditions: ["@tickwork/source"],
    bundle: true,
    write: false,
    ...options,
  });

test("the page's TypeScript and C# games print what it shows, and share a save", async () => {
  const cwd = scratch({
    "Game.cs": blockOf("csharp"),
    "game.mts": blockOf("ts"),
    "tsconfig.json": {
      extends: join(ROOT, "tsconfig.base.json"),
      compilerOptions: {
        noEmit: true,
        rootDir: ".",
        isolatedDeclarations: false,
        types: ["node"],
        typeRoots: [join(ROOT, "node_modules/@types")],
      },
      include: ["game.mts"],
    },
  });
  symlinkSync(join(resolveDir, "node_modules"), join(cwd, "node_modules"));
  await tickwork(["examples"], { cwd });
  expect(readFileSync(join(cwd, "examples/loop/shop.yaml"), "utf8")).toContain(blockOf("yaml"));
  for (const line of blockOf("sh").trim().split("\n"))
    expect((await tickwork(line.split(" ").slice(1), { cwd })).code, line).toBe(0);

  await must(cwd, bin("tsc"));
  const { outputFiles } = await bundle(blockOf("ts"), { platform: "node", format: "esm" });
  writeFileSync(join(cwd, "game.mjs"), outputFiles[0].text);
  expect(await must(cwd, process.execPath, "game.mjs")).toBe(blockOf("text"));
  await must(cwd, "mcs", "-langversion:6", "Game.cs", "Shop.cs");
  expect(await must(cwd, "mono", "Game.exe")).toBe(blockOf("text"));

  const back = ["loop", "play", "examples/loop/shop.yaml", "--save", "save.json", "--json"];
  expect(JSON.parse((await tickwork(back, { cwd })).stdout)).toMatchObject({
    changes: [],
    state: { step: 5, values: { gold: 70, "owned[drill]": 1 } },
  });
});

test("the runtime is small, has no library in it, and runs in a bare context", async () => {
  const { outputFiles, metafile } = await bundle('export * from "@tickwork/loop-state/runtime";', {
    platform: "neutral",
    mainFields: ["module", "main"],
    format: "iife",
    globalName: "runtime",
    minify: true,
    metafile: true,
  });
  const [{ text }] = outputFiles;
  expect(gzipSync(text).length).toBeLessThan(15_000);
  expect(Object.keys(metafile.inputs).filter((file) => /zod|yaml|wasm/.test(file))).toEqual([]);

  // The first has a banner, and the second has Loop Studio's luck, which hashes text.
  for (const model of ["fixtures/loop/wishes.yaml", "fixtures/loop/free-to-play.json"]) {
    const program = (await tickwork(["loop", "export", model])).stdout;
    const script = `${text}
      const program = runtime.loadProgram(${program});
      const start = runtime.initialState(program, { seed: 9 });
      JSON.stringify([typeof TextEncoder, runtime.catchUp(program, start, 60).state.values]);`;
    const contextCodeGeneration = { strings: false, wasm: false };
    const [encoder, values] = JSON.parse(runInNewContext(script, {}, { contextCodeGeneration }));
    const run = await tickwork(["loop", "run", model, "--steps", "60", "--seed", "9", "--json"]);
    const series = Object.entries(JSON.parse(run.stdout).values);
    expect(encoder).toBe("undefined");
    expect(series.length).toBeGreaterThan(1);
    expect(values).toMatchObject(Object.fromEntries(series.map(([id, all]) => [id, all[60]])));
  }
});
