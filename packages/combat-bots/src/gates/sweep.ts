// The gates at several values of one number. Every value plays the same loadouts on the same seeds.
import { type Catalog, loadCatalog, type Seed } from "@tickwork/combat-engines";
import { readSeed } from "@tickwork/combat-engines/internal";
import { formatProblem, ProblemError } from "@tickwork/documents";
import { type Game, isEngine } from "../engine/built-in.ts";
import type { AnyGatesConfig } from "./config.ts";
import type { EngineSummary } from "./summary.ts";
import { readVariation, type Variation, withValue } from "./vary.ts";
import type { Verdict } from "./verdicts.ts";

export interface SweepOptions {
  /** Such as `tank.hp=1500..2500:250`. */
  readonly vary: string;
  /** Default: the config's. */
  readonly seeds?: readonly Seed[];
  /** Makes the game from a changed catalog. Default `loadCatalog`. */
  readonly load?: (catalog: unknown) => Game;
}

/** One run of the gates. */
export interface SweepPoint {
  readonly value: number;
  readonly game: Game;
  readonly config: AnyGatesConfig;
}

export interface SweepPlan {
  readonly variation: Variation;
  readonly points: readonly SweepPoint[];
}

export interface SweepRow {
  readonly engine: string;
  readonly value: number;
  readonly seed: string;
  readonly pass: boolean;
  readonly verdicts: readonly Verdict[];
  /** The win rate of the part or move that the number belongs to, if it belongs to one that was played. */
  readonly own: number | null;
  /** The strongest loadout's name. */
  readonly strongest: string;
}

export interface GatesSweep {
  readonly name: string;
  readonly current: number;
  /** The name of the part or move behind each row's `own`. */
  readonly owner: string | null;
  readonly rows: readonly SweepRow[];
  /** The values at which every gate that was played passes, at every seed. */
  readonly passing: readonly number[];
}

/** Loads every variant before any is played. Throws a ProblemError for a bad name, range or value. */
export function planSweep(
  catalog: unknown,
  config: AnyGatesConfig,
  options: SweepOptions,
): SweepPlan {
  const { vary, seeds = [config.seed], load = loadCatalog } = options;
  const variation = readVariation(catalog, vary);
  const configs = [...new Set(seeds.map(readSeed))].map((seed) => ({ ...config, seed }));
  const points = variation.values.flatMap((value) => {
    try {
      const loaded = load(withValue(catalog, variation.path, value));
      const game = isEngine(loaded) ? loaded : onlyAffected(loaded, variation);
      return configs.map((each) => ({ value, game, config: each }));
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      const message = `With ${variation.name} at ${value}: ${formatProblem(error.problems[0])}`;
      throw new ProblemError({ code: "bad-range", message });
    }
  });
  return { variation, points };
}

/** A lane's number cannot change a duel, nor a duel's a lane. */
function onlyAffected(catalog: Catalog, { path: [section] }: Variation): Catalog {
  if (section !== "duel" && section !== "lane") return catalog;
  return loadCatalog({ ...catalog.data, [section === "duel" ? "lane" : "duel"]: null });
}

/** Works out a sweep. `gate` plays one point, and gives what `summariseGates` does. */
export async function runSweep(
  { variation: { name, current, values }, points }: SweepPlan,
  gate: (point: SweepPoint) => Promise<readonly EngineSummary[]>,
): Promise<GatesSweep> {
  const words = name.split(".");
  const rows: SweepRow[] = [];
  let owner: string | null = null;
  for (const point of points) {
    // A loaded catalog caches its bots' searches. Using a fresh copy frees that memory after each point.
    const game = isEngine(point.game) ? point.game : loadCatalog(point.game.data);
    for (const { engine, pass, verdicts, members, moves, loadouts } of await gate({
      ...point,
      game,
    })) {
      const candidates = words.includes("moves") ? [...moves, ...members] : [...members, ...moves];
      const own = candidates.find(({ id }) => words.slice(0, -1).includes(id));
      owner ??= own?.name ?? null;
      const { value, config } = point;
      rows.push({
        engine,
        value,
        seed: config.seed,
        pass,
        verdicts,
        own: own?.rate ?? null,
        strongest: loadouts[0].name,
      });
    }
  }
  const passing = values.filter((value) => rows.every((row) => row.value !== value || row.pass));
  return { name, current, owner, rows, passing };
}
