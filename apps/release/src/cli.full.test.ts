import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { startPostgres } from "../../../packages/combat-ratings/src/testing/server.ts";
import { GROUPS } from "../../cli/src/groups.ts";
import { startStudio } from "../../cli/src/testing/studio.ts";
import { bin, must, npmInstall, ROOT, scratch, tickwork } from "./testing/programs.ts";

const SOURCES = {
  "the packed CLI": async (cwd) => {
    await must(join(ROOT, "apps/cli"), bin("pnpm"), "pack", "--out", join(cwd, "cli.tgz"));
    return "./cli.tgz";
  },
  "a git URL": async () => `git+${pathToFileURL(ROOT)}`,
};

// Between them they use threads, a page, and each dependency that is not bundled.
const COMMANDS = [
  "examples",
  "loop sim examples/loop/hard-pity.json --runs 2000000 --threads 2 --json",
  "loop sim workbook.yaml --runs 100 --json",
  "loop export examples/loop/shop.yaml --to csharp --class Shop",
  "studio --help",
  "story export examples/story/kite_fair --html play.html",
  "gacha odds examples/gacha/character.yaml --html odds.html",
  "story explore examples/story/kite_fair --runs 10",
  "circuit run examples/circuit/airlock.yaml",
  "combat gates examples/combat/gates.json",
  "posture probes",
  "qvm run examples/qvm/opcodes.qvm",
  "schema combat-gates",
  "worker --help",
].map((command) => command.split(" "));

const fixture = (name) => readFileSync(join(ROOT, "fixtures/loop", name));
const WORKBOOK = {
  "workbook.yaml": String(fixture("rpg.yaml")).replace("levels.csv", "balance.xlsx#Levels"),
  "balance.xlsx": fixture("vectors/balance.xlsx"),
};

const PLAY = "combat play --catalog examples/combat/catalog.json --auto --json --database".split(
  " ",
);

test("a command of every group is tried", () => {
  expect(new Set(COMMANDS.map(([group]) => group))).toEqual(
    new Set(GROUPS.map(({ name }) => name)),
  );
});

test.each(Object.keys(SOURCES))(
  "installed from %s, it prints what it does in the checkout",
  async (source) => {
    const [cwd, beside] = [
      scratch({ "package.json": { private: true }, ...WORKBOOK }),
      scratch(WORKBOOK),
    ];
    await npmInstall(cwd, await SOURCES[source](cwd));
    for (const args of COMMANDS) {
      const [installed, { stdout }] = await Promise.all([
        must(cwd, join(cwd, "node_modules/.bin/tickwork"), ...args),
        tickwork(args, { cwd: beside }),
      ]);
      expect(installed, args.join(" ")).toBe(stdout);
    }
    expect(["odds.html", "play.html"].filter((name) => !existsSync(join(cwd, name)))).toEqual([]);
    const main = join(cwd, "node_modules/.bin/tickwork");
    const { address } = await startStudio(["workbook.yaml", "--port", "0", "--no-open"], {
      cwd,
      main,
    });
    expect(await (await fetch(address)).text()).toContain("Tickwork Studio");
    // A ticket is drawn at random, so a rated match cannot be compared.
    const postgres = await startPostgres();
    onTestFinished(postgres.close);
    for (const database of ["store", await postgres.create()]) {
      const played = await must(cwd, join(cwd, "node_modules/.bin/tickwork"), ...PLAY, database);
      expect(JSON.parse(played).ok.record.status).toBe("verified");
    }
  },
  900_000,
);
