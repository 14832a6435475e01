import { canonicalJson, type RangeJob, sha256 } from "@tickwork/determinism";
import { type Game, isEngine } from "../engine/built-in.ts";
import type { AnyGatesConfig } from "./config.ts";
import { pairAt, pairCount } from "./loadouts.ts";
import { planRuns, type Run, stretchesOf } from "./plan.ts";
import type { EngineTally, MoveTally, RunTally, Tallies } from "./tallies.ts";
import { COUNTS_PER_PAIR, type GatesPart, gateRanges } from "./task.ts";

/** Its `job` is plain JSON for `gatesTask`, and holds no code. It takes the parts in any order. */
export type GatesJob = RangeJob<unknown, Tallies>;

type Counting = Omit<EngineTally, "moves"> & { readonly moves: Map<string, MoveTally> };

/** The gates' matches as ranges. Throws a ProblemError if the config does not suit the game. */
export function gatesJob(game: Game, config: AnyGatesConfig): GatesJob {
  const runs = planRuns(game, config);
  const engines: Counting[] = [];
  const tallies = new Map<Run, { engine: Counting; tally: RunTally }>();
  for (const run of runs) {
    const { kind, loadouts, levels } = run;
    // An engine's first run is the one in which every loadout meets every other.
    if (kind === "field") {
      const { name, version } = run.engine;
      const wins = loadouts.map(() => loadouts.map(() => 0));
      engines.push({ name, version, loadouts, wins, runs: [], moves: new Map() });
    }
    const engine = engines[engines.length - 1];
    const matches = pairCount(loadouts.length) * config.matches_per_pair;
    const tally = {
      kind,
      level: levels[0],
      matches,
      wins: 0,
      losses: 0,
      slot0Wins: 0,
      coreKills: 0,
    };
    engine.runs.push(tally);
    tallies.set(run, { engine, tally });
  }

  return {
    task: "combat.gates",
    job: isEngine(game)
      ? {
          catalog: game.catalog,
          config,
          engine: { name: game.name, version: game.version, hash: game.hash },
        }
      : { catalog: game.data, config },
    count: runs.reduce((sum, { items }) => sum + items, 0),
    accept(part, from, to) {
      for (const [k, { run, first, end }] of [...stretchesOf(runs, from, to)].entries()) {
        const { engine, tally } = tallies.get(run) as { engine: Counting; tally: RunTally };
        const { counts, moves } = (part as GatesPart)[k];
        for (const [loadout, id, points] of moves) {
          const move = engine.moves.get(id) ?? { id, points: run.loadouts.map(() => 0) };
          move.points[loadout] += points;
          engine.moves.set(id, move);
        }
        for (let pair = first, at = 0; pair < end; pair++, at += COUNTS_PER_PAIR) {
          const [wins, losses, slot0Wins, coreKills] = counts.slice(at, at + COUNTS_PER_PAIR);
          tally.wins += wins;
          tally.losses += losses;
          tally.slot0Wins += slot0Wins;
          tally.coreKills += coreKills;
          if (run.kind !== "field") continue;
          const [i, j] = pairAt(run.loadouts.length, pair);
          engine.wins[i][j] = wins;
          engine.wins[j][i] = losses;
        }
      }
    },
    result: () => ({
      catalogHash: game.hash,
      configHash: sha256(canonicalJson({ ...config, seed: String(config.seed) })),
      matchesPerPair: config.matches_per_pair,
      engines: engines.map((engine) => ({
        ...engine,
        moves: [...engine.moves.values()].sort((a, b) => (a.id < b.id ? -1 : 1)),
      })),
    }),
  };
}

/** Plays all the gates' matches on this thread. */
export function playGates(game: Game, config: AnyGatesConfig): Tallies {
  const job = gatesJob(game, config);
  const play = gateRanges(config, planRuns(game, config));
  for (let item = 0; item < job.count; item++) job.accept(play(item, item + 1), item, item + 1);
  return job.result();
}
