// A disclosure as Markdown or as a sheet, and the check of one that was published.
import { foldName, isNumberCell, numberReader, type Row } from "@tickwork/documents";
import type { Disclosure, Statement } from "./disclose.ts";
import { visibleRows } from "./visible.ts";

const TABLES = {
  tiers: { title: "Rates by tier", subject: "" },
  items: { title: "Rates by item", subject: "Item" },
  pulls: { title: "Rates by pull", subject: "Pull since the tier's last hit" },
  rules: { title: "Guarantees and limits", subject: "Rule" },
} as const;

const COLUMNS = {
  tier: "Tier",
  subject: "Subject",
  rate: "Rate",
  consolidated: "Consolidated rate",
  inBatches: "Consolidated rate in batches",
} as const;

/** The header and rows, with only the columns that some statement fills. */
function gridOf(statements: readonly Statement[], subject: string): string[][] {
  const keys = (Object.keys(COLUMNS) as (keyof typeof COLUMNS)[]).filter((key) =>
    statements.some((statement) => statement[key] !== undefined),
  );
  return [
    keys.map((key) => (key === "subject" ? subject : COLUMNS[key])),
    ...statements.map((statement) => keys.map((key) => statement[key] ?? "")),
  ];
}

function tablesOf({ statements }: Disclosure): { title: string; grid: string[][] }[] {
  return Object.entries(TABLES).flatMap(([table, { title, subject }]) => {
    const own = statements.filter((statement) => statement.table === table);
    return own.length > 0 ? { title, grid: gridOf(own, subject) } : [];
  });
}

/** One table for a spreadsheet: the header, then a row for each statement. */
export function disclosureSheet({ statements }: Disclosure): string[][] {
  return gridOf(statements, COLUMNS.subject).map((row, i) => [
    statements[i - 1]?.table ?? "Table",
    ...row,
  ]);
}

export function disclosureMarkdown(disclosure: Disclosure): string {
  const text = (cell: string): string =>
    cell.replace(/[\\|`*_~[\]<>&#$]/g, "\\$&").replace(/\p{Cc}+/gu, " ");
  const tables = tablesOf(disclosure).map(({ title, grid }) => {
    const [header, ...rows] = grid.map((row) => `| ${row.map(text).join(" | ")} |`);
    return [`## ${title}`, "", header, `|${" --- |".repeat(grid[0].length)}`, ...rows].join("\n");
  });
  const note =
    "A consolidated rate is the long-run share of pulls, with repeating guarantees included.";
  return `${[`# ${text(disclosure.name)}`, note, ...tables].join("\n\n")}\n`;
}

export interface Staleness {
  readonly stale: boolean;
  /** Rows that the banner gives and the publication lacks. */
  readonly missing: readonly (readonly string[])[];
  /** Published rows that the banner does not give. */
  readonly wrong: readonly Row[];
}

/**
 * Compares what Markdown text shows, or the rows of a sheet, with the disclosure. Prose, spacing, the order of
 * rows and the spelling of numbers make no difference.
 */
export function compareDisclosure(
  disclosure: Disclosure,
  published: string | readonly Row[],
): Staleness {
  const isMarkdown = typeof published === "string";
  const expected = isMarkdown
    ? tablesOf(disclosure).flatMap(({ grid }) => grid)
    : disclosureSheet(disclosure);
  const rows = (isMarkdown ? visibleRows(published) : inOrder(published, expected[0])).filter(
    ({ cells }) => cells.filter(Boolean).length > 1,
  );
  const expectedKeys = new Set(expected.map(keyOf));
  const publishedKeys = new Set(rows.map(({ cells }) => keyOf(cells)));
  const missing = expected.filter((cells) => !publishedKeys.has(keyOf(cells)));
  const wrong = rows.filter(({ cells }) => !expectedKeys.has(keyOf(cells)));
  return { stale: missing.length + wrong.length > 0, missing, wrong };
}

/** A sheet's rows with its columns in the order of `header`. Other columns count only for their rates. */
function inOrder(rows: readonly Row[], header: readonly string[]): readonly Row[] {
  const placesIn = ({ cells }: Row): number[] =>
    header.map((name) => cells.map(foldName).indexOf(foldName(name)));
  const places = rows
    .slice(0, 50)
    .map(placesIn)
    .find((each) => !each.includes(-1));
  if (!places) return rows;
  return rows.map(({ line, cells }) => ({
    line,
    cells: [
      ...places.map((at) => cells[at] ?? ""),
      ...cells.filter(
        (cell, at) => !places.includes(at) && cell.includes("%") && isNumberCell(cell),
      ),
    ],
  }));
}

function keyOf(cells: readonly string[]): string {
  const keys = cells.filter(Boolean).map((cell) => {
    const number = numberReader([], cell.includes(",") ? "," : ".")(cell);
    if (typeof number === "number") return number;
    return cell
      .replace(/^'/, "")
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim()
      .normalize()
      .toLowerCase();
  });
  return JSON.stringify(keys);
}
