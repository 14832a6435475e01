// The exact half of the Nash proof. Weights are whole numbers: a probability vector, scaled up.
import type { Matrix } from "../gates/equilibria.ts";

/**
 * The Nash support, if these weights prove it: for each j, exactly one of `p[j]` and `(pA)[j]` is
 * positive and the other is 0. A loadout that loses to one equilibrium is in none.
 */
export function provenSupport(margins: Matrix, weights: readonly bigint[]): number[] | null {
  const support = [...weights.keys()].filter((i) => weights[i] !== 0n);
  const holds = weights.every((weight, j) => {
    const payoff = support.reduce((sum, i) => sum + weights[i] * BigInt(margins[i][j]), 0n);
    return weight === 0n ? payoff > 0n : weight > 0n && payoff === 0n;
  });
  return holds ? support : null;
}

/** A step of fraction-free elimination (Bareiss, 1968). Each division by the last pivot is exact. */
function eliminate(row: bigint[], pivotRow: readonly bigint[], column: number, last: bigint): void {
  const pivot = pivotRow[column];
  const factor = row[column];
  for (let k = 0; k < row.length; k++) {
    if (row[k] !== 0n || pivotRow[k] !== 0n)
      row[k] = (row[k] * pivot - factor * pivotRow[k]) / last;
  }
}

const GUESS_SCALE = 2 ** 52;

/** Exact weights near a floating-point equilibrium, that break even against all of its support. */
export function sharpen(margins: Matrix, guess: readonly number[]): bigint[] {
  const payoff = (j: number): number => guess.reduce((sum, p, i) => sum + p * margins[i][j], 0);
  const support = [...guess.keys()].filter((j) => guess[j] > payoff(j));
  const rows = support.map((j) => support.map((i) => BigInt(margins[i][j])));

  const pivots: number[] = [];
  let last = 1n;
  for (let column = 0; column < support.length; column++) {
    const top = pivots.length;
    const found = rows.findIndex((row, r) => r >= top && row[column] !== 0n);
    if (found < 0) continue;
    [rows[top], rows[found]] = [rows[found], rows[top]];
    for (const row of rows.slice(top + 1)) eliminate(row, rows[top], column, last);
    last = rows[top][column];
    pivots.push(column);
  }

  // Free weights keep the guess. Scaled by the determinant, they make the others whole too.
  const scale = last < 0n ? -last : last;
  const solved = support.map((i) => BigInt(Math.round(guess[i] * GUESS_SCALE)) * scale);
  for (let r = pivots.length - 1; r >= 0; r--) {
    const column = pivots[r];
    solved[column] = 0n;
    solved[column] =
      -rows[r].reduce((sum, entry, k) => sum + entry * solved[k], 0n) / rows[r][column];
  }
  const weights = guess.map(() => 0n);
  for (const [k, i] of support.entries()) weights[i] = solved[k];
  return weights;
}

/**
 * Maximises t subject to `pA >= 0`, `p + pA >= t` and `sum p <= 1`, by the simplex method on whole
 * numbers. Slow, but it finds weights too small for a double to tell from 0.
 */
export function solveExactly(margins: Matrix): bigint[] {
  const n = margins.length;
  const bound = n + 1;
  // Each row is the coefficients of p and t, then the bound. The last row is the objective.
  const rows = [
    ...margins.map((row) => [...row, 0, 0]),
    ...margins.map((row, j) => [...row.map((margin, i) => margin - Number(i === j)), 1, 0]),
    [...margins.map(() => 1), 0, 1],
    [...margins.map(() => 0), -1, 0],
  ].map((row) => row.map(BigInt));
  const objective = rows[rows.length - 1];
  const outside = Array.from({ length: n + 1 }, (_, variable) => variable);
  const basis = rows.slice(0, -1).map((_, r) => n + 1 + r);

  for (let last = 1n; ; ) {
    // Bland's rule: the lowest variable enters, and leaves among ties. It cannot cycle.
    const improving = outside.filter((_, k) => objective[k] < 0n);
    if (improving.length === 0) break;
    const column = outside.indexOf(Math.min(...improving));
    let top = -1;
    for (let r = 0; r < basis.length; r++) {
      if (rows[r][column] <= 0n) continue;
      const gap =
        top < 0 ? -1n : rows[r][bound] * rows[top][column] - rows[top][bound] * rows[r][column];
      if (gap < 0n || (gap === 0n && basis[r] < basis[top])) top = r;
    }
    for (const row of rows) {
      if (row === rows[top]) continue;
      const factor = row[column];
      eliminate(row, rows[top], column, last);
      row[column] = -factor;
    }
    [rows[top][column], last] = [last, rows[top][column]];
    [basis[top], outside[column]] = [outside[column], basis[top]];
  }
  return margins.map((_, i) => rows[basis.indexOf(i)]?.[bound] ?? 0n);
}
