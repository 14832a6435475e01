import type { Outline } from "@tickwork/loop-state";
import type { ReactNode } from "react";

type Fields = Outline["nodes"][number]["fields"];

/** Machinations' shapes, in a square of 56. A Parameter, which it lacks, is a pill. */
const SHAPES: Record<Fields["kind"], string> = {
  pool: "M28 1a27 27 0 1 0 0.01 0Z",
  source: "M28 4L51 45H5Z",
  drain: "M28 52L51 11H5Z",
  converter: "M11 5L52 28L11 51ZM25 6V50",
  gate: "M28 3L53 28L28 53L3 28Z",
  end: "M7 7H49V49H7ZM19 19H37V37H19Z",
  register: "M1 10H55V46H1Z",
  parameter: "M13 14H43a14 14 0 0 1 0 28H13a14 14 0 0 1 0 -28Z",
};

/** Machinations marks what acts by itself with a star, and what acts at the start with an s. */
const ACTIVATIONS: Record<string, string> = {
  automatic: "*",
  onStart: "s",
  repeat: "↻",
  interactive: "i",
};

interface SymbolProps {
  readonly fields: Fields;
  readonly title: string;
  readonly value?: string;
  readonly hasFired: boolean;
}

export function NodeSymbol({ fields, title, value, hasFired }: SymbolProps): ReactNode {
  return (
    <div
      className={`symbol ${fields.kind}${hasFired ? " fired" : ""}`}
      title={`${title} (${fields.kind})`}
    >
      <svg viewBox="0 0 56 56" aria-hidden="true">
        <path d={SHAPES[fields.kind]} />
        {fields.kind === "gate" && fields.distribution === "probabilistic" && (
          <path className="pips" d="M21 21h0M28 28h0M35 35h0M35 21h0M21 35h0" />
        )}
        {"activation" in fields && (
          <text x="48" y="8">
            {ACTIVATIONS[fields.activation]}
          </text>
        )}
      </svg>
      {value !== undefined && <b style={{ fontSize: Math.min(17, 74 / value.length) }}>{value}</b>}
      <span className="clamped">{title}</span>
    </div>
  );
}
