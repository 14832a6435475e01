// Reasoning models put their thinking in the content, between tags such as <think> and </think>.
const NAMES = ["think", "thinking", "thought", "reasoning"];
const TAG = new RegExp(`<(/?)(?:${NAMES.join("|")})>`, "i");
const TAGS = NAMES.flatMap((name) => [`<${name}>`, `</${name}>`]);

/** Takes the thinking out of a reply that comes in chunks, however the chunks cut its tags. */
export class ThoughtFilter {
  /** The reply so far, without its thinking. */
  text = "";
  hasThought = false;
  isThinking = false;
  /** What may be the start of a tag. */
  private held = "";

  /** Gives the part of the chunk that can be shown now. */
  add(chunk: string): string {
    let rest = this.held + chunk;
    let shown = "";
    for (let tag = TAG.exec(rest); tag; tag = TAG.exec(rest)) {
      shown += this.keep(rest.slice(0, tag.index));
      rest = rest.slice(tag.index + tag[0].length);
      const isClosing = tag[1] === "/";
      // Some servers put the opening tag in the prompt, so everything before the closing tag is thinking.
      if (isClosing && !this.hasThought) this.text = shown = "";
      this.isThinking = !isClosing;
      this.hasThought = true;
    }
    const start = rest.lastIndexOf("<");
    const tail = start < 0 ? "" : rest.slice(start);
    this.held = TAGS.some((tag) => tag.startsWith(tail.toLowerCase())) ? tail : "";
    return shown + this.keep(rest.slice(0, rest.length - this.held.length));
  }

  /** Gives what was held back, now that no tag can complete it. */
  end(): string {
    const { held } = this;
    this.held = "";
    return this.keep(held);
  }

  private keep(piece: string): string {
    if (this.isThinking) return "";
    const kept = this.hasThought && this.text === "" ? piece.trimStart() : piece;
    this.text += kept;
    return kept;
  }
}

export function withoutThoughts(reply: string): string {
  const filter = new ThoughtFilter();
  filter.add(reply);
  filter.end();
  return filter.text;
}
