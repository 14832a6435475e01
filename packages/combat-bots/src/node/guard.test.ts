import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { configWith } from "../testing/fixtures.ts";
import { guardHistory } from "./index.ts";

const config = configWith({ guard_inputs: ["engine"] });
const SUBJECT = "BALANCE-CHANGE: weaken the ram";
const IDENTITY = [
  "-c",
  "user.name=test",
  "-c",
  "user.email=test@example.com",
  "-c",
  "commit.gpgsign=false",
];

function repository() {
  const cwd = mkdtempSync(join(tmpdir(), "tickwork-"));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  const git = (...args) => execFileSync("git", [...IDENTITY, ...args], { cwd, stdio: "pipe" });
  let edits = 0;
  const edit = (file) => writeFileSync(join(cwd, file), String(edits++));
  const commit = (subject, ...files) => {
    files.forEach(edit);
    git("add", "-A");
    git("commit", "-m", subject);
  };
  const broken = (options = {}) =>
    guardHistory(config, { file: join(cwd, "gates.json"), ...options }).violations.map(
      ({ rule }) => rule,
    );
  git("init", "-b", "main");
  mkdirSync(join(cwd, "engine"));
  writeFileSync(join(cwd, "gates.json"), JSON.stringify(config));
  commit("Start", "catalog.json", "report.json", "notes.txt");
  return { cwd, git, edit, commit, broken };
}

test.each([
  [
    "a catalog change, then its report",
    [
      ["Nerf", "catalog.json"],
      [SUBJECT, "report.json"],
    ],
    [],
  ],
  [
    "a guard input, other work, then the report",
    [
      ["Fix", "engine/a"],
      ["Note", "notes.txt"],
      [SUBJECT, "report.json"],
    ],
    [],
  ],
  [
    "a plain subject",
    [
      ["Nerf", "catalog.json"],
      ["Update", "report.json"],
    ],
    ["subject"],
  ],
  [
    "the two squashed",
    [[SUBJECT, "catalog.json", "report.json"]],
    ["other-files", "no-input-change"],
  ],
  [
    "a report from nowhere",
    [
      ["Note", "notes.txt"],
      [SUBJECT, "report.json"],
    ],
    ["no-input-change"],
  ],
  [
    "two reports for one change",
    [
      ["Nerf", "catalog.json"],
      [SUBJECT, "report.json"],
      [SUBJECT, "report.json"],
    ],
    ["no-input-change"],
  ],
])("%s", (_, commits, rules) => {
  const { commit, broken } = repository();
  for (const each of commits) commit(...each);
  expect(broken()).toEqual(rules);
});

test("a merge passes on a branch's report, and hides none of the branch's faults", () => {
  const { git, commit, broken } = repository();
  git("checkout", "-b", "nerf");
  commit("Nerf", "catalog.json");
  commit("Update", "report.json");
  git("checkout", "main");
  commit("Note", "notes.txt");
  git("merge", "--no-ff", "-m", "Merge", "nerf");
  expect(broken()).toEqual(["subject"]);
  expect(broken({ since: "nerf" })).toEqual([]);
  expect(() => broken({ since: "--all" })).toThrow("There is no commit");
});

test("deleting the report and adding it again is no fresh start", () => {
  const { git, commit, broken } = repository();
  git("rm", "report.json");
  commit("Tidy");
  commit("Add", "report.json");
  expect(broken()).toEqual(["subject", "no-input-change", "subject", "no-input-change"]);
});

test("a shallow clone, an uncommitted report and a lost history fail", () => {
  const { cwd, git, edit, commit, broken } = repository();
  commit("Note", "notes.txt");
  git("clone", "--depth", "1", "--no-local", ".", "shallow");
  expect(broken({ file: join(cwd, "shallow/gates.json") })).toEqual(["shallow"]);
  edit("report.json");
  expect(broken()).toEqual(["uncommitted"]);
  writeFileSync(join(cwd, ".git/refs/heads/main"), `${"1".repeat(40)}\n`);
  expect(broken()).toEqual(["unreadable"]);
});
