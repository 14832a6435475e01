import { quote } from "@tickwork/documents";

const SHOWN = 8;

/** `"a", "b" and 3 more` */
export function listOf(names: Iterable<string>, show: (name: string) => string = quote): string {
  const all = [...names];
  const more = all.length > SHOWN ? ` and ${all.length - SHOWN} more` : "";
  return `${all
    .slice(0, SHOWN)
    .map((name) => show(name))
    .join(", ")}${more}`;
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A copy to keep. A cell is a slice of a piece of its file, and would keep all of that in memory. */
export function own(text: string): string {
  return JSON.parse(JSON.stringify(text));
}
