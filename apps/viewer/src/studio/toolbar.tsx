import { redo, undo } from "@codemirror/commands";
import { type ReactNode, useEffect } from "react";
import { useWorkspace } from "./files/context.ts";
import type { Snapshot } from "./files/workspace.ts";

export const PANES = ["Build", "Diagram", "Text", "Answers"] as const;
export type Pane = (typeof PANES)[number];

interface ToolbarProps {
  readonly snapshot: Snapshot;
  readonly panes: readonly Pane[];
  readonly onPane: (pane: Pane) => void;
  readonly children: ReactNode;
}

/** A field with text of its own, not yet handed on, keeps the browser's undo. */
let fieldInUse: EventTarget | null = null;

export function Toolbar({ snapshot, panes, onPane, children }: ToolbarProps): ReactNode {
  const workspace = useWorkspace();
  const { file, view } = workspace;
  const { unsaved, clashes, canUndo, canRedo } = snapshot;
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
      const target = event.target as HTMLElement;
      if (key === "s") {
        event.preventDefault();
        if (target instanceof HTMLInputElement) {
          target.blur();
          target.focus();
        }
        void workspace.save();
      } else if ((key === "z" || key === "y") && !event.defaultPrevented && target !== fieldInUse) {
        event.preventDefault();
        (key === "y" || event.shiftKey ? redo : undo)(view);
      }
    };
    const note = ({ type, target }: Event): void => {
      fieldInUse =
        type === "input" && (target as HTMLInputElement).type !== "range" ? target : null;
    };
    const ending = new AbortController();
    addEventListener("keydown", press, ending);
    for (const type of ["input", "change", "submit", "focusout"])
      addEventListener(type, note, ending);
    return () => ending.abort();
  }, [workspace, view]);
  const isSaved = unsaved.length === 0 && !snapshot.isBehind;
  return (
    <header className="toolbar">
      <title>{`${isSaved ? "" : "● "}${file} · Tickwork Studio`}</title>
      <p className="kind">Tickwork Studio</p>
      <h1>{file}</h1>
      <output
        className={isSaved ? "note" : "note doubt"}
        aria-label="State of the files"
        title={unsaved.join(", ")}
      >
        {isSaved ? "Saved" : "Unsaved"}
      </output>
      <nav className="tabs" aria-label="Panes">
        {PANES.map((pane) => (
          <button
            key={pane}
            type="button"
            aria-pressed={panes.includes(pane)}
            onClick={() => onPane(pane)}
          >
            {pane}
          </button>
        ))}
      </nav>
      <div className="tools">
        <button type="button" disabled={!canUndo} onClick={() => undo(view)}>
          Undo
        </button>
        <button type="button" disabled={!canRedo} onClick={() => redo(view)}>
          Redo
        </button>
        {children}
        <button
          type="button"
          className="primary"
          disabled={clashes.length > 0}
          onClick={() => workspace.save()}
        >
          Save
        </button>
      </div>
    </header>
  );
}
