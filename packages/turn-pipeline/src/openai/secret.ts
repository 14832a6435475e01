const MASK = "[key]";

/** A shorter key is a placeholder, such as "none", and may well be a word of the story. */
const SECRET_LENGTH_MIN = 8;

/** Keeps the key out of whatever a server sends back. */
export class Secret {
  readonly #key: string | undefined;

  constructor(key: string | undefined) {
    this.#key = key !== undefined && key.length >= SECRET_LENGTH_MIN ? key : undefined;
  }

  mask(text: string): string {
    return this.#key === undefined ? text : text.replaceAll(this.#key, MASK);
  }

  /** Masks a stream, holding back any end of a chunk that may be the start of the key. */
  async *maskAll(chunks: AsyncIterable<string>): AsyncIterable<string> {
    const key = this.#key ?? "";
    let held = "";
    for await (const chunk of chunks) {
      const text = this.mask(held + chunk);
      let cut = Math.max(0, text.length - key.length);
      while (!key.startsWith(text.slice(cut))) cut++;
      held = text.slice(cut);
      if (cut > 0) yield text.slice(0, cut);
    }
    if (held !== "") yield held;
  }
}
