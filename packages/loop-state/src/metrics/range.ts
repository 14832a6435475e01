import { ProblemError, quote } from "@tickwork/documents";
import { numberOf } from "../expression/parse.ts";
import type { Graph } from "../graph/load.ts";
import { findSettable } from "../graph/values.ts";
import { metricError } from "./metric.ts";

type Numbers =
  | { readonly from: number; readonly to: number; readonly step?: number }
  | { readonly values: readonly number[] };

/** What to vary: `price=100..200`, `price=100..200:10` or `price=1,2,5`. */
export type Range = { readonly text: string; readonly id: string } & Numbers;

export function readRanges(graph: Graph, texts: readonly string[]): Range[] {
  const ranges = texts.map((text) => {
    const equals = text.lastIndexOf("=");
    const name = (equals < 0 ? text : text.slice(0, equals)).trim();
    const id = findSettable(graph, name);
    if (equals >= 0) return { text, id, ...readNumbers(text) };
    const message = `expected a range, as in ${name}=1..10, ${name}=1..10:0.5 or ${name}=1,2,5.`;
    throw metricError(text, text.length, message, "bad-range");
  });
  const twice = ranges.find(({ id }, i) => ranges.findIndex((other) => other.id === id) < i);
  if (!twice) return ranges;
  throw new ProblemError({ code: "bad-range", message: `${quote(twice.id)} is varied twice.` });
}

/** What follows the text's last `=`. */
export function readNumbers(text: string): Numbers {
  const fail = (offset: number, message: string): Error =>
    metricError(text, offset, message, "bad-range");
  const equals = text.lastIndexOf("=");
  const rest = text.slice(equals + 1);
  const isSpan = rest.includes("..");
  let offset = equals + 1;
  const numbers = rest.split(isSpan ? /(\.\.|:)/ : /(,)/).flatMap((part, i) => {
    offset += part.length;
    if (i % 2 === 1) return [];
    const percent = numberOf(part);
    if (percent !== undefined) return percent;
    if (
      /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(part) &&
      Number.isFinite(Number(part)) &&
      !/^0\d/.test(part)
    )
      return Number(part);
    throw fail(
      offset - part.length,
      part.trim() === "" ? "a number is missing." : `${quote(part)} is not a number.`,
    );
  });
  if (!isSpan) return { values: numbers };
  const [from, to, step] = numbers;
  if (!/^[^:]*?\.\.(?!.*\.\.)[^:]*(:[^:]*)?$/.test(rest))
    throw fail(equals + 1, "expected from..to, or from..to:step.");
  if (from >= to) throw fail(equals + 1, `the range is empty, since ${from} is not below ${to}.`);
  if (step <= 0) throw fail(text.lastIndexOf(":") + 1, "the step must be above 0.");
  return { from, to, step };
}

/** Evenly spaced values, by index from 0 to `last`. */
export interface Grid {
  readonly last: number;
  at(index: number): number;
}

export function gridOf(range: Numbers, usualStep: (width: number) => number): Grid {
  if ("values" in range)
    return { last: range.values.length - 1, at: (index) => range.values[index] };
  const { from, to, step = usualStep(to - from) } = range;
  const last =
    range.step === undefined
      ? Math.ceil((to - from) / step - 1e-9)
      : Math.floor((to - from) / step + 1e-9);
  // Rounded, so that 0.1 + 2 * 0.1 is the 0.3 that was meant.
  const tidy = (value: number): number =>
    Math.abs(value) < 1e-9 * step ? 0 : Number(value.toPrecision(14));
  return { last, at: (index) => Math.min(to, tidy(from + index * step)) };
}
