// Warnings: what loads and runs, but probably not as its author meant.
import { quote } from "@tickwork/documents";
import { routeOf } from "../rules/routes.ts";
import type { Findings } from "./findings.ts";
import type { Game } from "./game.ts";
import { arrowsOf, closedCycles, distances } from "./links.ts";

export function warnOfDoubts(game: Game, findings: Findings): void {
  const { effects } = game;
  doubtOutfits(game, findings);
  // A broken id would make its node, zone or action look cut off as well.
  if (findings.errors.length > 0) return;
  doubtNodes(game, findings);
  doubtZones(game, findings);
  const unlocked = new Set(effects.flatMap((it) => (it.type === "unlock" ? it.actions : [])));
  for (const { id, at, unlock_when } of game.actions.all) {
    if (!unlock_when && !unlocked.has(id))
      findings.warn("never-unlocked", `Nothing unlocks the action ${quote(id)}.`, at);
  }
}

function doubtOutfits(game: Game, findings: Findings): void {
  for (const { items, at } of game.outfits.all) {
    const occupants = new Map<string, string>();
    for (const piece of Object.keys(items)) {
      for (const slot of game.clothing.get(piece)?.occupies ?? []) {
        const other = occupants.get(slot) ?? piece;
        occupants.set(slot, piece);
        if (other === piece) continue;
        const message = `${quote(piece)} takes off ${quote(other)}: both occupy ${quote(slot)}.`;
        findings.warn("slot-clash", message, [...at, "items", piece]);
      }
    }
  }
}

function doubtNodes({ nodes, links, definition }: Game, findings: Findings): void {
  const arrows = arrowsOf(links, "forward");
  const reached = distances(arrows, [definition.start.node, null]);
  for (const { id, type, at } of nodes.all) {
    if (type !== "ending" && !reached.has(id))
      findings.warn("unlinked-node", `No chain of goto effects leads to ${quote(id)}.`, at);
  }
  const escapes = [...new Set(arrows.get(null))] as string[];
  for (const cycle of closedCycles([...nodes.keys()], links)) {
    const members = new Set(cycle);
    if (escapes.some((id) => !members.has(id))) continue;
    if (cycle.some((id) => nodes.at(id).type === "ending")) continue;
    const sorted = cycle.map((id) => nodes.at(id)).sort((a, b) => +a.at[1] - +b.at[1]);
    const names = sorted.slice(0, 10).map(({ id }) => quote(id));
    const more = cycle.length > names.length ? ` and ${cycle.length - names.length} more` : "";
    const message = `There is no way out of the cycle of ${names.join(", ")}${more}.`;
    findings.warn("closed-cycle", message, sorted[0].at);
  }
}

function doubtZones(game: Game, findings: Findings): void {
  const zones = game.zones.all;
  if (zones.length < 2) return;
  for (const zone of zones) {
    if (zones.some((it) => it !== zone && (routeOf(game, zone, it) || routeOf(game, it, zone))))
      continue;
    findings.warn("isolated-zone", `No route leads into or out of ${quote(zone.id)}.`, zone.at);
  }
}
