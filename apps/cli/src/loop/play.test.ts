import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch, tickwork, tickworkJson } from "../testing/cli.ts";

const shop = readFileSync(join(ROOT, "fixtures/loop/shop.yaml"), "utf8");
const PLAY = ["loop", "play", "shop.yaml", "--set", "bot=0", "--save", "save.json"];

test("play takes actions, keeps its save, and fits the save to a patch", async () => {
  const cwd = scratch({ "shop.yaml": shop });
  const first = await tickwork(PLAY, { cwd, input: "buy drill\nwait 3\n2\nchets\nwait\n" });
  expect(first.stdout).toContain("buy[drill]: short of 120 gold.");
  expect(first.stdout).toContain("buy[drill]: -200 gold, +1 owned[drill].");
  expect(first).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "chest"?'),
  });

  const patched = shop.replaceAll("owned", "tools").replace("wares }", "wares, was: owned }");
  writeFileSync(join(cwd, "shop.yaml"), patched);
  expect(await tickworkJson(PLAY, { cwd, input: "wait\n" })).toMatchObject({
    changes: [{ change: "renamed" }, { change: "renamed" }],
    state: { step: 4, values: { gold: 40 + 25, "tools[drill]": 1 } },
  });
});

test("a bad save is refused with its place, and left as it is", async () => {
  const text = '{"step": "6", "values": {}, "ended": false, "fired": [], "triggerQueue": []}';
  const cwd = scratch({ "shop.yaml": shop, "save.json": text });
  const { code, stderr } = await tickwork(PLAY, { cwd });
  expect([code, readFileSync(join(cwd, "save.json"), "utf8")]).toEqual([2, text]);
  expect(stderr).toMatch(/save\.json:1:\d+ {2}step {2}Expected a whole number/);
});

test("an interactive node draws a warning only where nobody can click it", async () => {
  const model =
    "pools: [gold]\nsources: { tap: { activation: interactive } }\nflows: { tap -> gold: 2 }";
  const cwd = scratch({ "tap.yaml": model });
  const played = await tickworkJson(["loop", "play", "tap.yaml", "--strict"], {
    cwd,
    input: "tap",
  });
  expect(played.state.values).toEqual({ gold: 2 });
  expect((await tickwork(["loop", "run", "tap.yaml"], { cwd })).stderr).toContain("nobody clicks");
});
