import {
  DEVICE_COLUMNS,
  describeDevice,
  describeEvent,
  describePart,
  describeVerdicts,
  type RunReport,
  reasonFor,
  type Snapshot,
} from "@tickwork/machine-circuit";
import { type ReactNode, useMemo, useState } from "react";
import type { CircuitData } from "../data.ts";
import { Choice } from "../ui/fields.tsx";
import { count } from "../ui/format.ts";
import { Badge, Card, numbered, Page, Table } from "../ui/layout.tsx";
import { mount } from "../ui/mount.ts";
import { Player } from "../ui/player.tsx";
import { type Pulse, playbackOf } from "./playback.ts";
import { Waveforms } from "./waveforms.tsx";
import { Wiring } from "./wiring.tsx";
import "./circuit.css";

function CircuitPage({ data }: { data: CircuitData }): ReactNode {
  const original = useMemo(() => playbackOf(data, []), [data]);
  const whole = original.report;
  const [pulses, setPulses] = useState<readonly Pulse[]>([]);
  const [tick, setTick] = useState(Math.min(whole.from + 1, data.tick));
  const [chosen, choose] = useState("");
  const playback = useMemo(
    () => (pulses.length > 0 ? playbackOf(data, pulses) : original),
    [original, data, pulses],
  );
  const world = useMemo(() => playback.at(tick), [playback, tick]);
  const { timeline, tick: last } = playback.report;
  const receivers = world.boards
    .filter(({ has_receiver }) => has_receiver && "scenario" in data)
    .map(({ host_id }) => host_id);
  const host = receivers.includes(chosen) ? chosen : receivers[0];
  const asked = pulses.findLast((pulse) => pulse.tick === tick);
  const refusal = asked && playback.refusals.get(asked);
  const { summary, unmet } = describeVerdicts(whole.verdicts);
  const forget = (): void => {
    setPulses([]);
    setTick(Math.min(tick, data.tick));
  };
  return (
    <Page
      kind="Circuit"
      title={whole.title ?? data.file}
      lead={
        <>
          {data.file}: {count(whole.hosts.length, "host")}.{" "}
          {whole.verdicts.length > 0 && (
            <Badge tone={whole.passed ? "good" : "bad"}>{summary}</Badge>
          )}
        </>
      }
    >
      {numbered(unmet).map(([i, { message }]) => (
        <p key={i} className="problem">
          {message}
        </p>
      ))}
      <Card
        title="Wiring"
        note="A green wire is on, or holds a number other than 0. A blue one delivered a pulse in this tick, and one marked ✗ dropped it."
        tools={
          <>
            {host !== undefined && (
              <>
                <Choice label="Host" options={receivers} value={host} onChange={choose} />
                <button type="button" onClick={() => setPulses([...pulses, { tick, host }])}>
                  Debug pulse
                </button>
              </>
            )}
            {pulses.length > 0 && (
              <button type="button" onClick={forget}>
                Reset
              </button>
            )}
          </>
        }
      >
        <Wiring world={world} tick={tick} timeline={timeline} />
        <Player
          unit="tick"
          first={whole.from}
          last={last}
          at={tick}
          onMove={setTick}
          perSecond={1.5}
        />
        <p role="status" className="note">
          {refusal
            ? `Debug pulse refused. ${reasonFor(refusal)}`
            : asked && `The receiver of ${asked.host} is asked for a pulse in the next tick.`}
        </p>
      </Card>
      {playback.waveforms.length > 0 && (
        <Waveforms
          waves={playback.waveforms}
          first={whole.from}
          last={last}
          tick={tick}
          onMove={setTick}
        />
      )}
      <States world={world} />
      <Card title="Events" note="Up to this tick, latest first.">
        <Table
          name="Events"
          wraps
          header={["tick", "where", "event", "result"]}
          rows={timeline
            .filter((event) => event.tick <= tick)
            .reverse()
            .map(eventRow)}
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
    [result, "error_code" in event && reasonFor(event.error_code)].filter(Boolean).join(". "),
  ];
}

function States({
  world: { hosts, devices, supplies, parts, gas, players },
}: {
  world: Snapshot;
}): ReactNode {
  const stateful = parts
    .map((part) => [part.part_id, ...describePart(part)])
    .filter(([, , state]) => state !== "");
  const yesNo = (...flags: boolean[]): string[] => flags.map((it) => (it ? "yes" : "no"));
  const extras: [name: string, header: string[], rows: ReactNode[][], left: number[]][] = [
    [
      "Supplies",
      ["supply", "capacity mW", "demand mW", "granted mW", "shed"],
      supplies.map((it) => [
        it.supply_id,
        it.capacity_mw,
        it.demand_mw,
        it.granted_mw,
        it.shed_hosts.join(", "),
      ]),
      [0, 4],
    ],
    ["Parts with state", ["part", "outputs", "state"], stateful, [0, 1, 2]],
    [
      "Gas",
      ["pocket", "fuel", "oxygen", "ignited"],
      gas.map((it) => [it.id, ...yesNo(it.fuel, it.oxygen, it.ignited)]),
      [0, 1, 2, 3],
    ],
    [
      "Players",
      ["player", "materials"],
      players.map((it) => [
        it.id,
        Object.entries(it.materials)
          .map((held) => held.join(" "))
          .join(", "),
      ]),
      [0, 1],
    ],
  ];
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
          wraps
          header={DEVICE_COLUMNS}
          rows={devices.flatMap(describeDevice)}
          left={[0, 1, 2, 3, 4, 5]}
        />
      </Card>
      <Card title="Counters">
        <Table
          name="Counters"
          wraps
          header={["host", "power", "delivered", "dropped", "rejected", "pending"]}
          rows={counters}
          left={[0, 1]}
        />
      </Card>
      {extras.map(
        ([name, header, rows, left]) =>
          rows.length > 0 && (
            <Card key={name} title={name}>
              <Table name={name} wraps header={header} rows={rows} left={left} />
            </Card>
          ),
      )}
    </div>
  );
}

mount(CircuitPage);
