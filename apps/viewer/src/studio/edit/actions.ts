// What the forms and the diagram do to a model. Each takes its text, and gives the new text.
import { type Path, quote } from "@tickwork/documents";
import { isShortForm } from "@tickwork/loop-state";
import { asObject, isIdentifier, type Json, renaming } from "@tickwork/loop-state/editing";
import type { Point } from "../../diagram/place.ts";
import {
  bareField,
  hasName,
  type Item,
  isSamePath,
  itemsOf,
  type Kind,
  LISTED,
  modelIn,
  sectionOf,
} from "./items.ts";
import { deleteIn, refuse, respell, setIn } from "./yaml-text.ts";

function parsed(text: string): Json {
  return modelIn(text) ?? refuse("Mend the marked mistake in the text first.");
}

function itemAt(text: string, path: Path): Item {
  return (
    itemsOf(parsed(text)).find((item) => isSamePath(item.path, path)) ??
    refuse("That is no longer in the model.")
  );
}

const lengthOf = (list: unknown): number => (Array.isArray(list) ? list.length : 0);

/** What was typed into a field. An empty one leaves its key out. */
export function valueTyped(text: string): string | number | undefined {
  const trimmed = text.trim();
  if (trimmed === "") return undefined;
  const isNumber = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(trimmed) && Number.isFinite(+trimmed);
  return isNumber ? Number(trimmed) : trimmed;
}

export function put(text: string, path: Path, value: unknown, floor = 0): string {
  return value === undefined ? deleteIn(text, path, floor) : setIn(text, path, value);
}

export function setField(text: string, path: Path, field: string, value: unknown): string {
  const model = parsed(text);
  const item = itemAt(text, path);
  if (path[0] === "nodes" || path[0] === "edges") {
    // A graph file's data is read only if it names its kind.
    const isMarked = asObject(asObject(item.value).data).kind !== undefined;
    const marked = isMarked ? text : setIn(text, [...path, "data", "kind"], item.fields.kind);
    return put(marked, [...path, "data", field], value, 3);
  }
  const section = sectionOf(item.kind);
  if (section && Array.isArray(model[section])) {
    const entries = model[section].map((id) => [
      id,
      String(id) === item.id ? { [field]: value } : null,
    ]);
    return value === undefined ? text : setIn(text, [section], Object.fromEntries(entries));
  }
  if (asObject(item.value) === item.value) return put(text, [...path, field], value, path.length);
  if (field === bareField(item.kind)) return setIn(text, path, value ?? null);
  return value === undefined ? text : setIn(text, path, { ...item.fields, [field]: value });
}

function requireFree(model: Json, kind: Kind, name: string): void {
  if (name === "") refuse("Give it a name.");
  if (hasName(kind) && (!isIdentifier(name) || /^(and|or|not)$/.test(name)))
    refuse(`${quote(name)} cannot be a name. Use letters, digits and _, with no digit first.`);
  const rivals = itemsOf(model).filter((item) =>
    hasName(kind) ? hasName(item.kind) : item.kind === kind,
  );
  const isUnit = hasName(kind) && name !== "step" && Object.hasOwn(asObject(model.time), name);
  if (isUnit || rivals.some(({ id }) => id === name)) refuse(`There is already a ${quote(name)}.`);
}

const STARTS: Partial<Record<Kind, unknown>> = {
  parameter: 1,
  pool: 0,
  register: 0,
  trait: 0,
  table: { 1: { value: 0 } },
};

/** A spot under the nodes of a graph file, each of which needs one. */
function freeSpot(nodes: readonly Item[]): Point {
  const ys = nodes.map(({ value }) => Number(asObject(asObject(value).position).y) || 0);
  return { x: 0, y: Math.max(-120, ...ys) + 120 };
}

/** Also gives the path of the new item. */
export function add(text: string, kind: Kind, name: string): { text: string; path: Path } {
  const model = parsed(text);
  requireFree(model, kind, name);
  const section = sectionOf(kind);
  const items = itemsOf(model);
  let value = STARTS[kind] ?? null;
  let path: Path = [section ?? LISTED[kind as keyof typeof LISTED], name];
  if (kind === "expectation") [path, value] = [["expect", lengthOf(model.expect)], name];
  else if (kind === "report") {
    const pools = items.filter((item) => item.kind === "pool").map(({ id }) => id);
    const words = name.toLowerCase().split(/[^\p{L}\p{N}_]+/u);
    value = pools.find((id) => words.includes(id.toLowerCase())) ?? pools[0] ?? 0;
  } else if (section && !isShortForm(model)) {
    const bare = bareField(kind);
    const start = bare && { [bare]: kind === "register" ? "0" : value };
    const data = { kind, label: name, ...start, ...(kind === "converter" && { mode: "pullAll" }) };
    path = ["nodes", lengthOf(model.nodes)];
    value = { id: name, type: kind, position: freeSpot(items), data };
  } else if (section && Array.isArray(model[section]))
    [path, value] = [[section, lengthOf(model[section])], name];
  return { text: setIn(text, path, value), path };
}

/** Changes the name wherever it is used. */
export function rename(text: string, path: Path, to: string): string {
  const model = parsed(text);
  const { kind, id } = itemAt(text, path);
  if (to === id) return text;
  requireFree(model, kind, to);
  if (hasName(kind)) return respell(text, renaming(model, id, to));
  const own = [{ path, isKey: true, text: to }];
  const uses = kind === "profile" ? usesOfProfile(model, id) : [];
  return respell(text, [
    ...own,
    ...uses.map((at) => ({ path: at, isKey: at[0] === "population", text: to })),
  ]);
}

