export const MISSING = -(2 ** 31);

/** What all the memos and tables on a catalog take up. */
export interface Usage {
  bytes: number;
}

const ENTRY = 3;

/**
 * A map from two words, the first never 0, to one. Each pair of pets has its own: a run of matches
 * then stays within a few megabytes, and waiting for memory is most of the cost of a look-up.
 */
export class Memo {
  private words: Int32Array;
  private bits = 4;
  private size = 0;
  private readonly usage: Usage;

  constructor(usage: Usage) {
    this.usage = usage;
    this.words = new Int32Array(ENTRY << this.bits);
    usage.bytes += this.words.byteLength;
  }

  /** Where the key is, or would go. */
  private find(a: number, b: number): number {
    const { words } = this;
    const mixed = Math.imul(a, 0x27d4eb2f) + Math.imul(b, 0x165667b1);
    let at = (Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> (32 - this.bits)) * ENTRY;
    while (words[at] !== 0 && (words[at] !== a || words[at + 1] !== b)) {
      at = at + ENTRY === words.length ? 0 : at + ENTRY;
    }
    return at;
  }

  get(a: number, b: number): number {
    const at = this.find(a, b);
    return this.words[at] === 0 ? MISSING : this.words[at + 2];
  }

  add(a: number, b: number, value: number): void {
    if (3 * ++this.size > 2 << this.bits) this.grow();
    this.put(a, b, value);
  }

  private put(a: number, b: number, value: number): void {
    const at = this.find(a, b);
    this.words[at] = a;
    this.words[at + 1] = b;
    this.words[at + 2] = value;
  }

  private grow(): void {
    const old = this.words;
    this.words = new Int32Array(ENTRY << ++this.bits);
    this.usage.bytes += old.byteLength;
    for (let at = 0; at < old.length; at += ENTRY) {
      if (old[at] !== 0) this.put(old[at], old[at + 1], old[at + 2]);
    }
  }
}
