import type { ErrorCode } from "../codes.ts";
import type { Result } from "../result.ts";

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

/** Calls a handler and gives its code, empty for a success. Nothing it does can end the tick. */
export function callHandler<Sequence, Extra, Code extends string>(
  handler:
    | ((
        id: string,
        port: string,
        sequence: Sequence,
        tick: number,
        extra: Extra,
      ) => Result<unknown, Code>)
    | undefined,
  id: string,
  port: string,
  sequence: Sequence,
  tick: number,
  extra: Extra,
): "" | ErrorCode | Code {
  if (handler === undefined) return "unbound_control_handler";
  try {
    const result = handler(id, port, sequence, tick, extra);
    if (result?.ok === true) return "";
    const isFailure = result?.ok === false && typeof result.code === "string" && result.code !== "";
    return isFailure ? result.code : "invalid_control_handler_result";
  } catch {
    return "control_handler_threw";
  }
}
