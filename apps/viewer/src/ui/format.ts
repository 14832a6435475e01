const formats = new Map<number, Intl.NumberFormat>();

/** About `digits` significant digits, and every whole digit, as the CLI shows a number. */
export function number(value: number, digits = 6): string {
  if (value === Infinity) return "never";
  if (value !== 0 && (Math.abs(value) >= 1e15 || Math.abs(value) < 1e-6))
    return value.toExponential(2);
  const format =
    formats.get(digits) ??
    new Intl.NumberFormat("en-US", {
      maximumSignificantDigits: digits,
      maximumFractionDigits: 0,
      roundingPriority: "morePrecision",
    });
  formats.set(digits, format);
  return format.format(value + 0);
}

export function signed(value: number, digits?: number): string {
  return (value > 0 ? "+" : "") + number(value, digits);
}

/** Never rounds to 0% or 100% what is not. */
export function percent(fraction: number, decimals = 2): string {
  const [least, hundreds] = [10 ** -decimals, 100 * fraction];
  if (hundreds > 0 && hundreds < least / 2) return `<${least.toFixed(decimals)}%`;
  if (fraction < 1 - 1e-12 && hundreds >= 100 - least / 2)
    return `>${(100 - least).toFixed(decimals)}%`;
  return `${hundreds.toFixed(decimals)}%`;
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}
