import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { driveCSharp, mirrorOf } from "../../../../packages/loop-state/src/testing/mono.ts";
import { ROOT, scratch, tickwork } from "../testing/cli.ts";
import { LoadedModel } from "./model.ts";

const filesIn = (folder, pattern) =>
  readdirSync(join(ROOT, folder))
    .map((name) => join(ROOT, folder, name))
    .filter((file) => file.endsWith(".yaml") && pattern.test(readFileSync(file, "utf8")));

test("banners in C# pull as they do on the interpreter", async () => {
  const banners = filesIn("fixtures/gacha", /^tiers:/m);
  expect(banners.length).toBeGreaterThan(2);
  const shops = banners.map((banner, at) => [
    `${at}.json`,
    {
      banners: { event: banner },
      pools: { gems: 0 },
      rules: {
        login: { gain: { gems: "12 * event.price" } },
        habit: { for: "n in 1..10", pay: { gems: "event.price" }, do: "pull event" },
        wish: { activation: "interactive", pay: { gems: "event.price" }, do: "pull event" },
        rerun: { every: 25, do: "restart event" },
      },
    },
  ]);
  const dir = scratch(Object.fromEntries(shops));
  const files = [
    ...filesIn("fixtures/loop", /^banners:/m),
    ...shops.map(([name]) => join(dir, name)),
  ];
  const sources = [];
  for (const [at, file] of files.entries()) {
    const { stdout, stderr } = await tickwork(["loop", "export", file, "--class", `G${at}`]);
    expect(stdout, stderr).toContain(`class G${at}`);
    sources.push(stdout);
  }
  const graphs = files.map((file) => new LoadedModel(file, {}).graph);
  const { acts, faults } = mirrorOf(graphs, driveCSharp(sources), { turns: 84, seeds: [1, 2] });
  expect([acts, faults]).toEqual([84 * shops.length, 0]);
});
