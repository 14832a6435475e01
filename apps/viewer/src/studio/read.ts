// Loads the model as the CLI would, from the files as they stand in the editor.
import {
  type DecimalMark,
  type Problem,
  ProblemError,
  parseDocument,
  splitSheetName,
} from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import { withBanners } from "@tickwork/gacha-pity";
import * as loop from "@tickwork/loop-state";
import { asObject, rulesOf, sketchOf } from "@tickwork/loop-state/editing";
import type { Words } from "../economy/answers/answers.tsx";
import { titlesOf } from "../economy/draft.ts";
import { type Picture, pictureOf } from "../economy/picture.ts";
import type { Subject } from "../economy/questions.ts";

/** A file that the model names: its bytes, or why it has none. */
export type Named = ReadonlyMap<string, Uint8Array | string>;

export interface Tables {
  readonly named: Named;
  readonly decimalMark?: DecimalMark;
}

export interface Source extends Tables {
  readonly file: string;
  readonly text: string;
}

/** A model that can be run. */
export interface Loaded {
  /** It differs whenever an answer could. */
  readonly key: string;
  readonly subject: Subject;
  readonly words: Words;
  readonly profiles: readonly loop.Profile[];
  readonly expectations: readonly loop.Expectation[];
  readonly report: readonly loop.ReportEntry[];
  readonly tracked?: readonly string[];
  /** Pools and families, without those that are hidden. */
  readonly pools: readonly string[];
  /** A Pool that some rule takes from. */
  readonly currency?: string;
  readonly families: readonly string[];
  readonly columns: readonly string[];
}

export type Finding = Problem & { readonly isWarning?: boolean };

export interface Reading {
  readonly text: string;
  readonly problems: readonly Finding[];
  readonly picture?: Picture;
  readonly loaded?: Loaded;
}

export function bytesOf(named: Named, file: string): Uint8Array {
  const found = named.get(file) ?? "There is no such file.";
  if (typeof found !== "string") return found;
  throw new ProblemError({ code: "unreadable", message: found, file });
}

function withNamedBanners(
  json: unknown,
  named: Named,
  onWarning?: (found: Problem) => void,
): unknown {
  const decoder = new TextDecoder();
  return withBanners(
    json,
    (file) => parseDocument(decoder.decode(bytesOf(named, file)), { file }),
    {
      onWarning,
    },
  );
}

export function loadWith(
  json: unknown,
  { named, decimalMark }: Tables,
  onWarning?: (found: Problem) => void,
): loop.Graph {
  return loop.loadModel(withNamedBanners(json, named, onWarning), {
    decimalMark,
    readSheet: (reference) => readSheet(reference, bytesOf(named, splitSheetName(reference).file)),
  });
}

function loadedOf(graph: loop.Graph, isShort: boolean): Loaded {
  const { document: model, settings, time } = graph;
  const {
    baseSeed = 1,
    runs = loop.DEFAULTS.runs,
    steps = loop.DEFAULTS.steps,
    tracked,
  } = settings;
  const profiles = loop.profilesOf(graph);
  const mix = loop.mixOf(graph, profiles);
  const shown = graph.pools.filter(({ isHidden }) => !isHidden);
  const rows = Object.values(asObject(model.tables)).map(
    (table) => Object.values(asObject(table))[0],
  );
  const report = loop.reportOf(graph, steps);
  const titled = report.map(({ metric, title }) => [metric, title] as const);
  const taken = rulesOf(graph).flatMap(({ effects }) =>
    effects.filter(({ kind }) => kind === "takes"),
  );
  const unplaced = model.nodes.map((node) => ({ ...node, position: undefined }));
  return {
    key: JSON.stringify({ ...model, nodes: unplaced, rulePositions: undefined }),
    subject: { isShort, model, set: {}, mix, config: { baseSeed, runs, steps } },
    words: { titles: new Map([...titled, ...titlesOf(graph)]), time },
    profiles,
    expectations: loop.expectationsOf(
      graph,
      [...profiles.map(({ name }) => name), loop.EVERYONE],
      steps,
    ),
    report,
    currency: taken
      .map(({ target }) => target)
      .findLast((id) => shown.some((pool) => pool.id === id)),
    tracked,
    pools: [...new Set(shown.map(({ id, family }) => family ?? id))],
    families: [...new Set(shown.flatMap(({ family }) => family ?? []))],
    columns: [...new Set(rows.flatMap((row) => Object.keys(asObject(row))))],
  };
}

export function read({ file, text, named, decimalMark }: Source): Reading {
  const problems: Finding[] = [];
  const attempt = <Result>(work: () => Result, isQuiet = false): Result | undefined => {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      if (!isQuiet) for (const problem of error.problems) problems.push(problem);
      return undefined;
    }
  };
  const document = attempt(() => parseDocument(text, { file }));
  if (!document) {
    const isEmpty = problems[0].code === "empty";
    return isEmpty
      ? { text, problems: [], picture: { figures: [], links: [] } }
      : { text, problems };
  }
  const warn = (found: Problem): void =>
    void problems.push({ ...document.locate(found), isWarning: true });
  const isShort = loop.isShortForm(document.value);
  const graph = attempt(() =>
    document.load((json) => loadWith(json, { named, decimalMark }, warn)),
  );
  const loaded =
    graph &&
    attempt(() =>
      document.load(() => {
        const { refusals, warnings } = loop.review(graph, { isShortForm: isShort });
        warnings.forEach(warn);
        if (refusals.length > 0) throw new ProblemError(refusals);
        return loadedOf(graph, isShort);
      }),
    );
  const drawn = graph ?? attempt(() => sketchOf(withNamedBanners(document.value, named)), true);
  problems.sort((a, b) => Number(a.isWarning ?? false) - Number(b.isWarning ?? false));
  return { text, problems, picture: drawn && pictureOf(drawn), loaded };
}
