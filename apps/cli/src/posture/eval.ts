import {
  BASE_STATE,
  floatFromBits,
  type PostureState,
  type StateReport,
  stateReport,
} from "@tickwork/qvm-posture";
import { type Command, InvalidArgumentError } from "commander";
import { HEX, word } from "../qvm/options.ts";
import { decimal, example, JSON_OUTPUT, OUT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { bold, type Line, table } from "../shell/text.ts";
import { labelLines, requestText, vectorText } from "./views.ts";

const FIELDS: Record<keyof PostureState, string> = {
  type: "the movement type; 3 returns early",
  f240: "frame+240; any but 0 returns early",
  flags: "1 is crouched, 2 forces a crouch, 4 and 8 forbid one",
  up: "the command's up byte, -128 to 127",
  level: "the water level",
  timer: "the legs timer",
  ground: "the ground entity; 1023 is none",
  resource: "what a crouch is paid from",
  animation: "the legs animation; 25 is LEGS_SWIM",
  eflags: "the entity flags",
  w92: "the word that standing up clears",
  client: "the client number, passed to the trace",
  mask: "the trace mask",
  trace0: "the first word of the trace's result; 0 is room to stand",
  vx: "velocity: a binary32 value, or its bits such as 0x436fffff",
  vy: "likewise",
  vz: "likewise",
};

export function defineEval(posture: Command): void {
  const command = posture
    .command("eval")
    .description("run the oracle on one state, and say which branch it takes and why");
  for (const name of Object.keys(FIELDS) as (keyof PostureState)[])
    command.option(
      `--${name} <n>`,
      FIELDS[name],
      /^v[xyz]$/.test(name) ? velocity : word,
      BASE_STATE[name],
    );
  command
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addHelpText("after", example("posture eval --up -127 --resource 16777219"))
    .action(({ json, out, ...state }: Omit<OutputOptions, "csv"> & PostureState) => {
      const report = stateReport(state);
      present({ json, out }, { json: () => report, text: () => lines(report) });
    });
}

/** A decimal is taken as a C compiler takes a float literal: as the nearest binary32. */
function velocity(text: string): number {
  if (!HEX.test(text)) return Math.fround(decimal(text));
  if (text.length === 10 || Number(text) === 0) return floatFromBits(Number(text));
  throw new InvalidArgumentError("The bits of a float have 8 digits, such as 0x43960000 for 300.");
}

function lines(report: StateReport): Line[] {
  const { input, outcome, branch, reasons } = report;
  const words = (["flags", "timer", "resource", "w92", "eflags"] as const).map((name) => [
    name,
    String(input[name]),
    String(outcome[name]),
    input[name] === outcome[name] ? "" : "changed",
  ]);
  return [
    bold(`Branch: ${branch}`),
    ...reasons.map((reason) => `  ${reason}`),
    "",
    ...table(
      ["Word", "Before", "After", ""],
      [...words, ["height", "", String(outcome.height), ""]],
      [0, 3],
    ),
    "",
    `Bounds: ${vectorText(outcome.mins)} to ${vectorText(outcome.maxs)}`,
    outcome.requests.length === 0 ? "Requests: none" : "Requests:",
    ...outcome.requests.map((request, i) => `  ${i + 1}. ${requestText(request)}`),
    ...labelLines(report),
  ];
}
