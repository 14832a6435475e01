import { type Path, quote } from "@tickwork/documents";
import { REASONS, reasonFor } from "../codes.ts";
import { isLevel } from "../definitions/definitions.ts";
import { actuatorOf } from "../host/device.ts";
import type { WorldEvent } from "../world/events.ts";
import { powerOf } from "../world/grid.ts";
import { levelAt } from "../world/logic.ts";
import type { WorldState } from "../world/state.ts";
import type { Names } from "./names.ts";
import type { Scenery } from "./scenery.ts";
import type { Expectation } from "./schema.ts";

/** One expected value. */
export interface Check {
  /** Undefined for the end of the run. */
  readonly tick: number | undefined;
  readonly path: Path;
  /** Such as `airlock latch_state`. */
  readonly what: string;
  readonly expected: Reading;
  /** Counters start again at a restore, so a resumed run cannot judge them. */
  readonly isCounter: boolean;
  /** `events` are those of the tick. Null if the subject is gone. */
  readonly read: (
    world: WorldState,
    events: readonly WorldEvent[],
    scenery: Scenery,
  ) => Reading | null;
}

export type Reading = string | number | boolean;

type Key = keyof Expectation;
type Gauge = (world: WorldState, id: string) => string | number | undefined;

const counter =
  (key: "pending_deliveries" | "delivered" | "dropped" | "rejected"): Gauge =>
  (world, id) =>
    world.sites.get(id)?.host.circuit.diagnostics()[key];

const load =
  (key: "demand_mw" | "granted_mw"): Gauge =>
  ({ grid }, id) => {
    const supply = grid.supplies.get(id);
    return supply && grid.report(supply)[key];
  };

const GAUGES: Record<"host" | "device" | "supply", Partial<Record<Key, Gauge>>> = {
  host: {
    power: ({ sites }, id) => {
      const site = sites.get(id);
      return site && powerOf(site);
    },
    board_id: ({ sites }, id) => sites.get(id)?.host.boardId,
    job: ({ sites }, id) => sites.get(id)?.host.job?.status ?? "none",
    pending: counter("pending_deliveries"),
    delivered: counter("delivered"),
    dropped: counter("dropped"),
    rejected: counter("rejected"),
  },
  device: {
    power_state: ({ access }, id) => access.devices.get(id)?.power_state,
    alarm_state: ({ access }, id) => access.devices.get(id)?.alarm_state,
  },
  supply: { demand_mw: load("demand_mw"), granted_mw: load("granted_mw") },
};

const FACTS = {
  port: ["outcome", "level"],
  part: ["state"],
  gas: ["ignited"],
  player: ["materials"],
  device: ["latch_state", ...Object.keys(GAUGES.device)],
  host: Object.keys(GAUGES.host),
  supply: Object.keys(GAUGES.supply),
} as Record<"port" | "part" | "gas" | "player" | keyof typeof GAUGES, Key[]>;

