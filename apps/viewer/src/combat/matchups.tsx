import type { EngineSummary } from "@tickwork/combat-bots";
import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Choice } from "../ui/fields.tsx";
import { percent } from "../ui/format.ts";
import { Figures } from "../ui/layout.tsx";

/** Lightness falls as the rate rises, so the map reads without its hue. */
function shadeOf(rate: number): string {
  return `oklch(${0.97 - 0.67 * rate} ${0.03 + 0.11 * rate} ${190 + 80 * rate})`;
}

/** A heat map on a canvas, since a full population has tens of thousands of cells. */
export function Matchups({ summary, noun }: { summary: EngineSummary; noun: string }): ReactNode {
  const { loadouts, matchups } = summary;
  const size = loadouts.length;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [[row, column], select] = useState<number[]>([0, size - 1]);
  useEffect(() => {
    const context = canvas.current?.getContext("2d") as CanvasRenderingContext2D;
    for (const [y, own] of loadouts.entries()) {
      for (const [x, foe] of loadouts.entries()) {
        context.fillStyle = shadeOf(matchups[own.index][foe.index]);
        context.fillRect(x, y, 1, 1);
      }
    }
  }, [loadouts, matchups]);
  const pick = ({ clientX, clientY, currentTarget }: MouseEvent): void => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const cells = [clientY - top, clientX - left].map((at) => Math.floor((size * at) / width));
    select(cells.map((cell) => Math.max(0, Math.min(size - 1, cell))));
  };
  const options = loadouts.map(
    ({ name, faults }, i) =>
      [String(i), `${i + 1}. ${faults.length > 0 ? "✗ " : ""}${name}`] as const,
  );
  const middle = (cell: number): string => `${(100 * (cell + 0.5)) / size}%`;
  const ramp = [0, 0.25, 0.5, 0.75, 1].map(shadeOf).join();
  return (
    <div className="columns">
      <div className="heat">
        <canvas ref={canvas} width={size} height={size} onClick={pick} aria-label="Heat map" />
        <span style={{ top: middle(row), left: middle(column) }} />
      </div>
      <div className="stack">
        <p>
          Each row is a {noun}, and each column its opponent, both strongest first. The darker a
          cell, the more often its row wins. Click a cell, or choose the two here.
        </p>
        <p className="gauge ramp">
          <span>0%</span>
          <span className="bar" style={{ background: `linear-gradient(to right, ${ramp})` }} />
          <span>100%</span>
        </p>
        <Choice
          label="Row"
          options={options}
          value={String(row)}
          onChange={(to) => select([Number(to), column])}
        />
        <Choice
          label="Opponent"
          options={options}
          value={String(column)}
          onChange={(to) => select([row, Number(to)])}
        />
        <Figures
          items={[
            [
              "the row's win rate",
              percent(matchups[loadouts[row].index][loadouts[column].index], 1),
            ],
          ]}
        />
      </div>
    </div>
  );
}
