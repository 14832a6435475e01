// A report as a designer reads it. Rates are fractions of 1, and a draw is half a win.
import type { Game } from "../engine/built-in.ts";
import type { Nouns } from "../engine/interface.ts";
import { adviceOn, type Culprits, culpritsOf, type Findings } from "./advice.ts";
import { enginesOf } from "./fields.ts";
import { loadoutRates, memberRates, moveRates, pairRates, type Rate } from "./rates.ts";
import { type EngineReport, type GateReport, sectionOf } from "./report.ts";
import type { Tallies } from "./tallies.ts";
import { verdictsOf } from "./verdicts.ts";

export interface EngineSummary extends Findings {
  readonly engine: string;
  readonly nouns: Nouns;
  readonly pass: boolean;
  readonly matches: number;
  /** The parts that no loadout holds, and so that the gates did not try. */
  readonly untried: readonly string[];
  readonly draws: Rate;
  /** `matchups[i][j]` is loadout i's win rate against j. */
  readonly matchups: readonly (readonly number[])[];
  /** Null unless a loadout is too strong. */
  readonly culprits: Culprits | null;
  /** What to change first, in sentences. */
  readonly advice: readonly string[];
}

const decided = ({ loadouts }: EngineReport): number =>
  loadouts.reduce((sum, { wins }) => sum + wins, 0);

/** The data behind the gates' tables, one entry for each engine. `before` is an earlier report. */
export function summariseGates(
  game: Game,
  { engines, matchesPerPair }: Tallies,
  report: GateReport,
  before: GateReport | null = null,
): EngineSummary[] {
  return enginesOf(game).flatMap((engine) => {
    const { name, nouns } = engine;
    const [now, old] = [sectionOf(report, name), sectionOf(before, name)];
    const tally = engines.find((each) => each.name === name);
    if (!now || !tally) return [];
    const compare = (of: (each: EngineReport) => number): Rate => ({
      rate: of(now),
      before: old && of(old),
    });
    const earlier = old && verdictsOf(old, nouns.loadout);
    const findings: Findings = {
      verdicts: verdictsOf(now, nouns.loadout).map((verdict) => ({
        ...verdict,
        before: earlier?.find(({ what }) => what === verdict.what)?.value ?? null,
      })),
      loadouts: loadoutRates(engine, now, old),
      members: memberRates(engine, now, old),
      pairs: pairRates(engine, now),
      moves: moveRates(engine, now, tally.moves),
      firstSlot: compare((each) => (decided(each) === 0 ? 0.5 : each.slot0_wins / decided(each))),
    };
    const culprits = culpritsOf(engine, findings);
    const tried = new Set(findings.members.map(({ id }) => id));
    const { wins } = tally;
    return {
      engine: name,
      nouns,
      pass: findings.verdicts.every(({ pass }) => pass),
      matches: now.matches,
      ...findings,
      untried: engine.parts.flatMap(({ id }) => (tried.has(id) ? [] : id)),
      draws: compare((each) => 1 - decided(each) / each.matches),
      matchups: wins.map((row, i) =>
        row.map((won, j) => (matchesPerPair + won - wins[j][i]) / (2 * matchesPerPair)),
      ),
      culprits,
      advice: adviceOn(engine, findings, culprits),
    };
  });
}
