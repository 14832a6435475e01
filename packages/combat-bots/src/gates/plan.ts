// Which runs a config asks for, and how they are cut into items of about equal cost.
import type { Catalog, Engine } from "@tickwork/combat-engines";
import { DECK_SIZE, TEAM_SIZE } from "@tickwork/combat-engines/internal";
import { SplitMix64 } from "@tickwork/determinism";
import { type Problem, ProblemError } from "@tickwork/documents";
import { manifestOf } from "../manifest.ts";
import type { GatesConfig } from "./config.ts";
import { binomial, combinations, pairCount, sample } from "./loadouts.ts";

/** The most loadouts in a run. The Nash proof needs their whole matrix. */
const LOADOUTS_MAX = 2500;

/** Nominal cost of a match on one core. Fixed, so that a config is judged alike everywhere. */
const MATCH_SECONDS = { duel: 2e-5, lane: 1e-3 };
const ITEM_SECONDS = 0.02;

interface Population {
  readonly engine: Engine;
  readonly name: "teams" | "decks" | "decks_no_bypass";
  /** The species or cards to pick from. */
  readonly ids: readonly string[];
  readonly size: number;
}

export interface Run {
  readonly engine: Engine;
  readonly kind: "field" | "level" | "no_bypass";
  readonly label: string;
  /** The level on trial, and the level that it meets. */
  readonly levels: readonly [number, number];
  readonly loadouts: readonly (readonly string[])[];
  readonly pairsPerItem: number;
  readonly firstItem: number;
  readonly items: number;
}

function populationsOf(catalog: Catalog, config: GatesConfig): Population[] {
  const of = (engine: Engine, name: Population["name"], ids: string[]): Population => {
    const wanted = engine === "duel" ? (config.teams ?? Infinity) : (config.decks ?? 0);
    return { engine, name, ids, size: Math.min(wanted, binomial(ids.length, sizeOf(engine))) };
  };
  const cards = [...(catalog.lane?.cards.values() ?? [])];
  const plain = cards.filter(({ bypass }) => !bypass);
  const idsOf = (list: typeof cards): string[] => list.map(({ id }) => id);
  return [
    ...(catalog.lane ? [of("lane", "decks", idsOf(cards))] : []),
    ...(catalog.lane ? [of("lane", "decks_no_bypass", idsOf(plain))] : []),
    ...(catalog.species ? [of("duel", "teams", [...catalog.species.keys()])] : []),
  ];
}

function sizeOf(engine: Engine): number {
  return engine === "duel" ? TEAM_SIZE : DECK_SIZE;
}

export interface Workload {
  readonly matches: number;
  /** A rough figure for one core, from the number of matches alone. */
  readonly seconds: number;
}

/** How much a config asks for. This plays nothing and lists no loadout, so it is instant. */
export function workloadOf(catalog: Catalog, config: GatesConfig): Workload {
  let matches = 0;
  let seconds = 0;
  for (const { engine, name, size } of populationsOf(catalog, config)) {
    const runs = name === "decks_no_bypass" ? 1 : manifestOf(catalog, engine).level;
    const played = Math.abs(runs * pairCount(size) * config.matches_per_pair);
    matches += played;
    seconds += played * MATCH_SECONDS[engine];
  }
  return { matches, seconds };
}

function populationProblems({ engine, name, size }: Population): Problem[] {
  if (name === "decks_no_bypass") return [];
  const path = [name];
  if (size < 3) {
    const cause =
      engine === "duel" ? "Three species make one team: add a species." : "Ask for more.";
    const message = `The gates need at least 3 ${name}, but this gives ${size}. ${cause}`;
    return [{ code: "too-few-loadouts", message, path }];
  }
  if (size <= LOADOUTS_MAX) return [];
  const advice = engine === "duel" ? 'Sample fewer with "uniform-3-of-N".' : "Ask for fewer.";
  const message = `${size} ${name} are over the limit of ${LOADOUTS_MAX}, and could take hours. ${advice}`;
  return [{ code: "too-large", message, path }];
}

/** Throws a ProblemError if the config does not suit the catalog. */
export function planRuns(catalog: Catalog, config: GatesConfig): Run[] {
  const populations = populationsOf(catalog, config);
  const problems = populations.flatMap(populationProblems);
  if (populations.length === 0) {
    const message = "The catalog has neither a duel nor a lane, so there is nothing to gate.";
    problems.push({ code: "engine_missing", message, path: ["catalog"] });
  }
  if (problems.length > 0) throw new ProblemError(problems);

  const runs: Run[] = [];
  let firstItem = 0;
  for (const population of populations) {
    const { engine, name, size } = population;
    const loadouts = loadoutsOf(population, config);
    const pairSeconds = MATCH_SECONDS[engine] * config.matches_per_pair;
    const pairsPerItem = Math.ceil(ITEM_SECONDS / pairSeconds);
    const items = Math.ceil(pairCount(size) / pairsPerItem);
    const add = (kind: Run["kind"], levels: Run["levels"]): void => {
      const label = `gate:${engine}:${kind === "level" ? `level:${levels[0]}` : kind}`;
      runs.push({ engine, kind, label, levels, loadouts, pairsPerItem, firstItem, items });
      firstItem += items;
    };
    const top = manifestOf(catalog, engine).level;
    add(name === "decks_no_bypass" ? "no_bypass" : "field", [top, top]);
    if (name === "decks_no_bypass") continue;
    for (let level = 2; level <= top; level++) add("level", [level, level - 1]);
  }
  return runs;
}

function loadoutsOf({ engine, name, ids, size }: Population, config: GatesConfig): string[][] {
  const stream = SplitMix64.stream(config.seed, `gate:${engine}:${name}`);
  const picks =
    engine === "duel" && config.teams === null
      ? combinations(ids.length, TEAM_SIZE)
      : sample(ids.length, sizeOf(engine), size, stream);
  return picks.map((indices) => indices.map((index) => ids[index]));
}

/** The runs that a range of items touches, each with its range of pairs. */
export function* stretchesOf(
  runs: readonly Run[],
  from: number,
  to: number,
): Iterable<{ run: Run; first: number; end: number }> {
  for (const run of runs) {
    const first = Math.max(0, from - run.firstItem) * run.pairsPerItem;
    const end = Math.min((to - run.firstItem) * run.pairsPerItem, pairCount(run.loadouts.length));
    if (first < end) yield { run, first, end };
  }
}
