// Plays the matches of the gates, silently.
import { type Catalog, loadCatalog, type Outcome } from "@tickwork/combat-engines";
import {
  armyOf,
  Dice,
  DuelBattle,
  LaneBattle,
  type LaneCards,
  teamOf,
} from "@tickwork/combat-engines/internal";
import { validate } from "@tickwork/documents";
import * as z from "zod";
import { duelPolicy } from "../duel/bot.ts";
import { lanePolicy } from "../lane-bot.ts";
import { boundFor } from "../manifest.ts";
import { type GatesConfig, gatesConfigSchema } from "./config.ts";
import { pairAt } from "./loadouts.ts";
import { planRuns, type Run, stretchesOf } from "./plan.ts";

/**
 * Four counts for each pair, in order: the wins of the first side, those of the second, those of
 * slot 0, and the core kills. The first side is loadout i, or in a level run the higher level.
 */
export type GatesPart = number[];
export const COUNTS_PER_PAIR = 4;

/** Plays loadout i, in `slot`, against j. `trialSlot` is where the run's first level sits. */
type Referee = (seed: bigint, i: number, j: number, slot: number, trialSlot: number) => Outcome;

const jobSchema = z.object({ catalog: z.unknown(), config: gatesConfigSchema });

/** The task behind `gatesJob`: it checks the job, and then plays ranges of its items. */
export function gatesTask(job: unknown): (from: number, to: number) => GatesPart {
  const checked = validate(jobSchema, job, { code: "bad-job" });
  const catalog = loadCatalog(checked.catalog);
  return gateRanges(catalog, checked.config, planRuns(catalog, checked.config));
}

export function gateRanges(
  catalog: Catalog,
  config: GatesConfig,
  runs: readonly Run[],
): (from: number, to: number) => GatesPart {
  const referees = new Map<Run, Referee>();
  return (from, to) => {
    const part: GatesPart = [];
    for (const { run, first, end } of stretchesOf(runs, from, to)) {
      const create = run.engine === "duel" ? duelReferee : laneReferee;
      const referee = referees.get(run) ?? create(catalog, config, run);
      referees.set(run, referee);
      const seeds = Dice.labelled(run.label)(BigInt(config.seed)).skip(
        first * config.matches_per_pair,
      );
      for (let pair = first; pair < end; pair++) {
        part.push(...playPair(referee, run, pair, seeds, config.matches_per_pair));
      }
    }
    return part;
  };
}

function playPair(
  referee: Referee,
  run: Run,
  pair: number,
  seeds: Dice,
  matches: number,
): number[] {
  const [i, j] = pairAt(run.loadouts.length, pair);
  const counts = [0, 0, 0, 0];
  for (let match = 0; match < matches; match++) {
    const slot = match % 2;
    const trialSlot = run.kind === "level" && match % 4 >= 2 ? 1 - slot : slot;
    const { winner, reason } = referee(seeds.output(), i, j, slot, trialSlot);
    if (winner !== "draw") counts[winner === trialSlot ? 0 : 1]++;
    if (winner === 0) counts[2]++;
    if (reason === "core_destroyed") counts[3]++;
  }
  return counts;
}

const entryOrderOf = Dice.labelled("gate_order");

function duelReferee(catalog: Catalog, { care }: GatesConfig, run: Run): Referee {
  const teams = run.loadouts.map((ids) =>
    teamOf(catalog, { team: ids.map((species) => ({ species, care })) }),
  );
  const bots = run.levels.map((level) => duelPolicy(catalog, level));
  return (seed, i, j, slot, trialSlot) => {
    const order = entryOrderOf(seed);
    const teamI = order.shuffled(teams[i]);
    const teamJ = order.shuffled(teams[j]);
    const battle = new DuelBattle(seed, slot === 0 ? [teamI, teamJ] : [teamJ, teamI], null);
    const bot0 = bots[trialSlot];
    const bot1 = bots[1 - trialSlot];
    const bound0 = boundFor(seed, 0);
    const bound1 = boundFor(seed, 1);
    battle.run(
      (view) => bot0(view, bound0),
      (view) => bot1(view, bound1),
    );
    return battle.outcome as Outcome;
  };
}

function laneReferee(catalog: Catalog, { care }: GatesConfig, run: Run): Referee {
  const armies = run.loadouts.map((deck) => armyOf(catalog, { deck: [...deck], care }));
  const bots = run.levels.map((level) => lanePolicy(catalog, level));
  return (seed, i, j, slot, trialSlot) => {
    const sides =
      slot === 0 ? ([armies[i], armies[j]] as const) : ([armies[j], armies[i]] as const);
    const battle = new LaneBattle(catalog.lane as LaneCards, seed, sides, null);
    battle.run(bots[trialSlot], bots[1 - trialSlot]);
    return battle.outcome as Outcome;
  };
}
