import { type Path, ProblemError, quote } from "@tickwork/documents";
import type { ErrorCode } from "../codes.ts";
import { DEVELOPER } from "../host/caller.ts";
import type { Device } from "../host/device.ts";
import type { DebugPulseTicket, HostDiagnostics } from "../host/host.ts";
import { inIdOrder } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import type { Result } from "../result.ts";
import { captureSave, openSave, type Save } from "../save.ts";
import type { WorldEvent } from "../world/events.ts";
import { powerOf, type SupplyReport } from "../world/grid.ts";
import { ControlWorld } from "../world/world.ts";
import type { Check } from "./expectations.ts";
import type { Scenario, Step } from "./scenario.ts";
import type { Command } from "./schema.ts";

export type TimelineEvent = { readonly tick: number } & (
  | WorldEvent
  | { readonly type: "command"; readonly command: Command; readonly error_code: "" | ErrorCode }
);

/** An expectation, or a command that was or should have been refused. */
export interface Verdict {
  /** `skipped`: the run did not cover its tick, or it is a counter and the run was resumed. */
  readonly status: "passed" | "failed" | "skipped";
  readonly tick: number;
  /** Where it stands in the scenario. */
  readonly path: Path;
  readonly what: string;
  readonly expected: string | number;
  readonly actual: string | number | null;
}

export interface HostSummary extends HostDiagnostics {
  readonly host_id: string;
  readonly power: "on" | "off" | "shed";
  readonly board_id: string;
  readonly job: "none" | "active" | "paused";
}

export interface RunReport {
  readonly title: string | null;
  /** The tick that the run started after: 0, unless it was resumed. */
  readonly from: number;
  readonly tick: number;
  readonly passed: boolean;
  readonly timeline: readonly TimelineEvent[];
  readonly devices: readonly Device[];
  readonly hosts: readonly HostSummary[];
  readonly supplies: readonly SupplyReport[];
  readonly verdicts: readonly Verdict[];
}

function byTick<Item>(
  items: readonly Item[],
  tickOf: (item: Item) => number | undefined,
): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items) {
    const tick = tickOf(item);
    if (tick !== undefined && !groups.get(tick)?.push(item)) groups.set(tick, [item]);
  }
  return groups;
}

/** A scenario, run a tick at a time. */
export class ScenarioRun {
  /** A debug build. Between steps, read from it or call it as a game would. */
  readonly world: ControlWorld;
  private readonly scenario: Scenario;
  private readonly from: number;
  private readonly isResumed: boolean;
  private readonly steps: Map<number, Step[]>;
  private readonly checks: Map<number, Check[]>;
  private readonly lastNamedTick: number;
  private readonly timeline: TimelineEvent[] = [];
  private readonly refusals: Verdict[] = [];
  private readonly verdicts = new Map<Check, Verdict>();

  /** `resume` is a save with devices, to go on from. Throws a ProblemError if it is faulty. */
  constructor(scenario: Scenario, { resume }: { readonly resume?: unknown } = {}) {
    this.isResumed = resume !== undefined;
    const { world: state, access } = openSave(
      this.isResumed ? resume : scenario.start,
      scenario.game,
    );
    if (!access) throw cannotResume("This is a bare record, without the devices that a run needs.");
    const absent = scenario.start.control.hosts.find(({ host_id }) => !state.sites.has(host_id));
    if (absent)
      throw cannotResume(
        `This is a save of another world: it has no host ${quote(absent.host_id)}.`,
      );

    this.scenario = scenario;
    this.world = new ControlWorld({ ...scenario.game, debugBuild: true }).adopt(state);
    this.from = state.tick;
    this.steps = byTick(scenario.steps, ({ command }) => command.tick);
    this.checks = byTick(scenario.checks, ({ tick }) => tick);
    this.lastNamedTick = [...this.steps.keys(), ...this.checks.keys()].reduce(
      (a, b) => Math.max(a, b),
      0,
    );
    state.settle();
    state.log = [];
  }

  /** The last completed tick. */
  get tick(): number {
    return this.world.tick;
  }

