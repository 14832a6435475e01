import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  fails,
  says,
  standIn,
  streams,
} from "../../../../packages/turn-pipeline/src/testing/stand-in.ts";
import { ROOT, scratch, tickwork } from "../testing/cli.ts";

/** A copy of the starter files, and a way to run `story` among them with no model configured. */
function workspace() {
  const cwd = scratch();
  cpSync(join(ROOT, "fixtures/story"), cwd, { recursive: true });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  return {
    cwd,
    read,
    edit: (name, from, to) => writeFileSync(join(cwd, name), read(name).replaceAll(from, to)),
    story: (line, input = "", env = {}) =>
      tickwork(["story", ...line.split(" ")], { cwd, input, env }),
  };
}

test("check gives errors and warnings by file and line", async () => {
  const { cwd, edit, story } = workspace();
  edit("kite_fair/things.yaml", "droppable", "rarity");
  const warned = await story("check kite_fair --strict");
  expect([warned.code, warned.stderr]).toEqual([
    1,
    expect.stringMatching(/things.yaml:6:\d+ .*"rarity" is unknown/),
  ]);
  appendFileSync(join(cwd, "kite_fair/game.yaml"), "nodez: []\n");
  const failed = await story("check kite_fair --json");
  expect([failed.code, JSON.parse(failed.stdout)]).toMatchObject([
    2,
    { errors: [{ code: "unknown-root-key" }], warnings: [{}] },
  ]);
});

test("the example's scenarios pass, and a wrong value fails at its line", async () => {
  const { edit, story } = workspace();
  expect(await story("test scenarios --strict")).toMatchObject({
    code: 0,
    stderr: "",
    stdout: expect.stringContaining("3 scenarios passed"),
  });
  edit("scenarios/shopping.yaml", "player.money: 7", "player.money: 6");
  const { code, stdout } = await story("test scenarios/shopping.yaml --games .");
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/step 2: scenarios.shopping.yaml:7:\d+ .*Expected 6, but it is 7/),
  ]);
});

test("piped play reaches an ending, explains a hidden choice, and records what replays", async () => {
  const { read, edit, story } = workspace();
  const { code, stdout } = await story(
    "play kite_fair --strict --transcript t.json",
    read("moves.txt"),
  );
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/has\("player", "twine"\) is false.*Twine +£3.00.*The blue silk climbs/s),
  ]);
  expect(read("t.json")).toBe(read("transcript.json"));
  edit("kite_fair/things.yaml", "value: 3", "value: 4");
  expect(await story("replay kite_fair t.json")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Turn 8 is the first that differs, in: meters"),
  });
});

test("slips and refusals cost no turn, and undo takes one back", async () => {
  const lines = [
    "stauts",
    "99",
    "buy 9 buns",
    "Buy 2 Buns from okoro",
    "give bun to pip",
    "n",
    "undo",
    "whistle a tune",
    '"Hello"',
  ];
  const { stdout } = await workspace().story("play kite_fair --json", lines.join("\r\n"));
  const { refusals, turns, state_summary } = JSON.parse(stdout);
  expect(refusals).toEqual([
    expect.stringContaining("Did you mean status?"),
    "There is no choice 99.",
    "The shop has only 6 Currant bun.",
  ]);
  expect(turns.slice(-2).map((it) => it.action_summary)).toEqual([
    "You act: whistle a tune",
    "You say: 'Hello'",
  ]);
  expect(state_summary).toMatchObject({
    turn: 5,
    location: { id: "green" },
    inventory: { player: { bun: 1 } },
  });
});

test("a save resumes with its transcript, and outlives edits of the game", async () => {
  const { read, edit, story } = workspace();
  const PLAY = "play kite_fair --save s.json --transcript t.json";
  await story(PLAY, "1\n");
  await story(PLAY, "take spars\n");
  expect((await story("replay kite_fair t.json")).stdout).toContain("3 turns replayed");

  const original = read("s.json");
  edit("kite_fair/story.yaml", "saturday", "day_one");
  const stopped = await story(PLAY, "1\n");
  expect([stopped.code, stopped.stderr, read("s.json")]).toEqual([
    2,
    expect.stringMatching(/node "saturday".*--node ID/s),
    original,
  ]);
  const { stdout } = await story(`${PLAY} --node day_one`, "sweep\n");
  expect(stdout).toMatch(/The node "day_one" is new.*The node "saturday" is gone/s);
  expect([read("s.1.json"), JSON.parse(read("s.json")).state.turn]).toEqual([original, 4]);
});

test("with a model, the key and control codes reach nothing, and the replay needs no model", async () => {
  const key = "sk-test-0123456789";
  const { baseUrl, requests } = await standIn(
    streams(["Gulls \u001b]0;x\u0007wheel. ", key]),
    says('{"meters": {"pip.trust": 5}}'),
    fails(401, key),
  );
  const { read, story } = workspace();
  const env = { OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: key };
  expect([(await story("play kite_fair", "1\n", env)).code, requests]).toEqual([0, []]);

  const { code, stdout, stderr } = await story(
    "play kite_fair --model m --save s.json --transcript t.json",
    "1\n",
    env,
  );
  expect([code, stderr]).toEqual([3, "error: The Writer failed. The server answered 401 [key]\n"]);
  expect(stdout).toContain("Gulls ]0;xwheel. [key]\n(Pip's trust +5)");
  expect(read("s.json") + read("t.json")).not.toContain(key);
  expect([(await story("replay kite_fair t.json")).code, requests.length]).toEqual([0, 3]);
});

test("explore writes scenarios that test runs", async () => {
  const { cwd, story } = workspace();
  const { stdout } = await story("explore formats/errand --runs 20 --scenarios paths");
  expect([stdout, readdirSync(join(cwd, "paths"))]).toEqual([
    expect.stringMatching(/done +20 +100.0% +3/),
    ["ending-done.yaml"],
  ]);
  expect((await story("test paths --games formats --strict")).code).toBe(0);
});

test("an empty save begins a new game, and says so", async () => {
  const { cwd, story } = workspace();
  writeFileSync(join(cwd, "s.json"), "");
  const { code, stderr } = await story("play kite_fair --save s.json");
  expect([code, stderr]).toEqual([0, expect.stringContaining("s.json is empty")]);
});

test.each([
  ["--out kite_fair/things.yaml", "among the game's own files"],
  ["--out r.html --html r.html", "would replace"],
])("explore %s is refused", async (flags, message) => {
  const { code, stderr } = await workspace().story(`explore kite_fair --runs 1 ${flags}`);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("a game's folder may have any name, and a scenario finds it by its id", async () => {
  const { cwd, story } = workspace();
  renameSync(join(cwd, "kite_fair"), join(cwd, "draft-2"));
  for (const line of [
    "check draft-2",
    "test scenarios",
    "test scenarios --games .",
    "test scenarios --games draft-2",
  ])
    expect(await story(line)).toMatchObject({ code: 0, stderr: "" });
  cpSync(join(cwd, "draft-2"), join(cwd, "draft-3"), { recursive: true });
  expect(await story("test scenarios")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("the same id"),
  });
});

test("export needs a page to write, and under --strict writes none for a game with warnings", async () => {
  const { cwd, edit, story } = workspace();
  expect((await story("export kite_fair")).code).toBe(2);
  edit("kite_fair/story.yaml", "Fair Day", "Day {time.dya}");
  expect(await story("export kite_fair --html game.html --strict")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/story.yaml:\d+:\d+ .*Did you mean "day"/),
  });
  expect(readdirSync(cwd)).not.toContain("game.html");
});
