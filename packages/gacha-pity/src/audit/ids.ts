// A spreadsheet keeps 15 digits of a number, and often saves fewer. Ids are often longer.

const SCIENTIFIC = /^(\d)(?:[.,](\d+))?e\+(\d+)$/i;
const CUT_SHORT = /^\d{15}0+$/;

/** An id as it was before a spreadsheet rewrote it, or undefined if digits of it are surely lost. */
export function restoreId(cell: string, stored: number | undefined): string | undefined {
  if (stored !== undefined && stored >= 1e15) return undefined;
  const [, first, rest = "", exponent] = (cell.includes("+") && SCIENTIFIC.exec(cell)) || [];
  if (first === undefined) return cell;
  return rest.length === Number(exponent) && rest.length < 15 ? first + rest : undefined;
}

/** Whether an id ends as every id that was cut to 15 digits does. */
export function looksRounded(id: string): boolean {
  return id.length > 15 && CUT_SHORT.test(id);
}

/** An id as two numbers that sort as it does. One that is no number gets a hash, below 0. */
export function keyOf(id: string): [high: number, low: number] {
  let [high, low, at] = [0, 0, 0];
  for (; at < id.length; at++) {
    const digit = id.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) break;
    if (at < id.length - 9) high = 10 * high + digit;
    else low = 10 * low + digit;
  }
  if (at === id.length && at <= 24) return [high, low];
  [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < id.length; i++) {
    high = Math.imul(high ^ id.charCodeAt(i), 0x01000193);
    low = Math.imul(low ^ (low >>> 15) ^ id.charCodeAt(i), 0x85ebca6b);
  }
  return [-1 - (high >>> 0), low >>> 0];
}

export function idOf(high: number, low: number): string | undefined {
  return high < 0 ? undefined : high === 0 ? String(low) : `${high}${String(low).padStart(9, "0")}`;
}
