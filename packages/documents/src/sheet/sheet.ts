/** A row of a sheet that is not empty, with its cells trimmed. */
export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
  /** In a workbook, the value of each cell that is stored as a number. */
  readonly numbers?: readonly (number | undefined)[];
}

/** A CSV file, or one sheet of a workbook. */
export interface Sheet {
  /** What a problem calls it: `levels.csv` or `balance.xlsx#Levels`. */
  readonly file: string;
  /** Its name in the workbook. */
  readonly name?: string;
  readonly isHidden?: boolean;
  /** What separates the cells of a CSV file. */
  readonly separator?: string;
  readonly rows: readonly Row[];
}

/** A cell and its place. Lines and columns count from 1. */
export interface Cell {
  readonly text: string;
  /** Set where a workbook stores a number, which no locale can make ambiguous. */
  readonly number?: number;
  readonly line: number;
  readonly column: number;
}

export const SHEET_LIMITS = {
  /** Bytes of a file that is read whole. */
  size: 32 << 20,
  /** Bytes of a workbook once unpacked. */
  unpacked: 64 << 20,
  /** Of a file that is read whole, counting empty cells left of a filled one. */
  cells: 5_000_000,
  /** Characters in one row of CSV. */
  row: 4 << 20,
} as const;

export function cellAt({ line, cells, numbers }: Row, at: number): Cell {
  return { text: cells[at] ?? "", number: numbers?.[at], line, column: at + 1 };
}

/** Splits `balance.xlsx#Levels` into the file to open and the name of its sheet. */
export function splitSheetName(reference: string): { file: string; name?: string } {
  const [, file = reference, name] = /^(.*?\.xls[xm])#(.+)$/is.exec(reference) ?? [];
  return { file, name };
}

/** A name as people retype it: letter case, spaces, hyphens and underscores make no difference. */
export function foldName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");
}