export function checksOf(expectation: Expectation, names: Names, path: Path): Check[] {
  const subjects = (Object.keys(FACTS) as (keyof typeof FACTS)[]).filter(
    (key) => expectation[key] !== undefined,
  );
  if (subjects.length !== 1) {
    names.refuse("bad-field", `Expected exactly one of: ${Object.keys(FACTS).join(", ")}.`, path);
    return [];
  }
  const [subject] = subjects;
  const id = expectation[subject] as string;
  const frame = ["tick", subject, ...(expectation.latch_state ? ["actuator"] : [])];
  const given = (Object.keys(expectation) as Key[]).filter((key) => !frame.includes(key));
  const choice = `A ${subject} can be expected to have: ${FACTS[subject].join(", ")}.`;
  const strays = given.filter((key) => !FACTS[subject].includes(key));
  for (const key of strays)
    names.refuse("bad-field", `${quote(key)} does not belong here. ${choice}`, [...path, key]);
  if (given.length === 0) names.refuse("bad-field", `Nothing is expected. ${choice}`, path);
  if (strays.length > 0 || (subject !== "port" && !names.has(subject, id, [...path, subject])))
    return [];

  return given.flatMap((key) => {
    const check = (what: string, expected: unknown, read: Check["read"], ...more: Path): Check => ({
      tick: expectation.tick,
      path: [...path, key, ...more],
      what: `${id} ${what}`,
      expected: readingOf(expected),
      isCounter: ["delivered", "dropped", "rejected"].includes(key),
      read,
    });
    switch (subject) {
      case "port":
        return check(
          key,
          expectation[key],
          (key === "level" ? levelReader : outcomeReader)(expectation, names, path),
        );
      case "gas":
        return check(
          key,
          expectation.ignited,
          (_, __, { gas }) => gas.find((it) => it.id === id)?.ignited ?? null,
        );
      case "player":
        return Object.entries(expectation.materials ?? {}).map(([name, count]) =>
          check(
            name,
            count,
            (_, __, { players }) => {
              const held = Object.entries(players.find((it) => it.id === id)?.materials ?? {});
              return new Map(held).get(name) ?? 0;
            },
            name,
          ),
        );
      case "part": {
        const module = names.moduleOf(id);
        if (module) names.fitsState(module, expectation.state ?? {}, [...path, key]);
        return Object.entries(expectation.state ?? {}).map(([field, value]) =>
          check(
            field,
            value,
            ({ owners }) => {
              const found = owners.get(id)?.memories.get(id)?.state[field];
              return found === undefined ? null : readingOf(found);
            },
            field,
          ),
        );
      }
      default: {
        const gauge = GAUGES[subject][key] ?? latchGauge(expectation, names, path);
        const what = [key === "latch_state" && expectation.actuator, key].filter(Boolean).join(" ");
        return check(what, expectation[key], (world) => gauge(world, id) ?? null);
      }
    }
  });
}

const readingOf = (value: unknown): Reading =>
  Array.isArray(value) ? JSON.stringify(value) : (value as Reading);

function levelReader({ port, level }: Expectation, names: Names, path: Path): Check["read"] {
  const [partId = "", portId = ""] = names.endpoint(port as string, [...path, "port"]) ?? [];
  const found = names.moduleOf(partId)?.ports.find(({ port_id }) => port_id === portId);
  if (found && (!isLevel(found) || found.signal_type !== typeof level))
    names.refuse(
      "bad-field",
      `${quote(port)} is a ${found.signal_type} port, so its level cannot be ${level}.`,
      [...path, "level"],
    );
  return ({ owners }) => {
    const circuit = owners.get(partId)?.host.circuit;
    const terminal = circuit?.parts.get(partId)?.terminal(portId);
    return circuit && terminal ? levelAt(terminal, circuit.powered) : null;
  };
}

function latchGauge({ device, actuator }: Expectation, names: Names, path: Path): Gauge {
  const actuatorId = names.actuator(device as string, actuator, path) ?? null;
  return ({ access }, id) => actuatorOf(access.devices.get(id), actuatorId)?.latch_state;
}

const OUTCOMES = ["delivered", "none", "cancelled"];

export function requireCode(code: string, names: Names, path: Path, others: string[] = []): void {
  if (!others.includes(code) && !reasonFor(code))
    names.unknown("code", code, [...others, ...Object.keys(REASONS)], path);
}

/** Holds if any pulse to the port had that outcome in the tick. */
function outcomeReader(
  { tick, port, outcome }: Expectation,
  names: Names,
  path: Path,
): Check["read"] {
  const [partId, portId] = names.endpoint(port as string, [...path, "port"], "input") ?? [];
  const module = names.moduleOf(partId ?? "");
  // A game's own handler has codes of its own.
  if (!module || !names.ownHandlers.has(module.handler_id))
    requireCode(outcome as string, names, [...path, "outcome"], OUTCOMES);
  if (module?.ports.some((it) => it.port_id === portId && isLevel(it)))
    names.refuse("bad-field", `No pulse reaches ${quote(port)}. Expect a "level" of it.`, [
      ...path,
      "outcome",
    ]);
  if (tick === undefined) names.refuse("bad-field", 'An outcome needs a "tick".', path);
  return (_world, events) => {
    const seen = new Set<string>();
    for (const event of events)
      if ("target_port" in event && event.target_module === partId && event.target_port === portId)
        seen.add(event.type === "cancelled" ? event.type : event.error_code || "delivered");
    return seen.has(outcome as string) ? (outcome as string) : [...seen].join(", ") || "none";
  };
}
