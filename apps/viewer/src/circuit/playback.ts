import {
  loadScenario,
  type RunReport,
  ScenarioRun,
  type Snapshot,
  snapshotAt,
  type Waveform,
} from "@tickwork/machine-circuit";
import type { CircuitData } from "../data.ts";

/** A debug pulse, asked for after this tick. */
export interface Pulse {
  readonly tick: number;
  readonly host: string;
}

/** A whole run, which can be looked at after any of its ticks. */
export interface Playback {
  readonly report: RunReport;
  readonly waveforms: readonly Waveform[];
  /** The code of each debug pulse that was refused. */
  readonly refusals: ReadonlyMap<Pulse, string>;
  at(tick: number): Snapshot;
}

/** How far a run goes on after a debug pulse. */
const TICKS_AFTER_PULSE = 20;

export function playbackOf(data: CircuitData, pulses: readonly Pulse[]): Playback {
  const refusals = new Map<Pulse, string>();
  if ("tracks" in data) return { ...data, refusals, at: (tick) => snapshotAt(data.tracks, tick) };

  const scenario = loadScenario(data.scenario);
  const start = (): ScenarioRun => new ScenarioRun(scenario, { resume: data.resume });
  const advance = (run: ScenarioRun, until: number): ScenarioRun => {
    for (; run.tick < until; run.step()) {
      for (const pulse of pulses.filter(({ tick }) => tick === run.tick)) {
        const result = run.debugPulse(pulse.host);
        if (!result.ok) refusals.set(pulse, result.code);
      }
    }
    return run;
  };
  const whole = advance(
    start(),
    Math.max(data.tick, ...pulses.map(({ tick }) => tick + TICKS_AFTER_PULSE)),
  );
  let shown = whole;
  return {
    report: whole.report(),
    waveforms: whole.waveforms(),
    refusals,
    at(tick) {
      // Going back starts the run again, which gives the same result.
      shown = advance(shown.tick > tick ? start() : shown, tick);
      return shown.snapshot();
    },
  };
}
