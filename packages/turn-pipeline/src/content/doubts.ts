// Warnings: what loads and runs, but probably not as its author meant.
import { quote } from "@tickwork/documents";
import { linter } from "../expression/lint.ts";
import { flagRefusal } from "../rules/flags.ts";
import { routeOf } from "../rules/routes.ts";
import type { Effect } from "./effects.ts";
import type { Findings } from "./findings.ts";
import { forCharacter, type Game, isPersonal } from "./game.ts";
import { arrowsOf, closedCycles, distances } from "./links.ts";
import { booleanOf, type Reader } from "./reader.ts";

export function warnOfDoubts(game: Game, reader: Reader): void {
  const { findings } = reader;
  const effects = reader.effects as Effect[];
  const lint = linter(game, findings);
  for (const it of reader.expressions)
    lint(isPersonal(it) ? game.characters.all.map(({ id }) => forCharacter(it, id)) : [it]);
  doubtFlags(game, effects, findings);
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

function doubtFlags(game: Game, effects: readonly Effect[], findings: Findings): void {
  for (const effect of effects) {
    const flag = effect.type === "flag_set" && game.flags.get(effect.key);
    if (!flag) continue;
    // Only now is it known whether a word such as `yes` stands for a boolean.
    if (flag.type === "bool") effect.value = booleanOf(effect.value) as boolean;
    const refusal = flagRefusal(flag, effect.key, effect.value);
    if (refusal) findings.warn("bad-flag-value", refusal, [...effect.at, "value"]);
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
