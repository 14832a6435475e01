import type { TimelineEvent } from "@tickwork/machine-circuit";
import type { ReactNode } from "react";
import { Diagram } from "../diagram/diagram.tsx";
import type { Moment } from "./playback.ts";

type Delivery = Extract<TimelineEvent, { type: "delivery" }>;

interface WiringProps {
  readonly moment: Moment;
  /** The parts that reach each other by radio at some time in the run. */
  readonly radioLinks: readonly (readonly [from: string, to: string])[];
}

export function deliveriesOf(timeline: readonly TimelineEvent[]): Delivery[] {
  return timeline.filter((event) => event.type === "delivery");
}

export function Wiring({ moment: { report, world }, radioLinks }: WiringProps): ReactNode {
  const parts = world.hosts.flatMap(({ circuit, bindings }, group) =>
    circuit.modules.map(({ instance_id: id, definition_id }) => {
      const binding = bindings.find(({ instance_id }) => instance_id === id);
      const device = report.devices.find(({ device_id }) => device_id === binding?.device_id);
      const actuator = device?.actuators.find(
        ({ actuator_id }) => actuator_id === binding?.actuator_id,
      );
      const state = actuator
        ? `${actuator.actuator_id} ${actuator.latch_state}`
        : device && `alarm ${device.alarm_state}`;
      return {
        id,
        group,
        detail: state ?? (definition_id.split(".")[1] ?? definition_id).replaceAll("_", " "),
      };
    }),
  );
  const indexes = new Map(parts.map(({ id }, index) => [id, index]));
  const now = deliveriesOf(report.timeline).filter(({ tick }) => tick === report.tick);
  const links = [
    ...world.hosts.flatMap(({ host_id, circuit }) =>
      circuit.wires.map((wire) => ({
        ends: [wire.first_module, wire.second_module],
        label: `${wire.first_port} › ${wire.second_port}`,
        style: "",
        carried: now.filter((each) => each.host_id === host_id && each.wire_id === wire.wire_id),
      })),
    ),
    ...radioLinks.map(([from, to]) => ({
      ends: [from, to],
      label: "radio",
      style: "dashed",
      carried: now.filter(
        (each) => each.wire_id === null && each.source_module === from && each.target_module === to,
      ),
    })),
  ].filter(({ ends }) => ends.every((id) => indexes.has(id)));
  const reached = new Set(
    now.filter(({ success }) => success).map(({ target_module }) => target_module),
  );
  const shape = {
    nodes: parts.map(({ group }) => ({ width: 128, height: 52, group })),
    edges: links.map(({ ends: [from, to], label }) => ({
      from: indexes.get(from) ?? 0,
      to: indexes.get(to) ?? 0,
      labelWidth: 6.5 * label.length,
    })),
  };
  return (
    <Diagram
      name="The wiring"
      shape={shape}
      node={(i) => (
        <div className={reached.has(parts[i].id) ? "box active" : "box"} title={parts[i].id}>
          <b className="clamped">{parts[i].id}</b>
          <small>{parts[i].detail}</small>
        </div>
      )}
      edge={(i) => {
        const { label, style, carried } = links[i];
        if (carried.some(({ success }) => !success))
          return { className: `${style} faulty`, label: `✗ ${label}` };
        return { className: carried.length > 0 ? `${style} active` : style, label };
      }}
      group={(i) => {
        const power = report.hosts.find(({ host_id }) => host_id === world.hosts[i].host_id)?.power;
        return `${world.hosts[i].host_id}${power === "on" ? "" : ` · power ${power}`}`;
      }}
    />
  );
}
