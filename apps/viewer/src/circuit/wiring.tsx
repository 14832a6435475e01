import type { Snapshot, TimelineEvent } from "@tickwork/machine-circuit";
import type { ReactNode } from "react";
import { Diagram } from "../diagram/diagram.tsx";

interface WiringProps {
  readonly world: Snapshot;
  readonly tick: number;
  /** Of the whole run, so that a radio link is drawn before it is first used. */
  readonly timeline: readonly TimelineEvent[];
}

type PartView = Snapshot["parts"][number];

/** A line under the part's id: what it acts on, or else its kind and its first level. */
function detailOf({ definition_id, binding, outputs }: PartView, { devices }: Snapshot): string {
  const device = devices.find(({ device_id }) => device_id === binding?.device_id);
  const actuator = device?.actuators.find(
    ({ actuator_id }) => actuator_id === binding?.actuator_id,
  );
  if (actuator) return `${actuator.actuator_id} ${actuator.latch_state}`;
  if (device) return `alarm ${device.alarm_state}`;
  const kind = (definition_id.split(".")[1] ?? definition_id).replaceAll("_", " ");
  const number = outputs.find(({ level }) => typeof level === "number");
  return number ? `${kind} ${levelText(number.level)}` : kind;
}

export function levelText(level: boolean | number | null): string {
  if (typeof level === "number") return `${Number(level.toPrecision(6))}`;
  return level === null ? "–" : level ? "on" : "off";
}

export function Wiring({ world, tick, timeline }: WiringProps): ReactNode {
  const { parts, boards, hosts } = world;
  const indexes = new Map(parts.map(({ part_id }, index) => [part_id, index]));
  const deliveries = timeline.filter((event) => event.type === "delivery");
  const now = deliveries.filter((event) => event.tick === tick);
  const byRadio = deliveries.filter(({ wire_id }) => wire_id === null);
  const radioLinks = new Map(
    byRadio.map(({ source_module: from, target_module: to }) => [
      `${from} ${to}`,
      [from ?? "", to],
    ]),
  );
  const pulseLooks = (label: string, style: string, carried: typeof now) => {
    const isDropped = carried.some(({ success }) => !success);
    const state = isDropped ? "faulty" : carried.length > 0 ? "active" : "";
    return {
      className: `${style} ${state}`,
      label: isDropped ? `✗ ${label}` : label,
      room: label.length,
    };
  };
  const links = [
    ...boards.flatMap(({ host_id, wires }) =>
      wires.map(({ wire_id, first_module, first_port, second_module, second_port, carries }) => {
        const ends = [first_module, second_module];
        const ports = first_port === "out" ? second_port : `${first_port} › ${second_port}`;
        if (carries === "nothing") return { ends, ...pulseLooks(`${ports} (inert)`, "dashed", []) };
        if (carries === "pulse")
          return {
            ends,
            ...pulseLooks(
              ports,
              "",
              now.filter((it) => it.host_id === host_id && it.wire_id === wire_id),
            ),
          };
        const { outputs } = parts[indexes.get(first_module) as number];
        const level = outputs.find(({ port_id }) => port_id === first_port)?.level ?? null;
        // The room is fixed, so that a change of level does not move the diagram.
        return {
          ends,
          className: level ? "level high" : "level",
          label: `${ports}: ${levelText(level)}`,
          room: ports.length + 5,
        };
      }),
    ),
    ...Array.from(radioLinks.values(), (ends) => ({
      ends,
      ...pulseLooks(
        "radio",
        "dashed",
        now.filter(
          (it) =>
            it.wire_id === null && it.source_module === ends[0] && it.target_module === ends[1],
        ),
      ),
    })),
  ].filter(({ ends }) => ends.every((id) => indexes.has(id)));
  const reached = new Set(
    now.filter(({ success }) => success).map(({ target_module }) => target_module),
  );
  const groups = new Map(hosts.map(({ host_id }, index) => [host_id, index]));
  const shape = {
    nodes: parts.map(({ host_id }) => ({ width: 112, height: 46, group: groups.get(host_id) })),
    edges: links.map(({ ends: [from, to], room }) => ({
      from: indexes.get(from) ?? 0,
      to: indexes.get(to) ?? 0,
      labelWidth: 6.5 * room,
    })),
  };
  return (
    // The diagram draws its old parts and wires once more after they change. A new key replaces it whole.
    <Diagram
      key={JSON.stringify(shape)}
      name="The wiring"
      shape={shape}
      node={(i) => {
        const { part_id, outputs } = parts[i];
        const isHigh = outputs.length === 1 && outputs[0].level === true;
        return (
          <div
            className={`box${reached.has(part_id) ? " active" : ""}${isHigh ? " high" : ""}`}
            title={part_id}
          >
            <b className="clamped">{part_id}</b>
            <small>
              {detailOf(parts[i], world)}
              {isHigh && `: ${outputs[0].port_id === "out" ? "on" : outputs[0].port_id}`}
            </small>
          </div>
        );
      }}
      edge={(i) => links[i]}
      group={(i) =>
        `${hosts[i].host_id}${hosts[i].power === "on" ? "" : ` · power ${hosts[i].power}`}`
      }
    />
  );
}
