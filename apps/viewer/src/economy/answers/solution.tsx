import { estimateText, type Solution } from "@tickwork/loop-state";
import type { ReactNode } from "react";
import { axis, Chart, tooltip } from "../../ui/chart.tsx";
import { number } from "../../ui/format.ts";
import { Badge, Table } from "../../ui/layout.tsx";
import { AnswerCard, banded } from "./answer-card.tsx";

const WORDS: Readonly<Record<string, string>> = { max: "greatest ", min: "least " };

export function SolutionView({ solution }: { solution: Solution }): ReactNode {
  const { verdict, finding, goals, scan, varied = "", metric = "" } = solution;
  const option = scan && {
    tooltip: tooltip(),
    xAxis: axis(varied, number, { min: "dataMin", max: "dataMax" }),
    yAxis: axis(""),
    series: banded(
      0,
      metric,
      scan.map(({ at, estimate: { value, low, high } }) => [at, value, low, high]),
    ),
  };
  return (
    <AnswerCard title="Search" answer={solution}>
      <p>
        <Badge tone={verdict === "found" ? "good" : "bad"}>{finding}</Badge>
      </p>
      {option && <Chart name={`${metric} by ${varied}`} option={option} />}
      {goals.length > 0 && (
        <Table
          name="Goals"
          header={["goal", "there", "on fresh seeds", ""]}
          rows={goals.map(({ text, comparison, estimate, fresh, isMet }) => [
            (WORDS[comparison] ?? "") + text,
            estimateText(estimate),
            fresh ? estimateText(fresh) : "",
            isMet ? "" : "missed",
          ])}
        />
      )}
    </AnswerCard>
  );
}
