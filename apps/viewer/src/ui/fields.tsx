import { type ReactNode, useEffect, useRef } from "react";

interface FieldProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

interface Bounds {
  readonly min?: number;
  readonly max?: number;
  readonly step?: number | "any";
}

/** Hands on its text at Enter, on leaving, or at a press of its arrows, and not at each key. */
export function TextField({
  label,
  value,
  onChange,
  ...input
}: FieldProps<string> &
  Bounds & {
    type?: "number";
    placeholder?: string;
    required?: boolean;
    list?: string;
  }): ReactNode {
  const ref = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (ref.current) ref.current.value = value;
  }, [value]);
  useEffect(() => {
    const element = ref.current as HTMLInputElement;
    const commit = (): void => {
      if (element.reportValidity()) onChange(element.value);
    };
    element.addEventListener("change", commit);
    return () => element.removeEventListener("change", commit);
  }, [onChange]);
  return (
    <label className="field">
      <span>{label}</span>
      <input ref={ref} defaultValue={value} spellCheck={false} {...input} />
    </label>
  );
}

/** Whole numbers, unless `step` is "any". */
export function NumberField({ value, onChange, ...rest }: FieldProps<number> & Bounds): ReactNode {
  return (
    <TextField
      {...rest}
      type="number"
      required
      value={String(value)}
      onChange={(text) => onChange(Number(text))}
    />
  );
}

export function Choice({
  label,
  value,
  onChange,
  options,
}: FieldProps<string> & {
  options: readonly (string | readonly [value: string, text: string])[];
}): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
        {options
          .map((option) => (typeof option === "string" ? [option, option] : option))
          .map(([each, text]) => (
            <option key={each} value={each}>
              {text}
            </option>
          ))}
      </select>
    </label>
  );
}

export function Toggle({ label, value, onChange }: FieldProps<boolean>): ReactNode {
  return (
    <label className="toggle">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
