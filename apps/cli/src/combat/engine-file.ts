// Engines of your own. Only a path on this machine's command line, or in a config that the command
// line names, is ever imported: a job names an engine by its digest, and cannot say where to find one.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import type { Task } from "@tickwork/batch";
import {
  type BattleEngine,
  type EngineDefinition,
  type GatesJob,
  gatesTask,
  loadEngine,
} from "@tickwork/combat-bots";
import { messageOf } from "@tickwork/combat-bots/internal";
import { sha256 } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import { isProblemError } from "../shell/errors.ts";
import { readDocumentFile, readText } from "../shell/files.ts";

export interface EngineFile {
  /** SHA-256 of the file, so that a worker with an older copy refuses the job. */
  readonly digest: string;
  load(catalog?: unknown): BattleEngine;
}

const SERVED = "tickwork.engines";

export async function importEngine(file: string): Promise<EngineFile> {
  const refusal = (message: string): ProblemError =>
    new ProblemError({ code: "bad-engine", message, file });
  const digest = sha256(readText(file).replaceAll("\r\n", "\n"));
  const { default: source } = await import(pathToFileURL(resolve(file)).href).catch((error) => {
    const advice = /\.[cm]?js$/.test(file)
      ? ""
      : " An engine is a JavaScript module, such as engine.mjs.";
    throw refusal(`This cannot be imported: ${messageOf(error)}.${advice}`);
  });
  if (source === undefined)
    throw refusal("This has no default export. Write: export default { name, ... }");
  return {
    digest,
    load(catalog) {
      try {
        return loadEngine(source as EngineDefinition, catalog as undefined);
      } catch (error) {
        if (!isProblemError(error)) throw error;
        throw new ProblemError(error.problems.map((problem) => ({ ...problem, file })));
      }
    },
  };
}

export async function readEngine(file: string, catalog: string | undefined): Promise<BattleEngine> {
  return (await importEngine(file)).load(
    catalog === undefined ? undefined : readDocumentFile(catalog).value,
  );
}

/** Lets this process, and the threads that it starts from now on, play these engines' gates. */
export function serveEngines(files: readonly string[]): void {
  setEnvironmentData(
    SERVED,
    files.map((file) => resolve(file)),
  );
}

export function jobFor(job: GatesJob, engine: EngineFile | null): GatesJob {
  return engine ? { ...job, job: { ...(job.job as object), digest: engine.digest } } : job;
}

/** Imported once, as a module is, so that a digest never outruns the code in memory. */
let served: Promise<EngineFile[]> | undefined;

export async function servedGatesTask(): Promise<Task> {
  served ??= Promise.all(((getEnvironmentData(SERVED) ?? []) as string[]).map(importEngine));
  const files = await served;
  return (job) =>
    gatesTask(job, (catalog) =>
      files.find(({ digest }) => digest === Object(job).digest)?.load(catalog),
    );
}
