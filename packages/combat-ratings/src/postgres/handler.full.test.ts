import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { transform } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { honest, requestFor, starter } from "../testing/matches.ts";
import { startPostgres } from "../testing/server.ts";
import { openStore } from "./index.ts";

test("the docs' HTTP handler issues, settles and refuses", async () => {
  const page = readFileSync(
    new URL("../../../../docs/battles/ratings.md", import.meta.url),
    "utf8",
  );
  const blocks = Array.from(page.matchAll(/^```ts\n(.*?)^```/gms), ([, block]) => block);
  const handler = blocks.find((block) => block.includes("matchHandler"));
  const { code } = await transform(handler, { loader: "ts" });
  const { matchHandler } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const postgres = await startPostgres();
  onTestFinished(postgres.close);
  const store = await openStore({ database: await postgres.create() });
  onTestFinished(store.close);
  const game = { playerOf: ({ headers }) => headers.player, matchFor: (fid) => requestFor(fid) };
  const server = createServer(matchHandler(store, starter, game)).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const post = async (path, player, body) => {
    const url = `http://127.0.0.1:${server.address().port}${path}`;
    const response = await fetch(url, { method: "POST", headers: player && { player }, body });
    return { status: response.status, answer: await response.json() };
  };

  const issued = await post("/tickets", "ada");
  const submission = honest(issued.answer.ok.ticket);
  const good = JSON.stringify(submission);
  const refusals = [
    await post("/tickets"),
    await post("/tickets", "ada"),
    await post("/submissions", "bo", good),
    await post("/submissions", "ada", "{"),
    await post("/submissions", "ada", good.padEnd(300_000)),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([401, 409, 404, 400, 413]);

  await postgres.crash();
  vi.spyOn(console, "error").mockImplementationOnce(() => {});
  expect((await post("/submissions", "ada", good)).status).toBe(503);
  await postgres.start();
  const settled = await post("/submissions", "ada", good);
  expect(settled).toMatchObject({
    status: 200,
    answer: { ok: { record: { status: "verified", log_hash: submission.log_hash } } },
  });
  expect(await post("/submissions", "ada", good)).toEqual(settled);
});
