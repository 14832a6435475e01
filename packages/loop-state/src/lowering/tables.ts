// Tables as arrays of the program. Text is held as its number in one list of all the model's texts.
import { groupBy } from "../collections.ts";
import type { Builder } from "../program/builder.ts";
import { type Expr, isConstant, load } from "../program/program.ts";
import { hasNumberKeys, type Key, type Table } from "../rules/script.ts";

export class Texts {
  readonly list: string[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(text: string): number {
    if (!this.numbers.has(text)) this.numbers.set(text, this.list.push(text) - 1);
    return this.numbers.get(text) as number;
  }
}

export interface Column {
  readonly cells: readonly (Key | null)[];
  /** An empty cell is NaN, or -1 among text. */
  readonly array: number;
  readonly hasGaps: boolean;
  /** For a column of text, all that it holds. */
  readonly texts?: ReadonlySet<string>;
}

/** A table's arrays, each made when it is first needed. */
export class TableStore {
  readonly table: Table;
  /** For number keys that count up by 1, the first. */
  readonly firstKey: number | undefined;
  private readonly b: Builder;
  private readonly texts: Texts;
  private readonly columns = new Map<string | undefined, Column>();
  private rows: Map<Key, number> | undefined;
  private rowsByText: number | undefined;

  constructor(b: Builder, texts: Texts, table: Table) {
    this.b = b;
    this.texts = texts;
    this.table = table;
    const first = table.keys[0] as number;
    const isCounting =
      Number.isInteger(first) && table.keys.every((key, row) => key === first + row);
    this.firstKey = isCounting ? first : undefined;
  }

  get length(): number {
    return this.table.keys.length;
  }

  /** Without a name, the keys. */
  column(name?: string): Column {
    const known = this.columns.get(name);
    if (known) return known;
    const cells = name === undefined ? this.table.keys : (this.table.columns.get(name) ?? []);
    const words = cells.filter((cell) => typeof cell === "string");
    const gap = words.length > 0 ? -1 : Number.NaN;
    const values = cells.map((cell) =>
      typeof cell === "string" ? this.texts.numberOf(cell) : (cell ?? gap),
    );
    const column = {
      cells,
      array: this.b.table(values),
      hasGaps: cells.includes(null),
      texts: words.length > 0 ? new Set(words) : undefined,
    };
    this.columns.set(name, column);
    return column;
  }

  /** Keys and text never change between runs, so a known row's are constants. */
  cell(name: string | undefined, row: Expr, isFrozen = false): Expr {
    const { array, texts } = this.column(name);
    const isFixed = isConstant(row) && (isFrozen || name === undefined || texts);
    return isFixed ? (this.b.arrays[array].values?.[row] as number) : load(array, row);
  }

  /** -1 if there is none. */
  rowOf(key: Key): number {
    this.rows ??= new Map(this.table.keys.map((each, row) => [each, row]));
    return this.rows.get(key) ?? -1;
  }

  /** The row whose key is the text of this number, or -1. */
  rowOfText(text: Expr): Expr {
    if (isConstant(text)) return this.rowOf(this.texts.list[text]);
    if (hasNumberKeys(this.table)) return -1;
    if (
      this.rowsByText === undefined ||
      this.b.arrays[this.rowsByText].length < this.texts.list.length
    )
      this.rowsByText = this.b.table(this.texts.list.map((each) => this.rowOf(each)));
    return load(this.rowsByText, text);
  }

  /** The rows sorted by a column of text: those of text i lie from `starts[i]` up to `starts[i + 1]`. */
  sortedBy(name: string): { rows: number; starts: number } {
    const { cells } = this.column(name);
    const groups = groupBy(cells.keys(), (row) => cells[row]);
    const lists = this.texts.list.map((text) => groups.get(text) ?? []);
    const starts = [0];
    for (const { length } of lists) starts.push(starts[starts.length - 1] + length);
    return { rows: this.b.table(lists.flat()), starts: this.b.table(starts) };
  }
}
