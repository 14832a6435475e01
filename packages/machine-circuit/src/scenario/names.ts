import { didYouMean, type Path, type Problem, type ProblemCode, quote } from "@tickwork/documents";
import type { WireRecord } from "../circuit/records.ts";
import { REASONS } from "../codes.ts";
import type { ModuleDefinition } from "../definitions/definitions.ts";
import { checkState, defaultState } from "../definitions/state.ts";
import type { Result } from "../result.ts";
import type { WorldState } from "../world/state.ts";
import type { Scenery } from "./scenery.ts";
import type { WireEntry } from "./schema.ts";

export type Endpoint = readonly [part: string, port: string];

/** Past this many problems, the search for the name that was meant is not worth its time. */
const HINTS_MAX = 200;

/** Looks a scenario's names up in its world, and collects what is wrong with them. */
export class Names {
  readonly problems: Problem[] = [];
  readonly warnings: Problem[] = [];
  /** Parts that could not be made. Naming one is no further mistake. */
  readonly lostParts = new Set<string>();
  readonly world: WorldState;
  /** The ids of the handlers that the game has given. */
  readonly ownHandlers: ReadonlySet<string>;

  private readonly scenery: Record<"gas" | "wall" | "player", ReadonlySet<string>>;

  constructor(world: WorldState, { gas, walls, players }: Scenery, ownHandlers: Iterable<string>) {
    this.ownHandlers = new Set(ownHandlers);
    this.world = world;
    const idsOf = (key: string, things: readonly { id: string }[]): Set<string> => {
      const ids = new Set<string>();
      for (const [i, { id }] of things.entries())
        if (ids.size === ids.add(id).size)
          this.refuse("bad-field", "This id is listed twice.", [key, i, "id"]);
      return ids;
    };
    this.scenery = {
      gas: idsOf("gas", gas),
      wall: idsOf("walls", walls),
      player: idsOf("players", players),
    };
  }

  refuse(code: ProblemCode, message: string, path: Path): undefined {
    this.problems.push({ code, message, path });
  }

  accept<Value>(result: Result<Value>, path: Path): result is Extract<Result<Value>, { ok: true }> {
    if (!result.ok) this.refuse(result.code, REASONS[result.code], path);
    return result.ok;
  }

  unknown(
    kind: Named | "actuator" | "module" | "slot" | "code",
    name: string,
    candidates: Iterable<string>,
    path: Path,
  ): undefined {
    const hint = this.problems.length < HINTS_MAX ? didYouMean(name, candidates) : "";
    return this.refuse(`unknown_${kind}`, `There is no ${kind} ${quote(name)}.${hint}`, path);
  }

  /** Requires something of this kind and this name. */
  has(kind: Named, name: string, path: Path): boolean {
    const { sites, access, grid, owners } = this.world;
    const known = {
      host: sites,
      device: access.devices,
      supply: grid.supplies,
      part: owners,
      board: owners,
      ...this.scenery,
    }[kind];
    if (!known.has(name) && !(kind === "part" && this.lostParts.has(name)))
      this.unknown(kind, name, known.keys(), path);
    return known.has(name);
  }

  /** Requires fields that the module's state can take. */
  fitsState({ state: fields }: ModuleDefinition, change: object, path: Path): boolean {
    const checked = checkState(fields, { ...defaultState(fields), ...change }, path);
    if (!checked.ok) this.problems.push(...checked.problems);
    return checked.ok;
  }

  moduleOf(part: string): ModuleDefinition | undefined {
    return this.world.owners.get(part)?.host.moduleOf(part);
  }

  /** The named actuator of a device that exists, or else its only one. */
  actuator(deviceId: string, name: string | undefined, path: Path): string | undefined {
    const ids =
      this.world.access.devices.get(deviceId)?.actuators.map((each) => each.actuator_id) ?? [];
    if (name !== undefined)
      return ids.includes(name) ? name : this.unknown("actuator", name, ids, [...path, "actuator"]);
    if (ids.length === 1) return ids[0];
    const advice =
      ids.length === 0 ? 'List one under its "actuators".' : 'Say which with "actuator".';
    return this.refuse(
      "unknown_actuator",
      `Device ${quote(deviceId)} has ${ids.length} actuators. ${advice}`,
      path,
    );
  }

  /** Reads PART.PORT. Either id may hold dots, so each cut is tried. */
  endpoint(text: string, path: Path, direction?: "input" | "output"): Endpoint | undefined {
    const cuts = Array.from(
      text.slice(0, 512).matchAll(/\./g),
      ({ index }): Endpoint => [text.slice(0, index), text.slice(index + 1)],
    );
    if (cuts.length === 0)
      return this.refuse("bad-field", `Expected PART.PORT, not ${quote(text)}.`, path);
    const portsOf = (part: string): string[] =>
      (this.moduleOf(part)?.ports ?? [])
        .filter((port) => port.direction === (direction ?? port.direction))
        .map((port) => port.port_id);
    const found = cuts.filter(([part, port]) => portsOf(part).includes(port));
    if (found.length === 1) return found[0];
    if (found.length > 1)
      return this.refuse("bad-field", `${quote(text)} names two ports. Rename a part.`, path);
    const [part, port] =
      cuts.findLast(([id]) => this.world.owners.has(id)) ?? cuts[cuts.length - 1];
    if (!this.has("part", part, path)) return undefined;
    const message = `${quote(part)} has no ${direction ?? "port"} ${quote(port)}. It has: ${portsOf(part).join(", ") || "none"}.`;
    return this.refuse("invalid_control_port", message, path);
  }

  wire(entry: WireEntry, path: Path): WireRecord | undefined {
    const ends = typeof entry === "string" ? endsOf(entry) : [entry.from, entry.to];
    if (ends.length !== 2)
      return this.refuse(
        "bad-field",
        `Expected PART.PORT -> PART.PORT, not ${quote(entry)}.`,
        path,
      );
    const [first, second] = ends.map((end) => this.endpoint(end, path));
    if (!first || !second) return undefined;
    return {
      wire_id: wireIdOf(entry),
      first_module: first[0],
      first_port: first[1],
      second_module: second[0],
      second_port: second[1],
    };
  }
}

function endsOf(text: string): string[] {
  return text.split(/->|→/).map((end) => end.trim());
}

/** A wire that is given no id goes by its ends. */
export function wireIdOf(entry: WireEntry): string {
  return typeof entry === "string"
    ? endsOf(entry).join(" -> ")
    : (entry.id ?? `${entry.from} -> ${entry.to}`);
}

type Named = "host" | "device" | "supply" | "part" | "board" | "gas" | "wall" | "player";
