// The signals of a saved world: its roots, the causes of its pulses, and the air.
import * as z from "zod";
import { terminalKey } from "../circuit/part.ts";
import { idSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import type { Reader } from "../reader.ts";
import { signalSchema } from "./radio.ts";
import { type Cause, Root } from "./roots.ts";
import type { Site } from "./site.ts";
import type { WorldState } from "./state.ts";

export const CODE = "invalid_world_snapshot";

const fromOne = z.int().min(1);
const rootSchema = z.strictObject({
  root: fromOne,
  sent: z.array(z.tuple([idSchema, idSchema])).max(LIMITS.rootBudget),
});
const origin = { root: fromOne, hops: z.int().min(0) };
const causeSchema = z.strictObject({ sequence: fromOne, ...origin });
const transmissionSchema = signalSchema.extend({
  ...origin,
  source_module: idSchema.nullable(),
  due_tick: fromOne,
});

/** Undefined if the list had a fault, and so may lack what others name. */
export type RootTable = ReadonlyMap<number, Root> | undefined;

export function readRoots(at: Reader, { nextRoot }: WorldState): RootTable {
  const before = at.faults.length;
  const roots = new Map<number, Root>();
  const items = at.list("roots", LIMITS.hosts * LIMITS.pending + LIMITS.air, CODE);
  for (const item of items ?? []) {
    const saved = item.whole(rootSchema, CODE);
    if (!saved) continue;
    if (roots.has(saved.root)) item.fault(CODE, "This root is listed twice.", "root");
    if (saved.root >= nextRoot)
      item.fault(CODE, `Expected less than next_root, ${nextRoot}.`, "root");
    const root = new Root(saved.root);
    for (const [i, [part, port]] of saved.sent.entries()) {
      const key = terminalKey(part, port);
      if (root.has(key)) item.fault(CODE, "This output is listed twice.", "sent", i);
      root.add(key);
    }
    roots.set(root.id, root);
  }
  return items && at.faults.length === before ? roots : undefined;
}

function causeOf(
  at: Reader,
  saved: { root: number; hops: number },
  { hopLimit }: WorldState,
  roots: RootTable,
): Cause {
  const root = roots?.get(saved.root);
  if (roots && !root) at.fault(CODE, `There is no root ${saved.root}.`, "root");
  if (saved.hops > hopLimit) at.fault(CODE, `Expected at most hop_limit, ${hopLimit}.`, "hops");
  return { root: root ?? new Root(saved.root), hops: saved.hops };
}

/** Each waiting emission has exactly one cause. */
export function readCauses(
  at: Reader,
  { host }: Site,
  world: WorldState,
  roots: RootTable,
  isHostSound: boolean,
): void {
  const before = at.faults.length;
  const pulses = host.circuit.queue.pulses();
  const waiting = new Set(pulses.map(({ sequence }) => sequence));
  const causes = new Map<number, Cause>();
  const items = at.list("causes", LIMITS.pending, CODE);
  for (const item of items ?? []) {
    const saved = item.whole(causeSchema, CODE);
    if (!saved) continue;
    if (causes.has(saved.sequence)) item.fault(CODE, "This sequence is listed twice.", "sequence");
    else if (isHostSound && !waiting.has(saved.sequence))
      item.fault(CODE, `No pulse of sequence ${saved.sequence} is waiting.`, "sequence");
    causes.set(saved.sequence, causeOf(item, saved, world, roots));
  }
  if (!items || at.faults.length > before) return;
  for (const sequence of waiting)
    if (!causes.has(sequence)) at.fault(CODE, `Sequence ${sequence} has no cause.`, "causes");
  for (const pulse of pulses) pulse.cause = causes.get(pulse.sequence);
}

export function readAir(at: Reader, world: WorldState, roots: RootTable): void {
  let earliest = 1;
  for (const item of at.list("air", LIMITS.air, CODE) ?? []) {
    const saved = item.whole(transmissionSchema, CODE);
    if (!saved) continue;
    const { root, hops, source_module: sourceModule, due_tick: dueTick, ...signal } = saved;
    if (dueTick < earliest || dueTick > world.tick + 1)
      item.fault(CODE, `Expected a tick from ${earliest} to ${world.tick + 1}.`, "due_tick");
    else earliest = dueTick;
    world.airwaves.air.push({
      ...causeOf(item, { root, hops }, world, roots),
      signal,
      sourceModule,
      dueTick,
    });
  }
}
