import { type Sheet, splitSheetName } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import { asObject } from "@tickwork/loop-state/editing";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { number } from "../../ui/format.ts";
import { messageOf } from "../../ui/serve.ts";
import { type Item, modelIn } from "../edit/items.ts";
import {
  editSheet,
  editTable,
  type GridEdit,
  gridOf,
  markOf,
  pasteAt,
  pasted,
} from "../edit/tables.ts";
import { useWorkspace } from "../files/context.ts";
import { base64OfText, bytesFrom, textFrom } from "../files/server.ts";

const ROWS_AT_FIRST = 100;
const COLUMNS_MAX = 60;

function sheetOf(reference: string, content = ""): Sheet | string {
  try {
    const sheet = readSheet(reference, bytesFrom(content));
    return content === "" && /\.tsv$/i.test(reference) ? { ...sheet, separator: "\t" } : sheet;
  } catch (error) {
    return messageOf(error);
  }
}

/** Enter and the arrows go up and down, as in a spreadsheet. */
function step({ key, currentTarget }: KeyboardEvent<HTMLInputElement>, column: number): void {
  const row = currentTarget.closest("tr");
  const to =
    key === "ArrowUp"
      ? row?.previousElementSibling
      : ["ArrowDown", "Enter"].includes(key) && row?.nextElementSibling;
  if (to) to.querySelectorAll("input")[column]?.focus();
  else if (key === "Enter") currentTarget.blur();
}

export function TableGrid({
  item: { id, path, value },
  onClose,
}: {
  item: Item;
  onClose: () => void;
}): ReactNode {
  const workspace = useWorkspace();
  const [most, setMost] = useState(ROWS_AT_FIRST);
  const reference = typeof value === "string" ? value : undefined;
  const file = reference && splitSheetName(reference).file;
  const content = file && workspace.contentOf(file);
  const sheet = useMemo(
    () => (reference ? sheetOf(reference, content) : undefined),
    [reference, content],
  );
  const isWorkbook =
    typeof sheet === "object" && (sheet.name !== undefined || /\.xls[xm]$/i.test(file ?? ""));
  const grid =
    typeof sheet === "string" ? [] : (sheet?.rows.map(({ cells }) => cells) ?? gridOf(value));
  const edit = (make: () => GridEdit): boolean =>
    workspace.edit((text) => {
      if (!file) return editTable(text, path, asObject(modelIn(text)?.tables)[id], make());
      const now = workspace.contentOf(file) ?? "";
      const edited = editSheet(textFrom(now), sheetOf(file, now) as Sheet, make());
      return { files: [[file, base64OfText(edited)]] };
    });
  const paste = (event: ClipboardEvent<HTMLInputElement>, row: number, column: number): void => {
    const text = event.clipboardData.getData("text/plain");
    if (isWorkbook || !/[\t\n]/.test(text)) return;
    event.preventDefault();
    const mark = typeof sheet === "object" ? (workspace.decimalMark ?? markOf(sheet)) : ".";
    edit(() => pasteAt(grid, row, column, pasted(text, mark, workspace.decimalMark)));
  };
  const spare = isWorkbook ? 0 : 1;
  const widest = grid.reduce((width, row) => Math.max(width, row.length), 1);
  const columns = Array.from({ length: Math.min(COLUMNS_MAX, widest + spare) }, (_, i) => i);
  const rows = Array.from({ length: Math.min(most, grid.length + spare) }, (_, i) => i);
  const cell = (row: number, column: number): ReactNode => {
    const text = grid[row]?.[column] ?? "";
    return (
      <td key={column}>
        <input
          // The field is the browser's while it is typed in, and is set again whenever the table changes.
          ref={(input) => {
            if (input && input.dataset.text !== text) input.value = input.dataset.text = text;
          }}
          aria-label={`Row ${row + 1}, column ${column + 1}`}
          readOnly={isWorkbook || (!file && row + column === 0)}
          spellCheck={false}
          onKeyDown={(event) => step(event, column)}
          onPaste={(event) => paste(event, row, column)}
          onBlur={({ target }) => {
            const typed = target.value;
            target.value = text;
            if (typed !== text) edit(() => ({ row, column, cells: [[typed]] }));
          }}
        />
      </td>
    );
  };
  return (
    <div className="table-pane">
      <div className="tools">
        <h3>Table {id}</h3>
        <span className="note">
          {isWorkbook
            ? `Edit ${file} in your spreadsheet. Each save there shows here.`
            : `${file ? `In ${file}. ` : ""}Type in a cell, or paste from a spreadsheet.`}
        </span>
        <button type="button" onClick={onClose}>
          Back to the diagram
        </button>
      </div>
      <div className="grid">
        {typeof sheet === "string" ? (
          <p className="problem">{sheet}</p>
        ) : (
          <table aria-label={`Table ${id}`}>
            <tbody>
              {rows.map((row) => (
                <tr key={row}>
                  {columns.map((column) => cell(row, column))}
                  <td>
                    {!isWorkbook && row > 0 && row < grid.length && (
                      <button
                        type="button"
                        aria-label={`Remove row ${row + 1}`}
                        onClick={() => edit(() => ({ removed: row }))}
                      >
                        ×
                      </button>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
        {widest > COLUMNS_MAX && (
          <p className="note">
            Only the first {COLUMNS_MAX} of {widest} columns are shown.
          </p>
        )}
        {grid.length + spare > most && (
          <button type="button" onClick={() => setMost(5 * most)}>
            Show more of the {number(grid.length)} rows
          </button>
        )}
      </div>
    </div>
  );
}
