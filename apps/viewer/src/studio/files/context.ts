import { createContext, useContext } from "react";
import type { Workspace } from "./workspace.ts";

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);
export const useWorkspace = (): Workspace => useContext(WorkspaceContext) as Workspace;
