import { describeEvent, loadScenario, type RunReport, reasonFor } from "@tickwork/machine-circuit";
import { type ReactNode, useMemo, useState } from "react";
import type { CircuitData } from "../data.ts";
import { Choice } from "../ui/fields.tsx";
import { count } from "../ui/format.ts";
import { Badge, Card, numbered, Page, Table } from "../ui/layout.tsx";
import { mount } from "../ui/mount.ts";
import { Player } from "../ui/player.tsx";
import { Playback, type Pulse } from "./playback.ts";
import { deliveriesOf, Wiring } from "./wiring.tsx";

/** How far a run goes on after a debug pulse. */
const TICKS_AFTER_PULSE = 20;

function CircuitPage({ data }: { data: CircuitData }): ReactNode {
  const scenario = useMemo(() => loadScenario(data.scenario), [data]);
  const whole = useMemo(
    () => new Playback(scenario, data.resume, []).at(data.tick).report,
    [scenario, data],
  );
  const [pulses, setPulses] = useState<readonly Pulse[]>([]);
  const [tick, setTick] = useState(Math.min(whole.from + 1, data.tick));
  const [host, setHost] = useState(whole.hosts[0]?.host_id ?? "");
  const playback = useMemo(
    () => new Playback(scenario, data.resume, pulses),
    [scenario, data, pulses],
  );
  const moment = useMemo(() => playback.at(tick), [playback, tick]);
  const { report } = moment;
  const last = Math.max(data.tick, ...pulses.map((pulse) => pulse.tick + TICKS_AFTER_PULSE));
  const overAir = deliveriesOf([...whole.timeline, ...report.timeline]).filter(
    ({ wire_id }) => wire_id === null,
  );
  const radioLinks = new Map(
    overAir.map(({ source_module: from, target_module: to }) => [
      `${from} ${to}`,
      [from ?? "", to] as const,
    ]),
  );
  const judged = whole.verdicts.filter(({ status }) => status !== "skipped");
  const failed = judged.filter(({ status }) => status === "failed");
  const forget = (): void => {
    setPulses([]);
    setTick(Math.min(tick, data.tick));
  };
  return (
    <Page
      kind="Circuit"
      title={scenario.title ?? data.file}
      lead={
        <>
          {data.file}: {count(whole.hosts.length, "host")}.{" "}
          {judged.length > 0 && (
            <Badge tone={whole.passed ? "good" : "bad"}>
              {judged.length - failed.length} of {count(judged.length, "expectation")} met
            </Badge>
          )}
        </>
      }
    >
      {numbered(failed).map(([i, { tick, what, expected, actual }]) => (
        <p key={i} className="problem">
          At tick {tick}, {what}: expected {expected}, got {actual ?? "nothing"}.
        </p>
      ))}
      <Card
        title="Wiring"
        note="A bold wire delivered in this tick, and one marked ✗ dropped a pulse."
        tools={
          <>
            <Choice
              label="Host"
              options={whole.hosts.map(({ host_id }) => host_id)}
              value={host}
              onChange={setHost}
            />
            <button type="button" onClick={() => setPulses([...pulses, { tick, host }])}>
              Debug pulse
            </button>
            <button type="button" disabled={pulses.length === 0} onClick={forget}>
              Reset
            </button>
          </>
        }
      >
        <Wiring moment={moment} radioLinks={[...radioLinks.values()]} />
        <Player
          unit="tick"
          first={whole.from}
          last={last}
          at={tick}
          onMove={setTick}
          perSecond={1.5}
        />
        <p role="status" className="note">
          {moment.refusals.length > 0
            ? `Debug pulse refused. ${moment.refusals.at(-1)}`
            : pulses.some((pulse) => pulse.tick === tick) &&
              "The debug pulse leaves the host's receiver in the next tick."}
        </p>
      </Card>
      <States report={report} />
      <Card title="Events" note="Up to this tick, latest first.">
        <Table
          name="Events"
          header={["tick", "where", "event", "result"]}
          rows={report.timeline.toReversed().map(eventRow)}
          left={[1, 2, 3]}
        />
      </Card>
    </Page>
  );
}

function eventRow(event: RunReport["timeline"][number]): ReactNode[] {
  const [where, what, result] = describeEvent(event);
  return [
    event.tick,
    where,
    what,
    "error_code" in event && event.error_code
      ? `${result}. ${reasonFor(event.error_code)}`
      : result,
  ];
}

function States({ report: { hosts, devices } }: { report: RunReport }): ReactNode {
  const doors = devices.flatMap(({ device_id, power_state, alarm_state, actuators }) => {
    const controller = [device_id, power_state, alarm_state];
    if (actuators.length === 0) return [[...controller, "", "", ""]];
    return actuators.map(({ actuator_id, latch_state, position }) => [
      ...controller,
      actuator_id,
      latch_state,
      position > 0 ? "open" : "closed",
    ]);
  });
  const counters = hosts.map((host) => [
    host.host_id,
    host.power,
    host.delivered,
    host.dropped,
    host.rejected,
    host.pending_deliveries,
  ]);
  return (
    <div className="columns">
      <Card title="Latches and alarms">
        <Table
          name="Devices"
          header={["device", "controller", "alarm", "actuator", "latch", "door"]}
          rows={doors}
          left={[0, 1, 2, 3, 4, 5]}
        />
      </Card>
      <Card title="Counters">
        <Table
          name="Counters"
          header={["host", "power", "delivered", "dropped", "rejected", "pending"]}
          rows={counters}
          left={[0, 1]}
        />
      </Card>
    </div>
  );
}

mount(CircuitPage);
