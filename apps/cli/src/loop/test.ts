import {
  expectationsOf,
  spanText,
  testModel,
  type Verdict,
  verdictsText,
  verdictWords,
} from "@tickwork/loop-state";
import type { Command } from "commander";
import { usageError } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { example, repeated } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { type Cell, table } from "../shell/text.ts";
import { highs } from "./highs.ts";
import { LoadedModel } from "./model.ts";
import { addSamplingOptions, type SamplingOptions } from "./options.ts";

interface Options extends SamplingOptions {
  readonly expect?: string[];
}

export function defineTest(loop: Command): void {
  addSamplingOptions(loop.command("test"))
    .description("check the model's expectations for each profile; exit 1 if one is broken")
    .argument("<file>", "the model")
    .option("--expect <expectation>", 'one more, such as "p90(pulls) <= 160"; repeatable', repeated)
    .addHelpText("after", example("loop test examples/loop/season.yaml --runs 2000"))
    .action(runTests);
}

async function runTests(file: string, options: Options): Promise<void> {
  const model = new LoadedModel(file, options, true);
  const { graph, profiles, config } = model;
  const kept = model.read(() => expectationsOf(graph, model.profileNames, config.steps));
  const expectations = [...kept, ...(options.expect ?? []).map((that) => ({ that }))];
  for (const profile of profiles) model.variant(profile);
  const verdicts = await model.sample((settings) =>
    testModel(graph, { ...settings, expectations, profiles, highs }),
  );
  if (verdicts.length === 0)
    throw usageError(
      `There is nothing to test. Give ${file} a list such as  expect: ["p90(pulls) <= 160"]`,
    );

  const replay = ({ replaySeed, replayValues, profile }: Verdict): string | undefined =>
    replaySeed === undefined
      ? undefined
      : model.replayCommand(replaySeed, replayValues ? undefined : profile, replayValues);
  const broken = verdicts.filter(({ holds }) => !holds);
  if (broken.length > 0) failCheck();
  const whose = ({ profile }: Verdict): string[] => (profile === undefined ? [] : [profile]);
  present(options, {
    json: () => ({
      config,
      passed: broken.length === 0,
      verdicts: verdicts.map((verdict) => ({ ...verdict, replay: replay(verdict) })),
    }),
    text: () => [
      verdicts.every(({ runs }) => runs === 0)
        ? `Exact, over ${spanText(model.graph.time, config.steps)}.`
        : `Over ${spanText(model.graph.time, config.steps)}: exact where that is possible, and else sampled from seed ${config.baseSeed} until sure.`,
      "",
      ...table(
        ["", ...whose(verdicts[0]).map(() => "profile"), "expectation", "found", "from"],
        verdicts.map((verdict): Cell[] => [
          verdict.holds ? "ok" : "FAILED",
          ...whose(verdict),
          verdict.that,
          verdictWords(verdict).found,
          verdictWords(verdict).basis,
        ]),
        [0, 1, 2, 3, 4],
      ),
      ...broken.flatMap((verdict) => {
        const { outcome, claim, evidence } = verdictWords(verdict);
        const what = `${outcome}: ${claim}.`;
        if (verdict.arbitrage) return ["", `${what} ${evidence} See it with \`loop arbitrage\`.`];
        const command = replay(verdict);
        return command
          ? ["", `${what} Replay a failing run:`, `  ${command}`]
          : ["", `${what} ${evidence}`];
      }),
      "",
      verdictsText(verdicts),
    ],
  });
}
