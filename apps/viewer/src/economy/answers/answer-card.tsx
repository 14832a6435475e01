import type { Answer } from "@tickwork/loop-state";
import type { LineSeriesOption } from "echarts";
import type { ReactNode } from "react";
import { band, line } from "../../ui/chart.tsx";
import { Card } from "../../ui/layout.tsx";
import { methodText } from "../estimates.ts";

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
