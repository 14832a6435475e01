import { basename, dirname, isAbsolute, join } from "node:path";
import type { RunBatch } from "@tickwork/determinism";
import {
  type Document,
  didYouMean,
  formatProblem,
  type Problem,
  ProblemError,
  quote,
} from "@tickwork/documents";
import { withBanners } from "@tickwork/gacha-pity";
import {
  DEFAULTS,
  type Diagnostic,
  diagnosticProblems,
  EVERYONE,
  findSettable,
  type Graph,
  isShortForm,
  loadModel,
  type MeasureOptions,
  mixOf,
  type Named,
  type Profile,
  profilesFromSheet,
  profilesOf,
  type RunFailure,
  review,
  withValues,
  writeName,
} from "@tickwork/loop-state";
import type { Answered, Subject } from "@tickwork/viewer";
import { percentsIn } from "@tickwork/viewer/fill";
import { withBatches } from "../shell/batches.ts";
import { isProblemError, usageError, warn } from "../shell/errors.ts";
import { readDocumentFile } from "../shell/files.ts";
import { note } from "../shell/output.ts";
import { writePage } from "../shell/page.ts";
import { readSheetFile } from "../shell/sheets.ts";
import { shellWord } from "../shell/text.ts";
import { readModelDocument } from "./model-file.ts";
import type { SamplingOptions } from "./options.ts";

/** A model file as a command sees it: loaded, changed by its flags, and its warnings shown. */
export class LoadedModel {
  readonly file: string;
  readonly isShort: boolean;
  readonly graph: Graph;
  /** The model's or the sheet's, each with `--set` on top. */
  readonly allProfiles: readonly Profile[];
  /** Those that `--profile` names, or else all. */
  readonly profiles: readonly Profile[];
  /** The population that results are about, unless `--profile` names one profile. */
  readonly mix: ReturnType<typeof mixOf>;
  readonly config: { readonly baseSeed: number; readonly runs: number; readonly steps: number };
  /** Loads a parsed model that stands where this one does. */
  readonly load: (json: unknown) => Graph;
  /** All of this as a page holds it. */
  readonly subject: Subject;
  readonly warnings: Problem[] = [];
  private readonly shown = new Set<string>();
  private readonly document: Document;
  private readonly options: SamplingOptions;

  /** Unless the command `showsProfiles` side by side, it takes at most one, and `graph` has its values. */
  constructor(file: string, options: SamplingOptions, showsProfiles = false) {
    this.file = file;
    this.options = options;
    this.document = readModelDocument(file);
    this.isShort = isShortForm(this.document.value);
    const beside = (name: string): string => besideFile(file, name);
    const { decimalMark } = options;
    const inBanners: Problem[] = [];
    const onWarning = (warning: Problem): void => void inBanners.push(warning);
    this.load = (json) =>
      loadModel(
        withBanners(json, (name) => readDocumentFile(beside(name)), { onWarning }),
        { decimalMark, readSheet: (name) => readSheetFile(beside(name)) },
      );
    const loaded = this.document.load(this.load);
    this.warn(inBanners);
    const set = Object.fromEntries(
      (options.set ?? []).map(([name, value]) => [findSettable(loaded, name), value]),
    );
    const given =
      options.params === undefined
        ? this.document.load(() => profilesOf(loaded))
        : sheetProfiles(loaded, options.params, options);
    this.allProfiles = given.map(({ name, values }) => ({ name, values: { ...values, ...set } }));
    this.profiles =
      options.profile?.map((name) => findProfile(this.allProfiles, name)) ?? this.allProfiles;

    const mix = this.document.load(() => mixOf(loaded, this.allProfiles));
    this.mix = options.profile ? undefined : mix;
    const isChosen = !this.mix && (options.profile !== undefined || options.params !== undefined);
    if (isChosen && this.profiles.length > 1 && !showsProfiles) {
      throw usageError(
        `This command takes one profile. Name it with --profile: ${this.profiles.map(({ name }) => quote(name)).join(", ")}.`,
      );
    }
    const profile = isChosen && this.profiles.length === 1 ? this.profiles[0] : undefined;
    this.graph = this.document.load(() => withValues(loaded, profile?.values ?? set));
    const { baseSeed = 1, runs = DEFAULTS.runs, steps = DEFAULTS.steps } = loaded.settings;
    this.config = {
      baseSeed: options.seed ?? baseSeed,
      runs: options.runs ?? runs,
      steps: options.steps ?? steps,
    };
    const { isShort, config } = this;
    this.subject = { isShort, model: loaded.document, set, profile, mix: this.mix, config };
    this.review(this.graph);
  }

  /** Shows what is doubtful in the model, and refuses one that could give a wrong number. */
  private review(graph: Graph): void {
    const { refusals, warnings } = review(graph, {
      isShortForm: this.isShort,
      hasPlayer: this.options.hasPlayer,
    });
    if (refusals.length > 0 && (this.isShort || !this.options.toleratesMisreading))
      throw new ProblemError(refusals.map(this.document.locate));
    this.warn(warnings);
  }

  get profileNames(): string[] {
    return [...this.allProfiles.map(({ name }) => name), EVERYONE];
  }

  /** Calls the package, and places in the file any problem that it throws. */
  read<Result>(read: (graph: Graph) => Result): Result {
    try {
      return read(this.graph);
    } catch (error) {
      throw this.placed(error);
    }
  }

  /** `read` for a call that gives a promise. */
  ask<Result>(ask: (graph: Graph) => Promise<Result>): Promise<Result> {
    return ask(this.graph).catch((error) => Promise.reject(this.placed(error)));
  }

