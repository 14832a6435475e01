import type { Catalog, Engine } from "@tickwork/combat-engines";
import { canonicalJson, sha256 } from "@tickwork/determinism";
import type { GatesConfig } from "./config.ts";
import { pairAt, pairCount } from "./loadouts.ts";
import { planRuns, type Run, stretchesOf } from "./plan.ts";
import { COUNTS_PER_PAIR, type GatesPart, gateRanges } from "./task.ts";

/** The counts of one run. */
export interface RunTally {
  readonly kind: Run["kind"];
  readonly level: number;
  readonly matches: number;
  /** In a level run, from the side of the higher level. */
  wins: number;
  losses: number;
  slot0Wins: number;
  coreKills: number;
}

export interface EngineTally {
  /** The field's teams or decks. */
  readonly loadouts: readonly (readonly string[])[];
  /** `wins[i][j]` is how often loadout i beat j in the field run. */
  readonly wins: number[][];
  readonly runs: RunTally[];
}

/** All that the gates counted, as plain JSON. */
export interface Tallies {
  readonly catalogHash: string;
  readonly configHash: string;
  readonly matchesPerPair: number;
  readonly duel: EngineTally | null;
  readonly lane: EngineTally | null;
}

export interface GatesJob {
  readonly task: "combat.gates";
  /** Plain JSON for `gatesTask`. */
  readonly job: unknown;
  readonly count: number;
  /** Takes the part of each range once, in any order. */
  accept(part: unknown, from: number, to: number): void;
  result(): Tallies;
}

/** The gates' matches as ranges. Throws a ProblemError if the config does not suit the catalog. */
export function gatesJob(catalog: Catalog, config: GatesConfig): GatesJob {
  const runs = planRuns(catalog, config);
  const engines: Record<Engine, EngineTally | null> = { duel: null, lane: null };
  const tallies = new Map<Run, RunTally>();
  for (const run of runs) {
    const { engine, kind, loadouts, levels } = run;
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
    // An engine's first run is its field.
    engines[engine] ??= { loadouts, wins: loadouts.map(() => loadouts.map(() => 0)), runs: [] };
    engines[engine].runs.push(tally);
    tallies.set(run, tally);
  }

  return {
    task: "combat.gates",
    job: { catalog: catalog.data, config },
    count: runs.reduce((sum, { items }) => sum + items, 0),
    accept(part, from, to) {
      let at = 0;
      for (const { run, first, end } of stretchesOf(runs, from, to)) {
        const tally = tallies.get(run) as RunTally;
        const matrix = (engines[run.engine] as EngineTally).wins;
        for (let pair = first; pair < end; pair++, at += COUNTS_PER_PAIR) {
          const [wins, losses, slot0Wins, coreKills] = (part as GatesPart).slice(
            at,
            at + COUNTS_PER_PAIR,
          );
          tally.wins += wins;
          tally.losses += losses;
          tally.slot0Wins += slot0Wins;
          tally.coreKills += coreKills;
          if (run.kind !== "field") continue;
          const [i, j] = pairAt(run.loadouts.length, pair);
          matrix[i][j] = wins;
          matrix[j][i] = losses;
        }
      }
    },
    result: () => ({
      catalogHash: catalog.hash,
      configHash: sha256(canonicalJson(config)),
      matchesPerPair: config.matches_per_pair,
      ...engines,
    }),
  };
}

/** Plays all the gates' matches on this thread. */
export function playGates(catalog: Catalog, config: GatesConfig): Tallies {
  const job = gatesJob(catalog, config);
  const play = gateRanges(catalog, config, planRuns(catalog, config));
  for (let item = 0; item < job.count; item++) job.accept(play(item, item + 1), item, item + 1);
  return job.result();
}
