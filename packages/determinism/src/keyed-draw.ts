import { FNV32_PRIME, fnv32, fnv32Bytes } from "./fnv.ts";

/** One mulberry32 output from a hash, unsigned. */
export function scramble(hash: number): number {
  const a = (hash + 0x6d2b79f5) | 0;
  const b = Math.imul(a ^ (a >>> 15), a | 1);
  const c = b ^ (b + Math.imul(b ^ (b >>> 7), b | 61));
  return (c ^ (c >>> 14)) >>> 0;
}

/** A number in [0, 2^32) that depends on the key alone, so no draw can shift another. */
export function keyedDraw(key: string): number {
  return scramble(fnv32(key));
}

/** Continues an FNV-1a 32 hash over a whole number's decimal digits, without making a string. */
export function hashDigits(state: number, whole: number): number {
  if (!(whole < 10_000)) return hashManyDigits(state, whole);
  // Unrolled, so that the compiler inlines it and divides by constants.
  const n = whole | 0;
  let hash = state;
  if (n >= 1000) hash = Math.imul(hash ^ (48 + ((n / 1000) | 0)), FNV32_PRIME);
  if (n >= 100) hash = Math.imul(hash ^ (48 + (((n / 100) | 0) % 10)), FNV32_PRIME);
  if (n >= 10) hash = Math.imul(hash ^ (48 + (((n / 10) | 0) % 10)), FNV32_PRIME);
  return Math.imul(hash ^ (48 + (n % 10)), FNV32_PRIME);
}

function hashManyDigits(state: number, whole: number): number {
  if (!(whole <= 0xffffffff)) return fnv32(plainDecimal(whole), state) | 0;
  const head = Math.floor(whole / 10);
  return Math.imul(hashDigits(state, head) ^ (48 + whole - head * 10), FNV32_PRIME);
}

/** A whole number as keys spell it: `String` would switch to an exponent at 1e21. */
export function plainDecimal(whole: number): string {
  return Number.isFinite(whole) ? BigInt(whole).toString() : String(whole);
}

/** Continues a hash `h` over fixed text in one go: `imul(h & ~255, multiplier) + table[h & 255]`. */
export interface KeyTail {
  readonly multiplier: number;
  readonly table: Int32Array;
}

/** A byte's xor reaches only the low 8 bits of the state, so the rest is merely multiplied. */
export function keyTail(text: string): KeyTail {
  const bytes = new TextEncoder().encode(text);
  return {
    multiplier: bytes.reduce((power) => Math.imul(power, FNV32_PRIME), 1),
    table: new Int32Array(256).map((_, low) => fnv32Bytes(bytes, bytes.length, low)),
  };
}
