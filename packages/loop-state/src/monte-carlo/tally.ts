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
const SLOTS_MAX = 1 << 21;

/**
 * Counts rows of samples, none of them NaN or -0. Each cell has a small table in which a value has
 * one possible slot, so nearby whole numbers never collide. A value whose slot is taken is listed.
 */
export class Counter {
  private readonly cells: number;
  private readonly slots: number;
  /** A value and its count, for each slot of each cell. */
  private readonly table: Float64Array;
  private listedCells = new Uint32Array(1024);
  private listedValues = new Float64Array(1024);
  private listed = 0;

  /** `slots` is a power of two. */
  constructor(cells: number, slots: number) {
    this.cells = cells;
    this.slots = slots;
    while (this.slots > 1 && cells * this.slots > SLOTS_MAX) this.slots /= 2;
    this.table = new Float64Array(2 * cells * this.slots);
  }

  /** Adds the row that starts at `at`. */
  add(samples: Float64Array, at: number): void {
    const { cells, slots, table } = this;
    for (let cell = 0; cell < cells; cell++) {
      const value = samples[at + cell];
      const slot = slotOf(value, cell, slots);
      if (table[slot] === value || table[slot + 1] === 0) {
        table[slot] = value;
        table[slot + 1]++;
      } else {
        this.list(cell, value);
      }
    }
  }

  private list(cell: number, value: number): void {
    if (this.listed === this.listedCells.length) {
      const [cells, values] = [this.listedCells, this.listedValues];
      this.listedCells = new Uint32Array(2 * this.listed);
      this.listedValues = new Float64Array(2 * this.listed);
      this.listedCells.set(cells);
      this.listedValues.set(values);
    }
    this.listedCells[this.listed] = cell;
    this.listedValues[this.listed++] = value;
  }

  /** The counts so far. The Counter starts again from nothing. */
  take(): Tallies {
    const { cells, slots, table, listedCells, listedValues, listed } = this;
    const ends = new Uint32Array(cells + 1);
    for (let i = 0; i < listed; i++) ends[listedCells[i] + 1]++;
    for (let cell = 0, slot = 0; cell < cells; cell++) {
      let filled = ends[cell];
      for (const end = slot + 2 * slots; slot < end; slot += 2) if (table[slot + 1] > 0) filled++;
      ends[cell + 1] += filled;
    }
    const values = new Float64Array(ends[cells]);
    for (let i = 0; i < listed; i++) values[ends[listedCells[i]]++] = listedValues[i];

    const counts = new Uint32Array(values.length);
    const offsets = new Uint32Array(cells + 1);
    for (let cell = 0, start = 0, size = 0; cell < cells; start = ends[cell++]) {
      for (let slot = 2 * cell * slots; slot < 2 * (cell + 1) * slots; slot += 2) {
        if (table[slot + 1] > 0) values[ends[cell]++] = table[slot];
      }
      if (ends[cell] - start > 1) values.subarray(start, ends[cell]).sort();
      for (let i = start; i < ends[cell]; i++) {
        const value = values[i];
        const slot = slotOf(value, cell, slots);
        if (i === start || value !== values[size - 1]) values[size++] = value;
        counts[size - 1] += table[slot] === value ? table[slot + 1] : 1;
      }
      offsets[cell + 1] = size;
    }
    table.fill(0);
    this.listed = 0;
    return {
      offsets,
      values: values.slice(0, offsets[cells]),
      counts: counts.slice(0, offsets[cells]),
    };
  }
}

function slotOf(value: number, cell: number, slots: number): number {
  const whole = value | 0;
  const hash = whole === value ? whole : (value * 40503.618) | 0;
  // Each cell starts at another slot, or the busy slots of all would compete for a few cache lines.
  return 2 * (cell * slots + ((hash + 12 * cell) & (slots - 1)));
}

/** Counts one column of a table that has `width` numbers to a row. */
export function tallyOf(samples: Float64Array, width = 1, column = 0): Tally {
  const counter = new Counter(1, samples.length < 1000 * width ? 64 : 1 << 14);
  for (let at = column; at < samples.length; at += width) counter.add(samples, at);
  return counter.take();
}

export function mergeTallies(a: Tallies, b: Tallies): Tallies {
  const offsets = new Uint32Array(a.offsets.length);
  const values = new Float64Array(a.values.length + b.values.length);
  const counts = new Uint32Array(values.length);
  let [i, j, size] = [0, 0, 0];
  for (let cell = 1; cell < offsets.length; cell++) {
    while (i < a.offsets[cell] || j < b.offsets[cell]) {
      const x = i < a.offsets[cell] ? a.values[i] : Infinity;
      const y = j < b.offsets[cell] ? b.values[j] : Infinity;
      values[size] = Math.min(x, y);
      counts[size++] = (x <= y ? a.counts[i++] : 0) + (y <= x ? b.counts[j++] : 0);
    }
    offsets[cell] = size;
  }
  return { offsets, values: values.subarray(0, size), counts: counts.subarray(0, size) };
}
