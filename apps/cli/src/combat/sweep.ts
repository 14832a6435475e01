import {
  foundText,
  type GatesSweep,
  gatesJob,
  neededText,
  planSweep,
  runSweep,
  type SweepRow,
  summariseGates,
  workloadOf,
} from "@tickwork/combat-bots";
import { gateReport } from "@tickwork/combat-bots/node";
import { type Command, Option } from "commander";
import { addBatchOptions, type BatchOptions, runJob } from "../shell/batches.ts";
import { usageError } from "../shell/errors.ts";
import { CSV_OUTPUT, example, JSON_OUTPUT, OUT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { noteInput } from "../shell/overwrite-guard.ts";
import { bold, type Cell, dim, type Line, percent, table } from "../shell/text.ts";
import { jobFor } from "./engine-file.ts";
import { ALLOW_LONG, readGated, requireAffordable, tryEngine } from "./gated.ts";
import { parseSeed } from "./options.ts";

interface Options extends BatchOptions, OutputOptions {
  readonly vary: string;
  readonly seed?: readonly string[];
  readonly allowLong?: boolean;
}

export function defineSweep(combat: Command): void {
  const seeds = new Option(
    "--seed <n,...>",
    "play each value at these seeds (default: the config's)",
  );
  const command = combat
    .command("sweep")
    .description("vary one number of the catalog, and show the gates' figures at each value")
    .argument("<config>", "the gates' config; its report is left alone")
    .requiredOption("--vary <range>", "name=from..to, name=from..to:step or name=a,b,c")
    .addOption(seeds.argParser((text) => text.split(",").map((each) => parseSeed(each.trim()))))
    .addOption(ALLOW_LONG)
    .addOption(JSON_OUTPUT)
    .addOption(CSV_OUTPUT)
    .addOption(OUT);
  addBatchOptions(command)
    .addHelpText(
      "after",
      example("combat sweep examples/combat/gates.json --vary mochi.hp=100..140:20"),
    )
    .action(sweep);
}

async function sweep(file: string, options: Options): Promise<void> {
  const gated = await readGated(file);
  const { document, config, catalog, engineFile } = gated;
  noteInput(config.report);
  if (catalog === undefined)
    throw usageError(`A sweep varies a number in the catalog, and ${file} names no catalog.`);
  const plan = planSweep(catalog, config, {
    vary: options.vary,
    seeds: options.seed,
    load: engineFile?.load,
  });
  const trial = tryEngine(gated, options);
  if (!trial) return;
  const workloads = plan.points.map((point) =>
    workloadOf(point.game, point.config, trial.matchSeconds),
  );
  requireAffordable(workloads, file, options.allowLong);

  const result = await runSweep(plan, async (point) => {
    const job = document.load(() => gatesJob(point.game, point.config));
    const tallies = await runJob(options, jobFor(job, engineFile));
    return summariseGates(point.game, tallies, await gateReport(tallies));
  });
  present(options, {
    json: () => result,
    csv: () => csvRows(result),
    text: () => sweepLines(result),
  });
}

/** One row for each test, since engines differ in their tests. */
function csvRows({ name, owner, rows }: GatesSweep): Cell[][] {
  return [
    ["engine", name, "seed", "gate", "test", "found", "needed", "pass"],
    ...rows.flatMap(({ engine, value, seed, verdicts, own }) => [
      ...verdicts.map((it) => [
        engine,
        value,
        seed,
        it.gate,
        it.what,
        it.value,
        neededText(it),
        String(it.pass),
      ]),
      ...(own === null ? [] : [[engine, value, seed, "", `${owner}'s win rate`, own, "", ""]]),
    ]),
  ];
}

function engineLines({ name, current, owner }: GatesSweep, rows: readonly SweepRow[]): Line[] {
  const [{ engine, verdicts: tests }] = rows;
  const hasOwn = rows.some(({ own }) => own !== null);
  const header = [
    "value",
    "seed",
    "",
    ...(hasOwn ? [String(owner)] : []),
    ...tests.map(({ short }) => `${short} `),
    "strongest",
  ];
  const cells = rows.map(({ value, seed, pass, own, verdicts, strongest }) => [
    value === current ? `${value} (now)` : String(value),
    seed,
    pass ? "pass" : "FAIL",
    ...(hasOwn ? [own === null ? null : percent(own, 1)] : []),
    ...verdicts.map((it) => foundText(it) + (it.pass ? " " : "!")),
    strongest,
  ]);
  return [
    bold(`${engine.toUpperCase()}: the gates against ${name}`),
    "",
    ...table(header, cells, [0, 2, header.length - 1]),
    "",
    ...(hasOwn ? [dim(`${owner}: its win rate`)] : []),
    ...tests.map((it) => dim(`${it.short}: ${it.what}; needs ${neededText(it)}`)),
    "",
  ];
}

function sweepLines(result: GatesSweep): Line[] {
  const { rows, passing } = result;
  const engines = [...new Set(rows.map(({ engine }) => engine))];
  return [
    ...engines.flatMap((name) =>
      engineLines(
        result,
        rows.filter(({ engine }) => engine === name),
      ),
    ),
    passing.length > 0
      ? `These gates all pass at ${passing.join(", ")}.`
      : "No value passes all of these gates. A ! marks each test that fails.",
  ];
}
