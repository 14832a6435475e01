import { type Document, type Problem, quote } from "@tickwork/documents";
import {
  type Diagnostic,
  diagnosticProblems,
  findNamed,
  type Graph,
  LIMITS,
  loadGraph,
  type Named,
  type RunFailure,
  warningsOf,
  withValues,
} from "@tickwork/loop-state";
import { InvalidArgumentError, Option } from "commander";
import { isProblemError, usageError, warn } from "../shell/errors.ts";
import { readDocumentFile } from "../shell/files.ts";
import { decimal, repeated, wholeNumber } from "../shell/options.ts";
import { note } from "../shell/output.ts";
import { shellWord } from "../shell/text.ts";

export const DEFAULTS = { steps: 100, runs: 10_000 };

export const STEPS = new Option(
  "--steps <n>",
  `steps in a run (default: the file's, or ${DEFAULTS.steps})`,
).argParser(wholeNumber(1, LIMITS.steps));
export const RUNS = new Option(
  "--runs <n>",
  `runs to make (default: the file's, or ${DEFAULTS.runs})`,
).argParser(wholeNumber(1, LIMITS.runs));
export const TRACK = new Option(
  "--track <names>",
  "show only these, by id or label; repeat it or use commas",
).argParser(repeated);
export const SET = new Option(
  "--set <id=value>",
  "change a Parameter, or a Pool's starting value; repeatable",
).argParser((text, earlier: Assignment[] = []) => [...earlier, assignment(text)]);

type Assignment = [name: string, value: number];

function assignment(text: string): Assignment {
  const at = text.lastIndexOf("=");
  if (at < 1) throw new InvalidArgumentError("Expected a name and a value, such as price=160.");
  return [text.slice(0, at).trim(), decimal(text.slice(at + 1))];
}

export interface ModelOptions {
  readonly set?: readonly Assignment[];
  readonly strict?: boolean;
}

/** A model file as a command sees it: loaded, changed by `--set`, and its warnings shown. */
export class Model {
  readonly file: string;
  readonly graph: Graph;
  readonly warnings: Problem[] = [];
  private readonly document: Document;
  private readonly options: ModelOptions;

  constructor(file: string, options: ModelOptions) {
    this.file = file;
    this.options = options;
    this.document = readDocumentFile(file);
    const loaded = this.document.load(loadGraph);
    const settable = [...loaded.parameters, ...loaded.pools];
    const values = (options.set ?? []).map(([name, value]) => [
      findNamed(settable, name, "Parameter or Pool"),
      value,
    ]);
    this.graph = this.document.load(() => withValues(loaded, Object.fromEntries(values)));
    this.warn(warningsOf(this.graph));
  }

  warn(problems: readonly Problem[]): void {
    const located = problems.map(this.document.locate);
    for (const problem of located) this.warnings.push(problem);
    warn(located, this.options);
  }

  diagnose(diagnostics: readonly Diagnostic[]): void {
    this.warn(diagnosticProblems(this.graph, diagnostics));
  }

  replayCommand(seed: number, steps: number): string {
    const sets = (this.options.set ?? []).flatMap(([name, value]) => ["--set", `${name}=${value}`]);
    return [
      "tickwork",
      "loop",
      "run",
      this.file,
      "--seed",
      `${seed}`,
      "--steps",
      `${steps}`,
      ...sets,
    ]
      .map(shellWord)
      .join(" ");
  }

  /** If one run of many fails, says how to see it again. */
  async sampling<Result>(steps: number, work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      if (isProblemError(error) && "seed" in error)
        note(`A run failed. Replay it: ${this.replayCommand((error as RunFailure).seed, steps)}`);
      throw error;
    }
  }
}

/** The ids meant by `--track`. A label may itself hold a comma. */
export function trackedIds(
  names: readonly string[],
  nodes: readonly Named[],
  what: string,
): string[] {
  const isKnown = (name: string): boolean =>
    nodes.some(({ id, label }) => id === name || label === name);
  const split = names.flatMap((name) =>
    isKnown(name) ? name : name.split(",").map((part) => part.trim()),
  );
  if (split.includes(""))
    throw usageError(`--track has an empty name in ${quote(names.join(","))}.`);
  return [...new Set(split.map((name) => findNamed(nodes, name, what)))];
}

/** Titles for tables: a node's label, or its id where the label is a default or is shared. */
export function titlesOf(nodes: readonly Named[]): Map<string, string> {
  const uses = new Map<string, number>();
  for (const { label } of nodes) uses.set(label, (uses.get(label) ?? 0) + 1);
  const isTelling = (label: string): boolean =>
    uses.get(label) === 1 && !["", "Pool", "Register"].includes(label);
  return new Map(nodes.map(({ id, label }) => [id, isTelling(label) ? label : id]));
}
