import { ProblemError } from "@tickwork/documents";
import { grouped } from "../limits.ts";

/**
 * For each of a number of cells, its distinct values in ascending order and how often each came.
 * Where values repeat, as they do in most economies, exact quantiles of any number of runs fit.
 */
export interface Tallies {
  /** Cell i has the entries from `offsets[i]` up to `offsets[i + 1]`. */
  readonly offsets: Uint32Array;
  readonly values: Float64Array;
  readonly counts: Uint32Array;
}

export interface Tally {
  readonly values: Float64Array;
  readonly counts: Uint32Array;
}

export function cellOf({ offsets, values, counts }: Tallies, cell: number): Tally {
  const [from, to] = [offsets[cell], offsets[cell + 1]];
  return { values: values.subarray(from, to), counts: counts.subarray(from, to) };
}

/** Bounds the size of a Counter's table. */
const SLOTS_MAX = 1 << 22;

/** How wide each cell's window can be. */
export function slotsFor(cells: number, wanted: number): number {
  return Math.max(1, Math.min(wanted, Math.floor(SLOTS_MAX / Math.max(1, cells))));
}

/**
 * Counts samples, none of them -0, and passes over NaN. Each cell has a window of whole numbers
 * around the first value that it saw, with a count for each. Any other value is listed.
 */
export class Counter {
  /** How many values are in the lists. */
  listed = 0;
  private readonly cells: number;
  private readonly slots: number;
  private readonly table: Uint32Array;
  /** By cell, the number that its first slot counts, or -1 before its first sample. */
  private readonly starts: Int32Array;
  /** By cell, the listed values, in order, each with how often it came in a row. */
  private readonly lists: (number[] | undefined)[] = [];

  /** `shared` are arrays in which compiled code counts too. */
  constructor(cells: number, slots: number, shared?: { table: Uint32Array; starts: Int32Array }) {
    this.cells = cells;
    this.slots = slotsFor(cells, slots);
    this.table = shared?.table ?? new Uint32Array(cells * this.slots);
    this.starts = (shared?.starts ?? new Int32Array(cells)).fill(-1);
  }

  /** Adds `count` samples to a cell. They lie `stride` apart, from `at`. */
  add(cell: number, samples: Float64Array, at: number, count: number, stride = 1): void {
    const { slots, table, starts } = this;
    if (starts[cell] < 0)
      starts[cell] = Math.max(0, Math.min(2 ** 30, (samples[at] | 0) - (slots >> 1)));
    const [start, row] = [starts[cell] | 0, (cell * slots) | 0];
    for (let i = at, end = at + count * stride; i < end; i += stride) {
      const value = samples[i];
      const slot = ((value | 0) - start) | 0;
      if (slot >>> 0 < slots && (value | 0) === value) table[row + slot]++;
      else this.list(cell, value, 1);
    }
  }

  /** Adds a value that came this often. */
  list(cell: number, value: number, count: number): void {
    if (Number.isNaN(value)) return;
    this.lists[cell] ??= [];
    const list = this.lists[cell];
    if (list[list.length - 2] === value) list[list.length - 1] += count;
    else {
      list.push(value, count);
      this.listed++;
    }
  }

  /** The counts so far. The Counter starts again from nothing. */
  take(): Tallies {
    const { cells, slots, table, starts, lists } = this;
    let most = this.listed;
    for (let i = 0; i < table.length; i++) most += Number(table[i] > 0);
    const offsets = new Uint32Array(cells + 1);
    const [values, counts] = [new Float64Array(most), new Uint32Array(most)];
    let size = 0;
    for (let cell = 0; cell < cells; cell++) {
      const others = lists[cell] ? sorted(lists[cell] as number[]) : NONE;
      let next = 0;
      // The window is in order already, so the listed values are merged into it.
      for (let slot = 0; slot <= slots; slot++) {
        let count = slot < slots ? table[cell * slots + slot] : 0;
        if (count === 0 && slot < slots) continue;
        const value = slot < slots ? starts[cell] + slot : Number.NaN;
        for (; next < others.values.length && !(others.values[next] >= value); next++) {
          values[size] = others.values[next];
          counts[size++] = others.counts[next];
        }
        if (count === 0) continue;
        if (others.values[next] === value) count += others.counts[next++];
        values[size] = value;
        counts[size++] = count;
      }
      offsets[cell + 1] = size;
    }
    table.fill(0);
    lists.length = 0;
    this.listed = 0;
    return { offsets, values: values.slice(0, size), counts: counts.slice(0, size) };
  }
}

