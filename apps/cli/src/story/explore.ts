import { mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { formatProblem, quote, writeYaml } from "@tickwork/documents";
import { type Exploration, explore, LIMITS } from "@tickwork/turn-pipeline";
import type { Command } from "commander";
import { addBatchOptions, type BatchOptions, withBatches } from "../shell/batches.ts";
import { usageError } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { example, JSON_OUTPUT, OUT, SEED, STRICT, wholeNumber } from "../shell/options.ts";
import { note, noteCopy, type OutputOptions, present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import { bold, count, dim, type Line, number, percent, shellWord, table } from "../shell/text.ts";
import { writeWhole } from "../shell/write.ts";
import { folderOf, GAME, isGameFile, openGame } from "./games.ts";

interface Options extends OutputOptions, BatchOptions {
  readonly runs: number;
  readonly turns: number;
  readonly seed?: number;
  readonly scenarios?: string;
  readonly strict?: boolean;
}

export function defineExplore(story: Command): void {
  addBatchOptions(story.command("explore"))
    .description("play the game many times, and report coverage, endings, dead ends and faults")
    .addArgument(GAME)
    .option("--runs <n>", "the playthroughs", wholeNumber(1, LIMITS.exploreRuns), 1000)
    .option("--turns <n>", "the most turns in each", wholeNumber(1, LIMITS.exploreTurns), 200)
    .option("--scenarios <dir>", "write a short path to each ending, dead end and fault there")
    .addOption(SEED)
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example("story explore examples/story/kite_fair --runs 400 --scenarios paths"),
    )
    .action(run);
}

async function run(dir: string, options: Options): Promise<void> {
  const { runs, turns, seed, scenarios, out } = options;
  if (out !== undefined && isGameFile(dir, out))
    throw usageError(`${out} is among the game's own files. Name another file.`);
  const game = openGame(dir);
  if (scenarios !== undefined) mkdirSync(scenarios, { recursive: true });
  const found = await withBatches(options, (run) => explore(game, { runs, turns, seed, run }));
  if (options.strict && !found.passed) failCheck();
  writePage(options, "story", () => found);
  present(options, { json: () => found, text: () => linesOf(found) });
  if (scenarios === undefined) return;
  const written = writeScenarios(scenarios, found);
  const games = relative(".", folderOf(dir)) || ".";
  if (written > 0)
    note(
      `Wrote ${count(written, "scenario")}. Run: tickwork story test ${shellWord(scenarios)} --games ${shellWord(games)}`,
    );
}

function writeScenarios(dir: string, { endings, deadEnds, faults }: Exploration): number {
  const named = [
    ...endings.map(({ id, scenario }) => [`ending-${id}`, scenario] as const),
    ...deadEnds.map(({ id, scenario }) => [`dead-end-${id}`, scenario] as const),
    ...faults.map(({ problem, scenario }) => [`fault-${problem.code}`, scenario] as const),
  ].filter(([, scenario]) => scenario);
  const uses = new Map<string, number>();
  for (const [name, scenario] of named) {
    // An id is the author's text: it must not become a path, or clash where case does not count.
    const stem = name
      .toLowerCase()
      .replace(/[^a-z\d_-]+/g, "_")
      .slice(0, 80);
    const use = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, use);
    const file = join(dir, `${stem}${use > 1 ? `.${use}` : ""}.yaml`);
    const text = writeYaml(scenario);
    noteCopy(file, text);
    writeWhole(file, [text]);
  }
  return named.length;
}

const LISTED_MAX = 20;

function section(title: string, lines: readonly string[]): Line[] {
  if (lines.length === 0) return [];
  const more = lines.length - LISTED_MAX;
  const shown =
    more > 0 ? [...lines.slice(0, LISTED_MAX), `and ${number(more)} more; see --json`] : lines;
  return ["", bold(title), ...shown.map((line) => `  ${line}`)];
}

function linesOf(found: Exploration): Line[] {
  const { game, runs, turns, seed, coverage, unfinished, deadEnds, faults } = found;
  const share = (part: number): string => percent(part / runs, 1);
  const missed = <Thing extends { runs: number }>(things: readonly Thing[]): Thing[] =>
    things.filter((it) => it.runs === 0);
  const notReached = [
    ...missed(found.nodes).map(({ id, type }) => `${type === "ending" ? type : "node"} ${id}`),
    ...missed(found.events).map(({ id }) => `event ${id}`),
    ...missed(found.stages).map(({ id, arc }) => `stage ${id} of ${arc}`),
    ...missed(found.choices).map(({ id, owner, type, offered }) => {
      const what = type === "unlocked_action" ? `action ${id}` : `choice ${id} of ${owner}`;
      return `${what} (${offered > 0 ? "offered, not taken" : "not offered"})`;
    }),
  ];
  return [
    `${game.title}: ${count(runs, "run")} of up to ${count(turns, "turn")}, seed ${seed}. ${count(found.turnsPlayed, "turn")} played.`,
    "",
    ...table(
      ["coverage", "reached", "of", ""],
      Object.entries(coverage).map(([kind, { reached, total }]) => [
        kind,
        reached,
        total,
        total > 0 ? percent(reached / total, 0) : null,
      ]),
    ),
    "",
    ...table(
      ["ending", "runs", "share", "turns in a short path"],
      [
        ...found.endings.map((it) => [
          it.id,
          it.runs,
          share(it.runs),
          it.scenario?.steps.length ?? null,
        ]),
        ["(none in time)", unfinished, share(unfinished), null],
      ],
    ),
    dim("The shares are those of an automatic player that seeks out the unseen, not of people."),
    ...section(
      "Dead ends",
      deadEnds.map(
        ({ id, scenario, searchedTurns }) =>
          `${id}, after ${count(scenario.steps.length, "turn")}: no way on was found in ${number(searchedTurns)} more`,
      ),
    ),
    ...section(
      "Faults",
      faults.map(
        ({ kind, problem, runs }) =>
          `${formatProblem(problem)} [${problem.code}; ${kind} in ${count(runs, "run")}]`,
      ),
    ),
    ...section("Not reached (more runs or turns, or a model, may reach these)", notReached),
    ...section(
      "Text never shown",
      missed(found.texts).map(
        ({ file, line, id, title }) => `${file}:${line}  ${id}  ${quote(title)}`,
      ),
    ),
    "",
    `${count(deadEnds.length, "dead end")} and ${count(faults.length, "fault")} found.`,
  ];
}
