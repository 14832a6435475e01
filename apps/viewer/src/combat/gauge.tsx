import type { ReactNode } from "react";
import { number } from "../ui/format.ts";

export function Gauge(props: { name: string; value: number; max: number }): ReactNode {
  const { name, value, max } = props;
  return (
    <p className="gauge" data-name={name}>
      <span>{name}</span>
      <span className="bar">
        <span style={{ width: `${(100 * value) / max}%` }} />
      </span>
      <span>
        <b>{number(value)}</b> of {number(max)}
      </span>
    </p>
  );
}
