// States and outcomes as JSON, which has no -0 or infinity and so needs the bits of each float.
import { floatToHex } from "../binary32.ts";
import type { PostureOutcome, PostureRequest, PostureState, Vector } from "./state.ts";

export interface FloatRecord {
  /** Null for an infinity or a NaN. */
  readonly value: number | null;
  readonly bits: string;
}

export type StateRecord = Omit<PostureState, "vx" | "vy" | "vz"> &
  Readonly<Record<"vx" | "vy" | "vz", FloatRecord>>;

export function floatRecord(value: number): FloatRecord {
  // Adding 0 turns -0 into 0, as JSON would.
  return { value: Number.isFinite(value) ? value + 0 : null, bits: floatToHex(value) };
}

export function vectorRecord([x, y, z]: Vector): Vector<FloatRecord> {
  return [floatRecord(x), floatRecord(y), floatRecord(z)];
}

export function stateRecord(state: PostureState): StateRecord {
  return {
    ...state,
    vx: floatRecord(state.vx),
    vy: floatRecord(state.vy),
    vz: floatRecord(state.vz),
  };
}

export function outcomeRecord(outcome: PostureOutcome): PostureOutcome<FloatRecord> {
  return { ...outcome, ...boxRecord(outcome), requests: outcome.requests.map(requestRecord) };
}

function requestRecord(request: PostureRequest): PostureRequest<FloatRecord> {
  if (request.kind === "trace") return { ...request, ...boxRecord(request) };
  return request.kind === "sqrt"
    ? { ...request, argument: floatRecord(request.argument) }
    : request;
}

type Box<Float> = Readonly<Record<"mins" | "maxs", Vector<Float>>>;

export function boxRecord({ mins, maxs }: Box<number>): Box<FloatRecord> {
  return { mins: vectorRecord(mins), maxs: vectorRecord(maxs) };
}
