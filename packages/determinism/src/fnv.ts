export const FNV32_BASIS: number = 0x811c9dc5 | 0;
export const FNV32_PRIME: number = 0x01000193;

// Made on first use, so that the package loads in a bare JavaScript context, which has none.
let encoder: InstanceType<typeof TextEncoder> | undefined;
// Reused, because allocating bytes costs more than hashing a short text.
const scratch = new Uint8Array(3 * 4096);

function roomFor(text: string): Uint8Array {
  return 3 * text.length <= scratch.length ? scratch : new Uint8Array(3 * text.length);
}

function encodeInto(text: string, bytes: Uint8Array): number {
  encoder ??= new TextEncoder();
  return encoder.encodeInto(text, bytes).written;
}

/** FNV-1a 32 of the text's UTF-8 bytes, unsigned. `state` continues an earlier hash. */
export function fnv32(text: string, state: number = FNV32_BASIS): number {
  const bytes = roomFor(text);
  return fnv32Bytes(bytes, encodeInto(text, bytes), state) >>> 0;
}

export function fnv32Bytes(bytes: Uint8Array, length: number, state: number): number {
  let hash = state;
  for (let i = 0; i < length; i++) hash = Math.imul(hash ^ bytes[i], FNV32_PRIME);
  return hash;
}

/** FNV-1a 64 of the text's UTF-8 bytes, as its high and low words. */
export function fnv64Words(text: string): [high: number, low: number] {
  const bytes = roomFor(text);
  const written = encodeInto(text, bytes);
  let high = 0xcbf29ce4 | 0;
  let low = 0x84222325 | 0;
  for (let i = 0; i < written; i++) {
    low ^= bytes[i];
    // The prime is 2^40 + 0x1b3.
    high = (Math.imul(high, 0x1b3) + (low << 8) + multiplyHigh(low, 0x1b3)) | 0;
    low = Math.imul(low, 0x1b3);
  }
  return [high, low];
}

const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function hexWord(word: number): string {
  const byte = (shift: number): string => HEX_BYTES[(word >>> shift) & 255];
  return byte(24) + byte(16) + byte(8) + byte(0);
}

/** FNV-1a 64 of the text's UTF-8 bytes, as 16 hex digits. Quick, and no defence against forgery. */
export function fnv64(text: string): string {
  const [high, low] = fnv64Words(text);
  return hexWord(high) + hexWord(low);
}

/** The high word of the unsigned product of two 32-bit words. */
function multiplyHigh(a: number, b: number): number {
  const a0 = a & 0xffff;
  const a1 = a >>> 16;
  const b0 = b & 0xffff;
  const b1 = b >>> 16;
  const first = (Math.imul(a1, b0) + (Math.imul(a0, b0) >>> 16)) | 0;
  const second = (Math.imul(a0, b1) + (first & 0xffff)) | 0;
  return (Math.imul(a1, b1) + (first >>> 16) + (second >>> 16)) | 0;
}
