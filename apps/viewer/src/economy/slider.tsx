import { numberOf, spelled } from "@tickwork/loop-state/editing";
import { type ReactNode, useState } from "react";
import { TextField } from "../ui/fields.tsx";

interface SliderProps {
  readonly label: string;
  readonly value: number;
  readonly isPercent: boolean;
  /** The Parameter's own `min`, `max` and `step`, if it has them. */
  readonly bounds: Readonly<Record<string, unknown>>;
  readonly onChange: (value: number, isDragged: boolean) => void;
}

/** A number as it is typed: `1500`, `0.5` or `5%`. */
function typedNumber(text: string): number | undefined {
  return numberOf(/^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) ? Number(text) : text);
}

/** From 0 to about three times the value, in round steps. A whole number stays whole. */
function rangeAround(
  value: number,
  isPercent: boolean,
): { min: number; max: number; step: number } {
  const size = Math.abs(value) || (isPercent ? 0.3 : 3);
  const power = 10 ** Math.floor(Math.log10(size));
  const round = (exact: number): number => Number(exact.toPrecision(6));
  const max = round(power * Math.ceil((3 * size) / power));
  const step = round(power / (size / power < 2 ? 100 : 10));
  return {
    min: value < 0 ? -max : 0,
    max: isPercent && value <= 1 ? Math.min(1, max) : max,
    step: Number.isInteger(value) && !isPercent ? Math.max(1, step) : step,
  };
}

export function Slider({ label, value, isPercent, bounds, onChange }: SliderProps): ReactNode {
  // The range follows a value that is typed, but must stand still under a drag.
  const [anchor, setAnchor] = useState(value);
  const [slip, setSlip] = useState<{ text: string; over: number }>();
  const usual = rangeAround(anchor, isPercent);
  const [min, max, step] = (["min", "max", "step"] as const).map(
    (key) => numberOf(bounds[key]) ?? usual[key],
  );
  if (anchor !== value && (value < min || value > max)) setAnchor(value);
  const text = spelled(value, isPercent ? "%" : "");
  const type = (typed: string): void => {
    const number = typedNumber(typed);
    setSlip(number === undefined ? { text: typed, over: value } : undefined);
    if (number === undefined) return;
    setAnchor(number);
    onChange(number, false);
  };
  const refused = slip?.over === value ? slip.text : undefined;
  return (
    <div className="slider">
      <TextField label={label} value={refused ?? text} onChange={type} />
      <input
        type="range"
        aria-label={`Slider for ${label}`}
        aria-valuetext={text}
        {...{ min, max, step, value }}
        onChange={({ target }) => onChange(Number(target.value), true)}
      />
      {refused !== undefined && (
        <p className="problem" role="alert">
          Write a number such as 1500, 0.5 or 5%. It is still {text}.
        </p>
      )}
    </div>
  );
}
