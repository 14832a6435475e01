import type { Catalog } from "./load.ts";

export type Named = "type" | "species" | "move" | "card";

/** What players call a row of the catalog: its `name`, or else its id. */
export function displayName(catalog: Catalog, kind: Named, id: string): string {
  if (kind === "species") return catalog.species?.get(id)?.name ?? id;
  if (kind === "card") return catalog.lane?.cards.get(id)?.name ?? id;
  const rows = kind === "type" ? catalog.types : catalog.data.duel?.moves;
  return rows?.find((row) => row.id === id)?.name ?? id;
}
