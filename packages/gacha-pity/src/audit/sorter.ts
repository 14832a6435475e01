// A merge sort of fixed-size records that holds only a block of them in memory.

/** Somewhere to keep numbers, such as a temporary file. Places count numbers, not bytes. */
export interface Shelf {
  write(place: number, numbers: Float64Array): void;
  read(place: number, into: Float64Array): void;
}

export type Compare = (a: Float64Array, i: number, b: Float64Array, j: number) => number;

export const FIELDS = 8;
const BLOCK = FIELDS << 16;
const WINDOW_MIN = FIELDS << 8;

/** A shelf for logs that fit in memory. A sorter writes whole blocks, and reads within one. */
export function memoryShelf(): Shelf {
  const blocks: Float64Array[] = [];
  return {
    write: (place, numbers) => {
      blocks[place / BLOCK] = numbers.slice();
    },
    read: (place, into) =>
      into.set(
        blocks[Math.floor(place / BLOCK)].subarray(place % BLOCK, (place % BLOCK) + into.length),
      ),
  };
}

/** A sorted block, seen through a window. */
interface Run {
  window: Float64Array;
  at: number;
  next: number;
  readonly end: number;
}

export class Sorter {
  private readonly shelf: Shelf;
  /** The last block, which never goes to the shelf. */
  private filling = new Float64Array(WINDOW_MIN);
  private size = 0;
  private blocks = 0;
  private sortedBy?: Compare;

  /** `sortedBy` promises that records will be added in that order. */
  constructor(shelf: Shelf, sortedBy?: Compare) {
    this.sortedBy = sortedBy;
    this.shelf = shelf;
  }

  add(from: ArrayLike<number>, at = 0): void {
    if (this.size === BLOCK) {
      this.shelf.write(BLOCK * this.blocks++, this.filling);
      this.size = 0;
    } else if (this.size === this.filling.length) {
      const small = this.filling;
      this.filling = new Float64Array(4 * small.length);
      this.filling.set(small);
    }
    for (let field = 0; field < FIELDS; field++) this.filling[this.size++] = from[at + field];
  }

  /** Changes each record in place. */
  update(change: (records: Float64Array, at: number) => void): void {
    this.eachBlock((block) => {
      for (let at = 0; at < block.length; at += FIELDS) change(block, at);
    });
    this.sortedBy = undefined;
  }

  forEach(compare: Compare, visit: (records: Float64Array, at: number) => void): void {
    if (compare !== this.sortedBy) this.sortBlocks(compare);
    const size = Math.max(
      WINDOW_MIN,
      FIELDS * Math.floor(BLOCK / FIELDS / Math.max(1, this.blocks)),
    );
    const heap = Array.from({ length: this.blocks }, (_, i): Run => {
      const run = { window: new Float64Array(size), at: 0, next: BLOCK * i, end: BLOCK * (i + 1) };
      this.slide(run);
      return run;
    });
    if (this.size > 0)
      heap.push({ window: this.filling.subarray(0, this.size), at: 0, next: 0, end: 0 });
    const order = (a: Run, b: Run): number => compare(a.window, a.at, b.window, b.at);
    for (heap.sort(order); heap.length > 0; ) {
      const run = heap[0];
      visit(run.window, run.at);
      run.at += FIELDS;
      if (run.at === run.window.length && !this.slide(run)) {
        const last = heap.pop() as Run;
        if (last !== run) heap[0] = last;
      }
      for (let at = 0, child = 1; child < heap.length; at = child, child = 2 * at + 1) {
        if (child + 1 < heap.length && order(heap[child + 1], heap[child]) < 0) child++;
        if (order(heap[at], heap[child]) <= 0) break;
        [heap[at], heap[child]] = [heap[child], heap[at]];
      }
    }
  }

  private slide(run: Run): boolean {
    if (run.next === run.end) return false;
    run.window = run.window.subarray(0, run.end - run.next);
    this.shelf.read(run.next, run.window);
    run.next += run.window.length;
    run.at = 0;
    return true;
  }

  private sortBlocks(compare: Compare): void {
    const spare = new Float64Array(this.filling.length);
    this.eachBlock((block) => {
      const places: number[] = [];
      for (let at = 0; at < block.length; at += FIELDS) places.push(at);
      spare.set(block);
      places.sort((i, j) => compare(spare, i, spare, j));
      for (let i = 0, at = 0; i < places.length; i++)
        for (let field = 0; field < FIELDS; field++) block[at++] = spare[places[i] + field];
    });
    this.sortedBy = compare;
  }

  private eachBlock(change: (block: Float64Array) => void): void {
    const stored = new Float64Array(this.blocks > 0 ? BLOCK : 0);
    for (let place = 0; place < BLOCK * this.blocks; place += BLOCK) {
      this.shelf.read(place, stored);
      change(stored);
      this.shelf.write(place, stored);
    }
    change(this.filling.subarray(0, this.size));
  }
}
