import {
  type Account,
  estimateText,
  type Ledger,
  marginOf,
  marginText,
} from "@tickwork/loop-state";
import type { BarSeriesOption, EChartsOption } from "echarts";
import type { ReactNode } from "react";
import { axis, Chart, tooltip } from "../../ui/chart.tsx";
import { Badge, Table } from "../../ui/layout.tsx";
import { AnswerCard, banded } from "./answer-card.tsx";

const SIDES = { source: "source", sink: "sink", turnedAway: "turned away" };

function optionsOf(
  { unit, periods }: Ledger,
  { lines, held }: Account,
): Record<"flows" | "held", EChartsOption> {
  const isNamed = unit.name !== "period";
  const shared = {
    tooltip: tooltip(),
    xAxis: {
      type: "category",
      name: isNamed ? unit.name : "last step",
      nameLocation: "middle",
      nameGap: 28,
      data: periods.map(({ to }, i) => (isNamed ? i + 1 : to)),
    },
    yAxis: axis(""),
  } satisfies EChartsOption;
  const bars = lines.map(
    ({ side, title, byPeriod }): BarSeriesOption => ({
      type: "bar",
      stack: "all",
      name: `${title}, ${SIDES[side]}`,
      itemStyle: { opacity: side === "turnedAway" ? 0.35 : 1 },
      data: byPeriod.map(({ value }) => (side === "sink" ? -value : value)),
    }),
  );
  return {
    flows: { ...shared, legend: {}, series: bars },
    held: {
      ...shared,
      series: banded(
        0,
        "held",
        held.map(({ value, low, high }, i) => [i, value, low, high]),
      ),
    },
  };
}

function AccountView({ ledger, account }: { ledger: Ledger; account: Account }): ReactNode {
  const { id, lines, verdict, finding } = account;
  const options = optionsOf(ledger, account);
  return (
    <AnswerCard title={`Ledger of ${id}`} answer={ledger}>
      <p>
        <Badge tone={verdict === "balanced" ? "good" : "doubt"}>{finding}</Badge>
      </p>
      <div className="columns">
        <div>
          <h3>Sources and sinks, for the mean player</h3>
          <Chart name={`Sources and sinks of ${id}`} option={options.flows} />
        </div>
        <div>
          <h3>Held at the end of each {ledger.unit.name}</h3>
          <Chart name={`How much ${id} is held`} option={options.held} />
        </div>
      </div>
      <Table
        name={`Totals of ${id}`}
        header={["", "rule or edge", "in all"]}
        rows={lines.map(({ side, title, total }) => [
          SIDES[side],
          title,
          total.value === 0 ? estimateText(total) : marginText(total.value, marginOf(total)),
        ])}
        left={[0, 1]}
      />
    </AnswerCard>
  );
}

export function LedgerView({ ledger }: { ledger: Ledger }): ReactNode {
  return ledger.accounts.map((account) => (
    <AccountView key={account.id} ledger={ledger} account={account} />
  ));
}
