import {
  type Account,
  type Estimate,
  estimateText,
  type Ledger,
  marginOf,
  marginText,
} from "@tickwork/loop-state";
import { bold, type Cell, dim, type Line, number, table } from "../shell/text.ts";
import { estimateCells, noteLines } from "./estimates.ts";

const SIDES = { source: "source", sink: "sink", turnedAway: "turned away" };
/** More lines than this are too wide for a terminal, and then only the sums are shown by period. */
const LINES_MAX = 6;

const amount = (estimate: Estimate): string => marginText(estimate.value, marginOf(estimate));

function accountLines({ unit, periods }: Ledger, account: Account): Line[] {
  const { lines, sources, sinks, net, turnedAway, held, finding } = account;
  if (lines.length === 0) return ["", bold(finding)];
  const seen = lines.filter(({ total }) => total.value !== 0);
  const totals = { source: sources, sink: sinks, turnedAway };
  const isNarrow = seen.length <= LINES_MAX;
  const marks = { source: "+ ", sink: "- ", turnedAway: "turned away from " };
  const columns = isNarrow
    ? seen.map(({ side, title, byPeriod }) => ({ title: marks[side] + title, byPeriod }))
    : (["source", "sink", "turnedAway"] as const)
        .filter((side) => totals[side].total.value !== 0)
        .map((side) => ({
          title: side === "turnedAway" ? SIDES[side] : `${side}s`,
          ...totals[side],
        }));
  return [
    "",
    bold(finding),
    ...table(
      [account.id, "rule or edge", "for the mean player", "share"],
      lines.map(({ side, title, total }) => [
        SIDES[side],
        title,
        total.value === 0 ? estimateText(total) : amount(total),
        total.value === 0 ? "" : `${number((100 * total.value) / totals[side].total.value, 3)}%`,
      ]),
      [0, 1],
    ),
    "",
    ...table(
      [
        unit.name === "period" ? "steps" : unit.name,
        ...columns.map(({ title }) => title),
        "net",
        "held",
      ],
      periods.map(({ from, to }, i) => [
        unit.name === "period" ? `${from} to ${to}` : i + 1,
        ...[...columns, net].map(({ byPeriod }) => amount(byPeriod[i])),
        amount(held[i]),
      ]),
      [],
    ),
    ...(isNarrow
      ? []
      : [dim("--csv, --json and --html give every rule and edge in every period.")]),
  ];
}

export function ledgerLines(ledger: Ledger): Line[] {
  return [
    ...ledger.accounts.flatMap((account) => accountLines(ledger, account)),
    ...noteLines(ledger),
  ];
}

export function* ledgerRows({ unit, periods, accounts }: Ledger): Iterable<Cell[]> {
  yield [
    "pool",
    unit.name,
    "first step",
    "last step",
    "kind",
    "id",
    "title",
    "amount",
    "low",
    "high",
    "method",
  ];
  for (const { id: pool, lines, net, held } of accounts)
    for (const [i, { from, to }] of periods.entries()) {
      const when = [pool, i + 1, from, to];
      for (const { side, id, title, byPeriod } of lines)
        yield [...when, SIDES[side], id, title, ...estimateCells(byPeriod[i])];
      yield [...when, "net", null, null, ...estimateCells(net.byPeriod[i])];
      yield [...when, "held", null, null, ...estimateCells(held[i])];
    }
}