  /** If one run failed, also says how to see it again. */
  private placed(error: unknown): unknown {
    if (!isProblemError(error)) return error;
    const { seed, values } = error as Partial<RunFailure>;
    if (seed !== undefined)
      note(`A run failed. Replay it: ${this.replayCommand(seed, undefined, values)}`);
    return new ProblemError(
      error.problems.map((problem) =>
        problem.path ? this.document.locate(this.graph.locate(problem)) : problem,
      ),
    );
  }

  /** The model with a profile's values. */
  variant({ values }: Profile): Graph {
    const graph = this.read((base) => withValues(base, values));
    this.review(graph);
    return graph;
  }

  /** Shows each warning once. */
  warn(problems: readonly Problem[]): void {
    const fresh = problems.map(this.document.locate).filter((problem) => {
      const text = formatProblem(problem);
      return !this.shown.has(text) && this.shown.add(text);
    });
    for (const problem of fresh) this.warnings.push(problem);
    warn(fresh, this.options);
  }

  diagnose(diagnostics: readonly Diagnostic[]): void {
    if (diagnostics.length > 0) this.warn(diagnosticProblems(this.graph, diagnostics));
  }

  /** The mean of each Pool that the file's settings track, or of every Pool. */
  usualMetrics(among: readonly Named[] = this.graph.pools): string[] {
    const shared = new Set(among.map(({ id }) => id));
    return this.usualPools()
      .filter(({ id }) => shared.has(id))
      .map(({ id, family }) => {
        const key = family === undefined ? "" : id.slice(family.length + 1, -1);
        return `mean(${writeName(family ?? id)}${key && `[${Number.isNaN(Number(key)) ? JSON.stringify(key) : key}]`})`;
      });
  }

  /** The Pools that the file's settings track, or else all that are not hidden. */
  usualPools(): Named[] {
    const { pools, settings } = this.graph;
    const tracked = pools.filter(
      ({ id, family }) =>
        settings.tracked?.includes(family ?? id) || settings.tracked?.includes(id),
    );
    return tracked.length > 0 ? tracked : pools.filter(({ isHidden }) => !isHidden);
  }

  /** Under `--html`, writes the economy page with this command's questions and answers. */
  writePage(answers: readonly Answered[], config = this.config): void {
    const { profile = [], params, decimalMark } = this.options;
    writePage(this.options, "economy", () => ({
      file: basename(this.file),
      flags: [
        ...(params === undefined ? [] : ["--params", basename(params)]),
        ...profile.flatMap((name) => ["--profile", name]),
        ...(decimalMark ? ["--decimal-mark", decimalMark] : []),
      ],
      percents: percentsIn(this.document.value),
      subject: { ...this.subject, config },
      answers,
    }));
  }

  replayCommand(
    seed: number,
    profile = this.options.profile?.[0],
    values: Profile["values"] = {},
  ): string {
    const { set = [], params, decimalMark } = this.options;
    const flags = Object.entries({
      seed,
      steps: this.config.steps,
      params: profile && params,
      "decimal-mark": decimalMark,
      profile,
    });
    const words = [
      ...flags.filter(([, value]) => value !== undefined),
      ...[...new Map([...set, ...Object.entries(values)])].map(([name, value]) => [
        "set",
        `${name}=${value}`,
      ]),
    ];
    return [
      "tickwork",
      "loop",
      "run",
      this.file,
      ...words.flatMap(([flag, value]) => [`--${flag}`, `${value}`]),
    ]
      .map(shellWord)
      .join(" ");
  }

  /** Does work on threads. If one run of many fails, says how to see it again. */
  async sample<Result>(
    work: (options: MeasureOptions, run: RunBatch) => Promise<Result>,
  ): Promise<Result> {
    const onDiagnostics = (diagnostics: readonly Diagnostic[]): void => this.diagnose(diagnostics);
    try {
      return await withBatches(this.options, (run) =>
        work({ ...this.config, mix: this.mix, runRanges: run, onDiagnostics }, run),
      );
    } catch (error) {
      throw this.placed(error);
    }
  }
}

/** The path of a file that another file names. */
export function besideFile(file: string, name: string): string {
  return isAbsolute(name) ? name : join(dirname(file), name);
}

function sheetProfiles(graph: Graph, file: string, { decimalMark }: SamplingOptions): Profile[] {
  try {
    const { rows, separator } = readSheetFile(file);
    return profilesFromSheet(graph, rows, { decimalMark, separator });
  } catch (error) {
    if (!isProblemError(error)) throw error;
    throw new ProblemError(error.problems.map((problem) => ({ ...problem, file })));
  }
}

function findProfile(profiles: readonly Profile[], name: string): Profile {
  const profile =
    profiles.find((each) => each.name === name) ??
    profiles.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (profile) return profile;
  throw usageError(
    `There is no profile ${quote(name)}.${didYouMean(
      name,
      profiles.map((each) => each.name),
    )}`,
  );
}

/** Titles for tables: a node's label, or its id where the label is a default or is shared. */
export function titlesOf(nodes: readonly Named[]): Map<string, string> {
  const uses = new Map<string, number>();
  for (const { label } of nodes) uses.set(label, (uses.get(label) ?? 0) + 1);
  const isTelling = (label: string): boolean =>
    uses.get(label) === 1 && !["", "Pool", "Register"].includes(label);
  return new Map(nodes.map(({ id, label }) => [id, isTelling(label) ? label : id]));
}
