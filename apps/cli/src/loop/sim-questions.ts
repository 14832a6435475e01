// What `loop sim` answers on request: milestones, a ledger, or real figures.
import { basename } from "node:path";
import { compareObserved, ledger, milestones } from "@tickwork/loop-state";
import type { Answered } from "@tickwork/viewer";
import { usageError } from "../shell/errors.ts";
import type { Cell, Line } from "../shell/text.ts";
import { answerText } from "./estimates.ts";
import { ledgerLines, ledgerRows } from "./ledger.ts";
import { milestonesLines, milestonesRows } from "./milestones.ts";
import type { LoadedModel } from "./model.ts";
import { comparisonLines, comparisonRows, observedIn } from "./observed.ts";
import type { SamplingOptions } from "./options.ts";

export interface QuestionOptions extends SamplingOptions {
  readonly milestones?: string[];
  readonly ledger?: string[];
  readonly by?: string;
  readonly observed?: string;
}

type Asked = Extract<Answered, { kind: "milestones" | "ledger" | "observed" }>;

export interface Questions {
  readonly answers: readonly Asked[];
  json(): object;
  csv(): Iterable<Cell[]>;
  text(): Line[];
}

function viewsOf({ kind, answer }: Asked): { lines(): Line[]; rows(): Iterable<Cell[]> } {
  if (kind === "milestones")
    return { lines: () => milestonesLines(answer), rows: () => milestonesRows(answer) };
  if (kind === "ledger")
    return { lines: () => ledgerLines(answer), rows: () => ledgerRows(answer) };
  return { lines: () => comparisonLines(answer), rows: () => comparisonRows(answer) };
}

export async function answerQuestions(
  model: LoadedModel,
  options: QuestionOptions,
): Promise<Questions> {
  const { graph } = model;
  const { by, milestones: [of, another] = [] } = options;
  if (another !== undefined) throw usageError("--milestones takes one Pool at a time.");
  if (options.csv && [of, options.ledger, options.observed].filter(Boolean).length > 1)
    throw usageError(
      "--csv holds one table. Ask for one of --milestones, --ledger and --observed.",
    );
  const observed = observedIn(model, options);
  const isPool = (name: string): boolean =>
    graph.pools.some(({ id, label, family }) => [id, label, family].includes(name));
  const pools = options.ledger?.flatMap((name) =>
    isPool(name) ? name : name.split(",").map((part) => part.trim()),
  );
  const isAll = pools?.includes("all") && !isPool("all");

  const answers = await model.sample(async (settings) => {
    const all: Asked[] = [];
    if (of !== undefined) {
      const question = { of, by };
      const answer = await milestones(graph, { ...settings, ...question });
      all.push({ kind: "milestones", question, answer });
    }
    if (pools) {
      const question = { by, pools: isAll ? undefined : pools };
      const answer = await ledger(graph, { ...settings, ...question });
      all.push({ kind: "ledger", question, answer });
    }
    if (observed) {
      const question = { observed, file: basename(options.observed ?? "") };
      const answer = await compareObserved(graph, { ...settings, observed });
      all.push({ kind: "observed", question, answer });
    }
    return all;
  });
  return {
    answers,
    json: () => Object.fromEntries(answers.map(({ kind, answer }) => [kind, answer])),
    csv: () => viewsOf(answers[0]).rows(),
    text: () =>
      answers.flatMap((each, i) => {
        const [method, earlier] = [each, answers[i - 1]].map(
          (one) => one && answerText(one.answer),
        );
        return [
          ...(method === earlier ? [] : [...(i > 0 ? [""] : []), method]),
          ...viewsOf(each).lines(),
        ];
      }),
  };
}
