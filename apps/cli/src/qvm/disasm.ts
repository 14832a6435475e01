import {
  disassemble,
  functionsOf,
  type Module,
  type QvmImage,
  remarkOn,
  type Span,
} from "@tickwork/qvm-posture";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { example, JSON_OUTPUT, OUT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { bold, type Line } from "../shell/text.ts";
import {
  ENTRY,
  FILE_HELP,
  type ImageOptions,
  MEMORY,
  MODULE,
  moduleOf,
  position,
  readImage,
} from "./options.ts";

interface Options extends OutputOptions, ImageOptions {
  readonly function?: number;
  readonly from?: number;
  readonly to?: number;
}

export function defineDisasm(qvm: Command): void {
  qvm
    .command("disasm")
    .description("list instructions by their index")
    .argument("<file>", FILE_HELP)
    .addOption(
      new Option("--function <index>", "only the function that holds this instruction")
        .argParser(position)
        .conflicts(["from", "to"]),
    )
    .option("--from <index>", "the first instruction", position)
    .option("--to <index>", "the last instruction", position)
    .addOption(ENTRY)
    .addOption(MEMORY)
    .addOption(MODULE)
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addHelpText("after", example("qvm disasm examples/qvm/posture.qvm --function 503"))
    .action(async (file: string, options: Options) => {
      const image = await readImage(file, options);
      const span = spanOf(image, options);
      present(options, {
        json: () => ({ instructions: [...disassemble(image, span)] }),
        text: () => listing(image, span, moduleOf(file, options)),
      });
    });
}

function spanOf(image: QvmImage, { function: inside, from = 0, to }: Options): Span {
  const end = image.header.instructionCount - 1;
  if ((inside ?? from) > end)
    throw usageError(`There is no instruction ${inside ?? from}: the code ends at ${end}.`);
  if (to !== undefined && to < from) throw usageError(`--to ${to} is before --from ${from}.`);
  if (inside === undefined) return { first: from, last: to ?? end };
  const span = functionsOf(image).findLast(({ first }) => first <= inside);
  if (span === undefined) throw usageError(`Instruction ${inside} comes before the first ENTER.`);
  return span;
}

function* listing(image: QvmImage, span: Span, module: Module): Iterable<Line> {
  const width = String(image.header.instructionCount).length + 2;
  for (const instruction of disassemble(image, span)) {
    const { index, name, operand } = instruction;
    if (name === "ENTER") yield* [...(index > span.first ? [""] : []), bold(`function ${index}`)];
    const text = `${String(index).padStart(width)}  ${name.padEnd(10)} ${operand ?? ""}`;
    const remark = remarkOn(instruction, image, module);
    yield remark ? `${text.padEnd(width + 25)} ; ${remark}` : text.trimEnd();
  }
}
