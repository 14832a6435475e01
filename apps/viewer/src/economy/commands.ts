import { shellWord } from "../fill.ts";
import type { EconomyData, Question, Subject } from "./questions.ts";

type Flags = Record<string, string | number | boolean | readonly string[] | undefined>;

function wordsOf({ kind, question: asked }: Question): [command: string, flags: Flags] {
  switch (kind) {
    case "sim":
      return ["sim", { track: asked.tracked, metric: asked.metrics }];
    case "milestones":
      return ["sim", { milestones: asked.of, by: asked.by }];
    case "ledger":
      return ["sim", { ledger: asked.pools ?? "all", by: asked.by }];
    case "observed":
      return ["sim", { observed: asked.file }];
    case "forecast":
      return [kind, { track: asked.pools }];
    case "solve": {
      const { file, ...flags } = asked;
      return [kind, { ...flags, observed: file }];
    }
    case "exact":
      return [
        kind,
        {
          track: asked.tracked,
          metric: asked.metrics,
          budget: asked.budget,
          runs: undefined,
          seed: undefined,
        },
      ];
    case "sweep":
      return [kind, { vary: asked.vary, metric: asked.metrics, exact: asked.exact }];
    case "diff":
      return [`diff ${shellWord(asked.file)}`, { metric: asked.metrics }];
    case "test":
      return [kind, {}];
    case "sensitivity":
      return [kind, asked];
    case "arbitrage":
      return [kind, { ...asked, runs: undefined, steps: undefined, seed: undefined }];
  }
}

/** The commands that give the page's numbers, in the model's folder. */
export function commandsOf(
  { file, flags, answers }: EconomyData,
  { config, set }: Subject,
): string[] {
  const all: [string, Flags][] =
    answers.length > 0 ? answers.map(wordsOf) : [["run", { runs: undefined }]];
  const settings = { runs: config.runs, steps: config.steps, seed: config.baseSeed };
  const assigned = Object.entries(set).map(([id, value]) => `${id}=${value}`);
  return all.map(([command, own]) => {
    const words = Object.entries<Flags[string]>({ ...settings, ...own, set: assigned }).flatMap(
      ([flag, given]) =>
        [given ?? []]
          .flat()
          .flatMap((value) =>
            value === false ? [] : value === true ? `--${flag}` : [`--${flag}`, String(value)],
          ),
    );
    const path = file.startsWith("-") ? `./${file}` : file;
    return `tickwork loop ${command} ${[path, ...flags, ...words].map(shellWord).join(" ")}`;
  });
}
