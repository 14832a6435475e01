// The model's names as C#: the public enums, and the tables that the fixed code reads.
import { byId } from "../collections.ts";
import type { Operation } from "../program/program.ts";
import { type ActionProgram, isTotal, type Program } from "../runtime/program.ts";
import { braces } from "./method.ts";
import { firingIds } from "./methods.ts";
import type { Places } from "./places.ts";
import { braced, Identifiers, numberLiteral, textLiteral } from "./words.ts";

/** The list of what is under way starts with room for this much at most, and grows past it. */
const PARCELS_MAX = 1_000_000;

/** The names of an action: one for each key of its table, or else its id. */
function namesOf({ id, elements }: ActionProgram): string[] {
  return elements?.names?.map((key) => `${id}[${key}]`) ?? [id];
}

const actionNames = ({ actions }: Program): string[] => [...new Set(actions.flatMap(namesOf))];
const memberIds = ({ pools }: Program): string[] => pools.flatMap(({ members }) => members);

export function printEnums(program: Program, places: Places): string[] {
  const named = (ids: readonly string[]): string[] => {
    const names = new Identifiers();
    return ids.map((id) => names.of(id));
  };
  return [
    `public enum Pool ${braced(named(memberIds(program)))}`,
    `public enum Register ${braced(named(program.registers))}`,
    `public enum Parameter ${braced(places.parameters)}`,
    `public enum ActionId ${braced(named(actionNames(program)))}`,
  ];
}

export function printTables(program: Program, places: Places): string[] {
  const { parameters, traits, counts, actions, sites, arrays, registers } = program;
  const table = (type: string, name: string, items: readonly string[]): string =>
    `static readonly ${type}[] ${name} = ${braced(items)};`;
  const texts = (name: string, items: readonly string[]): string =>
    table("string", name, items.map(textLiteral));
  const records = (type: string, name: string, rows: readonly object[]): string =>
    table(
      type,
      name,
      rows.map((row) => {
        const fields = Object.entries(row).filter(([, value]) => value !== undefined);
        return `new ${type} { ${fields.map((entry) => entry.join(" = ")).join(", ")} }`;
      }),
    );
  const keys = (names: readonly (string | number)[] | undefined): string | undefined =>
    names && `new string[] ${braced(names.map((key) => textLiteral(String(key))))}`;
  const defaultOf = ({ ref, args }: Operation): number =>
    arrays[ref].values?.[args[0] as number] as number;
  const { nodes, rules } = firingIds(program);
  const queues = program.queues.toSorted(byId);
  const parcels = queues.reduce((sum, { delay }) => sum + delay + 1, 0);
  return [
    `static class At\n${braces(places.constants.join("\n"))}`,
    `const int StateSize = ${places.size}, NodeCount = ${nodes.length}, ParcelRoom = ${Math.min(parcels, PARCELS_MAX)};`,
    texts("PoolIds", memberIds(program)),
    texts("RegisterIds", registers),
    texts(
      "ParameterIds",
      parameters.map(([id]) => id),
    ),
    table(
      "double",
      "ParameterDefaults",
      parameters.map(([, place]) => numberLiteral(defaultOf(place))),
    ),
    texts("ActionIds", actionNames(program)),
    texts("FiringIds", [...nodes, ...rules]),
    `// Pairs of a Pool's id and an id that it had before.\n${texts("Renames", program.renames.pools.flat())}`,
    `// The same for the counts of rules.\n${texts("CountRenames", program.renames.counts.flat())}`,
    records(
      "ActionInfo",
      "ActionInfos",
      actions.map(({ id, label, elements, preview, dependsOnLuck }) => ({
        Id: textLiteral(id),
        Label: textLiteral(label),
        HasElement: elements !== undefined,
        Keys: keys(elements?.names),
        HasPreview: preview !== undefined,
        DependsOnLuck: dependsOnLuck,
      })),
    ),
    records(
      "TraitInfo",
      "TraitInfos",
      traits.map(({ id, place, given, names }) => ({
        Id: textLiteral(id),
        Place: places.indexOf(place),
        Given: places.indexOf(given),
        Keys:
          names &&
          `new object[] ${braced(names.map((key) => (typeof key === "string" ? textLiteral(key) : `(double)(${numberLiteral(key)})`)))}`,
      })),
    ),
    records(
      "CountInfo",
      "CountInfos",
      counts.map(([id, place]) => ({
        Id: textLiteral(id),
        Place: places.indexOf(place),
        IsTotal: isTotal(id),
      })),
    ),
    records(
      "EdgeInfo",
      "EdgeInfos",
      queues.map(({ id, target, isTrigger, delay, send, due }) => ({
        Id: textLiteral(id),
        Target: textLiteral(target),
        IsTrigger: isTrigger,
        Delay: numberLiteral(delay),
        Sent: places.indexOf(send),
        Due: places.indexOf(due),
      })),
    ),
    records(
      "SiteInfo",
      "SiteInfos",
      sites.map(({ key, bytes, clock }) => ({
        Key0: key[0] >>> 0,
        Key1: key[1] >>> 0,
        ...(bytes !== undefined && { Bytes: textLiteral(bytes), Clock: `'${clock[0]}'` }),
      })),
    ),
  ];
}
