const floats = new Float32Array(1);
const words = new Uint32Array(floats.buffer);

/** The bits of the nearest binary32, unsigned. Every NaN gives 0x7fc00000. */
export function floatToBits(value: number): number {
  floats[0] = value;
  return Number.isNaN(value) ? 0x7fc00000 : words[0];
}

export function floatFromBits(bits: number): number {
  words[0] = bits;
  return floats[0];
}

/** `0x43960000` for 300. */
export function floatToHex(value: number): string {
  return `0x${floatToBits(value).toString(16).padStart(8, "0")}`;
}

/** The fewest digits that name this binary32. */
export function floatText(value: number): string {
  const short = [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits)));
  return String(short.find((each) => floatToBits(each) === floatToBits(value)));
}
