import { count, type Problem } from "@tickwork/documents";
import type { Snapshot, TimelineEvent, Verdict } from "./run.ts";
import type { PartView } from "./views.ts";

const POWER = {
  on: "circuit powered",
  off: "circuit unpowered",
  shed: "circuit shed by its supply",
};

/** An event in words, as a row of a timeline. */
export function describeEvent(event: TimelineEvent): [where: string, what: string, result: string] {
  const code = "error_code" in event ? event.error_code : "";
  switch (event.type) {
    case "command": {
      const { do: name, tick: _tick, refused: _refused, ...fields } = event.command;
      const { host, device, ...others }: Record<string, unknown> = fields;
      const details = Object.entries(others).map(
        ([key, value]) => `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`,
      );
      return [
        String(host ?? device ?? ""),
        `> ${[name, ...details].join(" ")}`,
        code && `refused: ${code}`,
      ];
    }
    case "delivery": {
      const { source_module, target_module, target_port, root, hops } = event;
      const [arrow, taken] = event.sequence === null ? ["~>", "received"] : ["->", "delivered"];
      const what = `${source_module ?? "(air)"} ${arrow} ${target_module}.${target_port}`;
      return [
        event.host_id,
        `${what} (root ${root}, hop ${hops})`,
        code ? `dropped: ${code}` : taken,
      ];
    }
    case "cancelled": {
      const what = `${event.source_module} -> ${event.target_module}.${event.target_port}`;
      return [event.host_id, what, "dropped: cancelled with its wire"];
    }
    case "level":
      return [
        event.host_id,
        `${event.module_id}.${event.port_id} = ${event.level ?? "nothing"}`,
        "",
      ];
    case "fault":
      return [event.host_id, `${event.module_id}: ${event.message}`, `failed: ${code}`];
    case "ignition":
      return [event.gas_id, `ignited by ${event.module_id}`, ""];
    case "device":
      return [
        event.device_id,
        `${event.actuator_id ?? "controller"} ${event.field} is now ${event.value}`,
        "",
      ];
    case "power":
      return [event.host_id, POWER[event.state], ""];
    case "debug_pulse":
      return [event.host_id, "debug pulse", code ? `failed: ${code}` : "emitted"];
    case "board_job":
      return [event.host_id, "board job", code ? `${event.status}: ${code}` : event.status];
  }
}

/** A part's levels and its state, each as one line. */
export function describePart({ outputs, state }: PartView): [outputs: string, state: string] {
  return [
    outputs.map(({ port_id, level }) => `${port_id}=${level ?? "nothing"}`).join(" "),
    Object.entries(state)
      .map(([field, value]) => `${field}=${JSON.stringify(value)}`)
      .join(" "),
  ];
}

export const DEVICE_COLUMNS = [
  "device",
  "controller",
  "alarm",
  "actuator",
  "latch",
  "door",
] as const;

/** A device as rows under `DEVICE_COLUMNS`: one for each actuator, or one if it has none. */
export function describeDevice(device: Snapshot["devices"][number]): (string | null)[][] {
  const controller = [device.device_id, device.power_state, device.alarm_state];
  if (device.actuators.length === 0) return [[...controller, null, null, null]];
  return device.actuators.map(({ actuator_id, latch_state, position }) => [
    ...controller,
    actuator_id,
    latch_state,
    position > 0 ? "open" : "closed",
  ]);
}

/** How many of a run's expectations were met, in words, and a problem for each that was not. */
export function describeVerdicts(verdicts: readonly Verdict[]): {
  summary: string;
  unmet: Problem[];
} {
  const judged = verdicts.filter(({ status }) => status !== "skipped");
  const unmet = judged
    .filter(({ status }) => status === "failed")
    .map(
      ({ tick, path, what, expected, actual }): Problem => ({
        code: "unmet",
        message: `At tick ${tick}, ${what}: expected ${expected}, got ${actual ?? "nothing"}.`,
        path,
      }),
    );
  const skipped = verdicts.length - judged.length;
  const rest = skipped > 0 ? ` ${skipped} more cannot be judged from this part of the run.` : "";
  const summary = `${judged.length - unmet.length} of ${count(judged.length, "expectation")} met.${rest}`;
  return { summary, unmet };
}
