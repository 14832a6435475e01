import { isLevel } from "../definitions/definitions.ts";
import { compareIds, inIdOrder, isId } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { fail, type Result, succeed } from "../result.ts";
import type { Part, Route, Terminal } from "./part.ts";
import type { WireRecord } from "./records.ts";

/** Any two wired ports can be joined. This says whether a signal can cross. */
export interface Attachment {
  readonly physically_connectable: true;
  readonly signal_route_available: boolean;
  readonly route_direction: "first_to_second" | "second_to_first" | "none";
  readonly route_error_code:
    | ""
    | "control_port_direction_mismatch"
    | "control_signal_type_mismatch";
}

interface Wire {
  readonly first: Terminal;
  readonly second: Terminal;
  readonly route: Route | undefined;
}

function routeError(
  { port: from }: Terminal,
  { port: to }: Terminal,
): Attachment["route_error_code"] {
  if (from.direction !== "output" || to.direction !== "input")
    return "control_port_direction_mismatch";
  return from.signal_type === to.signal_type ? "" : "control_signal_type_mismatch";
}

function routeBetween(wireId: string, source: Terminal, target: Terminal): Route | undefined {
  if (routeError(source, target) !== "") return undefined;
  return {
    wireId,
    source,
    target,
    sourcePart: source.part,
    targetPart: target.part,
    sourceId: source.part.id,
    targetId: target.part.id,
    targetPort: target.port.port_id,
    handlerId: target.part.definition.handler_id,
  };
}

function redrive({ target }: Route, drivers: readonly Terminal[]): void {
  if (!isLevel(target.port)) return;
  target.drivers = drivers;
  target.part.isDue = true;
}

/** The wires of one circuit. No two join the same ports, so no emission reaches a port twice. */
export class Wiring {
  readonly wires = new Map<string, Wire>();

  /** The two ends of a wire that can be attached. */
  endsOf(record: WireRecord, parts: ReadonlyMap<string, Part>): Result<[Terminal, Terminal]> {
    const id = record.wire_id;
    if (!isId(id) || this.wires.has(id) || this.wires.size >= LIMITS.wires)
      return fail("invalid_wire_id");
    const first = parts.get(record.first_module)?.terminal(record.first_port);
    const second = parts.get(record.second_module)?.terminal(record.second_port);
    if (!first || !second) return fail("invalid_control_port");
    if (first.port.transport !== "wired" || second.port.transport !== "wired")
      return fail("wired_attachment_transport_mismatch");
    for (const wire of this.wires.values()) {
      const other = wire.first === first ? wire.second : wire.second === first && wire.first;
      if (other === second) return fail("duplicate_wire_endpoints");
    }
    return succeed([first, second]);
  }

  attach(record: WireRecord, parts: ReadonlyMap<string, Part>): Result<Attachment> {
    const ends = this.endsOf(record, parts);
    if (!ends.ok) return ends;
    const [id, [first, second]] = [record.wire_id, ends.value];
    const route = routeBetween(id, first, second) ?? routeBetween(id, second, first);
    this.wires.set(id, { first, second, route });
    if (route)
      route.source.routes = [...route.source.routes, route].sort((a, b) =>
        compareIds(a.wireId, b.wireId),
      );
    if (route) redrive(route, [...route.target.drivers, route.source]);
    const direction = route?.source === first ? "first_to_second" : "second_to_first";
    return succeed({
      physically_connectable: true,
      signal_route_available: route !== undefined,
      route_direction: route ? direction : "none",
      route_error_code: route ? "" : routeError(first, second),
    });
  }

  detach(id: string): boolean {
    const route = this.wires.get(id)?.route;
    if (route) route.source.routes = route.source.routes.filter((other) => other !== route);
    if (route)
      redrive(
        route,
        route.target.drivers.filter((other) => other !== route.source),
      );
    return this.wires.delete(id);
  }

  detachPart(part: Part): void {
    for (const [id, { first, second }] of this.wires)
      if (first.part === part || second.part === part) this.detach(id);
  }

  records(): WireRecord[] {
    return inIdOrder(this.wires).map(([id, { first, second }]) => ({
      wire_id: id,
      first_module: first.part.id,
      first_port: first.port.port_id,
      second_module: second.part.id,
      second_port: second.port.port_id,
    }));
  }
}
