const SEPARATORS = ["\t", ";", "|", ","];

/** The separator that gives the most lines of a file's start the same number of cells. */
export function separatorOf(start: string): string {
  const declared = /^\uFEFF?"?sep=(.)/i.exec(start)?.[1];
  if (declared) return declared;
  const lines = start.replace(/"[^"]*"/g, "").split(/\r\n?|\n/, 200);
  const scores = SEPARATORS.map((separator) => {
    const widths = new Map<number, number>();
    for (const line of lines) {
      const width = line.split(separator).length;
      if (width > 1) widths.set(width, (widths.get(width) ?? 0) + 1);
    }
    return Math.max(0, ...widths.values());
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))];
}
