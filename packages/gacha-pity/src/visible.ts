import type { Row } from "@tickwork/documents";
import { Parser } from "htmlparser2";
import MarkdownIt from "markdown-it";

/** Elements whose text a reader does not see, or sees struck out. */
const UNSEEN = /^(script|style|template|noscript|head|iframe|dialog|s|del|strike)$/;
const HIDING =
  /display\s*:\s*none|visibility\s*:\s*(hidden|collapse)|(opacity|font-size)\s*:\s*0(?![.\d]*[1-9])/i;

/** The table rows that a reader of this Markdown sees, be they written with bars or in HTML. */
export function visibleRows(text: string): Row[] {
  const rows: { line: number; cells: string[] }[] = [];
  /** For each open element, whether it is hidden or lies in one that is. */
  const hidden: boolean[] = [];
  let [line, isInCell] = [1, false];
  const page = new Parser({
    onopentag(name, { style = "", ...attributes }) {
      const isHidden =
        hidden.at(-1) || UNSEEN.test(name) || "hidden" in attributes || HIDING.test(style);
      hidden.push(isHidden);
      if (isHidden) return;
      if (name === "tr") rows.push({ line, cells: [] });
      if (name === "td" || name === "th") isInCell = rows.at(-1)?.cells.push("") !== undefined;
    },
    ontext(words) {
      const cells = rows.at(-1)?.cells;
      if (cells && isInCell && !hidden.at(-1)) cells.push(`${cells.pop() ?? ""}${words}`);
    },
    onclosetag(name) {
      hidden.pop();
      if (name === "td" || name === "th") isInCell = false;
    },
  });
  const markdown = new MarkdownIt({ html: true });
  for (const token of markdown.parse(text, {})) {
    if (token.map) line = token.map[0] + 1;
    page.write(markdown.renderer.render([token], markdown.options, {}));
  }
  page.end();
  return rows.map(({ line, cells }) => ({ line, cells: cells.map((cell) => cell.trim()) }));
}
