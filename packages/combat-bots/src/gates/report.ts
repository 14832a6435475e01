import { canonicalJson, sha256 } from "@tickwork/determinism";
import { validate } from "@tickwork/documents";
import * as z from "zod";
import { POLICY_VERSION } from "../manifest.ts";
import { type Matrix, marginsOf, smallEquilibrium } from "./equilibria.ts";
import type { EngineTally, Tallies } from "./tallies.ts";

/** In per cent. */
export const THRESHOLDS = { winRateMax: 65, levelWinsMin: 60, coreKillsMin: 40, noBypassBelow: 10 };

const count = z.int().min(0);
const score = { wins: count, draws: count, losses: count };
const engine = {
  matches: count,
  slot0_wins: count,
  loadouts: z.array(z.strictObject({ ids: z.array(z.string()), ...score })).min(1),
  matrix_hash: z.string(),
  nash_support: z.array(count),
  small_equilibrium: z.array(count).nullable(),
  levels: z.array(z.strictObject({ level: count, ...score })),
};
const gates = { anti_nash: z.boolean(), monotonic: z.boolean() };
const duel = z.strictObject({ ...engine, gates: z.strictObject(gates) });
const lane = z.strictObject({
  ...engine,
  gates: z.strictObject({ ...gates, decisive: z.boolean() }),
  core_kills: count,
  no_bypass: z.strictObject({ matches: count, core_kills: count }),
});
const custom = duel.extend({ name: z.string(), version: z.string() });
const reportSchema = z.strictObject({
  v: z.literal(1),
  catalog_hash: z.string(),
  config_hash: z.string(),
  policy_version: count,
  pass: z.boolean(),
  duel: duel.nullable(),
  lane: lane.nullable(),
  custom: custom.optional(),
});

export type GateReport = z.output<typeof reportSchema>;
type CommonReport = z.output<typeof duel>;
type DecisiveReport = z.output<typeof lane>;
export type EngineReport = CommonReport | DecisiveReport;

/** One engine's part of a report, if it has one. */
export function sectionOf(report: GateReport | null, name: string): EngineReport | null {
  if (name === "duel" || name === "lane") return report?.[name] ?? null;
  return report?.custom?.name === name ? report.custom : null;
}

export interface Score {
  readonly wins: number;
  readonly draws: number;
  readonly losses: number;
}

/** Checks a stored report. Throws a ProblemError. */
export function loadReport(json: unknown): GateReport {
  return validate(reportSchema, json);
}

/** The bytes of a report's file. */
export function reportText(report: GateReport): string {
  return `${canonicalJson(report)}\n`;
}

export const matchesOf = ({ wins, draws, losses }: Score): number => wins + draws + losses;

/** Each test that a gate is made of. Counts are compared by cross-multiplying. */
export const HOLDS = {
  winRate: (loadout: Score): boolean =>
    100 * (2 * loadout.wins + loadout.draws) <= THRESHOLDS.winRateMax * 2 * matchesOf(loadout),
  level: (level: Score): boolean => 100 * level.wins >= THRESHOLDS.levelWinsMin * matchesOf(level),
  coreKills: (kills: number, matches: number): boolean =>
    100 * kills >= THRESHOLDS.coreKillsMin * matches,
  noBypass: (kills: number, matches: number): boolean =>
    100 * kills < THRESHOLDS.noBypassBelow * matches,
};

/** `supportOf` gives the Nash support of a matrix. */
export function reportOf(tallies: Tallies, supportOf: (margins: Matrix) => number[]): GateReport {
  const sections = tallies.engines.map((tally) => {
    const { name, version } = tally;
    const common = engineReport(tally, tallies.matchesPerPair, supportOf);
    const section = withDecisive(common, tally);
    return version === null
      ? ([name, section] as const)
      : (["custom", { name, version, ...section }] as const);
  });
  return {
    v: 1,
    catalog_hash: tallies.catalogHash,
    config_hash: tallies.configHash,
    policy_version: POLICY_VERSION,
    pass: sections.every(([, { gates }]) => Object.values(gates).every(Boolean)),
    duel: null,
    lane: null,
    ...Object.fromEntries(sections),
  };
}

/** Why a report is not the one on file, as the rest of a sentence. `before` is null if the file holds no report. */
export function whyReportDiffers(before: GateReport | null, report: GateReport): string {
  if (before === null) return "differs: it is not a report";
  if (reportText(before) === reportText(report)) {
    return "differs in its layout or line endings alone: keep formatters away from it";
  }
  const causes = [
    before.catalog_hash !== report.catalog_hash &&
      (report.custom ? "engine version or catalog" : "catalog"),
    before.config_hash !== report.config_hash && "config",
    before.policy_version !== report.policy_version && "bot policy",
  ].filter(Boolean);
  return causes.length > 0
    ? `differs: it comes from another ${causes.join(" and ")}`
    : "differs, though the catalog and config are the same: it was edited, or the rules changed";
}

function engineReport(
  { loadouts: idLists, wins: matrix, runs }: EngineTally,
  matchesPerPair: number,
  supportOf: (margins: Matrix) => number[],
): CommonReport {
  const margins = marginsOf(matrix);
  const played = (idLists.length - 1) * matchesPerPair;
  const loadouts = idLists.map((ids, i) => {
    const wins = matrix[i].reduce((sum, won) => sum + won, 0);
    const losses = matrix.reduce((sum, row) => sum + row[i], 0);
    return { ids: [...ids], wins, draws: played - wins - losses, losses };
  });
  const levels = runs
    .filter(({ kind }) => kind === "level")
    .map(({ level, matches, wins, losses }) => {
      return { level, wins, draws: matches - wins - losses, losses };
    });
  const small = smallEquilibrium(margins);
  return {
    matches: runs[0].matches,
    slot0_wins: runs[0].slot0Wins,
    loadouts,
    matrix_hash: sha256(canonicalJson(margins)),
    nash_support: supportOf(margins),
    small_equilibrium: small,
    levels,
    gates: {
      anti_nash: small === null && loadouts.every(HOLDS.winRate),
      monotonic: levels.every(HOLDS.level),
    },
  };
}

function withDecisive(common: CommonReport, { runs }: EngineTally): EngineReport {
  const [field, plain] = runs.filter(({ kind }) => kind !== "level");
  if (!plain) return common;
  const decisive =
    HOLDS.coreKills(field.coreKills, field.matches) &&
    HOLDS.noBypass(plain.coreKills, plain.matches);
  return {
    ...common,
    gates: { ...common.gates, decisive },
    core_kills: field.coreKills,
    no_bypass: { matches: plain.matches, core_kills: plain.coreKills },
  };
}
