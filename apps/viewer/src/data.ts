// What the CLI puts into each page.
import type { EngineSummary } from "@tickwork/combat-bots";
import type { Difference, Log } from "@tickwork/combat-engines";
import type { Budget, GoalOptions, LogAudit, Plan } from "@tickwork/gacha-pity";
import type {
  Answer,
  Arbitrage,
  Comparison,
  Diff,
  Estimate,
  Exact,
  Forecast,
  GraphDocument,
  Ledger,
  Milestones,
  Population,
  Profile,
  Sensitivity,
  Simulation,
  Solution,
  Sweep,
} from "@tickwork/loop-state";

import type { RunReport, Tracks, Waveform } from "@tickwork/machine-circuit";
import type { Exploration } from "@tickwork/turn-pipeline";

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

export interface EconomyData {
  /** The file's name, without its folder. */
  readonly file: string;
  readonly isShort: boolean;
  readonly model: GraphDocument;
  readonly config: { readonly baseSeed: number; readonly runs: number; readonly steps: number };
  /** Absent for a single run, which the page makes for itself. */
  readonly analysis?: Analysis;
  /** Drawn as the command gave them. */
  readonly answers?: readonly Answered[];
}

/** The part of a `Report` that its view draws. */
export type DrawnReport = Answer & {
  readonly populations: readonly Pick<Population, "name" | "metrics">[];
};

export type Answered =
  | { readonly kind: "report"; readonly answer: DrawnReport }
  | { readonly kind: "milestones"; readonly answer: Milestones }
  | { readonly kind: "ledger"; readonly answer: Ledger }
  | { readonly kind: "forecast"; readonly answer: Forecast }
  | { readonly kind: "sensitivity"; readonly answer: Sensitivity }
  | { readonly kind: "solve"; readonly answer: Solution }
  | { readonly kind: "observed"; readonly answer: Comparison }
  | { readonly kind: "arbitrage"; readonly answer: Arbitrage };

export type SimColumn = Pick<Simulation, "digest" | "pools" | "final"> & { readonly name?: string };

/** A command's question, which the page asks again after an edit, and its answer. */
export type Analysis =
  | {
      readonly kind: "sim";
      readonly question: {
        readonly tracked?: readonly string[];
        readonly profiles: readonly Profile[];
      };
      readonly answer: readonly SimColumn[];
    }
  | {
      readonly kind: "exact";
      readonly question: {
        readonly tracked: readonly string[];
        readonly metrics: readonly string[];
        readonly budget?: number;
      };
      readonly answer: Partial<Exact> & {
        readonly metrics: readonly (Estimate & { readonly metric: string })[];
      };
    }
  | {
      readonly kind: "sweep";
      readonly question: {
        readonly vary: readonly string[];
        readonly metrics: readonly string[];
        readonly exact?: boolean;
      };
      readonly answer: Sweep;
    }
  | {
      readonly kind: "diff";
      readonly question: {
        readonly file: string;
        readonly before: GraphDocument;
        readonly metrics: readonly string[];
      };
      readonly answer: Diff;
    };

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
