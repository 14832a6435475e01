import { existsSync, realpathSync } from "node:fs";
import { basename } from "node:path";
import {
  type GateReport,
  type GatesConfig,
  gatesJob,
  loadGatesConfig,
  loadReport,
  reportText,
  summariseGates,
  type Workload,
  workloadOf,
} from "@tickwork/combat-bots";
import { gateReport } from "@tickwork/combat-bots/node";
import { type Document, ProblemError, quote } from "@tickwork/documents";
import { type Command, Option } from "commander";
import { readToReplace, requireUnread } from "../shell/apart.ts";
import { addBatchOptions, type BatchOptions, runJob } from "../shell/batches.ts";
import { isProblemError, warn } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { readBytes, readDocumentFile, requireWritable } from "../shell/files.ts";
import { example, JSON_OUTPUT, wholeNumber } from "../shell/options.ts";
import { note, present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import { count, type Line, number } from "../shell/text.ts";
import { writeWhole } from "../shell/write.ts";
import { summaryLines } from "./gates-view.ts";
import { readCatalog, seedOption } from "./options.ts";

interface Options extends BatchOptions {
  readonly check?: boolean;
  readonly seed?: string;
  readonly top: number;
  readonly allowLong?: boolean;
  readonly json?: boolean;
  readonly out?: string;
  readonly html?: string;
}

const HOUR = 3600;

export function defineGates(combat: Command): void {
  const command = combat
    .command("gates")
    .description("play a catalog's whole population, judge its balance, and write the report")
    .argument("<config>", "the gates' config; its paths are relative to the working directory")
    .addOption(new Option("--check", "compare with the report on file, and write nothing"))
    .addOption(
      seedOption("try another seed than the config's, leaving the report on file").conflicts(
        "check",
      ),
    )
    .option("--out <file>", "write the report here instead", requireWritable)
    .option("--top <n>", "how many of the strongest and weakest to list", wholeNumber(1), 5)
    .option("--allow-long", "start even if the matches could take over an hour of one core")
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
  const document = readDocumentFile(file);
  const committed = document.load(loadGatesConfig);
  const config = { ...committed, seed: options.seed ?? committed.seed };
  checkPaths(document, config);
  const catalog = readCatalog(config.catalog);
  const keepsFile = options.check || options.seed !== undefined;
  const target = options.out ?? (keepsFile ? null : requireWritable(config.report));
  const workload = workloadOf(catalog, config);
  if (workload.seconds > HOUR && !options.allowLong) throw tooLong(workload, file);
  const job = document.load(() => gatesJob(catalog, config));
  if (workload.seconds > HOUR / 6) note(`This is ${describe(workload)}.`);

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
  const engines = summariseGates(catalog, tallies, report, before);
  writePage(options, "combat", () => ({
    kind: "gates" as const,
    file: basename(config.catalog),
    seed: config.seed,
    pass: report.pass,
    engines,
  }));
  const change = stored ? changeFrom(before, report, unchanged) : "is missing";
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

function checkPaths(document: Document, { catalog, report }: GatesConfig): void {
  const refuse = (key: string, message: string): never => {
    throw new ProblemError(document.locate({ code: "bad-path", message, path: [key] }));
  };
  if (!existsSync(catalog)) {
    refuse(
      "catalog",
      `There is no file ${quote(catalog)}. Paths start from the working directory.`,
    );
  }
  const isReport = (path: string): boolean => realpathSync(path) === realpathSync(report);
  if (existsSync(report) && [catalog, document.file as string].some(isReport)) {
    refuse("report", "The report would overwrite the catalog or this config.");
  }
}

function describe({ matches, seconds }: Workload): string {
  const time =
    seconds > HOUR
      ? `${number(seconds / HOUR, 2)} hours`
      : count(Math.round(seconds / 60), "minute");
  return `${number(matches)} matches, which is roughly ${time} of one core`;
}

function tooLong(workload: Workload, file: string): ProblemError {
  const advice = "Sample fewer teams or decks, lower matches_per_pair, or pass --allow-long.";
  const message = `The config asks for ${describe(workload)}. ${advice}`;
  return new ProblemError({ code: "too-long", message, file });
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

function changeFrom(before: GateReport | null, report: GateReport, unchanged: boolean): string {
  if (unchanged) return "is the same, byte for byte";
  if (before === null) return "differs: it is not a report";
  if (reportText(before) === reportText(report)) {
    return "differs in its layout or line endings alone: keep formatters away from it";
  }
  const causes = [
    before.catalog_hash !== report.catalog_hash && "catalog",
    before.config_hash !== report.config_hash && "config",
    before.policy_version !== report.policy_version && "bot policy",
  ].filter(Boolean);
  return causes.length > 0
    ? `differs: it comes from another ${causes.join(" and ")}`
    : "differs, though the catalog and config are the same: it was edited, or the rules changed";
}
