// The resource kinds that a file declares, and what each of their units is worth.
import { asObject, type Json } from "../graph/json.ts";
import { type Fraction, fractionOf, ratio, times } from "./fractions.ts";

export interface Kind {
  readonly isConserved: boolean;
  readonly baseUnit?: string;
  /** In base units. A rate unit also has the seconds that it is for. */
  readonly units: ReadonlyMap<string, { readonly factor: Fraction; readonly seconds?: number }>;
}

const SECONDS = new Map<unknown, number>([
  ["s", 1],
  ["min", 60],
  ["h", 3600],
  ["d", 86_400],
]);

const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value.map(asObject) : []);

/** Undefined for what Loop Studio does not take as a name. */
export function nameOf(value: unknown, maxBytes = 64): string | undefined {
  const name = typeof value === "string" ? value.trim().normalize("NFC") : "";
  return name !== "" && new TextEncoder().encode(name).length <= maxBytes ? name : undefined;
}

/** As in Loop Studio, an entry that is malformed or repeats a name is passed over. */
export function readKinds(document: Json): Map<string, Kind> {
  const kinds = new Map<string, Kind>();
  for (const entry of listOf(document.kinds)) {
    const name = nameOf(entry.name);
    if (name !== undefined && !kinds.has(name))
      kinds.set(name, {
        isConserved: entry.conserved === true,
        baseUnit: nameOf(entry.baseUnit),
        units: readUnits(entry),
      });
  }
  return kinds;
}

function readUnits(kind: Json): Kind["units"] {
  const units = new Map<string, { factor: Fraction; seconds?: number }>();
  for (const list of ["units", "rateUnits"]) {
    for (const entry of listOf(kind[list])) {
      const name = nameOf(entry.name, 32);
      const factor = readFactor(entry.factor);
      const seconds = list === "units" ? undefined : SECONDS.get(entry.per);
      if (name === undefined || !factor || (list === "rateUnits" && !seconds)) continue;
      if (name.includes("/") || name === nameOf(kind.baseUnit) || units.has(name)) continue;
      units.set(name, { factor, seconds });
    }
  }
  return units;
}

function readFactor(value: unknown): Fraction | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  if (!(Number(value) >= 1e-15 && Number(value) <= 1e15)) return undefined;
  const factor = fractionOf(value);
  return factor && String(factor.top).replace(/0+$/, "").length <= 15 ? factor : undefined;
}

/** The seconds in a step, if the file says. */
export function readStepLength(document: Json): number | undefined {
  const { value, unit } = asObject(asObject(document.time).step);
  const seconds = SECONDS.get(unit);
  const isCount = typeof value === "number" && Number.isInteger(value) && value >= 1;
  return isCount && value <= 1e6 && seconds ? value * seconds : undefined;
}

/**
 * The base units in one `unit`, or in a step of it if it is a rate such as `L/min`. Undefined if
 * the kind has no such unit. A Pool holds an amount, so it is asked with no `stepLength`.
 */
export function multiplierOf(kind: Kind, unit: string, stepLength?: number): Fraction | undefined {
  const [name, per, ...more] = unit.split("/");
  const found = kind.units.get(name);
  if (!found || more.length > 0 || (per !== undefined && found.seconds)) return undefined;
  if (per === undefined && !found.seconds) return found.factor;
  const seconds = found.seconds ?? SECONDS.get(per);
  return stepLength && seconds ? times(found.factor, ratio(stepLength, seconds)) : undefined;
}
