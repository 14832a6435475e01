// When all runs agree on an amount, the spread between them says nothing. This bounds what a run
// that was not drawn could add to it.
import type { Column } from "../sampling/sampler.ts";
import type { Reader } from "./reader.ts";

/**
 * For each sum, how much one unusual run could hold. That is 0 if luck cannot reach the amount. If the
 * amount varies in other rows, it is a usual run's total, and else the most that the model allows.
 * `columns` has each profile's, and `groups` the means of each group of runs.
 */
export function unseenAmounts(
  { rows, width }: Reader,
  columns: readonly (readonly Column[])[],
  groups: readonly Float64Array[],
): Float64Array {
  const amounts = new Float64Array(width);
  if (!rows) return amounts;
  for (let place = 0; place < rows.length; place++) {
    const sums = Array.from({ length: rows.count }, (_, row) => row * rows.length + place);
    const totals = groups.map((means) => sums.reduce((total, at) => total + means[at], 0));
    const [least, greatest] = [Math.min(...totals), Math.max(...totals)];
    const wholes = columns.map((each) => each[rows.wholeAt + place]);
    const most = Math.max(0, ...wholes.map((whole) => (whole?.isLucky ? whole.most : 0)));
    const amount = greatest - least > 1e-11 * greatest ? Math.min(most, greatest) : most;
    for (const at of sums) amounts[at] = amount;
  }
  return amounts;
}
