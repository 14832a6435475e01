// The usual slips of typing and pasting YAML, which the parser's own words do not name.

const LINE_LENGTH_MAX = 500;

/** Advice to end a syntax error with, if the text at `offset` shows a known slip. */
export function hintAt(source: string, offset: number): string {
  const start = source.lastIndexOf("\n", offset - 1) + 1;
  const [line] = source.slice(start, start + LINE_LENGTH_MAX).split(/\r?\n/);
  const upToFault = source.slice(start, offset + 2);
  if (line.startsWith("``")) return " Remove the lines of ``` that were pasted with it.";
  if (/[:-]\u00a0|^ *\u00a0/m.test(source.slice(Math.max(0, start - 200), offset + 2)))
    return " There is a no-break space near here, where a plain one is needed.";
  const sign = /[:,-]\s+([@>*%!`|])/.exec(upToFault)?.[1];
  if (sign) return ` A value that starts with ${sign} needs quotes.`;
  const previous = source.slice(Math.max(0, start - LINE_LENGTH_MAX), start).trimEnd();
  return mend(line.trim(), previous.slice(previous.lastIndexOf("\n") + 1).trim()) ?? "";
}

const quoted = (text: string): string =>
  text.includes('"') ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;

function mend(line: string, previous: string): string | undefined {
  const braces = /^([^{]*)\{(.*)\}\s*(#.*)?$/.exec(line);
  if (braces?.[2].includes("[")) {
    const mended = `${braces[1]}{ ${quotedInside(braces[2].trim())} }`;
    return ` Inside { }, text with brackets needs quotes. Write: ${mended}`;
  }
  const afterQuote = /^((?:- )?(?:[^"':]+: )?)((?:"[^"]*"|'[^']*')\s*[^\s:#].*)$/.exec(line);
  if (afterQuote)
    return ` A value that starts with a quote needs quotes around all of it. Write: ${afterQuote[1]}${quoted(afterQuote[2])}`;
  const twoKeys = /^((?:- )?[^:]+:) +([^:{["']+: .*)$/.exec(line);
  if (twoKeys)
    return ` A line has room for one ":". End the line after ${quoted(twoKeys[1])}, and write under it, further in: - ${twoKeys[2]}`;
  if (!line.startsWith("-") && (previous.startsWith("- ") || /^else\b/.test(line)))
    return ` If this is an item of the list above, it needs its dash. Write: - ${line}`;
  return undefined;
}

/** The entries of a `{ }`, with quotes around each key and value that has a bracket. */
function quotedInside(entries: string): string {
  const parts: string[] = [];
  let [depth, from] = [0, 0];
  for (let at = 0; at <= entries.length; at++) {
    depth +=
      Number("([{".includes(entries[at] ?? "-")) - Number(")]}".includes(entries[at] ?? "-"));
    if (at < entries.length && (depth > 0 || !/^(,|: )/.test(entries.slice(at, at + 2)))) continue;
    const text = entries.slice(from, at).trim();
    const inner = /^\{(.*)\}$/.exec(text)?.[1].trim();
    const needsQuotes = /^[^["'].*[[,]/.test(text);
    parts.push(inner ? `{ ${quotedInside(inner)} }` : needsQuotes ? quoted(text) : text);
    if (at < entries.length) parts.push(`${entries[at]} `);
    from = at + 1;
  }
  return parts.join("");
}
