import type { Arbitrage } from "@tickwork/loop-state";
import { Fragment, type ReactNode } from "react";
import { number } from "../../ui/format.ts";
import { Badge, Card, Table } from "../../ui/layout.tsx";
import { Notes } from "./answer-card.tsx";

const amountsText = (amounts: Readonly<Record<string, number>>): string =>
  Object.entries(amounts)
    .map(([pool, amount]) => `${number(amount)} ${pool}`)
    .join(", ");

export function ArbitrageView({ result }: { result: Arbitrage }): ReactNode {
  const { loops, unjudged, finding, notes } = result;
  return (
    <Card title="Arbitrage" note="Exact, with each random amount at its mean.">
      <p>
        <Badge tone={loops.length > 0 ? "bad" : unjudged.length > 0 ? "doubt" : "good"}>
          {finding}
        </Badge>
      </p>
      {loops.map(({ currency, trades, endsAt }) => (
        <Fragment key={currency}>
          <Table
            name="The loop"
            header={["recipe", "times", "each pays", "each gains"]}
            rows={trades.map(({ name, count, pay, gain }) => [
              name,
              count,
              amountsText(pay),
              amountsText(gain),
            ])}
            left={[0, 2, 3]}
          />
          <Table
            name="What ends it"
            header={["any one of these ends it", "now", "ends at", ""]}
            rows={endsAt.map(({ id, kind, value, limit, endsAll }) => [
              kind === "parameter" ? id : `${currency} that ${id} ${kind}s`,
              value,
              `${number(limit)} or ${limit < value ? "less" : "more"}`,
              endsAll ? "" : "another loop remains",
            ])}
            left={[0, 3]}
          />
        </Fragment>
      ))}
      {unjudged.length > 0 && (
        <Table
          name="Not judged"
          header={["not judged", "why"]}
          rows={unjudged.map(({ name, why }) => [name, why])}
          left={[0, 1]}
        />
      )}
      <Notes notes={notes} />
    </Card>
  );
}
