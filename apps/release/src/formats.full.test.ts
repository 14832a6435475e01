// What users stored with the first release must open in every later one. The figures here are
// those that the first release printed for the same files.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { expect, test } from "vitest";
import { loadReport } from "../../../packages/combat-bots/src/index.ts";
import { resume } from "../../../packages/combat-engines/src/index.ts";
import { starter } from "../../../packages/combat-engines/src/testing/fixtures.ts";
import { resumeClient } from "../../../packages/combat-ratings/src/index.ts";
import { restore } from "../../../packages/gacha-pity/src/index.ts";
import { example as banner } from "../../../packages/gacha-pity/src/testing/banners.ts";
import { tickworkJson } from "../../cli/src/testing/cli.ts";
import { must, ROOT, scratch, tickwork } from "./testing/programs.ts";

const FIRST_RELEASE = "587ab41";
const FIXTURES = join(ROOT, "fixtures");
const SAMPLES = readdirSync(FIXTURES, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile() && /[\\/]formats\b/.test(entry.parentPath))
  .map((entry) => relative(FIXTURES, join(entry.parentPath, entry.name)).replace("/formats", ""));

/** A copy of one domain's samples, since a command may write to a save. */
function samplesOf(domain) {
  const cwd = scratch();
  cpSync(join(FIXTURES, domain, "formats"), cwd, { recursive: true });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  return {
    cwd,
    read,
    parsed: (name) => JSON.parse(read(name)),
    json: (command) => tickworkJson(command.split(" "), { cwd }),
    async passes(command) {
      const { code, stdout, stderr } = await tickwork(command.split(" "), { cwd });
      expect(code, stderr).toBe(0);
      return stdout;
    },
  };
}

async function storeFrom({ cwd, read }, dump) {
  mkdirSync(join(cwd, "store"));
  const database = new PGlite(join(cwd, "store/data-v1"));
  await database.exec(read(dump));
  await database.close();
}

/** By the samples that it opens. */
const CHECKS = {
  "loop/model-1.yaml": async ({ json }) => {
    const { final } = await json("loop exact model-1.yaml --steps 7 --track ssr_count");
    expect(final.ssr_count.mean).toBeCloseTo(2.81622314453125, 12);
  },
  "loop/graph-1.json": async ({ cwd, json, parsed }) => {
    expect(await json("loop check graph-1.json")).toMatchObject({
      nodes: 20,
      edges: 15,
      warnings: [],
    });
    // The changelog's upgrade step gives the same runs as then.
    writeFileSync(
      join(cwd, "same.json"),
      JSON.stringify({ ...parsed("graph-1.json"), luck: "loop-studio" }),
    );
    expect((await json("loop sim same.json --runs 200")).digest).toBe(
      "a847328c7e31c871f544a7b07780f05a397855ec47ab0a8128902920ca171748",
    );
  },
  "loop/state-model.yaml loop/state-unversioned.json loop/state-1.json": async ({
    passes,
    parsed,
  }) => {
    for (const name of ["state-unversioned.json", "state-1.json"]) {
      const before = parsed(name);
      await passes(`loop play state-model.yaml --save ${name}`);
      expect(parsed(name)).toMatchObject(before);
    }
  },
  "gacha/banner-1.yaml gacha/plan-1.yaml": async ({ json }) => {
    expect((await json("gacha plan plan-1.yaml")).all).toBeCloseTo(1, 12);
  },
  "gacha/state-1.json gacha/state-2.json": ({ parsed }) => {
    const [first, second] = ["state-1.json", "state-2.json"].map(parsed);
    expect(restore(banner("character"), first).state).toMatchObject({ ...first, version: 2 });
    expect(restore(banner("spark"), second).state).toEqual(second);
  },
  "story/errand/game.yaml story/save-1.json": async ({ passes, parsed }) => {
    const before = parsed("save-1.json");
    await passes("story play errand --save save-1.json --offline --strict");
    expect(parsed("save-1.json").state).toMatchObject(before.state);
  },
  "story/transcript-1.json story/transcript-2.json": async ({ json }) => {
    for (const name of ["transcript-1.json", "transcript-2.json"])
      expect(await json(`story replay errand ${name}`)).toMatchObject({ matched: 4 });
  },
  "circuit/scenario-1.yaml": async ({ passes }) => {
    expect(await passes("circuit run scenario-1.yaml")).toContain("6 of 6 expectations met.");
  },
  "circuit/save-1.json circuit/world-4.json": async ({ json }) => {
    for (const name of ["save-1.json", "world-4.json"])
      expect(await json(`circuit check ${name}`)).toMatchObject({
        valid: true,
        tick: 1,
        hosts: 2,
        parts: 6,
        pending: 3,
      });
  },
  "circuit/system-1.json circuit/system-2.json circuit/system-3.json circuit/save-1-world-5.json":
    async ({ json }) => {
      expect(await json("circuit check system-1.json")).toMatchObject({
        tick: 40,
        hosts: 1,
        parts: 2,
        pending: 1,
      });
      for (const name of ["system-1", "system-2", "system-3", "save-1-world-5"])
        expect(await json(`circuit check ${name}.json`)).toMatchObject({ valid: true, faults: [] });
    },
  "combat/catalog-v1.json combat/log-v1.json": async ({ passes }) => {
    expect(await passes("combat replay log-v1.json --catalog catalog-v1.json")).toContain(
      "a203c475cbfa59f045fb5aa51fc98e6c6e5e43df5dc6cbea9bac214ffc596b28",
    );
  },
  "combat/gates-report-v1.json": ({ parsed }) => {
    const report = parsed("gates-report-v1.json");
    expect(loadReport(report)).toMatchObject(report);
  },
  "combat/saved-match-v1.json combat/saved-client-v1.json": ({ parsed }) => {
    const [match, client] = ["saved-match-v1.json", "saved-client-v1.json"].map(parsed);
    expect(resume(starter, match).save()).toEqual(match);
    expect(resumeClient(starter, client).save()).toEqual(client);
  },
  "combat/store-v1.sql combat/store-v1.json": async (samples) => {
    await storeFrom(samples, "store-v1.sql");
    const shown = await samples.json("combat ladder --engine duel --player ada --database store");
    expect(shown.history ?? shown).toEqual(samples.parsed("store-v1.json").history);
    await samples.passes("combat ladder --rebuild --database store");
  },
  "combat/store-v2.sql": async (samples) => {
    await storeFrom(samples, "store-v2.sql");
    expect(await samples.json("combat ladder --rebuild --database store")).toMatchObject({
      records: 5,
      ratings: [],
      payouts: [],
    });
  },
};

test.each(Object.keys(CHECKS))("%s opens", (names) =>
  CHECKS[names](samplesOf(names.split("/")[0])),
);

test("every sample is opened here, and none has ever been edited or removed", async () => {
  expect(Object.keys(CHECKS).join(" ").split(" ").sort()).toEqual(SAMPLES.sort());
  const changes = ["log", "--format=", "--name-only", "--no-renames", "--diff-filter=MD"];
  expect(
    await must(ROOT, "git", ...changes, `${FIRST_RELEASE}..`, "--", "fixtures/*/formats/*"),
  ).toBe("");
});
