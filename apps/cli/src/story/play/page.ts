import stringWidth from "string-width";
import { type Line, printable, renderLine } from "../../shell/text.ts";

const WIDTH_MAX = 100;

/** The game's side of the terminal. All text is made printable, and prose wraps between words. */
export class Page {
  private readonly isMuted: boolean;
  private column = 0;
  /** The end of the prose so far, which may be half a word. */
  private held = "";

  constructor(isMuted: boolean) {
    this.isMuted = isMuted;
  }

  show(lines: readonly Line[]): void {
    for (const line of lines) {
      if (typeof line === "string" && !line.startsWith(" ")) this.flow(`${line}\n`);
      else this.write(`${renderLine(line, true)}\n`);
    }
  }

  /** Adds a chunk of prose. */
  flow(chunk: string): void {
    const pieces = (this.held + chunk)
      .replaceAll("\t", " ")
      .split(/(\n)|(?= )/)
      .filter(Boolean);
    this.held = pieces.at(-1) === "\n" ? "" : (pieces.pop() ?? "");
    const width = Math.min(
      process.stdout.columns || Infinity,
      process.stdout.isTTY ? WIDTH_MAX : Infinity,
    );
    // Text with no spaces, as Chinese is, would otherwise wait for the end of its paragraph.
    if (this.held.length > 40 && !/[\ud800-\udbff]$/.test(this.held)) {
      pieces.push(this.held);
      this.held = "";
    }
    let text = "";
    for (const piece of pieces) {
      let word = piece === "\n" ? piece : printable(piece);
      const size = width === Infinity ? word.length : stringWidth(word);
      if (word.startsWith(" ") && this.column + size >= width) word = `\n${word.slice(1)}`;
      this.column = word.startsWith("\n") ? Math.max(0, size - 1) : this.column + size;
      text += word;
    }
    this.write(text);
  }

  /** Ends the prose, if there is any under way. */
  endFlow(): void {
    if (this.column > 0 || this.held !== "") this.flow("\n");
  }

  private write(text: string): void {
    if (!this.isMuted && text !== "") process.stdout.write(text);
  }
}
