import { type ReactNode, useState } from "react";
import { DrawsOnlyInView } from "../ui/chart.tsx";
import { mount } from "../ui/mount.ts";
import { Editor } from "./editor.tsx";
import { WorkspaceContext } from "./files/context.ts";
import { Workspace } from "./files/workspace.ts";
import type { StudioData } from "./protocol.ts";
import { Start } from "./start.tsx";
import { editorExtensions } from "./text/editor.ts";
import "../economy/economy.css";
import "./studio.css";

/** The names of the tables' columns, for completion. */
let columns: readonly string[] = [];

function hearColumns(names: readonly string[]): void {
  columns = names;
}

function open({ folder, decimalMark }: StudioData, file: string): Workspace {
  const extensions = editorExtensions(() => ({ model: workspace.snapshot.model, columns }));
  const workspace: Workspace = new Workspace({ folder, file, decimalMark }, extensions);
  return workspace;
}

function Studio({ data }: { data: StudioData }): ReactNode {
  const { file, templates } = data;
  const [workspace] = useState(() => (file === undefined ? undefined : open(data, file)));
  if (!workspace) return <Start templates={templates} />;
  return (
    <WorkspaceContext value={workspace}>
      <DrawsOnlyInView value>
        <Editor onColumns={hearColumns} />
      </DrawsOnlyInView>
    </WorkspaceContext>
  );
}

mount(Studio);
