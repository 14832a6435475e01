// The values of some expressions at some steps.
import * as z from "zod";
import { type Expression, referencesOf } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import { Scope } from "../lowering/scope.ts";
import { number, type Value } from "../lowering/values.ts";
import { parseMetricText } from "../metrics/metric.ts";
import { add, equal, multiply, not, truth } from "../program/operations.ts";
import { type Expr, load } from "../program/program.ts";
import { addColumns, type Reader } from "./reader.ts";

/** Each step of `at` has a row, with two sums for each column: its values, and the runs that count. */
export const READINGS = z.object({
  kind: z.literal("readings"),
  at: z.array(z.int().min(0)),
  columns: z.array(z.object({ of: z.string(), where: z.string().optional() })),
});

/** Where the text says `active`, for a run that has not ended. A name of the model's own wins. */
export function activesIn({ plan }: Graph, body: Expression): Expression[] {
  const isTaken = plan.nodes.has("active") || plan.script.traits.has("active");
  return isTaken ? [] : referencesOf(body).filter(({ id }) => id === "active");
}

/** As a column's `of`, the share of runs that have not ended. */
export const RETAINED = "";

export function readingsReader({ at, columns }: z.output<typeof READINGS>, steps: number): Reader {
  const row = 2 * columns.length;
  const width = row * at.length;
  return {
    width,
    observation(graph) {
      const texts = columns.flatMap(({ of, where }) => [of, where ?? ""]).filter(Boolean);
      const bodies = new Map(texts.map((text) => [text, parseMetricText(graph, text)]));
      return {
        steps,
        expressions: [...bodies.values()],
        observe(model) {
          const { b } = model;
          const due = b.table([...at, -1]);
          const rows = b.variable(0).slot;
          const read = (text: string): Expr => {
            const [body, isActive] = [bodies.get(text), b.let(not(model.ended))];
            if (!body) return isActive;
            const given = new Map(
              activesIn(graph, body).map((part): [Expression, Value] => [part, number(isActive)]),
            );
            return new Scope(model, "metric", { given }).number({ text, body });
          };
          const writeRow = (): void => {
            const first = b.let(multiply(rows, row));
            for (const [i, { of, where }] of columns.entries()) {
              const counts = b.let(where ? truth(read(where)) : 1);
              const value = b.variable(0);
              b.when(counts, () => value.set(read(of)));
              b.output(add(first, 2 * i), value.value);
              b.output(add(first, 2 * i + 1), counts);
            }
            b.set(rows, add(rows, 1));
          };
          return {
            outputs: width,
            seesEveryStep: true,
            afterStep: (step) => b.when(equal(step, load(due, rows)), writeRow),
            finish() {},
          };
        },
      };
    },
    take: (batch, sums) => addColumns(batch, sums, 0, width),
  };
}
