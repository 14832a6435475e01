import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, tickwork } from "../testing/cli.ts";
import { startStudio } from "../testing/studio.ts";

const QUIET = ["--port", "0", "--no-open"];
const post = (address, route, body) =>
  fetch(address + route, { method: "POST", body: JSON.stringify(body) });
const statusOf = (address, headers) =>
  new Promise((resolve) =>
    request(address, { headers }, (reply) => resolve(reply.resume().statusCode)).end(),
  );

test("it answers only to its secret, its own host and its own pages", async () => {
  const cwd = scratch();
  const { address } = await startStudio(["new.yaml", ...QUIET], { cwd });
  const { origin, port, hostname } = new URL(address);
  expect(hostname).toBe("127.0.0.1");
  expect(await statusOf(address, { origin })).toBe(200);
  expect(await statusOf(origin)).toBe(403);
  expect(await statusOf(`${origin}/guess/`)).toBe(403);
  expect(await statusOf(address, { host: `example.test:${port}` })).toBe(403);
  expect(await statusOf(address, { origin: "http://example.test" })).toBe(403);
  expect(await statusOf(`${address}new.yaml`)).toBe(404);
  expect((await post(address, "save", { files: 1 })).status).toBe(400);
  expect(readdirSync(cwd)).toEqual([]);
  const second = await tickwork(["studio", "new.yaml", "--port", port, "--no-open"], { cwd });
  expect(second).toMatchObject({ code: 3, stderr: expect.stringContaining("is in use") });
});

test("it touches only the model and what that names, inside its folder", async () => {
  const root = scratch({ "outside.csv": "a,b\n" });
  const cwd = join(root, "game");
  mkdirSync(cwd);
  const text = "tables: { a: own.csv, b: ../outside.csv, c: link.csv, d: .env }";
  for (const [name, content] of Object.entries({
    "m.yaml": text,
    "own.csv": "x",
    "other.csv": "y",
    ".env": "z",
  }))
    writeFileSync(join(cwd, name), content);
  symlinkSync("../outside.csv", join(cwd, "link.csv"));
  const { address } = await startStudio(["m.yaml", ...QUIET], { cwd });
  const others = ["other.csv", "../outside.csv", "link.csv", ".env"];
  const known = ["own.csv", ...others].map((name) => [name, null]);
  const files = new Map(await (await post(address, "sync", { known })).json());
  expect([...files].flatMap(([name, { base64 }]) => (base64 ? name : []))).toEqual([
    "m.yaml",
    "own.csv",
  ]);
  const save = (name, version) =>
    post(address, "save", { text, files: [{ name, version, base64: btoa("new") }] });
  for (const name of others)
    expect((await save(name, files.get(name)?.version ?? "")).status).toBe(400);
  expect(await (await save("own.csv", "stale")).json()).toMatchObject({ saved: false });
  expect(await (await save("own.csv", files.get("own.csv").version)).json()).toMatchObject({
    saved: true,
  });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  expect(["own.csv", ...others].map(read)).toEqual(["new", "y", "a,b\n", "a,b\n", "z"]);
});

test("a template comes with its tables, and replaces nothing", async () => {
  const cwd = scratch({ "taken.yaml": "mine", "cards.csv": "mine" });
  const { address } = await startStudio(QUIET, { cwd });
  const create = async (name, template) =>
    (await post(address, "create", { name, template })).status;
  expect([
    await create("taken"),
    await create("a", "album.yaml"),
    await create("x/../../a"),
  ]).toEqual([400, 400, 400]);
  expect(await create("quest", "rpg.yaml")).toBe(200);
  expect(readdirSync(cwd).sort()).toEqual(["cards.csv", "levels.csv", "quest.yaml", "taken.yaml"]);
});

test.runIf(process.platform === "linux")(
  "the browser is given an address that works once",
  async () => {
    const cwd = scratch({ "xdg-open": '#!/bin/sh\necho "$1" > draft && mv draft opened' });
    chmodSync(join(cwd, "xdg-open"), 0o755);
    const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}` };
    const { address } = await startStudio(["new.yaml"], { cwd, env });
    await expect.poll(() => existsSync(join(cwd, "opened")), { timeout: 60_000 }).toBe(true);
    const invitation = readFileSync(join(cwd, "opened"), "utf8").trim();
    expect((await fetch(invitation)).url).toBe(address);
    expect(await statusOf(invitation)).toBe(403);
  },
);

test.each([
  ["a.csv", "ends in .yaml"],
  ["none/a.yaml", "does not exist"],
  ["latin.yaml", "UTF-8"],
])("%s is refused", async (file, why) => {
  const cwd = scratch({ "latin.yaml": Uint8Array.of(0xe9) });
  expect(await tickwork(["studio", file, ...QUIET], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(why),
  });
});
