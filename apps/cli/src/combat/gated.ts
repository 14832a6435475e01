// What `gates` and `sweep` share: a config, the game that it names, and the checks before any match.
import { existsSync, realpathSync } from "node:fs";
import {
  type AnyGatesConfig,
  checkEngine,
  type Game,
  loadAnyGatesConfig,
  type Workload,
} from "@tickwork/combat-bots";
import { isEngine, sourcesOf } from "@tickwork/combat-bots/internal";
import { loadCatalog } from "@tickwork/combat-engines";
import { type Document, ProblemError, quote } from "@tickwork/documents";
import { Option } from "commander";
import { readDocumentFile } from "../shell/files.ts";
import { note, type OutputOptions } from "../shell/output.ts";
import { count, number } from "../shell/text.ts";
import { presentConformance } from "./conform.ts";
import { type EngineFile, importEngine, serveEngines } from "./engine-file.ts";

export const ALLOW_LONG = new Option(
  "--allow-long",
  "start even if the matches could take over an hour of one core",
);

export interface Gated {
  readonly document: Document;
  readonly config: AnyGatesConfig;
  /** The catalog as parsed, if the config names one. */
  readonly catalog: unknown;
  readonly game: Game;
  readonly engineFile: EngineFile | null;
}

export async function readGated(file: string): Promise<Gated> {
  const document = readDocumentFile(file);
  const config = document.load(loadAnyGatesConfig);
  checkPaths(document, config);
  if (!("engine" in config)) {
    const catalog = readDocumentFile(config.catalog);
    return {
      document,
      config,
      catalog: catalog.value,
      game: catalog.load(loadCatalog),
      engineFile: null,
    };
  }
  const catalog = config.catalog === undefined ? undefined : readDocumentFile(config.catalog).value;
  const engineFile = await importEngine(config.engine);
  serveEngines([config.engine]);
  return { document, config, catalog, game: engineFile.load(catalog), engineFile };
}

function checkPaths(document: Document, config: AnyGatesConfig): void {
  const refuse = (key: string, message: string): never => {
    throw new ProblemError(document.locate({ code: "bad-path", message, path: [key] }));
  };
  const sources = sourcesOf(config);
  for (const path of sources.filter((each) => !existsSync(each))) {
    const key = path === config.catalog ? "catalog" : "engine";
    refuse(key, `There is no file ${quote(path)}. Paths start from the working directory.`);
  }
  const isReport = (path: string): boolean => realpathSync(path) === realpathSync(config.report);
  if (existsSync(config.report) && [...sources, document.file as string].some(isReport)) {
    refuse("report", "The report would overwrite the catalog, the engine or this config.");
  }
}

const TRIAL_MATCHES = 10;

/**
 * Checks an engine of your own, since figures from one that is not deterministic mean nothing. Gives
 * the time that one of its matches takes, or null once it has shown the fault.
 */
export function tryEngine(
  { game, config }: Gated,
  { json }: OutputOptions,
): { matchSeconds?: number } | null {
  if (!isEngine(game) || !("engine" in config)) return {};
  const conformance = checkEngine(game, { seed: config.seed, matches: TRIAL_MATCHES });
  if (!conformance.pass) {
    presentConformance(conformance, config.engine, { json, catalog: config.catalog });
    return null;
  }
  const { parts, loadouts, bots } = game;
  const ids =
    typeof loadouts === "number" ? parts.slice(0, loadouts).map(({ id }) => id) : loadouts[0];
  const start = performance.now();
  for (let level = 1; level <= bots.length; level++) {
    game.playBots({ seed: 1n, snapshots: [game.snapshotOf(ids), game.snapshotOf(ids)] }, [
      level,
      level,
    ]);
  }
  return { matchSeconds: (performance.now() - start) / 1000 / bots.length };
}

const HOUR = 3600;

/** Refuses hours of work that were not asked for, and warns of minutes. */
export function requireAffordable(
  workloads: readonly Workload[],
  file: string,
  allowLong?: boolean,
): void {
  const total = (key: keyof Workload): number =>
    workloads.reduce((sum, each) => sum + each[key], 0);
  const seconds = total("seconds");
  const time =
    seconds > HOUR
      ? `${number(seconds / HOUR, 2)} hours`
      : count(Math.round(seconds / 60), "minute");
  const size = `${number(total("matches"))} matches, which is roughly ${time} of one core`;
  if (seconds > HOUR && !allowLong) {
    const advice =
      "Sample fewer teams, decks or loadouts, lower matches_per_pair, or pass --allow-long.";
    throw new ProblemError({
      code: "too-long",
      message: `The config asks for ${size}. ${advice}`,
      file,
    });
  }
  if (seconds > HOUR / 6) note(`This is ${size}.`);
}
