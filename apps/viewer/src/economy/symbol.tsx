import type { ReactNode } from "react";
import { type Figure, shortened } from "./picture.ts";

/** Machinations' shapes, in a square of 56. */
const SHAPES: Record<Exclude<Figure["kind"], "rule" | "banner">, string> = {
  pool: "M28 1a27 27 0 1 0 0.01 0Z",
  source: "M28 4L51 45H5Z",
  drain: "M28 52L51 11H5Z",
  converter: "M11 5L52 28L11 51ZM25 6V50",
  gate: "M28 3L53 28L28 53L3 28Z",
  end: "M7 7H49V49H7ZM19 19H37V37H19Z",
};

/** Machinations marks what acts by itself with a star, and what acts at the start with an s. */
const ACTIVATIONS: Record<string, string> = {
  automatic: "*",
  onStart: "s",
  repeat: "↻",
  interactive: "i",
};

interface SymbolProps {
  readonly figure: Figure;
  readonly value?: string;
  readonly hasFired: boolean;
}

export function NodeSymbol({ figure, value, hasFired }: SymbolProps): ReactNode {
  const { kind, title, detail, activation = "", draws, members } = figure;
  const className = `symbol ${kind}${hasFired ? " fired" : ""}`;
  if (kind === "rule" || kind === "banner")
    return (
      <div className={className} title={`${title} (${kind})${detail ? `: ${detail}` : ""}`}>
        <strong>
          {title} <i>{activation === "repeat" && ACTIVATIONS.repeat}</i>
        </strong>
        {detail && <small>{shortened(detail)}</small>}
      </div>
    );
  const what = members ? `family of ${members.length}, shown as their sum` : kind;
  return (
    <div className={className} title={`${title} (${what})`}>
      <svg viewBox="0 0 56 56" aria-hidden="true">
        {members && <path d={SHAPES.pool} transform="translate(5 -4)" />}
        <path d={SHAPES[kind]} />
        {draws && <path className="pips" d="M21 21h0M28 28h0M35 35h0M35 21h0M21 35h0" />}
        <text x="48" y="8">
          {ACTIVATIONS[activation]}
        </text>
      </svg>
      {value !== undefined && <b style={{ fontSize: Math.min(17, 74 / value.length) }}>{value}</b>}
      <span className="clamped">{title}</span>
    </div>
  );
}
