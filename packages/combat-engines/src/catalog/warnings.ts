import { type Problem, quote } from "@tickwork/documents";
import type { Catalog } from "./load.ts";

/** What a catalog may hold, but its author is unlikely to have meant. */
export function catalogWarnings({ data: { duel } }: Catalog): Problem[] {
  if (duel === null) return [];
  const warnings: Problem[] = [];
  const bySpeed = new Map<number, string>();
  for (const [i, { id, stats }] of duel.species.entries()) {
    const twin = bySpeed.get(stats.spd);
    if (twin === undefined) bySpeed.set(stats.spd, id);
    else {
      const message = `${quote(id)} is as fast as ${quote(twin)}, and slot 0 wins every tie in speed.`;
      warnings.push({ code: "same-speed", message, path: ["duel", "species", i, "stats", "spd"] });
    }
  }
  const used = new Set(duel.species.flatMap(({ moves }) => moves));
  for (const [i, { id }] of duel.moves.entries()) {
    if (used.has(id)) continue;
    const message = `No species has the move ${quote(id)}.`;
    warnings.push({ code: "unused-move", message, path: ["duel", "moves", i] });
  }
  return warnings;
}
