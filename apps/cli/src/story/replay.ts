import { loadTranscript, type Replay, replayTranscript } from "@tickwork/turn-pipeline";
import type { Command } from "commander";
import { failCheck } from "../shell/exit.ts";
import { readDocumentFile } from "../shell/files.ts";
import { example, JSON_OUTPUT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { count, dim, type Line } from "../shell/text.ts";
import { GAME, openGame } from "./games.ts";

interface Options extends OutputOptions {
  readonly show?: boolean;
  readonly ignoreText?: boolean;
}

export function defineReplay(story: Command): void {
  story
    .command("replay")
    .description("play a transcript again with no model; exit 1 at the first turn that differs")
    .addArgument(GAME)
    .argument("<transcript>", "a file from `story play --transcript`")
    .option("--show", "print each turn's narrative")
    .option("--ignore-text", "let the wording differ, and compare the rest")
    .addOption(JSON_OUTPUT)
    .addHelpText(
      "after",
      example("story replay examples/story/kite_fair examples/story/transcript.json --show"),
    )
    .action(replay);
}

function replay(dir: string, file: string, options: Options): void {
  const game = openGame(dir);
  const document = readDocumentFile(file);
  const transcript = document.load(loadTranscript);
  const narratives: { turn: number; narrative: string }[] = [];
  const { matched, isEdited, difference } = document.load(() =>
    replayTranscript(game, transcript, {
      ignoreText: options.ignoreText,
      onTurn: ({ state: { turn }, result: { narrative } }) =>
        options.show && narratives.push({ turn, narrative }),
    }),
  );
  if (difference) failCheck();
  const turns = transcript.turns.length;
  present(options, {
    json: () => ({
      same: !difference,
      turns,
      matched,
      isEdited,
      difference,
      ...(options.show && { narratives }),
    }),
    text: () => [
      ...narratives.flatMap(({ turn, narrative }) => [
        dim(`Turn ${turn}`),
        ...narrative.split("\n"),
        "",
      ]),
      ...(difference
        ? differenceLines(difference)
        : [`${count(turns, "turn")} replayed, with no difference.`]),
      ...(isEdited ? [dim("The game has been edited since this was recorded.")] : []),
    ],
  });
}

function differenceLines({
  turn,
  action,
  parts,
  rejection,
  result,
}: NonNullable<Replay["difference"]>): Line[] {
  const how =
    rejection === null ? `in: ${parts.join(", ")}.` : `as it is now rejected. ${rejection}`;
  return [
    { style: "red", text: `Turn ${turn} is the first that differs, ${how}` },
    `  ${result?.action_summary ?? JSON.stringify(action)}`,
    ...(result?.warnings ?? []).map(({ message }) => `  ${message}`),
  ];
}
