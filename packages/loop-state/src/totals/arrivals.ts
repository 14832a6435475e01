// The step at which a run first reaches each of a rising list of values.
import * as z from "zod";
import { Scope } from "../lowering/scope.ts";
import { parseMetricText } from "../metrics/metric.ts";
import { add, atLeast } from "../program/operations.ts";
import { load } from "../program/program.ts";
import type { Reader } from "./reader.ts";

/** Each value has a tally of the steps, and the sums that `ARRIVAL` names. */
export const ARRIVALS = z.object({
  kind: z.literal("arrivals"),
  of: z.string(),
  values: z.array(z.number()),
});

/** The runs that reached a value, the steps that they spent there, and those of the runs that moved on. */
export const ARRIVAL = { reached: 0, spent: 1, stayed: 2, width: 3 };

export function arrivalsReader({ of, values }: z.output<typeof ARRIVALS>, steps: number): Reader {
  const cells = values.length;
  return {
    width: ARRIVAL.width * cells,
    cells,
    observation(graph) {
      const body = parseMetricText(graph, of);
      return {
        steps,
        expressions: [body],
        observe(model) {
          const { b } = model;
          const ladder = b.table([...values, Infinity]);
          const [reached, next] = [b.variable(0).slot, b.variable(values[0]).slot];
          return {
            outputs: cells + 2,
            afterStep(step) {
              const now = b.let(new Scope(model, "metric").number({ text: of, body }));
              const isPast = b.variable(atLeast(now, next));
              const climb = (): void => {
                b.output(reached, step);
                b.set(reached, add(reached, 1));
                b.set(next, load(ladder, reached));
                isPast.set(atLeast(now, next));
              };
              b.loop(cells, climb, isPast);
            },
            finish() {
              b.output(cells, reached);
              b.output(cells + 1, model.step);
            },
          };
        },
      };
    },
    take({ outputs, stride, count }, sums, counter) {
      const came = new Float64Array(count);
      for (let cell = 0; cell < cells; cell++) {
        let [size, stayed, stuck] = [0, 0, 0];
        for (let run = 0; run < count; run++) {
          const reached = outputs[cells * stride + run];
          if (reached <= cell) continue;
          const step = outputs[cell * stride + run];
          came[size++] = step;
          if (reached > cell + 1) stayed += outputs[(cell + 1) * stride + run] - step;
          else stuck += outputs[(cells + 1) * stride + run] - step;
        }
        if (size === 0) return;
        counter.add(cell, came, 0, size);
        sums[ARRIVAL.width * cell + ARRIVAL.reached] += size;
        sums[ARRIVAL.width * cell + ARRIVAL.spent] += stayed + stuck;
        sums[ARRIVAL.width * cell + ARRIVAL.stayed] += stayed;
      }
    },
  };
}
