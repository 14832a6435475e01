// Which runs a config asks for, and how they are cut into items of about equal cost.
import { SplitMix64 } from "@tickwork/determinism";
import { type Problem, ProblemError } from "@tickwork/documents";
import type { Game } from "../engine/built-in.ts";
import type { BattleEngine } from "../engine/interface.ts";
import type { AnyGatesConfig } from "./config.ts";
import { type Field, fieldsOf } from "./fields.ts";
import { binomial, combinations, pairCount, sample } from "./loadouts.ts";

/** The most loadouts in a run. The Nash proof needs their whole matrix. */
const LOADOUTS_MAX = 2500;
const ITEM_SECONDS = 0.02;
/** About how many matches of a field run have their moves counted, which is slow. */
const WATCHED_MATCHES = 5000;

/** The loadouts that meet each other in a run. */
interface Population extends Field {
  readonly allowsBypass: boolean;
  /** The parts to pick from. */
  readonly ids: readonly string[];
  /** How many loadouts there could be, and how many are played. */
  readonly possible: number;
  readonly size: number;
}

export interface Run {
  readonly engine: BattleEngine;
  readonly kind: "field" | "level" | "no_bypass";
  readonly label: string;
  /** The level on trial, and the level that it meets. */
  readonly levels: readonly [number, number];
  readonly loadouts: readonly (readonly string[])[];
  /** Moves are counted in every nth match. 0 means that they are never counted. */
  readonly watchEvery: number;
  readonly pairsPerItem: number;
  readonly firstItem: number;
  readonly items: number;
}

function populationsOf(game: Game, config: AnyGatesConfig): Population[] {
  return fieldsOf(game, config).flatMap((field) => {
    const { parts, loadouts, decisive } = field.engine;
    const of = (ids: string[], allowsBypass: boolean): Population => {
      const possible =
        typeof loadouts === "number" ? binomial(ids.length, loadouts) : loadouts.length;
      return {
        ...field,
        allowsBypass,
        ids,
        possible,
        size: Math.min(field.wanted ?? Infinity, possible),
      };
    };
    const ids = parts.map(({ id }) => id);
    const plain = ids.filter((id) => !decisive?.bypass.includes(id));
    return decisive ? [of(ids, true), of(plain, false)] : [of(ids, true)];
  });
}

export interface Workload {
  readonly matches: number;
  /** A rough figure for one core, from the number of matches alone. */
  readonly seconds: number;
}

/**
 * How much a config asks for. This plays nothing and lists no loadout, so it is instant.
 * `matchSeconds` replaces the nominal cost of a match, which for your own engine is a guess.
 */
export function workloadOf(game: Game, config: AnyGatesConfig, matchSeconds?: number): Workload {
  let matches = 0;
  let seconds = 0;
  for (const population of populationsOf(game, config)) {
    const runs = population.allowsBypass ? population.engine.bots.length : 1;
    const played = Math.abs(runs * pairCount(population.size) * config.matches_per_pair);
    matches += played;
    seconds += played * (matchSeconds ?? population.matchSeconds);
  }
  return { matches, seconds };
}

function populationProblems({
  engine,
  key,
  allowsBypass,
  ids,
  possible,
  size,
}: Population): Problem[] {
  const { part } = engine.nouns;
  if (!allowsBypass) {
    if (possible >= 2) return [];
    const needed = Number(engine.loadouts) + 1;
    const message = `The decisive gate plays ${key} with no bypass ${part}. For that it needs ${needed} with bypass: false, and there are ${ids.length}.`;
    return [{ code: "bad-bypass", message, path: ["catalog"] }];
  }
  const path = [key];
  if (size < 3) {
    const cause = possible < 3 ? `There are no more: add a ${part}.` : "Ask for more.";
    const message = `The gates need at least 3 ${key}, but this gives ${size}. ${cause}`;
    return [{ code: "too-few-loadouts", message, path }];
  }
  if (size <= LOADOUTS_MAX) return [];
  const advice = key === "teams" ? 'Sample fewer with "uniform-3-of-N".' : "Ask for fewer.";
  const message = `${size} ${key} are over the limit of ${LOADOUTS_MAX}, and could take hours. ${advice}`;
  return [{ code: "too-large", message, path }];
}

/** Throws a ProblemError if the config does not suit the game. */
export function planRuns(game: Game, config: AnyGatesConfig): Run[] {
  const populations = populationsOf(game, config);
  const problems = populations.flatMap(populationProblems);
  if (populations.length === 0) {
    const message = "The catalog has neither a duel nor a lane, so there is nothing to gate.";
    problems.push({ code: "engine_missing", message, path: ["catalog"] });
  }
  if (problems.length > 0) throw new ProblemError(problems);

  const runs: Run[] = [];
  let firstItem = 0;
  for (const population of populations) {
    const { engine, allowsBypass, size, matchSeconds } = population;
    const loadouts = loadoutsOf(population, config);
    const pairsPerItem = Math.ceil(ITEM_SECONDS / (matchSeconds * config.matches_per_pair));
    const items = Math.ceil(pairCount(size) / pairsPerItem);
    const add = (kind: Run["kind"], levels: Run["levels"]): void => {
      const label = `gate:${engine.name}:${kind === "level" ? `level:${levels[0]}` : kind}`;
      // An odd interval makes the counted matches include each loadout in both slots.
      const watchEvery =
        kind === "field"
          ? 1 + 2 * Math.floor((pairCount(size) * config.matches_per_pair) / (2 * WATCHED_MATCHES))
          : 0;
      runs.push({
        engine,
        kind,
        label,
        levels,
        loadouts,
        watchEvery,
        pairsPerItem,
        firstItem,
        items,
      });
      firstItem += items;
    };
    const top = engine.bots.length;
    add(allowsBypass ? "field" : "no_bypass", [top, top]);
    for (let level = 2; allowsBypass && level <= top; level++) add("level", [level, level - 1]);
  }
  return runs;
}

function loadoutsOf(
  population: Population,
  { seed }: AnyGatesConfig,
): readonly (readonly string[])[] {
  const { engine, key, wanted, allowsBypass, ids, size } = population;
  const { loadouts } = engine;
  const stream = SplitMix64.stream(
    seed,
    `gate:${engine.name}:${key}${allowsBypass ? "" : "_no_bypass"}`,
  );
  if (typeof loadouts !== "number") {
    return wanted === null
      ? loadouts
      : sample(loadouts.length, size, 1, stream)[0].map((i) => loadouts[i]);
  }
  const picks =
    wanted === null
      ? combinations(ids.length, loadouts)
      : sample(ids.length, loadouts, size, stream);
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
