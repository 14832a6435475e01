// How a new value is written into a model's text.
import type { Path } from "@tickwork/documents";
import { keyOf } from "@tickwork/loop-state/editing";
import { stringify } from "yaml";

/** Where it will stand: in a JSON file, inside YAML's brackets, or on a line of its own. */
export type Style = "json" | "flow" | "block";

export function inline(value: unknown, style: Style): string {
  if (style === "json")
    return JSON.stringify(value, null, 1)
      .replace(/\[\n\s*/g, "[")
      .replace(/\n\s*\]/g, "]")
      .replace(/\n\s*/g, " ");
  const options = { lineWidth: 0, blockQuote: false, collectionStyle: "flow" } as const;
  if (typeof value === "string" && value.includes("\n")) return JSON.stringify(value);
  if (style === "block" && typeof value !== "object")
    return stringify(value, { ...options, collectionStyle: "block" }).trim();
  return stringify([value], options).trim().slice(1, -1).trim();
}

export function spellKey(key: string | number, style: Style): string {
  const number = keyOf(String(key));
  return inline(style !== "json" && String(number) === String(key) ? number : String(key), style);
}

/** Rules take a line for each key, since brackets and commas inside `{ }` are a trap. */
function takesOneLine([section, part, ...deeper]: Path): boolean {
  if (section === "time" || section === "run") return true;
  if (section === "studio") return deeper.length > (part === "graph" ? 1 : 0);
  if (section === "tables") return deeper.length > 0;
  return section !== "rules" && part !== undefined;
}

/** What follows the colon of a key that is indented by `indent`. */
export function afterColon(path: Path, value: unknown, indent: string): string {
  if (value === null) return "";
  const entries = typeof value === "object" ? Object.entries(value as object) : [];
  if (entries.length === 0 || takesOneLine(path)) return ` ${inline(value, "block")}`;
  const inner = `${indent}  `;
  return entries
    .map(([key, each]) =>
      Array.isArray(value)
        ? `\n${inner}- ${inline(each, "block")}`
        : `\n${inner}${spellKey(key, "block")}:${afterColon([...path, key], each, inner)}`,
    )
    .join("");
}

const SECTION_ORDER = [
  ...["$schema", "schema", "name", "time", "run", "parameters", "tables", "traits", "banners"],
  ...["pools", "registers", "sources", "gates", "converters", "drains", "ends", "flows", "state"],
  ...["rules", "report", "profiles", "population", "expect", "studio"],
];
const RULE_ORDER = "label activation every from for if choose pay gain do allow".split(" ");

/** The usual order of the keys in the map at this path, by which a new one finds its place. */
export function orderAt(path: Path): readonly unknown[] {
  return path.length === 0
    ? SECTION_ORDER
    : path.length === 2 && path[0] === "rules"
      ? RULE_ORDER
      : [];
}
