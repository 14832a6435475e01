// The rules on a catalog's types: its chart, and every place that names a type.
import { didYouMean, type Path, quote } from "@tickwork/documents";
import { BUILT_IN_TYPES } from "../arithmetic.ts";
import { byId, type Fault, type Fields, fields, isFields, items, rows } from "./rows.ts";

export function checkTypes({ types, duel, lane }: Fields, fault: Fault): void {
  if (types !== undefined && items(types).length === 0) return;
  const own = rows(types, "types");
  const known = types ? [...byId(own, "type", fault).keys()] : BUILT_IN_TYPES.map(({ id }) => id);
  const hint = types
    ? ""
    : ` The built-in types are ${known.join(", ")}. List your own under "types".`;
  const requireKnown = (id: unknown, path: Path): void => {
    if (typeof id !== "string" || known.includes(id)) return;
    fault("unknown-id", path, `There is no type ${quote(id)}.${didYouMean(id, known) || hint}`);
  };

  for (const row of own) {
    if (row.id === "default") {
      fault(
        "reserved-id",
        [...row.path, "id"],
        '"default" is the key of the weights that types share.',
      );
    }
    const listed = new Set<unknown>();
    for (const key of ["strong_against", "weak_against"]) {
      for (const [i, id] of items(row[key]).entries()) {
        const path = [...row.path, key, i];
        requireKnown(id, path);
        if (listed.has(id)) fault("duplicate-id", path, `This type already lists ${quote(id)}.`);
        listed.add(id);
      }
    }
  }

  const { species, moves, weights } = fields(duel);
  const pets = rows(species, "duel", "species");
  const cards = ["units", "buildings", "spells"].flatMap((key) =>
    rows(fields(lane)[key], "lane", key),
  );
  for (const { temperament, path } of [...pets, ...rows(moves, "duel", "moves"), ...cards]) {
    requireKnown(temperament, [...path, "temperament"]);
  }

  if (!isFields(weights)) return;
  const keys = Object.keys(weights);
  for (const id of keys) if (id !== "default") requireKnown(id, ["duel", "weights", id]);
  if (keys.includes("default")) return;
  for (const id of known) {
    if (keys.includes(id) || !pets.some(({ temperament }) => temperament === id)) continue;
    const message = `The bots need weights for ${quote(id)}. Add that key, or "default" for all types without one.`;
    fault("missing-weights", ["duel", "weights"], message);
  }
}
