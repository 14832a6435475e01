import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../../../packages/batch/src/testing/redis.ts";
import { standIn, streams } from "../../../packages/turn-pipeline/src/testing/stand-in.ts";
import { GROUPS } from "./groups.ts";
import { MAIN, scratch, start, tickwork } from "./testing/cli.ts";
import { FILES } from "./testing/flag-samples.ts";
import { commandsOf, WHERE } from "./testing/flags.ts";

const SET_UP = `
  python3 -c "import zipfile; zipfile.ZipFile('game.pk3', 'w').write('examples/qvm/posture.qvm', 'vm/a.qvm')"
  git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm examples`;

// Studio serves until it is stopped, so its own tests run its flags.
test.each(GROUPS.map(({ name }) => name).filter((name) => name !== "studio"))(
  "every flag of %s runs",
  async (group) => {
    const cwd = scratch(FILES);
    await tickwork(["examples"], { cwd });
    execFileSync("sh", ["-ec", SET_UP], { cwd });
    const [redis, model] = [await startRedis(), await standIn(streams(["Prose."]))];
    onTestFinished(redis.close);
    const worker = start(process.execPath, [
      MAIN,
      "worker",
      "--threads",
      "1",
      "--engine",
      "fixtures/combat/brawl/engine.mjs",
      "--queue",
      redis.url,
    ]);
    onTestFinished(() => void worker.child.kill("SIGKILL"));
    expect(await once(worker.child.stderr, "data")).toEqual([
      expect.stringContaining("is serving"),
    ]);

    const commands = await commandsOf(group);
    const flags = commands.flatMap((command) => command.flags);
    if (group === "worker") {
      // It never ends, so the one that serves this test is its run.
      expect(flags.map(({ flag }) => flag)).toEqual([
        "worker --threads",
        "worker --queue",
        "worker --engine",
      ]);
      return;
    }
    let names = 0;
    const ran = new Set();
    // The examples go first and in order, since one may write what a later line reads.
    const examples = commands.flatMap((each) => each.examples.map((line) => ({ line })));
    for (const { flag = "an example", line } of [...examples, ...flags]) {
      expect.soft(line, `Give "${flag}" a value in ${WHERE}`).toBeDefined();
      if (line === undefined || ran.has(line)) continue;
      ran.add(line);
      const filled = line
        .replaceAll("{redis}", redis.url)
        .replaceAll("{model}", model.baseUrl)
        .replaceAll("{new}", () => `new${names++}`);
      const args = ["-c", `"$0" "$1" ${filled}`, process.execPath, MAIN];
      const { code, stderr } = await start("sh", args, { cwd }).finished;
      // A check may run and fail. Bad usage, a failure and an uncaught error may not happen.
      const isSound = code === 0 || (code === 1 && !/^\s+at /m.test(stderr));
      const advice = `If this line does not suit "${flag}", mend ${WHERE}`;
      expect.soft(isSound, `tickwork ${filled}\nExit ${code}: ${stderr}${advice}`).toBe(true);
    }
  },
  1_800_000,
);
