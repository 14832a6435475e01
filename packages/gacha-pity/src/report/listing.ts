/** A table in words, for a terminal or a page to draw. What matters most comes first in a row. */
export interface Listing {
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** The columns of text. The others hold numbers. */
  readonly left: readonly number[];
  /** Sentences for below the table, such as what it leaves out. */
  readonly notes: readonly string[];
}

/** A listing with a bar for each row. */
export interface Histogram extends Listing {
  readonly chances: readonly number[];
}

export const NO_VALUE = "-";
