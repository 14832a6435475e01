import type { Waveform } from "@tickwork/machine-circuit";
import { type ReactNode, useState } from "react";
import { count } from "../ui/format.ts";
import { Card } from "../ui/layout.tsx";
import { levelText } from "./wiring.tsx";

interface Span {
  readonly first: number;
  readonly last: number;
  readonly tick: number;
}

const TICKS_SHOWN = 40;
const ROWS_SHOWN = 40;

const valueAt = ({ points }: Waveform, tick: number) =>
  points.findLast(([since]) => since <= tick)?.[1] ?? null;

function textAt(wave: Waveform, tick: number): string {
  if (wave.kind === "level") return levelText(valueAt(wave, tick));
  const now = wave.points.filter(([at]) => at === tick);
  return now.length === 0 ? "" : now.every(([, isTaken]) => isTaken) ? "pulse" : "dropped";
}

/** Each tick is a column, which shows the port as that tick left it. */
function Trace({ wave, first, last, tick }: Span & { wave: Waveform }): ReactNode {
  const columns = last - first + 1;
  const x = (at: number): string => `${(100 * (at - first)) / columns}%`;
  const stretches: { from: number; to: number; level: ReturnType<typeof valueAt> }[] = [];
  for (let at = first; wave.kind === "level" && at <= last; at++) {
    const [level, previous] = [valueAt(wave, at), stretches.at(-1)];
    if (previous?.level === level) previous.to++;
    else stretches.push({ from: at, to: at + 1, level });
  }
  const pulses = new Map(
    wave.kind === "pulse" ? wave.points.filter(([at]) => at >= first && at <= last) : [],
  );
  return (
    <svg aria-hidden="true" className="trace">
      <rect className="now" x={x(tick)} width={x(first + 1)} height="100%" />
      {wave.kind === "pulse" && <line className="low" x2="100%" y1="21" y2="21" />}
      {Array.from(pulses.keys(), (at) => (
        <line
          key={at}
          className={textAt(wave, at)}
          x1={x(at + 0.5)}
          x2={x(at + 0.5)}
          y1="5"
          y2="21"
        />
      ))}
      {stretches.map(({ from, to, level }) =>
        level === false || level === null ? (
          <line
            key={from}
            className={level === null ? "nothing" : "low"}
            x1={x(from)}
            x2={x(to)}
            y1="21"
            y2="21"
          />
        ) : (
          <svg key={from} aria-hidden="true" x={x(from)} width={x(first + to - from)}>
            <rect className={level === true ? "on" : "number"} y="5" width="100%" height="16" />
            {level !== true && (
              <text className="value" x="50%" y="17">
                {levelText(level)}
              </text>
            )}
          </svg>
        ),
      )}
    </svg>
  );
}

export function Waveforms({
  waves,
  onMove,
  ...run
}: Span & { waves: readonly Waveform[]; onMove: (tick: number) => void }): ReactNode {
  const [filter, setFilter] = useState("");
  const { tick } = run;
  const page = run.first + TICKS_SHOWN * Math.floor((tick - run.first) / TICKS_SHOWN);
  const first = Math.max(run.first, Math.min(page, run.last - TICKS_SHOWN + 1));
  const last = Math.min(run.last, first + TICKS_SHOWN - 1);
  const ticks = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const matching = waves.filter(({ host_id, port }) =>
    `${host_id} ${port}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  const cut = [
    ticks.length <= run.last - run.first && `Ticks ${first} to ${last} are shown.`,
    matching.length > ROWS_SHOWN &&
      `The first ${ROWS_SHOWN} of ${count(matching.length, "port")} are shown.`,
  ];
  return (
    <Card
      title="Waveforms"
      note={[
        "Each output's level, and the pulses that reach each input. A dotted line is no output at all.",
        ...cut,
      ]
        .filter(Boolean)
        .join(" ")}
      tools={
        <label className="field">
          <span>Find a port</span>
          <input value={filter} onChange={(event) => setFilter(event.target.value)} />
        </label>
      }
    >
      <table className="waves" aria-label="Waveforms">
        <thead>
          <tr>
            <th className="left">port</th>
            <th>tick {tick}</th>
            <td>
              <div className="ruler" aria-hidden="true">
                {ticks.map((at) => (
                  <span key={at}>{(at % 5 === 0 || ticks.length < 12) && <i>{at}</i>}</span>
                ))}
              </div>
            </td>
          </tr>
        </thead>
        <tbody>
          {matching.slice(0, ROWS_SHOWN).map((wave) => (
            <tr key={wave.port}>
              <td className="left" title={`${wave.port} in ${wave.host_id}`}>
                {wave.port}
              </td>
              <td>{textAt(wave, tick)}</td>
              <td
                onPointerUp={({ clientX, currentTarget }) => {
                  const { left, width } = currentTarget.getBoundingClientRect();
                  onMove(ticks[Math.floor((ticks.length * (clientX - left)) / width)] ?? tick);
                }}
              >
                <Trace wave={wave} first={first} last={last} tick={tick} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
