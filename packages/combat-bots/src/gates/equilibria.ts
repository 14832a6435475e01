/** `A[i][j]` is i's wins less its losses against j. */
export type Matrix = readonly (readonly number[])[];

export function marginsOf(wins: Matrix): number[][] {
  return wins.map((row, i) => row.map((won, j) => won - wins[j][i]));
}

/** The first loadout, or else the first pair, that carries an equilibrium alone. */
export function smallEquilibrium(margins: Matrix): number[] | null {
  const single = margins.findIndex((row) => row.every((margin) => margin >= 0));
  if (single >= 0) return [single];
  for (let i = 0; i < margins.length; i++) {
    for (let j = i + 1; j < margins.length; j++) {
      if (someMixHolds(margins[i], margins[j])) return [i, j];
    }
  }
  return null;
}

/** Whether some x in [0, 1] makes `x*a + (1-x)*b` at least 0 everywhere. Bounds are fractions. */
function someMixHolds(a: readonly number[], b: readonly number[]): boolean {
  let [low, lowOver, high, highOver] = [0, 1, 1, 1];
  for (let k = 0; k < a.length; k++) {
    const slope = a[k] - b[k];
    if (a[k] < 0 && b[k] < 0) return false;
    if (b[k] < 0 && -b[k] * lowOver > low * slope) [low, lowOver] = [-b[k], slope];
    if (a[k] < 0 && b[k] * highOver < high * -slope) [high, highOver] = [b[k], -slope];
    if (low * highOver > high * lowOver) return false;
  }
  return true;
}
