// What the CLI puts into each page.
import type { EngineSummary } from "@tickwork/combat-bots";
import type { Difference, Log } from "@tickwork/combat-engines";
import type { Budget, GoalOptions, LogAudit, Plan } from "@tickwork/gacha-pity";
import type { RunReport, Tracks, Waveform } from "@tickwork/machine-circuit";
import type { Exploration } from "@tickwork/turn-pipeline";
import type { EconomyData } from "./economy/questions.ts";

export type { Answered, EconomyData, Subject } from "./economy/questions.ts";

export interface Pages {
  readonly economy: EconomyData;
  readonly gacha: OddsData | PlanData | AuditData;
  readonly combat: BattleData | GatesData;
  readonly story: Exploration;
  readonly play: PlayData;
  readonly circuit: CircuitData;
}

export interface PlayData {
  /** The game's files as one value. */
  readonly game: unknown;
  /** Null gives each new game a seed of its own. */
  readonly seed: number | null;
}

export interface OddsData {
  readonly kind: "odds";
  /** The banner file as parsed. */
  readonly banner: unknown;
  readonly question: GoalOptions & { readonly copies?: number; readonly budget?: Budget };
}

export interface PlanData {
  readonly kind: "plan";
  readonly plan: Plan;
  /** One for each entry of the plan. */
  readonly banners: readonly unknown[];
}

export interface AuditData {
  readonly kind: "audit";
  readonly name: string;
  readonly file: string;
  readonly audit: LogAudit;
}

export interface BattleData {
  readonly kind: "battle";
  /** The catalog file as parsed. */
  readonly catalog: unknown;
  /** As it replays, whatever was stored. */
  readonly log: Log;
  /** Where a stored log departs from that; null if nowhere. Absent if no log was stored. */
  readonly difference?: Difference | null;
}

export interface GatesData {
  readonly kind: "gates";
  /** The name of the catalog or engine, without its folder. */
  readonly file: string;
  readonly seed: string;
  readonly pass: boolean;
  readonly engines: readonly EngineSummary[];
}

export type CircuitData = {
  readonly file: string;
  /** The last tick of the command's run. */
  readonly tick: number;
} & (
  | {
      /** The scenario file as parsed, and the save that the run resumed from. */
      readonly scenario: unknown;
      readonly resume?: unknown;
    }
  // A run with the game's own handlers, which the page cannot run again.
  | { readonly report: RunReport; readonly waveforms: readonly Waveform[]; readonly tracks: Tracks }
);
