import { Trap } from "./fault.ts";
import type { QvmImage } from "./image.ts";

/** A program's memory. It keeps the old value of each word written, so writes can be undone. */
export class QvmMemory {
  readonly size: number;
  /** @internal */
  readonly view: DataView;
  /** @internal 1 for each word written since `commit` or `undo`. */
  readonly marks: Uint8Array;
  /** @internal What the running call may still copy or fill. */
  copyBytesLeft = Number.POSITIVE_INFINITY;
  private readonly bytes: Uint8Array;
  private readonly words: Int32Array;
  /** Pairs of a word's index and its old value. The system maps its pages only as they fill. */
  private readonly journal: Int32Array;
  private journalLength = 0;

  /** @internal */
  constructor({ file, header, memoryBytes }: QvmImage) {
    this.size = memoryBytes;
    // A word at the last address runs past the end, and does not wrap.
    this.words = new Int32Array(Math.ceil(memoryBytes / 4) + 1);
    this.bytes = new Uint8Array(this.words.buffer);
    this.view = new DataView(this.words.buffer);
    this.marks = new Uint8Array(this.words.length);
    this.journal = new Int32Array(2 * this.words.length);
    const { dataOffset, dataLength, litLength } = header;
    this.bytes.set(file.subarray(dataOffset, dataOffset + dataLength + litLength));
  }

  /** Addresses are masked, as the program's own are. */
  readWord(address: number): number {
    return this.view.getInt32(address & (this.size - 1), true);
  }

  writeWord(address: number, value: number): void {
    this.touch(address & (this.size - 1), 4);
    this.view.setInt32(address & (this.size - 1), value, true);
  }

  writeByte(address: number, value: number): void {
    this.touch(address & (this.size - 1), 1);
    this.bytes[address & (this.size - 1)] = value;
  }

  /** The bytes from an address up to a NUL, or to the end of memory. */
  readString(address: number): Uint8Array {
    const start = address & (this.size - 1);
    const end = this.bytes.indexOf(0, start);
    return this.bytes.slice(start, end < 0 ? this.size : Math.min(end, this.size));
  }

  /** Blocks are not masked: one that leaves memory is a fault. Overlap acts as `memmove`. */
  copy(to: number, from: number, length: number): void {
    this.requireBlock(from, length);
    this.claim(to, length);
    this.bytes.copyWithin(to, from, from + length);
  }

  fill(to: number, value: number, length: number): void {
    this.claim(to, length);
    this.bytes.fill(value, to, to + length);
  }

  /** The address of each word written since `commit` or `undo`, even with the value it had. */
  written(): number[] {
    return Array.from({ length: this.journalLength / 2 }, (_, i) => 4 * this.journal[2 * i]);
  }

  /** Makes the present contents the ones that `undo` returns to. */
  commit(): void {
    for (let i = 0; i < this.journalLength; i += 2) this.marks[this.journal[i]] = 0;
    this.journalLength = 0;
  }

  /** Takes time by the words written, whatever the size of memory. */
  undo(): void {
    for (let i = 0; i < this.journalLength; i += 2)
      this.words[this.journal[i]] = this.journal[i + 1];
    this.commit();
  }

  /** @internal To be called before these bytes are written. */
  touch(address: number, length: number): void {
    const { marks, journal, words } = this;
    for (let word = address >> 2; word <= (address + length - 1) >> 2; word++) {
      if (marks[word] === 1) continue;
      marks[word] = 1;
      journal[this.journalLength++] = word;
      journal[this.journalLength++] = words[word];
    }
  }

  private claim(address: number, length: number): void {
    this.requireBlock(address, length);
    this.copyBytesLeft -= length;
    if (this.copyBytesLeft < 0)
      throw new Trap("copy-limit", "The call has copied or filled more bytes than its limit.");
    if (length > 0) this.touch(address, length);
  }

  private requireBlock(address: number, length: number): void {
    if ((address >>> 0) + (length >>> 0) < this.size) return;
    throw new Trap(
      "block-out-of-range",
      `A block of ${length >>> 0} bytes at address ${address >>> 0} does not fit in ${this.size} bytes of memory.`,
    );
  }
}
