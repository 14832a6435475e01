import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { formatProblem, type Problem, ProblemError } from "@tickwork/documents";
import { type Game, loadScenario, runScenario, type ScenarioReport } from "@tickwork/turn-pipeline";
import { findGame, isGameFolder } from "@tickwork/turn-pipeline/node";
import type { Command } from "commander";
import { isProblemError, usageError, warn } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { readDocumentFile } from "../shell/files.ts";
import { example, JSON_OUTPUT, STRICT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { count, type Line } from "../shell/text.ts";
import { openGame } from "./games.ts";

interface Options extends OutputOptions {
  readonly games?: string;
  readonly strict?: boolean;
}

type Outcome = ScenarioReport & { readonly file: string; readonly name: string | null };

export function defineTest(story: Command): void {
  story
    .command("test")
    .description("run scenario files; exit 1 if one fails")
    .argument("<files...>", "scenario files, or folders of them")
    .option(
      "--games <dir>",
      "a game's folder, or a folder of games (default: found above each file, or here)",
    )
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addHelpText(
      "after",
      example("story test examples/story/scenarios --games examples/story --strict"),
    )
    .action(runTests);
}

function runTests(paths: string[], options: Options): void {
  const games = new Map<string, Game>();
  const unreadable = new Map<string, Problem>();
  const scenarios = paths.flatMap(filesAt).map((file): Outcome => {
    try {
      const document = readDocumentFile(file);
      const scenario = document.load(loadScenario);
      const dir = document.load(() => findGame(scenario.game, file, options.games));
      const game = games.get(dir) ?? openGame(dir);
      games.set(dir, game);
      const report = runScenario(game, scenario, options);
      const [failures, warnings] = [report.failures, report.warnings].map((all) =>
        all.map(document.locate),
      );
      // What a turn warns of has its place in the game, or else none but its step.
      const turnWarnings = report.turnWarnings.map((it) =>
        it.file ? it : document.locate({ ...it, path: ["steps", (it.step ?? 1) - 1] }),
      );
      warn([...warnings, ...turnWarnings], {});
      return { file, name: scenario.name, ...report, failures, warnings, turnWarnings };
    } catch (error) {
      if (!isProblemError(error)) throw error;
      // One broken game would otherwise be reported once for each of its scenarios.
      for (const problem of error.problems) unreadable.set(formatProblem(problem), problem);
      const failures = error.problems;
      return {
        file,
        name: null,
        passed: false,
        steps: 0,
        failures,
        warnings: [],
        turnWarnings: [],
      };
    }
  });

  const failed = scenarios.filter(({ passed }) => !passed).length;
  if (failed > 0) failCheck();
  present(options, {
    json: () => ({ passed: failed === 0, scenarios }),
    text: () => [
      ...scenarios.flatMap(linesOf),
      "",
      `${count(scenarios.length - failed, "scenario")} passed, and ${failed} did not.`,
    ],
  });
  if (unreadable.size > 0) throw new ProblemError([...unreadable.values()]);
}

function linesOf({ file, name, passed, steps, failures }: Outcome): Line[] {
  if (passed) return [`ok      ${file}  ${name} (${count(steps, "step")})`];
  if (name === null) return [{ style: "red", text: `NOT RUN ${file}` }];
  return [
    { style: "red", text: `FAILED  ${file}  ${name}` },
    ...failures.map((it) => `  ${it.step ? `step ${it.step}: ` : ""}${formatProblem(it)}`),
  ];
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

function filesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  const files = readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.ya?ml$/i.test(name))
    .map((name) => join(path, name))
    .filter((file) => !isGameFolder(dirname(file)))
    .sort();
  if (files.length === 0) throw usageError(`There is no scenario file in ${path}.`);
  return files;
}
