// What enters and leaves Pools, period by period. A run gives a row of numbers for each period
// that it lives to see, so one that ends early costs no more than it does in a plain simulation.
import * as z from "zod";
import type { Expression } from "../expression/syntax.ts";
import type { Change, Lowering } from "../lowering/lowering.ts";
import type { PoolStore } from "../lowering/pools.ts";
import {
  add,
  atLeast,
  divide,
  equal,
  floor,
  max,
  min,
  multiply,
  negate,
  not,
  or,
  subtract,
} from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { addColumns, type Batch, type Reader } from "./reader.ts";

/** A Pool, a family, or one member of a family. */
const HOLDER = z.object({ id: z.string(), member: z.int().min(0).optional() });
export type Holder = z.output<typeof HOLDER>;

/** Each step has a row: whether the run goes on, and then what each Pool gained and spent. */
export const FLOWS = z.object({ kind: z.literal("flows"), pools: z.array(HOLDER) });

export const SIDES = ["source", "sink", "turnedAway"] as const;

/** Each period has a row, with the amount of each line. After the rows comes what each Pool starts with. */
export const ACCOUNTS = z.object({
  kind: z.literal("accounts"),
  pools: z.array(HOLDER),
  period: z.int().min(1),
  lines: z.array(z.object({ pool: z.int(), cause: z.string(), side: z.enum(SIDES) })),
});

/** The clamp after a label counts as part of that label. */
export const causeKey = ({ kind, id }: Change["cause"]): string =>
  `${kind === "rule" ? kind : "edge"} ${id}`;

const storeOf = ({ pools }: Lowering, { id }: Holder): PoolStore =>
  pools.find((store) => store.id === id) as PoolStore;

/** The output at `rowsAt` tells how many rows each run gave. */
function addRows(batch: Batch, sums: Float64Array, width: number, rowsAt: number): void {
  const { outputs, stride, count } = batch;
  const rows = outputs.subarray(rowsAt * stride, rowsAt * stride + count);
  const shared = width * rows.reduce((least, each) => Math.min(least, each));
  addColumns(batch, sums, 0, shared);
  for (let run = 0; run < count; run++) {
    const end = (width * rows[run]) | 0;
    for (let column = shared | 0; column < end; column++)
      sums[column] += outputs[column * stride + run];
  }
}

export function flowsReader({ pools }: z.output<typeof FLOWS>, steps: number): Reader {
  const totals = pools.flatMap((pool) =>
    (["gained", "spent"] as const).map((name) => ({ pool, name })),
  );
  const row = 1 + totals.length;
  const width = row * steps;
  const span = { start: 0, end: 0 };
  const expressions = totals.map(
    ({ pool: { id }, name }): Expression => ({
      type: "apply",
      name,
      operands: [{ type: "reference", id, ...span }],
      ...span,
    }),
  );
  return {
    width,
    rows: { length: row, count: steps, wholeAt: width + 1 },
    observation: () => ({
      steps,
      expressions,
      observe(model) {
        const { b } = model;
        const earlier = totals.map(() => b.variable(0));
        return {
          outputs: width + 1 + row,
          afterStep(step) {
            if (step === 0) return;
            const first = b.let(multiply(subtract(step, 1), row));
            b.output(first, not(model.ended));
            for (const [i, { pool, name }] of totals.entries()) {
              const now = b.let(storeOf(model, pool).totals[name]?.(pool.member) ?? 0);
              b.output(add(first, 1 + i), subtract(now, earlier[i].slot));
              earlier[i].set(now);
            }
          },
          finish() {
            const wholes = totals.map(
              ({ pool, name }) => storeOf(model, pool).totals[name]?.(pool.member) ?? 0,
            );
            for (const [i, value] of [model.step, not(model.ended), ...wholes].entries())
              b.output(width + i, value);
          },
        };
      },
    }),
    take: (batch, sums) => addRows(batch, sums, row, width),
  };
}

function amountOf({ cause, change, turnedAway }: Change, side: (typeof SIDES)[number]): Expr {
  if (side === "turnedAway") return turnedAway;
  const signed = side === "source" ? change : negate(change);
  // A clamp takes back part of what its label gave or took.
  return cause.kind === "clamp" ? min(0, signed) : max(0, signed);
}

export function accountsReader(question: z.output<typeof ACCOUNTS>, steps: number): Reader {
  const { pools, period, lines } = question;
  const startsAt = lines.length * Math.ceil(steps / period);
  const width = startsAt + pools.length;
  return {
    width,
    rows: { length: lines.length, count: Math.ceil(steps / period), wholeAt: width + 1 },
    observation: () => ({
      steps,
      watchesChanges: true,
      observe(model) {
        const { b } = model;
        const amounts = lines.map(() => b.variable(0).slot);
        const wholes = lines.map(() => b.variable(0));
        const rows = b.variable(0).slot;
        for (const [i, pool] of pools.entries()) {
          const store = storeOf(model, pool);
          const held = b.variable(0);
          if (pool.member === undefined) store.eachMember((each) => held.add(store.place(each)));
          else held.add(store.place(pool.member));
          b.output(startsAt + i, held.value);
        }
        return {
          outputs: width + 1 + lines.length,
          onChange(change) {
            const key = causeKey(change.cause);
            for (const [i, { pool, cause, side }] of lines.entries()) {
              const { id, member } = pools[pool];
              if (cause !== key || id !== change.pool.id) continue;
              b.when(member === undefined ? 1 : equal(change.member, member), () =>
                b.set(amounts[i], add(amounts[i], amountOf(change, side))),
              );
            }
          },
          afterStep(step) {
            if (step === 0) return;
            const last = min(steps, multiply(add(rows, 1), period));
            b.when(or(model.ended, atLeast(step, last)), () => {
              const first = b.let(multiply(floor(divide(subtract(step, 1), period)), lines.length));
              for (const [i, amount] of amounts.entries()) {
                b.output(add(first, i), amount);
                wholes[i].add(amount);
                b.set(amount, 0);
              }
              b.set(rows, add(rows, 1));
            });
          },
          finish() {
            for (const [i, value] of [rows, ...wholes.map(({ value }) => value)].entries())
              b.output(width + i, value);
          },
        };
      },
    }),
    take(batch, sums) {
      addRows(batch, sums, lines.length, width);
      addColumns(batch, sums, startsAt, width);
    },
  };
}
