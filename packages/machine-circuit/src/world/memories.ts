// The saved form of parts' state, timers and levels.
import { quote } from "@tickwork/documents";
import * as z from "zod";
import type { Level, Part } from "../circuit/part.ts";
import { isLevel } from "../definitions/definitions.ts";
import { checkState, copyState, defaultState, type PartState } from "../definitions/state.ts";
import { counterSchema, idSchema, inIdOrder } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { isObject, type Reader } from "../reader.ts";
import { CODE } from "./restore-signals.ts";
import type { Site } from "./site.ts";
import type { WorldState } from "./state.ts";

export interface MemoryRecord {
  readonly instance_id: string;
  readonly state: PartState;
  readonly wake_tick: number | null;
  /** Whether it is to be updated as soon as it can be. */
  readonly due: boolean;
  /** Each output that puts out a level. */
  readonly outputs: readonly { readonly port_id: string; readonly level: Level }[];
}

export function memoryRecords({ host, memories }: Site): MemoryRecord[] {
  return inIdOrder(memories).map(([instance_id, { state, wakeTick }]) => {
    const part = host.circuit.parts.get(instance_id);
    const outputs = (part?.terminals ?? []).flatMap(({ port: { port_id }, level }) =>
      level === undefined ? [] : { port_id, level },
    );
    return {
      instance_id,
      state: copyState(state),
      wake_tick: wakeTick,
      due: part?.isDue ?? true,
      outputs,
    };
  });
}

const recordSchema = z.strictObject({
  instance_id: idSchema,
  state: z.custom<object>(isObject, "Expected an object."),
  wake_tick: counterSchema.min(1).nullable(),
  due: z.boolean(),
  outputs: z
    .array(z.strictObject({ port_id: idSchema, level: z.union([z.boolean(), z.number()]) }))
    .max(LIMITS.ports),
});

/** `isSound` says that the host lost no part to a fault. Before version 5, every part starts new. */
export function readMemories(
  at: Reader,
  site: Site,
  { logic }: WorldState,
  isSound: boolean,
  version: number,
): void {
  const { host, memories } = site;
  const before = at.faults.length;
  const items = version < 5 ? [] : at.list("parts", LIMITS.parts + LIMITS.tray, CODE);
  for (const item of items ?? []) {
    const saved = item.whole(recordSchema, CODE);
    if (!saved) continue;
    const id = saved.instance_id;
    const module = host.moduleOf(id);
    if (memories.has(id)) item.fault(CODE, "This part is listed twice.", "instance_id");
    else if (!module && isSound)
      item.fault(CODE, `The host has no part ${quote(id)}.`, "instance_id");
    if (!module) continue;
    const state = checkState(module.state, saved.state, [...item.path, "state"]);
    if (!state.ok) item.faults.push(...state.problems);
    logic.setWake(logic.remember(site, id, state.ok ? state.data : {}), saved.wake_tick);
    const part = host.circuit.parts.get(id);
    if (part) part.isDue = saved.due;
    readOutputs(item, part, saved.outputs);
  }

  const mustList = version >= 5 && items !== undefined && at.faults.length === before;
  for (const id of host.ownedIds()) {
    const module = host.moduleOf(id);
    if (!module || memories.has(id) || !logic.needsMemory(module)) continue;
    if (mustList && (module.state || module.ports.some(isLevel)))
      at.fault(CODE, `The part ${quote(id)} has state or levels, and is not listed.`, "parts");
    logic.remember(site, id, defaultState(module.state));
  }
}

function readOutputs(at: Reader, part: Part | undefined, outputs: MemoryRecord["outputs"]): void {
  for (const [i, { port_id, level }] of outputs.entries()) {
    const output = part?.terminal(port_id);
    const refuse = (message: string, key: string): void =>
      at.fault(CODE, message, "outputs", i, key);
    if (!part) refuse("A part in the tray puts out nothing.", "port_id");
    else if (!output || !isLevel(output.port) || output.port.direction !== "output")
      refuse(`The part has no boolean or number output ${quote(port_id)}.`, "port_id");
    else if (output.level !== undefined) refuse("This output is listed twice.", "port_id");
    else if (typeof level !== output.port.signal_type)
      refuse(`Expected a ${output.port.signal_type}, not ${level}.`, "level");
    else output.level = level;
  }
}
