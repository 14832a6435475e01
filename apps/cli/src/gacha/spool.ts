import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LoggedPull } from "@tickwork/gacha-pity";

const FIELDS = 3;
const BLOCK_PULLS = 1 << 16;

/** A log's pulls on disk, so that one of any length can be gone through in either direction. */
export class Spool {
  private readonly folder = mkdtempSync(join(tmpdir(), "tickwork-"));
  private readonly descriptor = openSync(join(this.folder, "pulls"), "w+");
  private readonly filling = new Uint32Array(FIELDS * BLOCK_PULLS);
  private size = 0;
  private blocks = 0;

  add({ line, player, item }: LoggedPull): void {
    this.filling[this.size++] = line;
    this.filling[this.size++] = player;
    this.filling[this.size++] = item;
    if (this.size < this.filling.length) return;
    writeFileSync(this.descriptor, this.filling);
    this.size = 0;
    this.blocks++;
  }

  forEach(backwards: boolean, visit: (pull: LoggedPull) => void): void {
    const stored = new Uint32Array(this.filling.length);
    for (let i = 0; i <= this.blocks; i++) {
      const block = backwards ? this.blocks - i : i;
      if (block < this.blocks)
        readSync(this.descriptor, stored, 0, stored.byteLength, block * stored.byteLength);
      const words = block < this.blocks ? stored : this.filling.subarray(0, this.size);
      for (let j = 0; j < words.length; j += FIELDS) {
        const at = backwards ? words.length - FIELDS - j : j;
        visit({ line: words[at], player: words[at + 1], item: words[at + 2] });
      }
    }
  }

  close(): void {
    closeSync(this.descriptor);
    rmSync(this.folder, { recursive: true });
  }
}
