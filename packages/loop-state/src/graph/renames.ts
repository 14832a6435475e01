// The ids that Pools had in earlier versions of a model, which `restore` finds in old saves.
import { type Problem, quote } from "@tickwork/documents";
import type { GraphFile } from "./file.ts";

export function formerNames({ nodes }: GraphFile): Map<string, string[]> {
  return new Map(
    nodes.flatMap(({ id, fields }) =>
      fields.kind === "pool" && fields.was !== undefined ? [[id, [fields.was].flat()]] : [],
    ),
  );
}

/** Each old id must lead to one Pool, or a saved balance could go to the wrong one. */
export function renameProblems(file: GraphFile): Problem[] {
  const former = formerNames(file);
  const pools = file.nodes.filter(({ fields }) => fields.kind === "pool");
  const owners = new Map(pools.map(({ id }) => [id, id]));
  return pools.flatMap(({ id, path }) =>
    (former.get(id) ?? []).flatMap((old) => {
      const owner = owners.get(old);
      if (owner === undefined) owners.set(old, id);
      if (owner === undefined) return [];
      const clash = owner === old ? "is still a Pool" : `is already an old name of ${quote(owner)}`;
      const message = `${quote(old)} ${clash}, so a saved balance would have two places to go.`;
      return { code: "bad-field", message, path: [...path, "data", "was"] };
    }),
  );
}
