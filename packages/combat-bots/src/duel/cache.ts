export const MISSING = -(2 ** 31);

const BITS_FIRST = 10;
/** An entry is three words of key and one of value; a bucket of four is one cache line. */
const ENTRY = 4;
const BUCKET = 4 * ENTRY;

/** A bounded map from three words, the first never 0, to one. It may forget, but never errs. */
export class Cache {
  private words = new Int32Array(BUCKET << BITS_FIRST);
  private bits = BITS_FIRST;
  private size = 0;
  private readonly bitsMax: number;

  /** It grows to 2^bitsMax buckets of 64 bytes. */
  constructor(bitsMax: number) {
    this.bitsMax = bitsMax;
  }

  private bucketOf(a: number, b: number, c: number): number {
    const mixed = Math.imul(a, 0x27d4eb2f) + Math.imul(b, 0x165667b1) + Math.imul(c, 0x2c1b3c6d);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b | 0) >>> (32 - this.bits)) * BUCKET;
  }

  get(a: number, b: number, c: number): number {
    const { words } = this;
    const start = this.bucketOf(a, b, c);
    for (let at = start; at < start + BUCKET; at += ENTRY) {
      if (words[at + 1] === b && words[at + 2] === c && words[at] === a) return words[at + 3];
    }
    return MISSING;
  }

  set(a: number, b: number, c: number, value: number): void {
    if (this.size > 2 << this.bits && this.bits < this.bitsMax) this.grow();
    const { words } = this;
    const start = this.bucketOf(a, b, c);
    if (words[start + BUCKET - ENTRY] === 0) this.size++;
    // The oldest entry of a full bucket falls off its end.
    for (let at = start + BUCKET - 1; at >= start + ENTRY; at--) words[at] = words[at - ENTRY];
    words[start] = a;
    words[start + 1] = b;
    words[start + 2] = c;
    words[start + 3] = value;
  }

  private grow(): void {
    const old = this.words;
    this.words = new Int32Array(BUCKET << ++this.bits);
    this.size = 0;
    for (let at = 0; at < old.length; at += ENTRY) {
      if (old[at] !== 0) this.set(old[at], old[at + 1], old[at + 2], old[at + 3]);
    }
  }
}
