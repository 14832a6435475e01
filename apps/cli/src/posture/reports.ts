import { bridgeReport, type Labelled, probeReport } from "@tickwork/qvm-posture";
import type { Command } from "commander";
import { example, JSON_OUTPUT, OUT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { type Line, table } from "../shell/text.ts";
import { labelLines, shortFloat, stateFlags, valueText, vectorText } from "./views.ts";

export function defineProbes(posture: Command): void {
  const command = posture
    .command("probes")
    .description("print the 420 probes with the oracle's outcome for each");
  defineReport(command, probeReport, ({ probes }) =>
    table(
      [
        "Probe",
        "Branch",
        "flags",
        "timer",
        "resource",
        "w92",
        "eflags",
        "height",
        "Top",
        "Requests",
        "Input, beyond the base",
      ],
      probes.map(({ id, input, branch, outcome }) => [
        id,
        branch,
        ...[
          outcome.flags,
          outcome.timer,
          outcome.resource,
          outcome.w92,
          outcome.eflags,
          outcome.height,
        ].map(String),
        shortFloat(outcome.maxs[2]),
        outcome.requests
          .map((request) => (request.kind === "animation" ? request.animation : request.kind))
          .join(" "),
        stateFlags(input),
      ]),
      [0, 1, 9, 10],
    ),
  );
}

export function defineBridges(posture: Command): void {
  const command = posture
    .command("bridges")
    .description("print the 48 cases that pass an outcome on to content, ground and scale");
  defineReport(command, bridgeReport, ({ bridges }) =>
    table(
      [
        "Bridge",
        "Variant",
        "Sample z",
        "Contents",
        "Level",
        "Top",
        "Normal",
        "Walkable",
        "resource",
        "Speed",
        "Scale",
      ],
      bridges.map(({ id, variant, content, ground, scale }) => [
        ...[id, variant, vectorText(content.sampleZ), content.contents.join(" "), content.level],
        ...[shortFloat(ground.maxs[2]), vectorText(ground.normal), ground.walkable ? "yes" : "no"],
        ...[String(scale.resource), scale.speed, valueText(scale.scale)],
      ]),
      [0, 1, 2, 3, 6, 7],
    ),
  );
}

function defineReport<Report extends Labelled>(
  command: Command,
  make: () => Report,
  lines: (report: Report) => Line[],
): void {
  const name = command.name();
  command
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addHelpText("after", example(`posture ${name} --json --out ${name}.json`))
    .action((options: OutputOptions) => {
      const report = make();
      present(options, {
        json: () => report,
        text: () => [...lines(report), ...labelLines(report)],
      });
    });
}
