import type { HandlerFault, ReceiptRecord } from "../circuit/records.ts";
import type { ErrorCode } from "../codes.ts";
import type { DeviceChange } from "../host/access.ts";
import type { LevelChange } from "./logic.ts";

/** One delivery by wire, or one reception by radio. */
export interface Outcome<Code extends string = never> {
  readonly host_id: string;
  /** Null for a reception. */
  readonly sequence: number | null;
  /** Null for a transmission that no part sent. */
  readonly source_module: string | null;
  /** Null for a reception. */
  readonly wire_id: string | null;
  readonly target_module: string;
  readonly target_port: string;
  readonly success: boolean;
  readonly error_code: "" | ErrorCode | Code;
  readonly root: number;
  readonly hops: number;
}

/** What a world notes for a timeline. */
export type WorldEvent =
  | ({ readonly type: "delivery" } & Outcome<string>)
  | ({ readonly type: "cancelled"; readonly host_id: string } & ReceiptRecord)
  | ({ readonly type: "level"; readonly host_id: string } & LevelChange)
  | ({ readonly type: "fault"; readonly host_id: string } & Omit<HandlerFault, "tick">)
  | { readonly type: "ignition"; readonly gas_id: string; readonly module_id: string }
  | ({ readonly type: "device" } & DeviceChange)
  | { readonly type: "power"; readonly host_id: string; readonly state: "on" | "off" | "shed" }
  | { readonly type: "debug_pulse"; readonly host_id: string; readonly error_code: "" | ErrorCode }
  | {
      readonly type: "board_job";
      readonly host_id: string;
      readonly status: "paused" | "done";
      readonly error_code: "" | ErrorCode;
    };
