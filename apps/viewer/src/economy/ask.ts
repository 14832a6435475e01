// Answers a question in a worker, by the same calls as the CLI makes.
import { ProblemError } from "@tickwork/documents";
import * as loop from "@tickwork/loop-state";
import { drawnReport } from "../fill.ts";
import { pause, reportProgress, reportRough } from "../ui/serve.ts";
import type { Answered, Question, Subject } from "./questions.ts";

const withSet = <Each extends loop.Profile>(each: Each, { set }: Subject): Each => ({
  ...each,
  values: { ...each.values, ...set },
});

/** Like a command, it refuses a model that could give a wrong number. */
function reviewed(graph: loop.Graph, { isShort }: Subject): loop.Graph {
  const { refusals } = loop.review(graph, { isShortForm: isShort });
  if (refusals.length > 0) throw new ProblemError(refusals);
  return graph;
}

export function graphOf(subject: Subject): loop.Graph {
  const { model, profile, set } = subject;
  return reviewed(loop.withValues(loop.loadGraph(model), { ...profile?.values, ...set }), subject);
}

/** The longest that a newer request has to wait. */
const SLICE_MS = 25;

const runRanges: loop.MeasureOptions["runRanges"] = async ({
  task,
  job,
  count,
  rangeMax = count,
  accept,
}) => {
  const doRange = loop.TASKS[task](job);
  let size = Math.min(rangeMax, 64);
  for (let from = 0; from < count; ) {
    const [to, start] = [Math.min(count, from + size), performance.now()];
    accept(doRange(from, to), from, to);
    if (performance.now() - start < SLICE_MS / 2) size = Math.min(rangeMax, 2 * size);
    from = to;
    if (from < count) reportProgress(from / count);
    await pause();
  }
};

declare function importScripts(address: string): void;

/** Studio's server has the solver for linear programs. Its script defines `Module`. */
function highsAt(address: string): () => Promise<loop.Highs> {
  return () => {
    importScripts(`${address}highs.js`);
    const { Module } = self as unknown as { Module(options: object): Promise<loop.Highs> };
    return Module({ locateFile: (name: string) => address + name });
  };
}

async function answerOf(
  graph: loop.Graph,
  subject: Subject,
  { kind, question }: Question,
  onDiagnostics: loop.MeasureOptions["onDiagnostics"],
): Promise<Answered["answer"]> {
  const mix = subject.mix?.map((each) => withSet(each, subject));
  const options = { ...subject.config, mix, runRanges, onDiagnostics };
  const profiles =
    "profiles" in question ? question.profiles.map((each) => withSet(each, subject)) : [];
  for (const { values } of profiles) reviewed(loop.withValues(graph, values), subject);
  switch (kind) {
    case "sim":
      return drawnReport(await loop.report(graph, { ...options, ...question, profiles }));
    case "milestones":
      return loop.milestones(graph, { ...options, ...question });
    case "ledger":
      return loop.ledger(graph, { ...options, ...question });
    case "forecast":
      return loop.forecast(graph, { ...options, ...question });
    case "sensitivity":
      return loop.sensitivity(graph, { ...options, ...question });
    case "observed":
      return loop.compareObserved(graph, { ...options, ...question });
    case "solve":
      return loop.solve(graph, { ...options, ...question });
    case "sweep":
      return loop.sweep(graph, { ...options, ...question });
    case "test":
      return loop.testModel(graph, {
        ...options,
        ...question,
        profiles,
        highs: highsAt(question.solver),
      });
    case "exact": {
      const all = { ...options, ...question };
      const metrics = all.metrics.map((metric) => ({
        metric,
        ...loop.exactMetric(graph, metric, all),
      }));
      const isAsked = all.tracked.length > 0 || metrics.length === 0;
      return { ...(isAsked && loop.exact(graph, all)), metrics };
    }
    case "diff": {
      // A setting changes both sides, wherever the earlier model has it too.
      const earlier = loop.loadGraph(question.before.model);
      const shared = Object.entries(subject.set).filter(
        ([id]) => loop.settingOf(earlier, id) !== undefined,
      );
      const set = { ...question.before.set, ...Object.fromEntries(shared) };
      const before = { ...question.before, set };
      const alone = [{ weight: 1, values: {} }];
      return loop.diff(graphOf(before), graph, {
        ...options,
        metrics: question.metrics,
        mix: before.mix?.map((each) => withSet(each, before)) ?? alone,
        mixAfter: mix ?? alone,
      });
    }
    case "arbitrage":
      throw new Error("This page cannot look for loops again. Reset it, or run the command below.");
  }
}

export interface Finding {
  readonly answered: Answered;
  /** With the runs that it rests on. */
  readonly config: Subject["config"];
  readonly warnings: readonly string[];
}

interface Asking {
  readonly subject: Subject;
  readonly asked: Question;
  /** Nobody will look until it is done. */
  readonly isAwaited?: boolean;
}

/** Steps in all of a first sample, which each later one has ten times. */
const FIRST_STEPS = 100_000;
const SHARPENED: readonly string[] = [
  "sim",
  "milestones",
  "ledger",
  "forecast",
  "sensitivity",
  "diff",
];

/** Answers roughly from a few runs at once, then from more, and at last from all. */
export async function ask({ subject, asked, isAwaited }: Asking): Promise<Finding> {
  const graph = graphOf(subject);
  const from = async (runs: number): Promise<Finding> => {
    const config = { ...subject.config, runs };
    const warnings = new Set<string>();
    const answer = await answerOf(graph, { ...subject, config }, asked, (found, where) => {
      for (const { message } of loop.diagnosticProblems(where, found)) warnings.add(message);
    });
    const { kind, question } = asked;
    return { answered: { kind, question, answer } as Answered, config, warnings: [...warnings] };
  };
  const { runs, steps } = subject.config;
  const first = Math.min(500, Math.max(40, 20 * Math.round(FIRST_STEPS / steps / 20)));
  if (SHARPENED.includes(asked.kind) && !isAwaited)
    for (let few = first; 4 * few <= runs; few *= 10) reportRough(await from(few));
  return from(runs);
}
