import type { ErrorCode } from "../codes.ts";
import type { Result } from "../result.ts";
import type { HandlerFault } from "./records.ts";

/** What a part does with a pulse. It must be bounded and synchronous. `Code` is a game's own. */
export type Handler<Code extends string = never> = (
  moduleId: string,
  portId: string,
  sequence: number,
  tick: number,
) => Result<unknown, ErrorCode | Code>;

/** One attempt to deliver a pulse. */
export interface Delivery<Code extends string = never> {
  readonly sequence: number;
  readonly target_module: string;
  readonly target_port: string;
  readonly success: boolean;
  readonly error_code: "" | ErrorCode | Code;
}

/** The code of what a handler returned, empty for a success. */
export function codeOf<Code extends string>(
  result: Result<unknown, Code> | undefined,
): "" | ErrorCode | Code {
  if (result?.ok === true) return "";
  const isFailure = result?.ok === false && typeof result.code === "string" && result.code !== "";
  return isFailure ? result.code : "invalid_control_handler_result";
}

export function thrownFault(module_id: string, tick: number, thrown: unknown): HandlerFault {
  const { message, stack = null } = thrown instanceof Error ? thrown : { message: textOf(thrown) };
  return { module_id, tick, error_code: "control_handler_threw", message, stack };
}

/** Not every value can be turned into text, and a second throw would end the tick. */
function textOf(thrown: unknown): string {
  return typeof thrown === "object" && thrown !== null
    ? "An object that is no Error was thrown."
    : String(thrown);
}
