/** Chances over numbered states, of which few are held at once. */
export class Spread {
  readonly chances: Float64Array;
  /** The first `size` entries are the states held. */
  readonly held: Int32Array;
  size = 0;

  constructor(states: number) {
    this.chances = new Float64Array(states);
    this.held = new Int32Array(states);
  }

  add(state: number, chance: number): void {
    if (chance === 0) return;
    if (this.chances[state] === 0) this.held[this.size++] = state;
    this.chances[state] += chance;
  }

  /** Removes the last state held, whose chance the caller has read. */
  pop(): void {
    this.chances[this.held[--this.size]] = 0;
  }
}
