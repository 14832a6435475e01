import { didYouMean, formatProblem, quote } from "@tickwork/documents";
import type { Level, Part, Terminal } from "../circuit/part.ts";
import { isLevel } from "../definitions/definitions.ts";
import { checkState, copyState, type PartState } from "../definitions/state.ts";
import type { Binding } from "../host/adapters.ts";
import { LIMITS } from "../limits.ts";
import { DONE, fail, type Result } from "../result.ts";
import { levelAt } from "./logic.ts";
import type { Cause } from "./roots.ts";
import { forward, startPulse } from "./signals.ts";
import type { Memory, Site } from "./site.ts";
import type { WorldState } from "./state.ts";

/**
 * The part that a handler is running for. It holds only during the call. Changes of state, levels
 * and the wake tick count only if the handler succeeds. Misusing a port throws.
 */
export interface OwnPart {
  readonly id: string;
  readonly hostId: string;
  readonly tick: number;
  readonly binding: Binding | undefined;
  /** The fields that the definition declares. Change them in place. */
  // biome-ignore lint/suspicious/noExplicitAny: the definition, which is data, gives their types.
  readonly state: Record<string, any>;
  /** Whether the tick that `wakeAt` asked for has come. */
  readonly isWoken: boolean;
  /** Sends a pulse from one of the part's outputs, wired or radio. */
  send(portId: string): Result;
  /** The level of a boolean port as the last tick left it. */
  isOn(portId: string): boolean;
  /** The level of a number port as the last tick left it. */
  value(portId: string): number;
  /** Whether a level input has a wire from an output of its type. */
  isWired(portId: string): boolean;
  /** Sets a boolean or number output, which keeps the level until it is set again. */
  set(portId: string, level: Level): void;
  /** Asks for an `update` in a later tick, in place of any asked for before. Null cancels it. */
  wakeAt(tick: number | null): void;
}

/** The `OwnPart` of whichever handler is running. A world reuses one object for all its handlers. */
export class RunningPart implements OwnPart {
  site: Site | undefined;
  part: Part | undefined;
  /** The pulse that is being handled. An update has none. */
  cause: Cause | undefined;
  /** Whether the handler has done anything that `keep` or `discard` must deal with. */
  isTouched = false;
  isWoken = false;
  private draft: Record<string, unknown> | undefined;
  private wake: number | null | undefined;
  private readonly writes: (readonly [Terminal, Level])[] = [];
  private readonly world: WorldState;

  constructor(world: WorldState) {
    this.world = world;
  }

  get id(): string {
    return this.running.id;
  }

  get hostId(): string {
    return this.site?.host.id ?? "";
  }

  get tick(): number {
    return this.world.access.tick;
  }

  get binding(): Binding | undefined {
    return this.part && this.site?.bindings.get(this.part.id);
  }

  get state(): Record<string, unknown> {
    this.draft ??= copyState((this.running.memory as Memory | undefined)?.state ?? {});
    this.isTouched = true;
    return this.draft;
  }

  send(portId: string): Result {
    const { world, site, cause } = this;
    const source = this.part?.terminal(portId);
    if (!source || !site) return fail("pulse_source_unavailable");
    return (
      (cause
        ? forward(world, site, source, cause)
        : startPulse(world, site, source, source.port.transport)) ?? DONE
    );
  }

  isOn(portId: string): boolean {
    return this.read(portId, "boolean") as boolean;
  }

  value(portId: string): number {
    return this.read(portId, "number") as number;
  }

  isWired(portId: string): boolean {
    return this.levelPort(portId).drivers.length > 0;
  }

  set(portId: string, level: Level): void {
    const output = this.levelPort(portId);
    const { direction, signal_type } = output.port;
    if (direction !== "output")
      throw new TypeError(`${quote(portId)} is an input, so it cannot be set.`);
    if (typeof level !== signal_type || !Number.isFinite(Number(level)))
      throw new TypeError(
        `${quote(portId)} takes a ${signal_type === "number" ? "finite number" : "boolean"}, not ${quote(level)}.`,
      );
    // JSON has no -0, and a world must equal its own save.
    this.writes.push([output, level === 0 ? 0 : level]);
    this.isTouched = true;
  }

  wakeAt(tick: number | null): void {
    if (!this.world.catalog.updating.has(this.running.definition.handler_id))
      throw new TypeError("Only a handler that has an update can be woken.");
    if (tick !== null && !(Number.isInteger(tick) && tick > this.tick && tick <= LIMITS.counter))
      throw new RangeError(`wakeAt takes a whole tick after ${this.tick}, not ${quote(tick)}.`);
    this.wake = tick;
    this.isTouched = true;
  }

  /** Makes the handler's changes real. Gives what is wrong with its state, if that stops them. */
  keep(): string | undefined {
    const { draft, wake, running } = this;
    const { logic } = this.world;
    const checked = draft && checkState(running.definition.state, draft, ["state"]);
    const memory = running.memory as Memory | undefined;
    if (memory && checked?.ok !== false) {
      if (checked) memory.state = checked.data as PartState;
      if (wake !== undefined) logic.setWake(memory, wake);
      for (const [output, level] of this.writes) logic.write(output, level);
    }
    this.discard();
    return checked?.ok === false ? checked.problems.map(formatProblem).join(" ") : undefined;
  }

  discard(): void {
    this.draft = this.wake = undefined;
    while (this.writes.length > 0) this.writes.pop();
    this.isTouched = false;
  }

  private get running(): Part {
    if (this.part) return this.part;
    throw new TypeError("A handler's part can be used only while the handler runs.");
  }

  private read(portId: string, type: "boolean" | "number"): Level {
    const terminal = this.levelPort(portId);
    if (terminal.port.signal_type === type)
      return levelAt(terminal, (this.site as Site).host.circuit.powered);
    throw new TypeError(
      `${quote(portId)} is no ${type}. Read a boolean with isOn, and a number with value.`,
    );
  }

  private levelPort(portId: string): Terminal {
    const terminal = this.running.terminal(portId);
    if (terminal && isLevel(terminal.port)) return terminal;
    const names = this.running.definition.ports.filter(isLevel).map(({ port_id }) => port_id);
    throw new TypeError(
      `The part has no boolean or number port ${quote(portId)}.${didYouMean(`${portId}`, names)}`,
    );
  }
}
