import { number as numeral } from "@tickwork/documents";

export { count, percent } from "@tickwork/documents";

/** A number as the CLI shows it. An infinite one is the time of something that never happens. */
export function number(value: number, digits?: number): string {
  return value === Infinity ? "never" : numeral(value, digits);
}

export function signed(value: number, digits?: number): string {
  return (value > 0 ? "+" : "") + number(value, digits);
}
