// A player's lines, typed or piped.
import { createInterface, type Interface } from "node:readline";

export class Terminal {
  /** Ctrl-C ended the lines. */
  isInterrupted = false;
  readonly isLive = process.stdin.isTTY === true;
  private readonly reader: Interface;
  private readonly lines: AsyncIterator<string>;

  /** Ctrl-C first tries `cancel`, which says whether it had something to stop. */
  constructor(output: NodeJS.WriteStream, cancel?: () => boolean) {
    this.reader = createInterface({
      input: process.stdin,
      output: this.isLive ? output : undefined,
      crlfDelay: Infinity,
    });
    this.reader.on("SIGINT", () => {
      if (cancel?.()) return;
      this.isInterrupted = true;
      this.reader.close();
    });
    this.lines = this.reader[Symbol.asyncIterator]();
  }

  prompt(): void {
    if (this.isLive) this.reader.prompt();
  }

  /** The next line, trimmed, with a comment as an empty one. Null at the end. */
  async next(): Promise<string | null> {
    const { done, value } = await this.lines.next();
    if (done) return null;
    const line = value.trim();
    return line.startsWith("#") ? "" : line;
  }

  close(): void {
    this.reader.close();
    process.stdin.destroy();
  }
}
