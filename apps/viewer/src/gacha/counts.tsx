import { type Carried, COUNT_LABELS } from "@tickwork/gacha-pity";
import type { ReactNode } from "react";
import { NumberField, Toggle } from "../ui/fields.tsx";

/** Far past any pity, and still a whole number. */
const MOST = 1e9;

/** A field for each count that a player can start with. */
export function CountFields(props: {
  counts: Carried;
  prefix?: string;
  onChange: (change: Carried) => void;
}): ReactNode {
  return Object.entries(props.counts).map(([key, value]) => {
    const label = `${props.prefix ?? ""}${COUNT_LABELS[key as keyof Carried]}`;
    const onChange = (next: number | boolean): void => props.onChange({ [key]: next });
    return typeof value === "boolean" ? (
      <Toggle key={key} label={label} value={value} onChange={onChange} />
    ) : (
      <NumberField key={key} label={label} min={0} max={MOST} value={value} onChange={onChange} />
    );
  });
}
