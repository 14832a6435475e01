import { isId } from "../ids.ts";

/** Who is asking. The server supplies it; none of it may come from the client. */
export interface Caller {
  readonly principal_id: string;
  /** Becomes the id of a board job. */
  readonly request_id?: string;
  /** Only `local` passes the built-in checks. */
  readonly origin: string;
  readonly permissions: readonly string[];
  readonly tools: readonly string[];
}

export const holds = (list: readonly string[], name: string): boolean =>
  Array.isArray(list) && list.includes(name);

function isDeveloper(caller: Caller, debugBuild: boolean): boolean {
  return debugBuild && caller.origin === "local" && isId(caller.principal_id);
}

export function mayDebugPulse(caller: Caller, debugBuild: boolean): boolean {
  return isDeveloper(caller, debugBuild) && holds(caller.permissions, "control.debug_pulse");
}

export function mayMaintain(caller: Caller, debugBuild: boolean): boolean {
  return (
    isDeveloper(caller, debugBuild) &&
    holds(caller.permissions, "control.configure") &&
    holds(caller.tools, "tool.electrical_probe")
  );
}

/** Passes every built-in check of a debug build. */
export const DEVELOPER: Caller = Object.freeze({
  principal_id: "developer",
  request_id: "board-job",
  origin: "local",
  permissions: Object.freeze(["control.configure", "control.debug_pulse"]),
  tools: Object.freeze(["tool.electrical_probe"]),
});
