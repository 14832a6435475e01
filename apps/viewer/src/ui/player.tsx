import { type ReactNode, useEffect, useState } from "react";
import { number } from "./format.ts";

interface PlayerProps {
  /** "step", "tick" or "round". */
  readonly unit: string;
  readonly first?: number;
  readonly last: number;
  readonly at: number;
  readonly onMove: (to: number) => void;
  readonly perSecond?: number;
  readonly children?: ReactNode;
}

/** Play, step and scrub. */
export function Player({
  unit,
  first = 0,
  last,
  at,
  onMove,
  perSecond = 3,
  children,
}: PlayerProps): ReactNode {
  const [isPlaying, setPlaying] = useState(false);
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(
      () => (at < last ? onMove(at + 1) : setPlaying(false)),
      1000 / perSecond,
    );
    return () => clearTimeout(timer);
  }, [isPlaying, at, last, onMove, perSecond]);
  const move = (to: number): void => {
    setPlaying(false);
    onMove(Math.max(first, Math.min(last, to)));
  };
  const toggle = (): void => {
    if (!isPlaying && at >= last) onMove(first);
    setPlaying(!isPlaying);
  };
  return (
    <div className="player">
      <button type="button" className="primary" onClick={toggle}>
        {isPlaying ? "Pause" : "Play"}
      </button>
      <button type="button" aria-label={`Previous ${unit}`} onClick={() => move(at - 1)}>
        ‹
      </button>
      <button type="button" aria-label={`Next ${unit}`} onClick={() => move(at + 1)}>
        ›
      </button>
      <input
        type="range"
        aria-label={unit}
        min={first}
        max={last}
        value={at}
        onChange={(event) => move(Number(event.target.value))}
      />
      <output>
        {unit} {number(at)} of {number(last)}
      </output>
      {children}
    </div>
  );
}
