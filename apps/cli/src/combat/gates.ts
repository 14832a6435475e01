import { existsSync } from "node:fs";
import { basename } from "node:path";
import {
  type GateReport,
  gatesJob,
  loadReport,
  reportText,
  summariseGates,
  whyReportDiffers,
  workloadOf,
} from "@tickwork/combat-bots";
import { sourcesOf } from "@tickwork/combat-bots/internal";
import { gateReport } from "@tickwork/combat-bots/node";
import { type Command, Option } from "commander";
import { addBatchOptions, type BatchOptions, runJob } from "../shell/batches.ts";
import { isProblemError, warn } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { readBytes, readDocumentFile, requireWritable } from "../shell/files.ts";
import { example, JSON_OUTPUT, wholeNumber } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { readToReplace, requireUnread } from "../shell/overwrite-guard.ts";
import { HTML, writePage } from "../shell/page.ts";
import type { Line } from "../shell/text.ts";
import { writeWhole } from "../shell/write.ts";
import { jobFor } from "./engine-file.ts";
import { ALLOW_LONG, readGated, requireAffordable, tryEngine } from "./gated.ts";
import { summaryLines } from "./gates-view.ts";
import { seedOption } from "./options.ts";

interface Options extends BatchOptions {
  readonly check?: boolean;
  readonly seed?: string;
  readonly top: number;
  readonly allowLong?: boolean;
  readonly json?: boolean;
  readonly out?: string;
  readonly html?: string;
}

export function defineGates(combat: Command): void {
  const command = combat
    .command("gates")
    .description(
      "play every loadout of a catalog or of your own engine, judge its balance, and write the report",
    )
    .argument("<config>", "the gates' config; its paths are relative to the working directory")
    .addOption(new Option("--check", "compare with the report on file, and write nothing"))
    .addOption(
      seedOption("try another seed than the config's, leaving the report on file").conflicts(
        "check",
      ),
    )
    .option("--out <file>", "write the report here instead", requireWritable)
    .option("--top <n>", "how many of the strongest and weakest to list", wholeNumber(1), 5)
    .addOption(ALLOW_LONG)
    .addOption(JSON_OUTPUT)
    .addOption(HTML);
  addBatchOptions(command)
    .addHelpText(
      "after",
      example(
        "combat gates examples/combat/gates.json",
        "combat gates examples/combat/gates.json --check",
      ),
    )
    .action(gates);
}

async function gates(file: string, options: Options): Promise<void> {
  const gated = await readGated(file);
  const { document, game, engineFile } = gated;
  const config = { ...gated.config, seed: options.seed ?? gated.config.seed };
  const keepsFile = options.check || options.seed !== undefined;
  const target = options.out ?? (keepsFile ? null : requireWritable(config.report));
  const trial = tryEngine(gated, options);
  if (!trial) return;
  requireAffordable([workloadOf(game, config, trial.matchSeconds)], file, options.allowLong);
  const job = jobFor(
    document.load(() => gatesJob(game, config)),
    engineFile,
  );

  requireUnread(config.report);
  const [stored, before] = existsSync(config.report)
    ? readToReplace(
        config.report,
        () => [readBytes(config.report), earlierReport(config.report)] as const,
      )
    : [null, null];
  const tallies = await runJob(options, job);
  const report = await gateReport(tallies);
  const text = reportText(report);
  if (target !== null) writeWhole(target, [text]);

  const unchanged = stored?.equals(Buffer.from(text)) ?? false;
  if (!report.pass || (options.check && !unchanged)) failCheck();
  const engines = summariseGates(game, tallies, report, before);
  writePage(options, "combat", () => ({
    kind: "gates" as const,
    file: basename(sourcesOf(config)[0]),
    seed: config.seed,
    pass: report.pass,
    engines,
  }));
  const change = unchanged
    ? "is the same, byte for byte"
    : stored
      ? whyReportDiffers(before, report)
      : "is missing";
  present(
    { json: options.json },
    {
      json: () => ({ pass: report.pass, unchanged, written: target, report, engines }),
      text: (): Line[] => [
        ...engines.flatMap((engine) =>
          summaryLines(engine, options.top, before !== null && !unchanged),
        ),
        report.pass
          ? { style: "green", text: "Every gate passes." }
          : { style: "red", text: "A gate fails." },
        ...(stored || options.check ? [`The report on file, ${config.report}, ${change}.`] : []),
        ...(target === null ? [] : [`Wrote ${target}.`]),
      ],
    },
  );
}

function earlierReport(file: string): GateReport | null {
  try {
    return readDocumentFile(file).load(loadReport);
  } catch (error) {
    if (!isProblemError(error)) throw error;
    const message = "This cannot be read as a report, so no changes are shown.";
    warn([{ code: "bad-report", message, file }], {});
    return null;
  }
}
