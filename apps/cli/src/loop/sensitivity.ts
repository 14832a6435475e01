import { estimateText, type Influence, type Sensitivity, sensitivity } from "@tickwork/loop-state";
import type { Command } from "commander";
import { usageError } from "../shell/errors.ts";
import { CSV_OUTPUT, example, repeated } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { bold, type Line, table } from "../shell/text.ts";
import { answerText, estimateCells, noteLines } from "./estimates.ts";
import { LoadedModel } from "./model.ts";
import { addSamplingOptions, numberOrPercent, type SamplingOptions } from "./options.ts";

interface Options extends SamplingOptions {
  readonly metric?: string[];
  readonly change?: number;
  readonly vary?: string[];
}

export function defineSensitivity(loop: Command): void {
  addSamplingOptions(loop.command("sensitivity"))
    .description("rank the Parameters and table columns by how far they move a metric")
    .argument("<file>", "the model")
    .option(
      "--metric <metric>",
      "the one to explain (default: the first of the model's report)",
      repeated,
    )
    .option(
      "--change <share>",
      "move each down and up by this share (default: 10%)",
      numberOrPercent,
    )
    .option("--vary <range>", "id=from..to, to try those two values instead; repeatable", repeated)
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText("after", example("loop sensitivity examples/loop/rpg.yaml --runs 500 --steps 200"))
    .action(runSensitivity);
}

async function runSensitivity(file: string, options: Options): Promise<void> {
  const model = new LoadedModel(file, options);
  const { metric: [metric, another] = [], change, vary } = options;
  if (another !== undefined) throw usageError("This command takes one --metric.");
  const result = await model.sample((settings) =>
    sensitivity(model.graph, { ...settings, metric, change, vary }),
  );
  model.writePage([{ kind: "sensitivity", question: { metric, change, vary }, answer: result }]);
  present(options, {
    json: () => result,
    csv: () => [
      ["id", "kind", "tried", "value", "change", "low", "high", "method"],
      ...result.parameters.flatMap(({ id, kind, down, up }) =>
        [down, up].flatMap((move) =>
          move
            ? [
                [
                  id,
                  kind,
                  move.tried,
                  estimateCells(move.estimate)[0],
                  ...estimateCells(move.change),
                ],
              ]
            : [],
        ),
      ),
    ],
    text: () => sensitivityLines(result),
  });
}

const HALF_WIDTH = 14;

/** Both changes as bars from a middle line, the lighter one for the move down. */
function tornadoBar({ down, up }: Influence, most: number): string {
  const cells = [...`${" ".repeat(HALF_WIDTH)}│${" ".repeat(HALF_WIDTH)}`];
  const bars = [
    { mark: "░", change: down?.change.value || 0 },
    { mark: "█", change: up?.change.value || 0 },
  ].sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  for (const { mark, change } of bars) {
    const length = Math.min(HALF_WIDTH, Math.round((HALF_WIDTH * Math.abs(change)) / most));
    for (let i = 1; i <= length; i++) cells[HALF_WIDTH + Math.sign(change) * i] = mark;
  }
  return cells.join("");
}

function sensitivityLines(result: Sensitivity): Line[] {
  const { title, base, parameters } = result;
  const sizes = parameters.flatMap(({ down, up }) =>
    [down, up].map((move) => Math.abs(move?.change.value ?? 0)),
  );
  const most = Math.max(Number.MIN_VALUE, ...sizes.filter(Number.isFinite));
  const cellsOf = (move: Influence["up"]): string[] => {
    if (!move) return ["", "-"];
    const { change } = move;
    const isPlain =
      change.value === 0 &&
      change.method === "sampled" &&
      !(Math.abs(change.high + change.low) > 1e-12);
    return [
      move.tried,
      isPlain
        ? "0"
        : `${change.value > 0 && change.value < Infinity ? "+" : ""}${estimateText(change)}`,
    ];
  };
  return [
    answerText(result),
    "",
    bold(`${title}: ${estimateText(base)}`),
    "",
    ...table(
      ["what", "down", "change", "up", "change", "░ down, █ up"],
      parameters.map((each) => [
        each.id,
        ...cellsOf(each.down),
        ...cellsOf(each.up),
        tornadoBar(each, most),
      ]),
      [0, 5],
    ),
    ...noteLines(result),
  ];
}
