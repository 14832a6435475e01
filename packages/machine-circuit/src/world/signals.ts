// Starting a root, and forwarding one.
import type { Terminal } from "../circuit/part.ts";
import { LIMITS } from "../limits.ts";
import { type Failure, fail, type Result, succeed } from "../result.ts";
import { type Signal, signalSchema } from "./radio.ts";
import { type Cause, Root } from "./roots.ts";
import type { Site } from "./site.ts";
import type { WorldState } from "./state.ts";

/** Emits a pulse as a new root, or says why not. */
export function startPulse(
  world: WorldState,
  site: Site,
  source: Terminal | undefined,
  transport: "wired" | "radio" = "wired",
): Failure | undefined {
  if (world.nextRoot >= LIMITS.counter) return fail("root_counter_exhausted");
  const root = new Root(world.nextRoot);
  const refusal =
    transport === "wired"
      ? site.host.circuit.send(source, { root, hops: 0 })
      : transmit(world, site, source as Terminal, { root, hops: 0 });
  if (refusal) return refusal;
  root.add((source as Terminal).key);
  world.nextRoot++;
  world.wake(site);
  return undefined;
}

export function startTransmission(world: WorldState, json: Signal): Result<{ root: number }> {
  const { data: signal } = signalSchema.safeParse(json);
  const { air } = world.airwaves;
  if (!signal) return fail("invalid_transmission");
  if (world.nextRoot >= LIMITS.counter) return fail("root_counter_exhausted");
  if (air.length >= LIMITS.air) return fail("radio_queue_full");
  const root = new Root(world.nextRoot++);
  air.push({ root, hops: 0, signal, sourceModule: null, dueTick: world.tick + 1 });
  return succeed({ root: root.id });
}

/** Sends on the pulse that is being handled, one hop further. */
export function forward(
  world: WorldState,
  site: Site,
  source: Terminal,
  { root, hops }: Cause,
): Failure | undefined {
  const next = { root, hops: hops + 1 };
  const refusal =
    root.refusal(source.key, next.hops, world.hopLimit) ??
    (source.port.transport === "wired"
      ? site.host.circuit.send(source, next)
      : transmit(world, site, source, next));
  if (refusal) return refusal;
  root.add(source.key);
  world.wake(site);
  return undefined;
}

function transmit(
  world: WorldState,
  site: Site,
  source: Terminal,
  cause: Cause,
): Failure | undefined {
  const { circuit } = site.host;
  const { part } = source;
  const { air, radios } = world.airwaves;
  const tuning = radios.get(part.id)?.tuning;
  const profile = world.catalog.radioProfile(part.definition);
  if (!circuit.canSend(source, "radio")) return fail("pulse_source_unavailable");
  if (!tuning) return fail("radio_not_tuned");
  if (!profile) return fail("radio_profile_missing");
  if (air.length >= LIMITS.air) return fail("radio_queue_full");
  if (!world.grid.draw(site, profile.active_mw, circuit.tick)) return fail("insufficient_power");
  const signal = {
    space_id: site.placement.space_id,
    position_mm: site.placement.position_mm,
    range_mm: profile.range_mm,
    frequency_hz: tuning.frequency_hz,
    code: tuning.code,
  };
  air.push({
    root: cause.root,
    hops: cause.hops,
    signal,
    sourceModule: part.id,
    dueTick: circuit.tick + 1,
  });
  return undefined;
}
