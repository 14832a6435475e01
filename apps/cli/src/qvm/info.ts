import { describeQvm, hostCallName, type Module, type QvmInfo } from "@tickwork/qvm-posture";
import type { Command } from "commander";
import { example, JSON_OUTPUT, OUT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { bold, count, type Line, number, table } from "../shell/text.ts";
import {
  ENTRY,
  FILE_HELP,
  type ImageOptions,
  MEMORY,
  MODULE,
  moduleOf,
  readImage,
} from "./options.ts";

export function defineInfo(qvm: Command): void {
  qvm
    .command("info")
    .description("show a file's header, hash and host calls")
    .argument("<file>", FILE_HELP)
    .option("--functions", "list the functions too")
    .addOption(ENTRY)
    .addOption(MEMORY)
    .addOption(MODULE)
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addHelpText("after", example("qvm info examples/qvm/posture.qvm --functions"))
    .action(
      async (file: string, options: OutputOptions & ImageOptions & { functions?: boolean }) => {
        const info = describeQvm(await readImage(file, options));
        present(options, {
          json: () => info,
          text: () => [
            bold(file),
            ...summary(info),
            ...hostCalls(info, moduleOf(file, options)),
            ...(options.functions ? functions(info) : []),
          ],
        });
      },
    );
}

function summary({ header, sha256, memoryBytes, functions }: QvmInfo): Line[] {
  const sections = `data ${number(header.dataLength)}, lit ${number(header.litLength)}, bss ${number(header.bssLength)}`;
  const targets =
    header.jtrgLength > 0 ? `, with ${count(header.jtrgLength >> 2, "jump target")}` : "";
  return [
    `Magic    0x${header.magic.toString(16)}${targets}`,
    `SHA-256  ${sha256}`,
    `Code     ${count(header.instructionCount, "instruction")} in ${count(functions.length, "function")}`,
    `Memory   ${count(memoryBytes, "byte")} (${sections})`,
  ];
}

function hostCalls({ hostCalls }: QvmInfo, module: Module): Line[] {
  const rows = hostCalls.map(({ target, sites }) => [
    String(target),
    hostCallName(target, module) ?? null,
    sites,
  ]);
  return rows.length === 0
    ? []
    : ["", ...table(["Host call", `In a ${module} module`, "Call sites"], rows, [1])];
}

function functions({ functions }: QvmInfo): Line[] {
  const rows = functions.map(({ first, last, frameBytes }) => [
    String(first),
    last - first + 1,
    frameBytes,
  ]);
  return ["", ...table(["Function", "Instructions", "Frame bytes"], rows, [])];
}
