import type { Inflow } from "./spread.ts";

/** Where a state's values lie in the interpreter's memory. */
export interface Layout {
  readonly cells: Int32Array;
  /** Those of them that hold the counter. */
  readonly counting: readonly number[];
}

export interface State {
  readonly layout: Layout;
  readonly values: readonly number[];
  /** The ways in which it was reached. */
  inflows: Inflow[];
  /** Another state with the same hash. */
  readonly next?: State;
}

/** A counter that moves in fractions or great leaps does not suit a dense list. */
export class Sparse extends Error {}
const SHIFT_MAX = 2048;

/** Gathers states, and merges those that are equal in all that can still matter. */
export class States {
  readonly list: State[] = [];
  private readonly layout: Layout;
  private readonly byHash = new Map<number, State>();
  private readonly scratch: Float64Array;
  private readonly words: Int32Array;

  constructor(layout: Layout) {
    this.layout = layout;
    this.scratch = new Float64Array(layout.cells.length);
    this.words = new Int32Array(this.scratch.buffer);
  }

  /** Adds the state that the memory holds. Tells whether it is new. */
  add(memory: Float64Array, { spread, shift, probability }: Inflow, chance = 1): boolean {
    const { layout, scratch, words } = this;
    const { cells, counting } = layout;
    const count = counting.length > 0 ? memory[counting[0]] : 0;
    if (!Number.isInteger(count)) throw new Sparse();
    for (const cell of counting) memory[cell] -= count;
    for (let i = 0; i < cells.length; i++) scratch[i] = memory[cells[i]] + 0;
    let hash = 0;
    for (let i = 0; i < words.length; i++) {
      hash = Math.imul(hash ^ words[i], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    hash &= 0x3fffffff;

    const inflow = { spread, shift: shift + count, probability: probability * chance };
    const first = this.byHash.get(hash);
    for (let state = first; state; state = state.next) {
      if (!isEqual(state.values, scratch)) continue;
      if (Math.abs(state.inflows[0].shift - inflow.shift) > SHIFT_MAX) throw new Sparse();
      state.inflows.push(inflow);
      return false;
    }
    const values: number[] = [];
    for (let i = 0; i < scratch.length; i++) values.push(scratch[i]);
    const state = { layout, values, inflows: [inflow], next: first };
    this.byHash.set(hash, state);
    this.list.push(state);
    return true;
  }
}

function isEqual(a: readonly number[], b: Float64Array): boolean {
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

export function restore({ layout: { cells }, values }: State, memory: Float64Array): void {
  for (let i = 0; i < cells.length; i++) memory[cells[i]] = values[i];
}