function usesOfProfile(model: Json, name: string): Path[] {
  const isMixed = Object.hasOwn(asObject(asObject(model.population).mix), name);
  return [
    ...(isMixed ? [["population", "mix", name]] : []),
    ...itemsOf(model).flatMap(({ kind, path, fields: { profiles } }) =>
      kind === "expectation" && Array.isArray(profiles) && profiles.includes(name)
        ? [[...path, "profiles", profiles.indexOf(name)]]
        : [],
    ),
  ];
}

function positionPath(model: Json, { kind, id, path }: Item): Path {
  const isShort = isShortForm(model);
  if (!sectionOf(kind)) return [...(isShort ? ["studio", "graph"] : []), "rulePositions", id];
  return [...(isShort ? ["studio", "nodes", id] : path), "position"];
}

/** Removes it with its edges, and with what rules pay or gain of it. Any other use becomes a marked problem. */
export function remove(text: string, path: Path): string {
  const model = parsed(text);
  const item = itemAt(text, path);
  const { id, kind } = item;
  const isShort = isShortForm(model);
  const lists = isShort ? 0 : 1;
  const doomed: [Path, floor: number][] = [];
  for (const other of itemsOf(model)) {
    const isOwn = isSamePath(other.path, path);
    if (isOwn || (hasName(kind) && other.ends?.includes(id)))
      doomed.push([other.path, ["nodes", "edges"].includes(String(other.path[0])) ? lists : 0]);
    if (isOwn || !hasName(kind)) continue;
    const keysIn = (map: unknown, ...at: Path): void => {
      for (const key of Object.keys(asObject(map)))
        if (key.split("[")[0].trim() === id) doomed.push([[...other.path, ...at, key], 2]);
    };
    if (other.kind === "profile") keysIn(other.value);
    if (other.kind === "rule") for (const side of ["pay", "gain"]) keysIn(other.fields[side], side);
  }
  if (hasName(kind))
    doomed.push([
      isShort && sectionOf(kind) ? ["studio", "nodes", id] : positionPath(model, item),
      isShort || !sectionOf(kind) ? 0 : 2,
    ]);
  if (kind === "profile") doomed.push([["population", "mix", id], 0]);
  // From the last to the first, so that the indexes of the others hold.
  return doomed.reduceRight((rest, [at, floor]) => deleteIn(rest, at, floor), text);
}

function named(model: Json, id: string): Item {
  return (
    itemsOf(model).find((item) => hasName(item.kind) && item.id === id) ??
    refuse(`There is no ${quote(id)}.`)
  );
}

/** A Pool and a rule are joined by `pay` or `gain`, and two nodes by an edge. Gives what to edit next. */
export function connect(
  text: string,
  from: string,
  to: string,
  isState = false,
): { text: string; path: Path } {
  const model = parsed(text);
  const [source, target] = [named(model, from), named(model, to)];
  const rule = [source, target].find(({ kind }) => kind === "rule");
  const other = rule === source ? target : source;
  if (rule && other.kind === "pool") {
    const side = rule === source ? "gain" : "pay";
    const index = /^\s*(\S+)\s+in\s/.exec(String(rule.fields.for ?? other.fields.for))?.[1];
    const key = other.fields.for === undefined ? other.id : `${other.id}[${index}]`;
    const isThere = Object.hasOwn(asObject(rule.fields[side]), key);
    return { text: isThere ? text : setIn(text, [...rule.path, side, key], 1), path: rule.path };
  }
  if (!sectionOf(source.kind) || !sectionOf(target.kind))
    refuse("A rule is joined to the Pools that it pays and gains.");
  const edges = itemsOf(model).filter(({ ends }) => ends);
  const kind = isState ? "state" : "flow";
  const twin = edges.find((edge) => edge.kind === kind && isSamePath(edge.ends, [from, to]));
  if (twin) return { text, path: twin.path };
  const mode = target.kind === "pool" ? "label" : source.kind === "pool" ? "activator" : "trigger";
  if (isShortForm(model)) {
    const section = isState ? "state" : "flows";
    const list = Array.isArray(model[section]) ? [model[section].length] : [];
    const path = [section, ...list, `${from} -> ${to}`];
    const effect = { label: "add 1", activator: "while >= 1", trigger: "trigger" }[mode];
    return { text: setIn(text, path, isState ? effect : 1), path };
  }
  let id = `${from}_to_${to}`;
  while (edges.some((edge) => edge.id === id)) id += "_";
  const timing = mode === "label" &&
    source.kind !== "pool" && { timing: "afterPull", when: "source-fired" };
  const expr = { label: "+1", activator: ">= 1", trigger: "" }[mode];
  const data = isState ? { kind: "state", mode, expr, ...timing } : { kind: "resource", flow: "1" };
  const path = ["edges", lengthOf(model.edges)];
  return { text: setIn(text, path, { id, source: from, target: to, data }), path };
}

export function place(text: string, id: string, { x, y }: Point): string {
  const model = parsed(text);
  return setIn(text, positionPath(model, named(model, id)), { x: Math.round(x), y: Math.round(y) });
}

/** Forgets where things were put by hand, in the short form. */
export function tidy(text: string): string {
  const placed = Object.keys(asObject(asObject(parsed(text).studio).nodes));
  return placed.reduce(
    (rest, id) => deleteIn(rest, ["studio", "nodes", id, "position"]),
    deleteIn(text, ["studio", "graph", "rulePositions"]),
  );
}