const NONE: Tally = { values: new Float64Array(), counts: new Uint32Array() };

/** From pairs of a value and its count, in any order. */
function sorted(pairs: readonly number[]): Tally {
  const values = new Float64Array(pairs.length / 2);
  // Sorting bare numbers is far quicker than sorting pairs, so counts above 1 are set aside.
  const extra = new Map<number, number>();
  for (let i = 0; i < values.length; i++) {
    const [value, count] = [pairs[2 * i], pairs[2 * i + 1]];
    values[i] = value;
    if (count > 1) extra.set(value, (extra.get(value) ?? 0) + count - 1);
  }
  values.sort();
  const counts = new Uint32Array(values.length);
  let size = 0;
  for (const value of values) {
    if (size === 0 || value !== values[size - 1]) {
      counts[size] = extra.get(value) ?? 0;
      values[size++] = value;
    }
    counts[size - 1]++;
  }
  return { values: values.subarray(0, size), counts: counts.subarray(0, size) };
}

/** Counts one column of a table that has `width` numbers to a row. */
export function tallyOf(samples: Float64Array, width = 1, column = 0): Tally {
  const count = samples.length / width;
  const counter = new Counter(1, Math.min(1 << 16, 4 * count));
  counter.add(0, samples, column, count, width);
  return counter.take();
}

function mergeTallies(a: Tallies, b: Tallies): Tallies {
  const offsets = new Uint32Array(a.offsets.length);
  const values = new Float64Array(a.values.length + b.values.length);
  const counts = new Uint32Array(values.length);
  let [i, j, size] = [0, 0, 0];
  for (let cell = 1; cell < offsets.length; cell++) {
    while (i < a.offsets[cell] || j < b.offsets[cell]) {
      const takesA = i < a.offsets[cell] && !(j < b.offsets[cell] && b.values[j] < a.values[i]);
      const takesB = j < b.offsets[cell] && !(i < a.offsets[cell] && a.values[i] < b.values[j]);
      values[size] = takesA ? a.values[i] : b.values[j];
      counts[size++] = (takesA ? a.counts[i++] : 0) + (takesB ? b.counts[j++] : 0);
    }
    offsets[cell] = size;
  }
  return { offsets, values: values.subarray(0, size), counts: counts.subarray(0, size) };
}

/** Merges parts as they come, always those of like size, so that no value is copied many times. */
export class Merger {
  private readonly stack: Tallies[] = [];
  private readonly limit: number;

  /** `limit` is the most distinct values that it may hold. */
  constructor(limit = Infinity) {
    this.limit = limit;
  }

  add(part: Tallies): void {
    let top = part;
    while (
      this.stack.length > 0 &&
      this.stack[this.stack.length - 1].values.length <= 2 * top.values.length
    )
      top = mergeTallies(this.stack.pop() as Tallies, top);
    this.stack.push(top);
    if (this.stack[0].values.length <= this.limit) return;
    const message = `Exact bands by step need over ${grouped(this.limit)} distinct values here. Track fewer Pools, take fewer runs or steps, or do without the bands.`;
    throw new ProblemError({ code: "too-large", message });
  }

  /** At least one part must have come. */
  result(): Tallies {
    return this.stack.reduceRight(mergeTallies);
  }
}
