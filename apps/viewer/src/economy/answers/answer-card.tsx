import type { Answer, Estimate } from "@tickwork/loop-state";
import type { LineSeriesOption } from "echarts";
import type { ReactNode } from "react";
import { band, line } from "../../ui/chart.tsx";
import { number } from "../../ui/format.ts";
import { Card } from "../../ui/layout.tsx";
import { methodText, valueText } from "../estimates.ts";

export function Notes({ notes }: Pick<Answer, "notes">): ReactNode {
  return notes.length > 0 && <p className="note">{notes.join(" ")}</p>;
}

/** A card that says how its answer was reached, and ends with the answer's notes. */
export function AnswerCard(props: {
  title: string;
  answer: Answer;
  tools?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { method, config, time, isMixed, notes } = props.answer;
  const how = methodText(config, time, method === "exact");
  return (
    <Card
      title={props.title}
      note={isMixed ? `${how} For everyone in the mix.` : how}
      tools={props.tools}
    >
      {props.children}
      <Notes notes={notes} />
    </Card>
  );
}

/** The value, with the longer side of its interval. */
export function withMargin(estimate: Estimate): string {
  const { value, low, high, isChance } = estimate;
  const margin = Math.max(value - low, high - value);
  if (!(margin > 0 && margin < Infinity)) return valueText(value, estimate);
  if (isChance) return `${valueText(value, estimate)} ±${valueText(margin, estimate)}`;
  const digits = 2 + Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(margin));
  return `${number(value, Math.min(6, Math.max(1, digits)))} ±${number(margin, 2)}`;
}

/** A line with a band around it, from rows of x, value, low and high. */
export function banded(
  n: number,
  name: string,
  rows: readonly (readonly number[])[],
): LineSeriesOption[] {
  const bounded = rows.filter(([, , low, high]) => Number.isFinite(low) && Number.isFinite(high));
  return [
    ...band(
      n,
      bounded.map(([x, , low, high]) => [x, low, high]),
      0.22,
    ),
    line(n, { name, data: rows.map(([x, value]) => [x, Number.isFinite(value) ? value : null]) }),
  ];
}
