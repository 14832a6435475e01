// Numbers as results show them, in a terminal or on a page.

/** A number for reading: grouped thousands, and about `digits` significant digits. */
export function number(value: number, digits = 6): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return String(value);
  if (size !== 0 && (size >= 1e15 || size < 1e-6))
    return value.toExponential(digits - 1).replace(/\.?0+e/, "e");
  const rounded = size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits));
  return String(rounded).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** Never rounds to 0% or 100% what is not. */
export function percent(fraction: number, decimals = 2): string {
  const text = (100 * fraction).toFixed(decimals);
  const least = 10 ** -decimals;
  if (fraction > 0 && Number(text) === 0) return `<${least.toFixed(decimals)}%`;
  return fraction < 1 && Number(text) === 100 ? `>${(100 - least).toFixed(decimals)}%` : `${text}%`;
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}
