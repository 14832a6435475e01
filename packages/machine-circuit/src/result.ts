import type { ErrorCode } from "./codes.ts";

export interface Failure<Code extends string = ErrorCode> {
  readonly ok: false;
  readonly code: Code;
}

export interface Success<Value = undefined> {
  readonly ok: true;
  readonly value: Value;
}

/** What every operation returns. A failure has changed no saved state. */
export type Result<Value = undefined, Code extends string = ErrorCode> =
  Success<Value> | Failure<Code>;

export const DONE: Success = Object.freeze({ ok: true, value: undefined });

export function succeed<Value>(value: Value): Success<Value> {
  return { ok: true, value };
}

export function fail<const Code extends string>(code: Code): Failure<Code> {
  return { ok: false, code };
}

/** Runs an operation that has passed its checks, or else gives the failure of the check. */
export function carryOut<Value>(planned: Result<() => Result<Value>>): Result<Value> {
  return planned.ok ? planned.value() : planned;
}

/** The value of an operation that must not fail. Throws if it did. */
export function unwrap<Value>(result: Result<Value, string>): Value {
  if (result.ok) return result.value;
  throw new Error(`The operation failed: ${result.code}`);
}
