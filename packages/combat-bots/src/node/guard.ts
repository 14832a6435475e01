import { realpathSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { ProblemError, parseDocument, quote } from "@tickwork/documents";
import { type AnyGatesConfig, loadAnyGatesConfig, sourcesOf } from "../gates/config.ts";
import { type Git, GitError, gitIn, split } from "./git.ts";

const PREFIX = "BALANCE-CHANGE:";

export interface GuardOptions {
  /** The config's own file, which says which repository to look in. */
  readonly file: string;
  /** Examine only the commits that this revision does not reach. */
  readonly since?: string;
}

export interface Violation {
  readonly rule:
    | "subject"
    | "other-files"
    | "no-input-change"
    | "shallow"
    | "unreadable"
    | "uncommitted";
  /** Null for a fault of the repository as a whole. */
  readonly commit: string | null;
  readonly message: string;
}

export interface GuardResult {
  readonly pass: boolean;
  /** The commits that changed the report and were examined, oldest first. */
  readonly examined: readonly { readonly commit: string; readonly subject: string }[];
  readonly violations: readonly Violation[];
}

/**
 * Checks that each change to the report in git history was a deliberate one, in a commit of its own.
 * Throws a ProblemError for a path outside the repository, or an unknown `since`.
 */
export function guardHistory(config: AnyGatesConfig, { file, since }: GuardOptions): GuardResult {
  const path = realpathSync(file);
  try {
    const root = gitIn(dirname(path))(["rev-parse", "--show-toplevel"]).replace(/\n$/, "");
    return new Guard(realpathSync(root), config, path).check(since);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return refusal("unreadable", `The history cannot be read: ${error.message}`);
  }
}

function refusal(rule: Violation["rule"], message: string): GuardResult {
  return { pass: false, examined: [], violations: [{ rule, commit: null, message }] };
}

interface Commit {
  readonly id: string;
  readonly parents: readonly Commit[];
  /** The id of the report's content, or null where there is no report. */
  readonly report: string | null;
}

class Guard {
  private readonly root: string;
  private readonly git: Git;
  private readonly file: string;
  private readonly report: string;
  private readonly inputs: readonly string[];

  constructor(root: string, config: AnyGatesConfig, file: string) {
    this.root = root;
    this.git = gitIn(root);
    this.file = this.inside(file);
    this.report = this.inside(config.report);
    this.inputs = [this.file, ...this.inputsOf(config)];
  }

  check(since: string | undefined): GuardResult {
    const { git, report } = this;
    if (git(["rev-parse", "--is-shallow-repository"]).trim() === "true") {
      return refusal("shallow", "This is a shallow clone. Fetch it all: git fetch --unshallow");
    }
    const commits = this.history();
    const isWanted = this.after(since);
    if (!this.isCommitted(commits[commits.length - 1])) {
      return refusal("uncommitted", `${report} is not committed as it stands.`);
    }
    const changes = commits
      .filter((commit) => commit.parents.every((parent) => parent.report !== commit.report))
      .filter((commit) => commit.parents.length > 0 || commit.report !== null)
      // The oldest is the one that first added the report.
      .slice(1)
      .filter(({ id }) => isWanted(id));
    const examined = changes.map(({ id }) => ({
      commit: id,
      subject: git(["log", "-1", "--no-show-signature", "--format=%s", id, "--"]).trimEnd(),
    }));
    const violations = changes.flatMap((commit, i) => this.judge(commit, examined[i].subject));
    return { pass: violations.length === 0, examined, violations };
  }

  /** The path as git names it. */
  private inside(path: string): string {
    const name = relative(this.root, resolve(this.root, path));
    if (name.split(sep)[0] !== ".." && !isAbsolute(name)) return name.replaceAll(sep, "/") || ".";
    const message = `${quote(path)} is outside the repository. The guard reads paths from its root.`;
    throw new ProblemError({ code: "bad-path", message });
  }

  private inputsOf(config: AnyGatesConfig): string[] {
    return [...sourcesOf(config), ...config.guard_inputs].map((path) => this.inside(path));
  }

  /** Every commit that HEAD reaches, parents first. */
  private history(): Commit[] {
    const lines = split(
      this.git(["rev-list", "--parents", "--date-order", "--reverse", "HEAD", "--"]),
    );
    const ids = lines.map((line) => line.split(" "));
    const queries = ids.map(([id]) => `${id}:${this.report}\n`).join("");
    const reports = split(this.git(["cat-file", "--batch-check=%(objectname)"], queries));
    const commits = new Map<string, Commit>();
    for (const [i, [id, ...parents]] of ids.entries()) {
      const report = reports[i].endsWith(" missing") ? null : reports[i];
      commits.set(id, { id, parents: parents.map((each) => commits.get(each) as Commit), report });
    }
    return [...commits.values()];
  }

  private after(since: string | undefined): (id: string) => boolean {
    if (since === undefined) return () => true;
    let base: string;
    try {
      base = this.git(["rev-parse", "--verify", "--end-of-options", `${since}^{commit}`]).trim();
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      throw new ProblemError({
        code: "bad-revision",
        message: `There is no commit ${quote(since)}.`,
      });
    }
    const later = new Set(split(this.git(["rev-list", "HEAD", `^${base}`, "--"])));
    return (id) => later.has(id);
  }

  private isCommitted(head: Commit): boolean {
    return head.report !== null && this.git(["status", "--porcelain", "--", this.report]) === "";
  }

  private changed(from: Commit | undefined, to: Commit, paths: readonly string[] = []): string[] {
    const range = from ? [from.id, to.id] : ["--root", "--no-commit-id", to.id];
    const flags = ["-r", "--name-only", "--no-renames", "-z"];
    const files = split(this.git(["diff-tree", ...flags, ...range, "--", ...paths]), "\0");
    return files.filter((name) => name !== this.report);
  }

  /** The inputs of today, and those that the config named then: a catalog may have moved since. */
  private inputsAt({ id }: Commit): readonly string[] {
    try {
      const text = this.git(["cat-file", "blob", `${id}:${this.file}`]);
      return [...this.inputs, ...this.inputsOf(loadAnyGatesConfig(parseDocument(text).value))];
    } catch (error) {
      if (error instanceof GitError || error instanceof ProblemError) return this.inputs;
      throw error;
    }
  }

  private judge(commit: Commit, subject: string): Violation[] {
    const violations: Violation[] = [];
    const add = (rule: Violation["rule"], message: string): unknown =>
      violations.push({ rule, commit: commit.id, message });
    const [parent] = commit.parents;
    if (!subject.startsWith(PREFIX)) add("subject", `Its subject must start with "${PREFIX}".`);

    const others = this.changed(parent, commit);
    if (others.length > 0) {
      const more = others.length > 1 ? ` and ${others.length - 1} more` : "";
      add("other-files", `It must change the report alone, but changes ${others[0]}${more}.`);
    }
    if (!parent || this.changed(lastChange(parent), parent, this.inputsAt(parent)).length === 0) {
      const inputs = "the catalog, the engine, the config or a guard_inputs path";
      add("no-input-change", `It must follow a commit that changes ${inputs}.`);
    }
    return violations;
  }
}

/** The commit at which the report became what it is in this one. */
function lastChange(commit: Commit): Commit {
  for (let at = commit; ; ) {
    const same = at.parents.find(({ report }) => report === commit.report);
    if (!same) return at;
    at = same;
  }
}
