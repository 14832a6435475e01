// Edits of a YAML or JSON text. Each is made to the `yaml` package's document. Printing that would
// respace other lines, so only the node's own characters are replaced, if they then read the same.
import { type Path, ProblemError } from "@tickwork/documents";
import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isPair,
  isScalar,
  type Node,
  type Pair,
  parseDocument,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { afterColon, inline, orderAt, type Style, spellKey } from "./spell.ts";

type Collection = YAMLMap | YAMLSeq;
type Splice = readonly [from: number, to: number, insert: string];

export function refuse(message: string): never {
  throw new ProblemError({ code: "refused", message });
}

const nodeOf = (item: unknown): Node | null => (isPair(item) ? item.value : item) as Node | null;
const keyIn = (item: unknown): Scalar => (item as Pair).key as Scalar;
const isBlank = (node: Node | null): boolean => !node?.range || node.range[0] === node.range[1];

class Editing {
  readonly text: string;
  readonly document: Document;
  private readonly isJson: boolean;

  constructor(text: string) {
    this.text = text;
    this.document = parseDocument(text);
    this.isJson = /^\s*\{\s*["}]/.test(text);
    if (this.document.errors.length > 0) refuse("Mend the marked mistake in the text first.");
  }

  /** The collection that holds the end of the path, and its place there. Undefined if it has none. */
  find(path: Path): { parent: Collection; index: number; item: unknown } | undefined {
    const parent = this.at(path.slice(0, -1));
    if (isAlias(parent)) refuse("That is shared through a YAML alias. Edit it in the text.");
    if (!isCollection(parent)) return undefined;
    const key = String(path.at(-1));
    const index = isMap(parent)
      ? parent.items.findIndex((pair) => String(keyIn(pair)?.value) === key)
      : Number(key);
    return index in parent.items ? { parent, index, item: parent.items[index] } : undefined;
  }

  at(path: Path): Node | null {
    return path.length === 0 ? this.document.contents : nodeOf(this.find(path)?.item ?? null);
  }

  styleIn(parent: Collection): Style {
    return this.isJson ? "json" : parent.flow ? "flow" : "block";
  }

  start(item: unknown): number {
    return (isPair(item) ? keyIn(item) : (item as Node)).range?.[0] ?? 0;
  }

  /** Just after its last character, before any comment. */
  end(item: unknown): number {
    const node = nodeOf(item);
    if (isPair(item) && isBlank(node)) return this.afterKey(item);
    if (isCollection(node) && !node.flow) return this.end(node.items.at(-1));
    return this.text.slice(0, node?.range?.[1]).trimEnd().length;
  }

  afterKey(pair: Pair): number {
    const end = keyIn(pair).range?.[1] ?? 0;
    return end + (/^\s*:/.exec(this.text.slice(end, end + 80))?.[0].length ?? 0);
  }

  lineStart(at: number): number {
    return at === 0 ? 0 : this.text.lastIndexOf("\n", at - 1) + 1;
  }

  lineEnd(at: number): number {
    const end = this.text.indexOf("\n", at);
    return end < 0 ? this.text.length : end;
  }

  indentAt(at: number): string {
    return " ".repeat(at - this.lineStart(at));
  }

  /** An item's lines, with the comments directly above it. */
  lines(item: unknown): [number, number] {
    let from = this.lineStart(this.start(item));
    while (from > 0 && /^\s*#/.test(this.text.slice(this.lineStart(from - 1), from)))
      from = this.lineStart(from - 1);
    return [from, this.lineEnd(this.end(item))];
  }

  /** Call it once the document has had the same edit. */
  finish(splices: readonly Splice[]): string {
    const spliced = splices
      .toSorted((a, b) => b[0] - a[0])
      .reduce(
        (text, [from, to, insert]) => text.slice(0, from) + insert + text.slice(to),
        this.text,
      );
    const wanted = this.document.toJS();
    const reread = parseDocument(spliced);
    const isSame = JSON.stringify(reread.toJS() ?? {}) === JSON.stringify(wanted ?? {});
    if (reread.errors.length === 0 && isSame) return spliced;
    return this.isJson
      ? `${JSON.stringify(wanted, null, 2)}\n`
      : this.document.toString({ lineWidth: 0 });
  }
}

const nested = (key: string | number, value: unknown): unknown =>
  typeof key === "number" ? [value] : Object.fromEntries([[key, value]]);

/** Adds entries to the map or list at `path`, which must be there. */
export function append(
  text: string,
  path: Path,
  entries: readonly [string | number, unknown][],
): string {
  const editing = new Editing(text);
  const { document } = editing;
  const parent = editing.at(path) as Collection;
  const style = editing.styleIn(parent);
  const rank = (key: unknown): number => orderAt(path).indexOf(key);
  const index =
    style === "block" && rank(entries[0][0]) >= 0
      ? parent.items.findLastIndex((item) => rank(keyIn(item).value) < rank(entries[0][0]))
      : parent.items.length - 1;
  const previous = parent.items[index];
  const [open, close] = parent.range ?? [0, 0];
  let splice: Splice;
  if (style === "block") {
    const indent = editing.indentAt(isMap(parent) ? editing.start(parent.items[0]) : open);
    const lines = entries.map(([key, value]) =>
      isMap(parent)
        ? `${indent}${spellKey(key, style)}:${afterColon([...path, key], value, indent)}`
        : `${indent}- ${inline(value, style)}`,
    );
    const at = previous
      ? editing.lineEnd(editing.end(previous))
      : editing.lineStart(editing.start(parent.items[0]));
    splice = [at, at, previous ? `\n${lines.join("\n")}` : `${lines.join("\n")}\n`];
  } else {
    const items = entries.map(
      ([key, value]) => (isMap(parent) ? `${spellKey(key, style)}: ` : "") + inline(value, style),
    );
    const start = previous ? editing.start(previous) : open;
    const hasOwnLine = previous && text.slice(editing.lineStart(start), start).trim() === "";
    const gap = hasOwnLine ? `,\n${editing.indentAt(start)}` : ", ";
    const pad = isMap(parent) ? " " : "";
    splice = previous
      ? [editing.end(previous), editing.end(previous), gap + items.join(gap)]
      : [open + 1, close - 1, pad + items.join(gap) + pad];
  }
  const added = entries.map(([key, value]) =>
    isMap(parent) ? document.createPair(key, value) : document.createNode(value),
  );
  (parent.items as unknown[]).splice(index + 1, 0, ...added);
  return editing.finish([splice]);
}

/** Sets the value at `path`, and makes whatever is missing on the way. A number in it is an index. */
export function setIn(text: string, path: Path, value: unknown): string {
  const editing = new Editing(text);
  const found = editing.find(path);
  const [above, key] = [path.slice(0, -1), path[path.length - 1]];
  if (!found) {
    if (isCollection(editing.at(above))) return append(text, above, [[key, value]]);
    if (above.length > 0) return setIn(text, above, nested(key, value));
    if (!isBlank(editing.at([]))) refuse("The text is no model. Mend or clear it first.");
    const line = `${spellKey(key, "block")}:${afterColon(path, value, "")}\n`;
    return text.trim() === "" ? line : `${text.trimEnd()}\n${line}`;
  }
  const { parent, index, item } = found;
  const [old, style] = [nodeOf(item), editing.styleIn(parent)];
  const end = editing.end(item);
  const tail =
    isPair(item) && style === "block"
      ? afterColon(path, value, editing.indentAt(editing.start(item)))
      : ` ${inline(value, style)}`;
  const isInPlace = !isBlank(old) && !(isCollection(old) && !old.flow) && tail.startsWith(" ");
  let splices: Splice[];
  if (isInPlace || !isPair(item)) splices = [[editing.start(old), end, tail.trimStart()]];
  else if (isBlank(old) && tail.startsWith("\n"))
    splices = [[editing.lineEnd(end), editing.lineEnd(end), tail]];
  else splices = [[editing.afterKey(item), end, tail]];
  const node = Object.assign(editing.document.createNode(value), {
    anchor: isAlias(old) ? undefined : old?.anchor,
    comment: old?.comment,
  });
  if (isPair(item)) item.value = node;
  else parent.items[index] = node;
  return editing.finish(splices);
}

/** Removes an entry, and then each map above it that is left empty and lies deeper than `floor`. */
export function deleteIn(text: string, path: Path, floor = 0): string {
  const editing = new Editing(text);
  const found = editing.find(path);
  if (!found) return text;
  const { parent, index, item } = found;
  const isOnly = parent.items.length === 1;
  if (isOnly && path.length - 1 > floor) return deleteIn(text, path.slice(0, -1), floor);
  const [next, previous] = [parent.items[index + 1], parent.items[index - 1]];
  const [start, end] = [editing.start(item), editing.end(item)];
  const [open, close] = parent.range ?? [0, 0];
  let splice: Splice = [editing.lineStart(start), editing.lineEnd(end) + 1, ""];
  if (parent.flow && isOnly) splice = [open + 1, close - 1, ""];
  else if (parent.flow)
    splice = next ? [start, editing.start(next), ""] : [editing.end(previous), end, ""];
  parent.items.splice(index, 1);
  const holder = isOnly && !parent.flow && path.length > 1 && editing.find(path.slice(0, -1))?.item;
  if (isPair(holder)) holder.value = null;
  return editing.finish([splice]);
}

/** Changes plain values and keys that are already there, all at once. */
export function respell(
  text: string,
  changes: readonly { path: Path; isKey: boolean; text: string | number }[],
): string {
  const editing = new Editing(text);
  const targets = changes.map((change) => ({ ...change, found: editing.find(change.path) }));
  const splices = targets.flatMap(({ found, isKey, text: value }): Splice[] => {
    const node = found && (isKey ? keyIn(found.item) : nodeOf(found.item));
    if (!found || !isScalar(node))
      return refuse("That is shared through a YAML alias. Edit it in the text.");
    const style = editing.styleIn(found.parent);
    const spelling =
      node.type === "QUOTE_DOUBLE" && typeof value === "string"
        ? JSON.stringify(value)
        : (isKey ? spellKey : inline)(value, style);
    node.value = value;
    return [[editing.start(node), editing.end(node), spelling]];
  });
  return editing.finish(splices);
}

/** Swaps an entry with the one before it (-1) or after it (1). */
export function move(text: string, path: Path, by: -1 | 1): string {
  const editing = new Editing(text);
  const found = editing.find(path);
  const other = found?.parent.items[found.index + by];
  if (!found || !other) return text;
  const { parent, index, item } = found;
  const [a, b] = [item, other].map((each): [number, number] =>
    parent.flow ? [editing.start(each), editing.end(each)] : editing.lines(each),
  );
  [parent.items[index], parent.items[index + by]] = [other, item];
  return editing.finish([
    [...a, text.slice(...b)],
    [...b, text.slice(...a)],
  ]);
}