  /** Whether the scenario has run its course. It can still be stepped. */
  get isOver(): boolean {
    const { awake, airwaves } = this.world.state;
    if (this.scenario.ticks !== undefined) return this.tick >= this.scenario.ticks;
    return this.tick >= this.lastNamedTick && awake.length === 0 && airwaves.air.length === 0;
  }

  /** Gives the next tick's commands, runs it, judges its expectations, and returns its events. */
  step(): TimelineEvent[] {
    const tick = this.tick + 1;
    const first = this.timeline.length;
    if (first > LIMITS.timelineEvents) {
      const message = `The timeline is over the limit of ${LIMITS.timelineEvents} events at tick ${this.tick}.`;
      throw new ProblemError({ code: "too-large", message });
    }
    this.collect(tick);
    for (const step of this.steps.get(tick) ?? []) this.give(step, tick);
    const advanced = this.world.advance();
    if (!advanced.ok)
      throw new ProblemError({ code: advanced.code, message: "The world has no next tick." });
    this.collect(tick);

    const events = this.timeline.slice(first);
    const happened = events.filter((event) => event.type !== "command");
    for (const check of this.checks.get(tick) ?? [])
      this.verdicts.set(check, this.judge(check, happened));
    return events;
  }

  /** Steps until the scenario is over, or else up to tick `until`. */
  finish(until?: number): this {
    while (until === undefined ? !this.isOver : this.tick < until) this.step();
    return this;
  }

  /** Between steps. The pulse leaves the host's receiver in the next one. */
  debugPulse(hostId: string): Result<DebugPulseTicket> {
    return this.world.requestDebugPulse(hostId, DEVELOPER);
  }

  /** The world and its devices, as `resume` takes them. */
  save(): Result<Save> {
    return captureSave(this.world);
  }

  /** The run so far. Expectations of the end are judged if the scenario is over. */
  report(): RunReport {
    const { world, scenario } = this;
    world.state.settle();
    const expectations = scenario.checks.map(
      (check) =>
        this.verdicts.get(check) ??
        (check.tick === undefined && this.isOver
          ? this.judge(check, [])
          : this.verdict(check, "skipped", null)),
    );
    const verdicts = [...this.refusals, ...expectations];
    return {
      title: scenario.title ?? null,
      from: this.from,
      tick: this.tick,
      passed: verdicts.every(({ status }) => status !== "failed"),
      timeline: [...this.timeline],
      devices: world.captureDevices().devices,
      hosts: inIdOrder(world.state.sites).map(([host_id, site]) => ({
        host_id,
        power: powerOf(site),
        board_id: site.host.boardId,
        job: site.host.job?.status ?? "none",
        ...(world.diagnostics(host_id) as HostDiagnostics),
      })),
      supplies: world.supplies(),
      verdicts,
    };
  }

  private give({ command, action, path }: Step, tick: number): void {
    const result = action(this.world);
    this.timeline.push({
      tick,
      type: "command",
      command,
      error_code: result.ok ? "" : result.code,
    });
    this.collect(tick);
    if (result.ok && command.refused === undefined) return;
    const [expected, actual] = [
      command.refused ?? "accepted",
      result.ok ? "accepted" : result.code,
    ];
    const status = expected === actual ? "passed" : "failed";
    this.refusals.push({ status, tick, path, what: command.do, expected, actual });
  }

  private collect(tick: number): void {
    const { state } = this.world;
    state.settle();
    for (const event of state.log?.splice(0) ?? []) this.timeline.push({ tick, ...event });
  }

  private judge(check: Check, events: readonly WorldEvent[]): Verdict {
    if (check.isCounter && this.isResumed) return this.verdict(check, "skipped", null);
    const actual = check.read(this.world.state, events);
    return this.verdict(check, actual === check.expected ? "passed" : "failed", actual);
  }

  private verdict(
    { tick, path, what, expected }: Check,
    status: Verdict["status"],
    actual: Verdict["actual"],
  ): Verdict {
    return { status, tick: tick ?? this.tick, path, what, expected, actual };
  }
}

function cannotResume(message: string): ProblemError {
  return new ProblemError({ code: "cannot_resume", message });
}
