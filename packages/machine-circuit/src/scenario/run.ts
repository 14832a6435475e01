import { type Path, ProblemError, quote } from "@tickwork/documents";
import type { ErrorCode } from "../codes.ts";
import { DEVELOPER } from "../host/caller.ts";
import type { Device } from "../host/device.ts";
import type { DebugPulseTicket, HostDiagnostics } from "../host/host.ts";
import { inIdOrder } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { type Result, succeed } from "../result.ts";
import { captureSave, openSave, type Save } from "../save.ts";
import type { WorldEvent } from "../world/events.ts";
import { powerOf, type SupplyReport } from "../world/grid.ts";
import { hasLogicToRun } from "../world/logic.ts";
import { ControlWorld } from "../world/world.ts";
import type { Check, Reading } from "./expectations.ts";
import type { Scenario, Step } from "./scenario.ts";
import { type Scenery, surroundingsOf } from "./scenery.ts";
import type { Command } from "./schema.ts";
import {
  type BoardView,
  boardView,
  type PartView,
  partViews,
  type Waveform,
  waveformsOf,
} from "./views.ts";

export type TimelineEvent = { readonly tick: number } & (
  | WorldEvent
  | { readonly type: "command"; readonly command: Command; readonly error_code: "" | ErrorCode }
);

/** An expectation, a command that was or should have been refused, or a handler that went wrong. */
export interface Verdict {
  /** `skipped`: the run did not cover its tick, or it is a counter and the run was resumed. */
  readonly status: "passed" | "failed" | "skipped";
  readonly tick: number;
  /** Where it stands in the scenario. */
  readonly path: Path;
  readonly what: string;
  readonly expected: Reading;
  readonly actual: Reading | null;
}

export interface HostSummary extends HostDiagnostics {
  readonly host_id: string;
  readonly power: "on" | "off" | "shed";
  readonly board_id: string;
  readonly job: "none" | "active" | "paused";
}

/** The world after a tick. */
export interface Snapshot {
  readonly devices: readonly Device[];
  readonly hosts: readonly HostSummary[];
  readonly supplies: readonly SupplyReport[];
  /** The installed parts. */
  readonly parts: readonly PartView[];
  readonly boards: readonly BoardView[];
  readonly gas: Scenery["gas"];
  readonly players: Scenery["players"];
}

export interface RunReport extends Snapshot {
  readonly title: string | null;
  /** The tick that the run started after: 0, unless it was resumed. */
  readonly from: number;
  readonly tick: number;
  readonly passed: boolean;
  readonly timeline: readonly TimelineEvent[];
  readonly verdicts: readonly Verdict[];
}

