import { basename } from "node:path";
import type { Document } from "@tickwork/documents";
import {
  LIMITS,
  loadScenario,
  Recording,
  type Save,
  type Scenario,
  ScenarioRun,
  unwrap,
} from "@tickwork/machine-circuit";
import type { Command } from "commander";
import { usageError, warn } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { readDocumentFile, requireWritable, saveText } from "../shell/files.ts";
import { example, JSON_OUTPUT, OUT, STRICT, wholeNumber } from "../shell/options.ts";
import { note, type OutputOptions, present } from "../shell/output.ts";
import { readToReplace } from "../shell/overwrite-guard.ts";
import { HTML, writePage } from "../shell/page.ts";
import { writeWhole } from "../shell/write.ts";
import { readHandlers } from "./handlers.ts";
import { reportLines } from "./report.ts";

interface RunOptions extends OutputOptions {
  readonly ticks?: number;
  readonly save?: string;
  readonly saveAt?: number;
  readonly resume?: string;
  readonly handlers?: string;
  readonly strict?: boolean;
}

export function defineRun(circuit: Command): void {
  const tick = wholeNumber(0, LIMITS.scenarioTicks);
  circuit
    .command("run")
    .description("run a scenario, print its timeline and final states, and judge its expectations")
    .argument("<scenario>", "hosts, parts, wires, commands and expectations")
    .option("--ticks <n>", "stop after this tick (default: the scenario's end)", tick)
    .option("--save <file>", "save the world and its devices", requireWritable)
    .option("--save-at <tick>", "save after this tick (default: the last)", tick)
    .option("--resume <file>", "start from a save, and give only the later commands")
    .option(
      "--handlers <file>",
      "a JavaScript module with the handlers of the scenario's own modules",
    )
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example(
        "circuit run examples/circuit/airlock.yaml",
        "circuit run examples/circuit/radio-door.yaml --save door.json --save-at 2",
        "circuit run examples/circuit/own-part/fuse.yaml --handlers examples/circuit/own-part/handlers.mjs",
      ),
    )
    .action(run);
}

async function run(file: string, options: RunOptions): Promise<void> {
  const { save: saveFile, saveAt, ticks } = options;
  if (saveAt !== undefined && saveFile === undefined)
    throw usageError("--save-at needs --save FILE.");
  const document = readDocumentFile(file);
  const handlers = await readHandlers(options.handlers);
  const scenario = document.load((json) => loadScenario(json, { handlers }));
  warn(scenario.warnings.map(document.locate), options);

  const { resume: resumed } = options;
  const resume =
    resumed === undefined ? undefined : readToReplace(resumed, () => readDocumentFile(resumed));
  const playing = start(scenario, resume, options);
  const from = playing.tick;
  if (ticks !== undefined && ticks < from)
    throw usageError(`--ticks is before the save's tick, ${from}.`);
  let save: Save | undefined;
  // The page cannot run the user's code, so it is given each tick as it was here.
  const recording = handlers && options.html !== undefined ? new Recording() : undefined;
  document.load(() =>
    playing.finish(ticks, () => {
      recording?.add(playing.tick, playing.snapshot());
      if (playing.tick === saveAt) save = unwrap(playing.save());
    }),
  );
  if (saveFile !== undefined && saveAt === undefined) save = unwrap(playing.save());
  if (saveFile !== undefined) {
    if (!save)
      throw usageError(
        `--save-at is outside the run, which covers ticks ${from} to ${playing.tick}. --ticks makes it longer.`,
      );
    writeWhole(saveFile, [saveText(save)]);
    note(`Saved tick ${save.control.tick_number} to ${saveFile}.`);
  }
  writePage(options, "circuit", () => ({
    file: basename(file),
    tick: playing.tick,
    ...(recording
      ? { report: playing.report(), waveforms: playing.waveforms(), tracks: recording.tracks }
      : { scenario: document.value, resume: resume?.value }),
  }));
  show(playing, document, options);
}

function start(scenario: Scenario, save: Document | undefined, options: RunOptions): ScenarioRun {
  if (!save || options.resume === undefined) return new ScenarioRun(scenario);
  const resumed = save.load((resume) => new ScenarioRun(scenario, { resume }));
  for (const { host_id, job } of resumed.report().hosts)
    if (job === "paused")
      note(`The board job of ${host_id} is paused until a resume_board_job command.`);
  return resumed;
}

function show(playing: ScenarioRun, document: Document, options: OutputOptions): void {
  const report = playing.report();
  if (!report.passed) failCheck();
  present(options, { json: () => report, text: () => reportLines(report, document) });
}
