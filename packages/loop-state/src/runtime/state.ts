// The saved form of a run, and the check of its shape.
import { type Path, type Problem, ProblemError, quote } from "@tickwork/documents/problems";

export const STATE_VERSION = 1;

export type ById<Value> = Readonly<Record<string, Value>>;

/** What a patch left without a place in the model. A later patch can give it back. */
export interface Kept {
  /** The balances of Pools that are gone. */
  readonly values?: ById<number>;
  /** What lay above a lowered capacity, and that capacity. */
  readonly excess?: ById<{ readonly amount: number; readonly capacity: number }>;
  readonly traits?: ById<number | string>;
  readonly counts?: ById<number>;
}

/** A run between two steps, as plain data. Parts that a model has no use for are absent. */
export interface State {
  /** The first release wrote none. */
  readonly version?: typeof STATE_VERSION;
  /** The seed that the run began with, for calls that give none. */
  readonly seed?: number;
  readonly step: number;
  readonly values: ById<number>;
  readonly ended: boolean;
  /** What fired in the last step. */
  readonly fired: readonly string[];
  readonly triggerQueue: readonly { edgeId: string; target: string; deliveryStep: number }[];
  /** Amounts under way on edges with a transit time. */
  readonly inTransit?: readonly {
    edgeId: string;
    target?: string;
    arrivalStep: number;
    amount: number;
  }[];
  /** A trait that is a row is kept as its key. */
  readonly traits?: ById<number | string>;
  /** How often each rule's draws have been made, and the totals that the model reads. */
  readonly counts?: ById<number>;
  readonly kept?: Kept;
}

// A schema library would be most of the runtime's size, so these few checks are written out.
type Check = (value: unknown, path: Path, problems: Problem[]) => void;

export const badState = (path: Path, message: string): Problem => ({
  code: "bad-state",
  message,
  path,
});

const leaf =
  (what: string, accepts: (value: unknown) => boolean, inside?: Check): Check =>
  (value, path, problems) => {
    if (accepts(value)) return inside?.(value, path, problems);
    const found = value === undefined ? "but it is missing" : `not ${quote(value)}`;
    problems.push(badState(path, `Expected ${what}, ${found}.`));
  };

const isObject = (value: unknown): boolean =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const optional =
  (check: Check): Check =>
  (value, ...rest) =>
    value === undefined || check(value, ...rest);

const listOf = (check: Check): Check =>
  leaf("a list", Array.isArray, (list, path, problems) => {
    for (const [at, each] of (list as unknown[]).entries()) check(each, [...path, at], problems);
  });

const mapOf = (check: Check): Check =>
  leaf("an object", isObject, (map, path, problems) => {
    for (const [id, each] of Object.entries(map as object)) check(each, [...path, id], problems);
  });

const objectOf = (shape: Record<string, Check>): Check =>
  leaf("an object", isObject, (value, path, problems) => {
    for (const [key, check] of Object.entries(shape))
      check((value as ById<unknown>)[key], [...path, key], problems);
  });

const TEXT = leaf("text", (value) => typeof value === "string");
const AMOUNT = leaf("a number from 0", (x) => Number.isFinite(x) && (x as number) >= 0);
const STEP = leaf("a whole number from 0", (x) => Number.isSafeInteger(x) && (x as number) >= 0);
const TRAITS = mapOf(leaf("a number or text", (x) => Number.isFinite(x) || typeof x === "string"));

const STATE = objectOf({
  version: optional(
    leaf(`version ${STATE_VERSION}, which this release reads`, (x) => x === STATE_VERSION),
  ),
  seed: optional(leaf("a whole number", Number.isSafeInteger)),
  step: STEP,
  values: mapOf(AMOUNT),
  ended: leaf("true or false", (value) => typeof value === "boolean"),
  fired: listOf(TEXT),
  triggerQueue: listOf(objectOf({ edgeId: TEXT, target: TEXT, deliveryStep: STEP })),
  inTransit: optional(
    listOf(objectOf({ edgeId: TEXT, target: optional(TEXT), arrivalStep: STEP, amount: AMOUNT })),
  ),
  traits: optional(TRAITS),
  counts: optional(mapOf(AMOUNT)),
  kept: optional(
    objectOf({
      values: optional(mapOf(AMOUNT)),
      excess: optional(mapOf(objectOf({ amount: AMOUNT, capacity: AMOUNT }))),
      traits: optional(TRAITS),
      counts: optional(mapOf(AMOUNT)),
    }),
  ),
});

/** Checks what is true of a state whatever its model. */
export function checkState(json: unknown): State {
  const problems: Problem[] = [];
  STATE(json, [], problems);
  if (problems.length > 0) throw new ProblemError(problems);
  return json as State;
}

/** A map, in which an id such as `constructor` is like any other. */
export const entriesOf = <Value>(record: ById<Value> = {}): Map<string, Value> =>
  new Map(Object.entries(record));
