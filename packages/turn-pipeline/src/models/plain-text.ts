/** Drops what could steer a terminal or reorder text. Line feeds and tabs stay. */
export function plainText(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}
