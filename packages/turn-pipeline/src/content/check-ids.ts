// Errors of ids: one defined twice, or used and never defined.
import { type Path, quote } from "@tickwork/documents";
import { goodsOf } from "../rules/goods.ts";
import { KINDS } from "../state/state.ts";
import { PLAYER } from "./characters.ts";
import type { Effect } from "./effects.ts";
import type { IdKind } from "./fields.ts";
import type { Findings } from "./findings.ts";
import type { Game } from "./game.ts";
import type { Mention, Reader } from "./reader.ts";

/** Kinds whose ids need only differ within their own list. */
const LOCAL: readonly string[] = ["choice", "stage", "gate"] satisfies IdKind[];
/** Kinds that several characters may each define. */
const SHARED: readonly string[] = ["meter", "slot"] satisfies IdKind[];

export function checkIds(game: Game, { definitions, references, effects, findings }: Reader): void {
  const defined = definedIds(game, definitions, findings);
  for (const { kind, id, at } of references) {
    const known = defined.get(kind) ?? new Set();
    if (known.has(id)) continue;
    if (kind === "ending" && game.nodes.has(id))
      findings.error("bad-reference", `The node ${quote(id)} is not an ending.`, at);
    else unknown(findings, kind === "party" ? "character or location" : kind, id, at, known);
  }
  for (const effect of effects as Effect[]) checkEffect(game, effect, findings);
  for (const zone of game.definition.zones) {
    const named = [
      ...zone.entrances.map((id, i) => ({ id, at: [...zone.at, "entrances", i] })),
      ...zone.exits.map((id, i) => ({ id, at: [...zone.at, "exits", i] })),
      ...zone.locations
        .flatMap(({ connections }) => connections)
        .map(({ to, at }) => ({ id: to, at: [...at, "to"] })),
    ];
    for (const { id, at } of named) {
      const other = game.locations.get(id)?.zone;
      if (!other || other.id === zone.id) continue;
      const message = `${quote(id)} is in the zone ${quote(other.id)}, not in ${quote(zone.id)}.`;
      findings.error("bad-reference", message, at);
    }
  }
  if (game.nodes.get(game.definition.start.node)?.type === "ending")
    findings.error("bad-reference", "The start node cannot be an ending.", ["start", "node"]);
}

function definedIds(
  game: Game,
  definitions: readonly Mention[],
  findings: Findings,
): Map<string, Set<string>> {
  const defined = new Map<string, Set<string>>();
  const define = (kind: string, id: string): boolean => {
    const ids = defined.get(kind) ?? new Set();
    defined.set(kind, ids);
    return ids.size < ids.add(id).size;
  };
  for (const { kind, id, at } of definitions) {
    const isLocal = LOCAL.includes(kind);
    if (isLocal) define(kind, id);
    if (define(isLocal ? at.slice(0, -2).join() : kind, id) || SHARED.includes(kind)) continue;
    findings.error("duplicate-id", `The ${kind} ${quote(id)} is defined twice.`, at);
  }
  define("character", PLAYER);
  for (const id of game.characters.at(PLAYER).meters.keys()) define("meter", id);
  for (const { id, type } of game.nodes.all) if (type === "ending") define("ending", id);
  for (const id of [...game.characters.keys(), ...game.locations.keys()]) define("party", id);
  for (const id of [...game.zones.keys(), ...game.locations.keys()]) define("zone or location", id);
  for (const kind of KINDS)
    for (const id of game[kind].keys()) define("item, garment or outfit", id);
  for (const { id: who, meters } of game.characters.all)
    for (const id of meters.keys())
      for (const name of [id, `${who}.${id}`]) define("meter or character.meter", name);
  return defined;
}

function unknown(findings: Findings, what: string, id: string, at: Path, known: Iterable<string>) {
  findings.error("bad-reference", `There is no ${what} ${quote(id)}.`, at, { name: id, known });
}

/** The references that depend on another field of their effect. */
function checkEffect(game: Game, effect: Effect, findings: Findings): void {
  if (effect.type === "meter_change") {
    const meters = game.characters.get(effect.target)?.meters;
    if (!meters || meters.has(effect.meter)) return;
    const message = `${quote(effect.target)} has no meter ${quote(effect.meter)}.`;
    const guess = { name: effect.meter, known: meters.keys() };
    findings.error("bad-reference", message, [...effect.at, "meter"], guess);
  } else if ("count" in effect && !goodsOf(game, effect.item, effect.item_type || undefined)) {
    const known = KINDS.flatMap((kind) => [...game[kind].keys()]).filter(
      (id) => id !== effect.item,
    );
    unknown(findings, effect.item_type || "item", effect.item, [...effect.at, "item"], known);
  }
}
