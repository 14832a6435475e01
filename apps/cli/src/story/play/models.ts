import type { Checker, Writer } from "@tickwork/turn-pipeline";
import { type Command, Option } from "commander";
import { usageError } from "../../shell/errors.ts";
import { decimal, wholeNumber } from "../../shell/options.ts";

export interface ModelFlags {
  readonly model?: string;
  readonly checkerModel?: string;
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly timeout: number;
  readonly retries: number;
  readonly offline?: boolean;
}

export interface Models {
  readonly writer: Writer;
  readonly checker: Checker;
}

export function addModelOptions(command: Command): Command {
  return command
    .addOption(
      new Option("--model <name>", "the Writer; with none, nothing is contacted").env(
        "TICKWORK_MODEL",
      ),
    )
    .addOption(
      new Option("--checker-model <name>", "the Checker (default: the same)").env(
        "TICKWORK_CHECKER_MODEL",
      ),
    )
    .option("--base-url <url>", "an OpenAI-compatible endpoint (env: OPENAI_BASE_URL)")
    .addOption(new Option("--api-key <key>", "its key, if it needs one").env("OPENAI_API_KEY"))
    .option("--timeout <seconds>", "the longest silence from a model", decimal, 60)
    .option("--retries <n>", "further tries of a failed call", wholeNumber(0, 10), 2)
    .option("--offline", "use no model, whatever the environment says");
}

export async function modelsOf(flags: ModelFlags): Promise<Models | undefined> {
  const { model, checkerModel, apiKey, timeout, retries } = flags;
  if (flags.offline) return undefined;
  if (!model) {
    // OPENAI_BASE_URL alone is often set for other programs, and asks for nothing here.
    if (flags.baseUrl === undefined && !checkerModel) return undefined;
    throw usageError("Name the Writer's model with --model or TICKWORK_MODEL.");
  }
  const baseUrl = flags.baseUrl ?? process.env.OPENAI_BASE_URL;
  if (!baseUrl)
    throw usageError("A model needs an endpoint. Give it with --base-url or OPENAI_BASE_URL.");
  const { openAiModels } = await import("@tickwork/turn-pipeline/openai");
  return openAiModels({
    baseUrl,
    apiKey,
    writerModel: model,
    checkerModel: checkerModel || undefined,
    timeoutSeconds: timeout,
    retries,
  });
}
