import type { Run } from "./plan.ts";

/** The counts of one run. */
export interface RunTally {
  readonly kind: Run["kind"];
  readonly level: number;
  readonly matches: number;
  /** In a level run, from the side of the higher level. */
  wins: number;
  losses: number;
  slot0Wins: number;
  coreKills: number;
}

/** In a watched match each side shares 1,000 points among its moves, by how much each did. */
export interface MoveTally {
  readonly id: string;
  /** By loadout. Whole numbers, so that the sums do not depend on how the work was cut. */
  readonly points: number[];
}

export interface EngineTally {
  readonly name: string;
  readonly version: string | null;
  /** The field's teams or decks. */
  readonly loadouts: readonly (readonly string[])[];
  /** `wins[i][j]` is how often loadout i beat j in the field run. */
  readonly wins: number[][];
  readonly runs: RunTally[];
  /** In the order of their ids. */
  readonly moves: readonly MoveTally[];
}

/** All that the gates counted, as plain JSON. */
export interface Tallies {
  readonly catalogHash: string;
  readonly configHash: string;
  readonly matchesPerPair: number;
  readonly engines: readonly EngineTally[];
}
