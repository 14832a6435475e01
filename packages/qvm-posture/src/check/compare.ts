import { type FloatRecord, floatRecord } from "../oracle/records.ts";
import type { PostureOutcome, PostureRequest, Vector } from "../oracle/state.ts";

export type FieldValue = number | string | FloatRecord;

export interface Difference {
  /** Such as `resource`, `maxs[2]`, `requests[0].mask` or `ps+76`. */
  readonly field: string;
  readonly expected: FieldValue;
  readonly actual: FieldValue;
}

/** Floats are compared by their bits. */
export function differences(expected: PostureOutcome, actual: PostureOutcome): Difference[] {
  // Once the lists differ in kind, comparing them by position would only add noise.
  const withArguments = kindsOf(expected) === kindsOf(actual);
  const actualFields = fieldsOf(actual, withArguments);
  return fieldsOf(expected, withArguments).flatMap(([field, value], i) => {
    const other = actualFields[i][1];
    const isSame =
      typeof value === "object" ? value.bits === (other as FloatRecord).bits : value === other;
    return isSame ? [] : [{ field, expected: value, actual: other }];
  });
}

type Field = readonly [name: string, value: FieldValue];

export const OUTCOME_WORDS = ["flags", "timer", "resource", "w92", "eflags", "height"] as const;

function kindsOf({ requests }: PostureOutcome): string {
  return requests.map(({ kind }) => kind).join();
}

function fieldsOf(outcome: PostureOutcome, withArguments: boolean): Field[] {
  const requests: Field[] = withArguments
    ? outcome.requests.flatMap((request, i) =>
        argumentsOf(request).map(([name, value]): Field => [`requests[${i}].${name}`, value]),
      )
    : [["requests", outcome.requests.map(summary).join(", ") || "none"]];
  return [
    ...OUTCOME_WORDS.map((name): Field => [name, outcome[name]]),
    ...boxFields(outcome),
    ...requests,
  ];
}

function summary(request: PostureRequest): string {
  return request.kind === "animation" ? `animation ${request.animation}` : request.kind;
}

function argumentsOf(request: PostureRequest): Field[] {
  if (request.kind === "animation") return [["animation", request.animation]];
  if (request.kind === "sqrt") return [["argument", floatRecord(request.argument)]];
  const plain = ["start", "end", "client", "mask"] as const;
  return [...plain.map((name): Field => [name, request[name]]), ...boxFields(request)];
}

function boxFields(box: Record<"mins" | "maxs", Vector>): Field[] {
  return (["mins", "maxs"] as const).flatMap((name) =>
    box[name].map((value, i): Field => [`${name}[${i}]`, floatRecord(value)]),
  );
}