const NO_SCENERY: Scenery = { gas: [], walls: [], players: [] };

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
  readonly world: ControlWorld<string>;
  private readonly scenery: Scenery;
  private readonly partsAtStart: readonly PartView[];
  private readonly scenario: Scenario;
  private readonly from: number;
  private readonly isResumed: boolean;
  private readonly steps: Map<number, Step[]>;
  private readonly checks: Map<number, Check[]>;
  private readonly lastNamedTick: number;
  private readonly timeline: TimelineEvent[] = [];
  private readonly refusals: Verdict[] = [];
  /** The parts whose handlers have failed, so that each is reported only once. */
  private readonly faulty = new Set<string>();
  private readonly verdicts = new Map<Check, Verdict>();

  /** `resume` is a save with devices, to go on from. Throws a ProblemError if it is faulty. */
  constructor(scenario: Scenario, { resume }: { readonly resume?: unknown } = {}) {
    this.isResumed = resume !== undefined;
    const {
      world: state,
      access,
      scenery = NO_SCENERY,
    } = openSave(this.isResumed ? resume : scenario.start, scenario.game);
    if (!access) throw cannotResume("This is a bare record, without the devices that a run needs.");
    const absent = scenario.start.control.hosts.find(({ host_id }) => !state.sites.has(host_id));
    if (absent)
      throw cannotResume(
        `This is a save of another world: it has no host ${quote(absent.host_id)}.`,
      );

    for (const [kind, things] of Object.entries(scenario.start.scenery ?? NO_SCENERY)) {
      const lost = things.find(
        ({ id }) => !scenery[kind as keyof Scenery].some((it) => it.id === id),
      );
      if (lost)
        throw cannotResume(`This is a save of another world: its ${kind} lack ${quote(lost.id)}.`);
    }

    this.scenario = scenario;
    this.scenery = scenery;
    const surroundings = surroundingsOf(scenery, scenario.costs, (gas_id, module_id) =>
      state.log?.push({ type: "ignition", gas_id, module_id }),
    );
    this.world = new ControlWorld({
      ...scenario.game,
      ...surroundings,
      debugBuild: true,
      mayMaintain: () => true,
    }).adopt(state);
    this.from = state.tick;
    this.steps = byTick(scenario.steps, ({ command }) => command.tick);
    this.checks = byTick(scenario.checks, ({ tick }) => tick);
    this.lastNamedTick = [...this.steps.keys(), ...this.checks.keys()].reduce(
      (a, b) => Math.max(a, b),
      0,
    );
    state.settle();
    state.log = [];
    this.partsAtStart = [...state.sites.values()].flatMap(partViews);
  }

  /** The last completed tick. */
  get tick(): number {
    return this.world.tick;
  }

  /** Whether the scenario has run its course. It can still be stepped. */
  get isOver(): boolean {
    const { awake, airwaves, sites } = this.world.state;
    if (this.scenario.ticks !== undefined) return this.tick >= this.scenario.ticks;
    if (this.tick < this.lastNamedTick || awake.length > 0 || airwaves.air.length > 0) return false;
    this.world.state.settle();
    return ![...sites.values()].some(hasLogicToRun);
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
    this.judgeFaults(tick, happened);
    return events;
  }

  /**
   * Steps until the scenario is over, or else up to tick `until`. `onTick` is called at the start
   * and after each step. Throws a ProblemError if it has no `ticks` and does not come to rest.
   */
  finish(until?: number, onTick?: (run: this) => void): this {
    const isOpenEnded = until === undefined && this.scenario.ticks === undefined;
    const limit = isOpenEnded
      ? Math.max(this.from, this.lastNamedTick) + LIMITS.settlingTicks
      : Infinity;
    for (onTick?.(this); until === undefined ? !this.isOver : this.tick < until; onTick?.(this)) {
      if (this.tick >= limit) {
        const message = `The circuit is still running at tick ${limit}, as a clock or a feedback loop does. Say when to stop, with "ticks".`;
        throw new ProblemError({ code: "never_settles", message, path: [] });
      }
      this.step();
    }
    return this;
  }

  /** Between steps. The pulse leaves the host's receiver in the next one. */
  debugPulse(hostId: string): Result<DebugPulseTicket> {
    return this.world.requestDebugPulse(hostId, DEVELOPER);
  }

  /** The world and its devices, as `resume` takes them. */
  save(): Result<Save> {
    const saved = captureSave(this.world);
    if (!saved.ok || this.scenery === NO_SCENERY) return saved;
    return succeed({ ...saved.value, scenery: structuredClone(this.scenery) });
  }

  snapshot(): Snapshot {
    const { world } = this;
    world.state.settle();
    const sites = inIdOrder(world.state.sites).map(([, site]) => site);
    const { gas, players } = structuredClone(this.scenery);
    return {
      devices: world.captureDevices().devices,
      hosts: sites.map((site) => ({
        host_id: site.host.id,
        power: powerOf(site),
        board_id: site.host.boardId,
        job: site.host.job?.status ?? "none",
        ...(world.diagnostics(site.host.id) as HostDiagnostics),
      })),
      supplies: world.supplies(),
      parts: sites.flatMap(partViews),
      boards: sites.map(boardView),
      gas,
      players,
    };
  }

  /** Each level output, and each input that a pulse reached, over the run so far. */
  waveforms(): Waveform[] {
    return waveformsOf(this.from, this.partsAtStart, this.timeline);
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
      ...this.snapshot(),
      verdicts,
    };
  }

  private give({ command, action, path }: Step, tick: number): void {
    const result = action(this.world, this.scenery);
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

  /**
   * A handler that goes wrong fails the run, unless the scenario expects that failure of a pulse in
   * this tick.
   */
  private judgeFaults(tick: number, events: readonly WorldEvent[]): void {
    const fail = (part: string, code: string, message: string): void => {
      const isExpected = this.checks
        .get(tick)
        ?.some(({ what, expected }) => expected === code && what.startsWith(`${part}.`));
      if (isExpected || this.faulty.has(part)) return;
      this.faulty.add(part);
      this.refusals.push({
        status: "failed",
        tick,
        path: ["modules"],
        what: `the handler of ${part}`,
        expected: "no fault",
        // The report adds a full stop of its own.
        actual: message.replace(/\.$/, ""),
      });
    };
    for (const event of events) {
      if (event.type === "fault")
        fail(event.module_id, event.error_code, `${event.error_code}: ${event.message}`);
      if (event.type === "delivery" && event.error_code === "invalid_control_handler_result")
        fail(event.target_module, event.error_code, event.error_code);
    }
  }

  private collect(tick: number): void {
    const { state } = this.world;
    state.settle();
    for (const event of state.log?.splice(0) ?? []) this.timeline.push({ tick, ...event });
  }

  private judge(check: Check, events: readonly WorldEvent[]): Verdict {
    if (check.isCounter && this.isResumed) return this.verdict(check, "skipped", null);
    const actual = check.read(this.world.state, events, this.scenery);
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
