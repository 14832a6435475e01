// The ids that Pools and rules had in earlier versions of a model, which `restore` finds in old saves.
import { type Path, type Problem, quote } from "@tickwork/documents";
import type { Rule } from "../rules/script.ts";
import type { FileNode, GraphFile } from "./file.ts";

export type Rename = readonly [id: string, old: string];
type Members = ReadonlyMap<string, readonly string[]>;

/** What a Pool's `was` lists: its own earlier ids, and pairs of a member's key and an earlier one. */
function formerOf({ fields }: FileNode): { ids: string[]; keys: Rename[] } {
  const entries = fields.kind === "pool" ? [fields.was ?? []].flat() : [];
  return {
    ids: entries.filter((entry) => typeof entry === "string"),
    keys: entries.flatMap((entry) =>
      typeof entry === "string"
        ? []
        : Object.entries(entry).map(([key, old]): Rename => [key, `${old}`]),
    ),
  };
}

/** For a Pool, or each member of a family, the latest first. */
function renamesOf(node: FileNode, members: Members): Rename[] {
  const { ids, keys } = formerOf(node);
  if (ids.length + keys.length === 0) return [];
  const oldKeys = new Map(keys.map(([key]) => [`[${key}]`, keys.filter(([each]) => each === key)]));
  return (members.get(node.id) ?? [node.id]).flatMap((member) => {
    const ending = member.slice(node.id.length);
    const endings = [ending, ...(oldKeys.get(ending) ?? []).map(([, old]) => `[${old}]`)];
    const olds = [node.id, ...ids].flatMap((id) => endings.map((each) => id + each));
    return olds.slice(1).map((old): Rename => [member, old]);
  });
}

export function poolRenames({ nodes }: GraphFile, members: Members): Rename[] {
  return nodes.flatMap((node) => renamesOf(node, members));
}

/** For the counts that a save keeps by a rule's name: `times(fight)`, and its draws, such as `fight#1`. */
export function countRenames(
  counts: readonly string[],
  rules: ReadonlyMap<string, Rule>,
): Rename[] {
  return counts.flatMap((count) => {
    const [, before, id, after] =
      /^(times\()(.*)(\))$/.exec(count) ?? /^()(.*)(#\d+)$/.exec(count) ?? [];
    return (rules.get(id)?.was ?? []).map((old): Rename => [count, before + old + after]);
  });
}

/** Each old id must lead to one place, or what was saved could go to the wrong one. */
export function renameProblems(
  { nodes }: GraphFile,
  members: Members,
  rules: ReadonlyMap<string, Rule>,
): Problem[] {
  const clashes = (what: string, ids: readonly string[]) => {
    const owners = new Map(ids.map((id) => [id, id]));
    return ([id, old]: Rename): string[] => {
      const owner = owners.get(old);
      if (owner === undefined) owners.set(old, id);
      if (owner === undefined) return [];
      const clash =
        owner === old ? `is still a ${what}` : `is already an old name of ${quote(owner)}`;
      return [`${quote(old)} ${clash}, so what was saved would have two places to go.`];
    };
  };
  const problemsAt = (path: Path, messages: readonly string[]): Problem[] =>
    messages.slice(0, 1).map((message) => ({ code: "bad-field", message, path: [...path, "was"] }));
  const pools = nodes.filter(({ fields }) => fields.kind === "pool");
  const poolClash = clashes(
    "Pool",
    pools.flatMap(({ id }) => members.get(id) ?? id),
  );
  const ruleClash = clashes("rule", [...rules.keys()]);
  return [
    ...pools.flatMap((node) => {
      const { ids, keys } = formerOf(node);
      const own = members.get(node.id);
      return problemsAt(
        [...node.path, "data"],
        [
          ...ids
            .filter((old) => own && old.includes("["))
            .map(() => "For a member that has a new key, write was: { new_key: old_key }."),
          ...keys
            .filter(([key]) => !own?.includes(`${node.id}[${key}]`))
            .map(
              ([key]) => `${quote(node.id)} has no member ${quote(key)}. The new key comes first.`,
            ),
          ...renamesOf(node, members).flatMap(poolClash),
        ],
      );
    }),
    ...[...rules.values()].flatMap(({ id, was, path }) =>
      problemsAt(
        path,
        was.flatMap((old) => ruleClash([id, old])),
      ),
    ),
  ];
}
