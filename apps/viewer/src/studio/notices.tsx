import { type ReactNode, useMemo } from "react";
import { download } from "../ui/download.ts";
import { useWorkspace } from "./files/context.ts";
import { bytesFrom, textFrom } from "./files/server.ts";
import type { Snapshot } from "./files/workspace.ts";

const LINES_SHOWN = 6;

function Clash({ name }: { name: string }): ReactNode {
  const workspace = useWorkspace();
  const [edited, onDisk] = [workspace.contentOf(name), workspace.diskContentOf(name)];
  const canMerge = useMemo(
    () => workspace.bothOf(name) !== undefined,
    [workspace, name, edited, onDisk],
  );
  const [mine, theirs] = [edited, onDisk].map((content = "") =>
    (name === workspace.file ? content : textFrom(content)).split(/\r?\n/),
  );
  const only = (lines: string[], others: string[]): string => {
    const known = new Set(others);
    const own = lines.filter((line) => !known.has(line));
    const rest = own.length > LINES_SHOWN ? [`and ${own.length - LINES_SHOWN} more`] : [];
    return [...own.slice(0, LINES_SHOWN), ...rest].join("\n") || "(no lines)";
  };
  return (
    <div className="notice" role="alertdialog" aria-label={`${name} has changed on disk`}>
      <p>
        <b>{name}</b> has changed on disk, and you have unsaved edits to it.{" "}
        {canMerge && (
          <button type="button" className="primary" onClick={() => workspace.resolve(name, "both")}>
            Keep both
          </button>
        )}
      </p>
      <div className="columns small">
        <div>
          <button type="button" onClick={() => workspace.resolve(name, "mine")}>
            Keep mine
          </button>
          <pre>{only(mine, theirs)}</pre>
        </div>
        <div>
          <button type="button" onClick={() => workspace.resolve(name, "disk")}>
            Take the disk's
          </button>
          <pre>{only(theirs, mine)}</pre>
        </div>
      </div>
    </div>
  );
}

export function Notices({ snapshot }: { snapshot: Snapshot }): ReactNode {
  const workspace = useWorkspace();
  const { clashes, isOffline, isKept, unsaved, notice } = snapshot;
  const downloads = unsaved.map((name) => (
    <button
      key={name}
      type="button"
      onClick={() => download(new File([bytesFrom(workspace.encoded(name))], name))}
    >
      Download {name}
    </button>
  ));
  return (
    <div className="notices">
      {clashes.map((name) => (
        <Clash key={name} name={name} />
      ))}
      {(isOffline || !isKept) && (
        <div className="notice tools" role="alert">
          {isOffline && "The server has stopped. "}
          {isKept
            ? "This browser keeps your edits. Close this tab, and start Studio again to save them."
            : "This browser cannot keep a copy of your edits, so save or download them before you leave."}
          {downloads}
        </div>
      )}
      {notice && (
        <div className="notice tools" role="alert">
          {notice}
          <button
            type="button"
            aria-label="Dismiss"
            onClick={() => workspace.tell({ notice: undefined })}
          >
            ×
          </button>
        </div>
      )}
    </div>
  );
}
