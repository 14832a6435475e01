import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import type { DecimalMark } from "@tickwork/documents";
import type { Command } from "commander";
import { example, wholeNumber } from "../shell/options.ts";
import { note } from "../shell/output.ts";
import { DECIMAL_MARK } from "../shell/sheets.ts";
import { Folder } from "./folder.ts";
import { serve } from "./server.ts";

export function define(command: Command): void {
  command
    .argument("[file]", "the model, which may be new; without one, the examples are offered")
    .option("--port <n>", "the port on 127.0.0.1; 0 takes any free one", wholeNumber(0, 65_535))
    .option("--no-open", "only print the address")
    .addOption(DECIMAL_MARK)
    .addHelpText(
      "after",
      example("studio examples/loop/rpg.yaml", "studio new.yaml --port 0 --no-open"),
    )
    .action(studio);
}

/** A browser keeps unsaved edits by port, so a folder gets the same one each time. */
function usualPorts(path: string): number[] {
  const first = 20_000 + (createHash("sha256").update(path).digest().readUInt32BE() % 10_000);
  return [...Array.from({ length: 10 }, (_, i) => first + i), 0];
}

async function studio(
  file: string | undefined,
  { port, open, decimalMark }: { port?: number; open: boolean; decimalMark?: DecimalMark },
): Promise<void> {
  const folder = new Folder(file);
  const ports = port === undefined ? usualPorts(folder.path) : [port];
  const { address, invite } = await serve(folder, ports, decimalMark);
  process.stdout.write(`${address}\n`);
  note("Studio is serving at that address, which is secret. Ctrl+C stops it.");
  if (!open) return;
  const openers: Record<string, string> = { darwin: "open", win32: "explorer" };
  spawn(openers[process.platform] ?? "xdg-open", [invite()], { stdio: "ignore", detached: true })
    .on("error", () => note("No browser could be started. Open the address yourself."))
    .unref();
}
