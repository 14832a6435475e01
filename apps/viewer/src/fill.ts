// What both the CLI and Studio need in order to write a page.
import type { Report } from "@tickwork/loop-state";
import type { DrawnReport } from "./economy/questions.ts";

const SLOT = '<script id="data" type="application/json">';

/** A built page with this data in it, in pieces. */
export function fillPage(page: string, data: unknown): string[] {
  const at = page.indexOf(SLOT) + SLOT.length;
  return [page.slice(0, at), scriptJson(data), page.slice(at)];
}

/** JSON that cannot end its script element, and that keeps Infinity, since 1e999 is read as that. */
function scriptJson(data: unknown): string {
  const mark = crypto.randomUUID();
  return JSON.stringify(data, (_, value) =>
    value === Infinity || value === -Infinity ? `${mark}${Math.sign(value)}e999` : value,
  )
    .replace(new RegExp(`"${mark}(-?1e999)"`, "g"), "$1")
    .replaceAll("<", "\\u003c");
}

/** A word as a shell must be given it. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The Parameters that a parsed model writes as percentages, which its graph no longer knows. */
export function percentsIn(json: unknown): string[] {
  const { parameters } = Object(json);
  return Object.entries<{ value?: unknown } | null>(Object(parameters)).flatMap(([id, entry]) =>
    /%\s*$/.test(String(entry?.value ?? entry)) ? id : [],
  );
}

/** A page holds summaries, and never each run. */
export function drawnReport({ populations, own: _, ...answer }: Report): DrawnReport {
  return {
    ...answer,
    populations: populations.map(({ name, metrics, pools, final, endedShare }) => ({
      name,
      metrics,
      pools,
      final,
      endedShare,
    })),
  };
}
