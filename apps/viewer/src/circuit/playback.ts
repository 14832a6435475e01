import {
  type RunReport,
  reasonFor,
  type Scenario,
  ScenarioRun,
  unwrap,
  type WorldRecord,
} from "@tickwork/machine-circuit";

/** A debug pulse, asked for after this tick. */
export interface Pulse {
  readonly tick: number;
  readonly host: string;
}

export interface Moment {
  readonly report: RunReport;
  readonly world: WorldRecord;
  /** Why each pulse asked for after this tick was refused, if it was. */
  readonly refusals: readonly string[];
}

/** A run that can go to any tick. Going back starts it again, which gives the same result. */
export class Playback {
  private readonly start: () => ScenarioRun;
  private readonly pulses: readonly Pulse[];
  private run: ScenarioRun | undefined;
  private refusals: string[] = [];
  private world: WorldRecord | undefined;

  constructor(scenario: Scenario, resume: unknown, pulses: readonly Pulse[]) {
    this.start = () => new ScenarioRun(scenario, { resume });
    this.pulses = pulses;
  }

  at(tick: number): Moment {
    if (!this.run || this.run.tick > tick) this.run = this.arrive(this.start(), tick);
    while (this.run.tick < tick) {
      this.run.step();
      this.arrive(this.run, tick);
    }
    return { report: this.run.report(), world: this.world as WorldRecord, refusals: this.refusals };
  }

  private arrive(run: ScenarioRun, wanted: number): ScenarioRun {
    // Before the pulses, because a world with one waiting cannot be captured.
    if (run.tick === wanted) this.world = unwrap(run.save()).control;
    this.refusals = this.pulses
      .filter(({ tick }) => tick === run.tick)
      .map(({ host }) => run.debugPulse(host))
      .flatMap((result) => (result.ok ? [] : `${result.code}: ${reasonFor(result.code)}`));
    return run;
  }
}
