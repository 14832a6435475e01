// The old ids that `was` fields list, and what each is called now.
import { type Path, quote } from "@tickwork/documents";
import type { Findings } from "./findings.ts";
import type { Game } from "./game.ts";
import { keyOf } from "./offers.ts";

interface Renamable {
  readonly id: string;
  readonly was?: readonly string[] | undefined;
  readonly at: Path;
}

/** Keyed like a save's outline: by kind, with a meter or a stage named together with its owner. */
function renamablesOf(game: Game): Record<string, readonly Renamable[]> {
  const within = (owner: string, { id, was, at }: Renamable): Renamable => ({
    id: keyOf(owner, id),
    was: was?.map((old) => keyOf(owner, old)),
    at,
  });
  return {
    node: game.nodes.all,
    event: game.events.all,
    action: game.actions.all,
    arc: game.arcs.all,
    stage: game.arcs.all.flatMap(({ id, stages }) => stages.map((it) => within(id, it))),
    flag: Array.from(game.flags, ([id, flag]) => ({ ...flag, id })),
    character: game.characters.all,
    meter: game.characters.all.flatMap(({ id: who, meters }) =>
      Array.from(meters, ([id, meter]) => within(who, { ...meter, id })),
    ),
    modifier: game.modifiers.all,
    item: game.items.all,
    garment: game.clothing.all,
    outfit: game.outfits.all,
    zone: game.zones.all,
    location: game.locations.all,
  };
}

/** For each kind, the new id by the old. */
export type Renames = ReadonlyMap<string, ReadonlyMap<string, string>>;

export function renamesOf(game: Game, findings?: Findings): Renames {
  const kinds = Object.entries(renamablesOf(game)).map(([kind, things]) => {
    const inUse = new Set(things.map(({ id }) => id));
    const renames = new Map<string, string>();
    for (const { id, was = [], at } of things) {
      for (const old of was) {
        const refuse = (why: string): void =>
          findings?.error("duplicate-id", `The ${kind} ${quote(old)} ${why}.`, [...at, "was"]);
        if (inUse.has(old)) refuse("is still in the game, so nothing can take its place in a save");
        else if (renames.has(old)) refuse(`has already become ${quote(renames.get(old))}`);
        else renames.set(old, id);
      }
    }
    return [kind, renames] as const;
  });
  return new Map(kinds);
}
