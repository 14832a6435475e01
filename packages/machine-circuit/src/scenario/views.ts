// What a display of a run needs: the boards as they stand, and each signal over time.
import type { Level, Terminal } from "../circuit/part.ts";
import type { WireRecord } from "../circuit/records.ts";
import { isLevel } from "../definitions/definitions.ts";
import { copyState, type PartState } from "../definitions/state.ts";
import type { Binding } from "../host/adapters.ts";
import { compareIds, inIdOrder } from "../ids.ts";
import type { WorldEvent } from "../world/events.ts";
import type { Site } from "../world/site.ts";

export interface PartView {
  readonly host_id: string;
  readonly part_id: string;
  readonly definition_id: string;
  readonly binding: Binding | null;
  readonly state: PartState;
  /** Each level output. Null is nothing, as from a part without power. */
  readonly outputs: readonly { readonly port_id: string; readonly level: Level | null }[];
}

export interface BoardView {
  readonly host_id: string;
  /** Whether a debug pulse has a receiver to leave from. */
  readonly has_receiver: boolean;
  /** A wire that carries something has its output first, and the type of its signal. */
  readonly wires: readonly (WireRecord & { readonly carries: "pulse" | "level" | "nothing" })[];
}

export function partViews({ host, memories, bindings }: Site): PartView[] {
  const { parts, powered } = host.circuit;
  return inIdOrder(parts).map(([part_id, part]) => ({
    host_id: host.id,
    part_id,
    definition_id: part.definition.definition_id,
    binding: bindings.get(part_id) ?? null,
    state: copyState(memories.get(part_id)?.state ?? {}),
    outputs: part.terminals
      .filter(({ port }) => isLevel(port) && port.direction === "output")
      .map(({ port, level }) => ({
        port_id: port.port_id,
        level: part.isOperable(powered) ? (level ?? null) : null,
      })),
  }));
}

export function boardView({ host }: Site): BoardView {
  const carriedBy = ({ port }: Terminal) =>
    isLevel(port) ? "level" : port.signal_type === "pulse" ? "pulse" : "nothing";
  return {
    host_id: host.id,
    has_receiver: host.debugSource() !== undefined,
    wires: inIdOrder(host.circuit.wiring.wires).map(([wire_id, { first, second, route }]) => {
      const [from, to] = route ? [route.source, route.target] : [first, second];
      return {
        wire_id,
        first_module: from.part.id,
        first_port: from.port.port_id,
        second_module: to.part.id,
        second_port: to.port.port_id,
        carries: route ? carriedBy(from) : "nothing",
      };
    }),
  };
}

/** One port over a run: an output's levels, or the pulses that reached an input. */
export interface Waveform {
  readonly host_id: string;
  /** PART.PORT */
  readonly port: string;
  readonly kind: "level" | "pulse";
  /** Each new level with the tick that set it, or each pulse's tick and whether it was taken. */
  readonly points: readonly (readonly [tick: number, value: Level | null])[];
}

/** `start` has the parts as they were after tick `from`, where the timeline begins. */
export function waveformsOf(
  from: number,
  start: readonly PartView[],
  timeline: readonly ({ readonly tick: number } & (WorldEvent | { readonly type: "command" }))[],
): Waveform[] {
  const waves = new Map<string, Waveform & { points: Waveform["points"][number][] }>();
  const add = (
    host_id: string,
    port: string,
    kind: Waveform["kind"],
    ...point: Waveform["points"][number]
  ): void => {
    const wave = waves.get(port) ?? { host_id, port, kind, points: [] };
    waves.set(port, wave);
    if (kind === "level" && wave.points.at(-1)?.[0] === point[0]) wave.points.pop();
    wave.points.push(point);
  };
  for (const { host_id, part_id, outputs } of start)
    for (const { port_id, level } of outputs)
      add(host_id, `${part_id}.${port_id}`, "level", from, level);
  for (const event of timeline) {
    if (event.type === "level")
      add(event.host_id, `${event.module_id}.${event.port_id}`, "level", event.tick, event.level);
    if (event.type === "delivery")
      add(
        event.host_id,
        `${event.target_module}.${event.target_port}`,
        "pulse",
        event.tick,
        event.success,
      );
  }
  return [...waves.values()].sort(
    (a, b) => compareIds(a.host_id, b.host_id) || compareIds(a.port, b.port),
  );
}
