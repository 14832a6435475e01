// Loop Studio converts units in exact fractions, and rounds only the result.

export interface Fraction {
  readonly top: bigint;
  readonly bottom: bigint;
}

const DECIMAL = /^(-?\d+)(?:\.(\d+))?(?:e([-+]?\d{1,3}))?$/i;

/** The decimal as it is written. A number counts as its shortest text, so 0.1 is one tenth. */
export function fractionOf(decimal: string | number): Fraction | undefined {
  const [, whole, decimals = "", exponent = "0"] = DECIMAL.exec(String(decimal).trim()) ?? [];
  if (whole === undefined) return undefined;
  const shift = BigInt(Number(exponent) - decimals.length);
  const digits = BigInt(whole + decimals);
  return shift < 0
    ? { top: digits, bottom: 10n ** -shift }
    : { top: digits * 10n ** shift, bottom: 1n };
}

export const ratio = (top: number, bottom: number): Fraction => ({
  top: BigInt(top),
  bottom: BigInt(bottom),
});

export const times = (a: Fraction, b: Fraction): Fraction => ({
  top: a.top * b.top,
  bottom: a.bottom * b.bottom,
});

export const plus = (a: Fraction, b: Fraction): Fraction => ({
  top: a.top * b.bottom + b.top * a.bottom,
  bottom: a.bottom * b.bottom,
});

export const areEqual = (a: Fraction, b: Fraction): boolean =>
  a.top * b.bottom === b.top * a.bottom;

/** The nearest double. */
export function numberOfFraction({ top, bottom }: Fraction): number {
  // A tie between two doubles has under 1,100 decimals. The last 1 marks a value beyond a tie.
  const scaled = top * 10n ** 1100n;
  return Number(`${scaled / bottom}${scaled % bottom === 0n ? 0 : 1}e-1101`);
}

/** A number from 0 in digits alone, since a flow takes no exponent. */
export function decimalText(value: number): string {
  const { top, bottom } = fractionOf(value) as Fraction;
  const places = String(bottom).length - 1;
  const digits = String(top).padStart(places + 1, "0");
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}
