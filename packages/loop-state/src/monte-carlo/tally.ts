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

/**
 * Counts samples, none of them -0, and passes over NaN. Each cell has a window of whole numbers
 * around the first value that it saw, with a count for each. Any other value is listed.
 */
export class Counter {
  private readonly cells: number;
  private readonly slots: number;
  private readonly table: Uint32Array;
  /** By cell, the number that its first slot counts, or NaN. */
  private readonly starts: Float64Array;
  /** By cell, the listed values, in order, each with how often it came in a row. */
  private readonly lists: (number[] | undefined)[] = [];

  constructor(cells: number, slots: number) {
    this.cells = cells;
    this.slots = Math.max(1, Math.min(slots, Math.floor(SLOTS_MAX / Math.max(1, cells))));
    this.table = new Uint32Array(cells * this.slots);
    this.starts = new Float64Array(cells).fill(Number.NaN);
  }

  /** Adds `count` samples to a cell. They lie `stride` apart, from `at`. */
  add(cell: number, samples: Float64Array, at: number, count: number, stride = 1): void {
    const { slots, table, starts } = this;
    if (Number.isNaN(starts[cell])) starts[cell] = Math.max(0, (samples[at] | 0) - (slots >> 1));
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
    else list.push(value, count);
  }

  /** The counts so far. The Counter starts again from nothing. */
  take(): Tallies {
    const { cells, slots, table, starts, lists } = this;
    const tallies = Array.from({ length: cells }, (_, cell) => {
      for (let slot = 0; slot < slots; slot++)
        if (table[cell * slots + slot] > 0)
          this.list(cell, starts[cell] + slot, table[cell * slots + slot]);
      return sorted(lists[cell] ?? []);
    });
    table.fill(0);
    lists.length = 0;
    const offsets = new Uint32Array(cells + 1);
    for (const [cell, { values }] of tallies.entries())
      offsets[cell + 1] = offsets[cell] + values.length;
    const [values, counts] = [new Float64Array(offsets[cells]), new Uint32Array(offsets[cells])];
    for (const [cell, tally] of tallies.entries()) {
      values.set(tally.values, offsets[cell]);
      counts.set(tally.counts, offsets[cell]);
    }
    return { offsets, values, counts };
  }
}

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

  add(part: Tallies): void {
    let top = part;
    while (
      this.stack.length > 0 &&
      this.stack[this.stack.length - 1].values.length <= 2 * top.values.length
    )
      top = mergeTallies(this.stack.pop() as Tallies, top);
    this.stack.push(top);
  }

  /** At least this many of the values are distinct. */
  get size(): number {
    return this.stack[0]?.values.length ?? 0;
  }

  /** At least one part must have come. */
  result(): Tallies {
    return this.stack.reduceRight(mergeTallies);
  }
}
