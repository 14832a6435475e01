import type { Path, Problem } from "@tickwork/documents";
import type { Choice } from "../content/offers.ts";
import type { Safety } from "../models/models.ts";
import { closeScene, type Scene } from "../rules/scenes.ts";
import type { State } from "../state/state.ts";
import { type Turn, turnSeed } from "../turn/turn.ts";
import type { StateSummary } from "./14-build-summary.ts";

export interface TurnResult {
  readonly session_id: string;
  readonly narrative: string;
  readonly action_summary: string;
  readonly choices: readonly Choice[];
  readonly state_summary: StateSummary;
  readonly events_fired: readonly string[];
  readonly milestones_reached: readonly string[];
  /** In order, with those that the turn only passed through. */
  readonly nodes_entered: readonly string[];
  /** The title and beats of each node entered. The opening turn has the start node too. */
  readonly scenes: readonly Scene[];
  readonly time_advanced: boolean;
  readonly minutes_passed: number;
  readonly location_changed: boolean;
  /** The seed of this turn's generator. */
  readonly rng_seed: number;
  readonly warnings: readonly Problem[];
  /** Null if no Checker gave a verdict. One that failed or could not be read gives `ok: false`. */
  readonly safety: Safety | null;
}

export interface Played {
  readonly state: State;
  readonly result: TurnResult;
  /** @internal */ readonly gotos?: readonly Path[];
  /** @internal */ readonly shown?: readonly Path[];
}

const NARRATIVES_KEPT = 3;

/** Hands the new state to the host, which keeps it wherever it likes. */
export function persistState(
  turn: Turn,
  choices: readonly Choice[],
  state_summary: StateSummary,
  now: string | undefined,
): Played {
  const { state, before } = turn;
  closeScene(turn);
  const passages = [...turn.beats, ...(turn.prose === "" ? [] : [turn.prose])];
  const narrative = passages.length > 0 ? passages.join("\n\n") : turn.summary;
  state.narratives = [...state.narratives.slice(1 - NARRATIVES_KEPT), narrative];
  state.events_now = turn.events.map(({ id }) => id);
  state.updated_at = now ?? state.updated_at;
  return {
    state,
    gotos: turn.gotos,
    shown: turn.shown,
    result: {
      session_id: state.session_id,
      narrative,
      action_summary: turn.summary,
      choices,
      state_summary,
      events_fired: state.events_now,
      milestones_reached: turn.milestones,
      nodes_entered: turn.nodesEntered,
      scenes: turn.scenes,
      time_advanced: turn.minutesPassed > 0,
      minutes_passed: turn.minutesPassed,
      location_changed: state.location !== before.location,
      rng_seed: turnSeed(state),
      warnings: turn.warnings,
      safety: turn.safety,
    },
  };
}
