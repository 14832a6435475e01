// Inside `{ }`, YAML ends a value at a comma. What follows becomes a key that has no value.
import type { Path, Problem } from "@tickwork/documents";

const openings = (text: string): number => text.split("(").length - text.split(")").length;

/** Finds such slips anywhere in a short model, and shows each entry as it should be written. */
export function commaSlips(value: unknown, path: Path = []): Problem[] {
  if (typeof value !== "object" || value === null || path[0] === "studio") return [];
  const entries = Object.entries(value);
  const inner = entries.flatMap(([key, each]) =>
    commaSlips(each, [...path, Array.isArray(value) ? Number(key) : key]),
  );
  if (Array.isArray(value)) return inner;
  const strays = entries.filter(([, each]) => each === null).map(([key]) => key);
  const cut = entries.find(([, each]) => typeof each === "string" && openings(each) > 0);
  if (cut && strays.some((key) => openings(key) < 0)) {
    // JavaScript lists whole-number keys first, which is where the middle of a call would be.
    const last = strays.findLastIndex((key) => openings(key) < 0);
    const whole = [cut[1], ...strays.slice(0, last + 1)].join(", ");
    const message = `Inside { }, a comma ends the value. Put quotes around it: ${cut[0]}: ${JSON.stringify(whole)}`;
    return [{ code: "syntax", message, path: [...path, cut[0]] }, ...inner];
  }
  const digits = strays.find((key) => /^\d+(\.\d+)?%?$/.test(key));
  const numbers = entries.filter(([, each]) => typeof each === "number");
  // A table with number keys may have an empty cell, but `{ 1: 1,500 }` has a key far beyond the others.
  const hasNumberKeys = numbers.some(([key]) => /^\d/.test(key));
  if (
    digits === undefined ||
    numbers.length === 0 ||
    (hasNumberKeys && !/^(0|\d{3})$/.test(digits))
  )
    return inner;
  const [key, number] = numbers.length === 1 ? numbers[0] : ["cost", 1];
  const thousands = `${key}: ${number}${digits.padStart(3, "0")}`;
  const message = `Inside { }, a comma ends the value, so ${digits} became a key. Write ${thousands} without the comma, or a decimal with a point.`;
  return [{ code: "syntax", message, path: [...path, digits] }, ...inner];
}
