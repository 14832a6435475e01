import { type Document, formatProblem } from "@tickwork/documents";
import {
  DEVICE_COLUMNS,
  describeDevice,
  describeEvent,
  describePart,
  describeVerdicts,
  type RunReport,
  reasonFor,
  type TimelineEvent,
} from "@tickwork/machine-circuit";
import { DIST } from "../locations.ts";
import { bold, dim, type Line, table } from "../shell/text.ts";

export function* reportLines(report: RunReport, scenario: Document): Iterable<Line> {
  const { title, from, tick, timeline } = report;
  if (title !== null) yield* [bold(title), ""];
  if (from > 0) yield* [dim(`Resumed after tick ${from}.`), ""];
  const rows = timeline.map((event) => [event.tick, ...describeEvent(event)]);
  yield* rows.length > 0
    ? table(["tick", "where", "event", "result"], rows, [1, 2, 3])
    : ["Nothing happened."];
  yield* glossary(timeline);
  yield* ["", bold(`After tick ${tick}`), ""];
  yield* stateLines(report);
  yield* partLines(report);
  yield* verdictLines(report, scenario);
}

function glossary(timeline: readonly TimelineEvent[]): Line[] {
  const codes = new Set(
    timeline.flatMap((event) => ("error_code" in event && event.error_code) || []),
  );
  const lines = [...codes].filter(reasonFor).map((code) => dim(`${code}: ${reasonFor(code)}`));
  return lines.length > 0 ? ["", ...lines] : [];
}

function* stateLines({ devices, hosts, supplies }: RunReport): Iterable<Line> {
  yield* table([...DEVICE_COLUMNS], devices.flatMap(describeDevice), [0, 1, 2, 3, 4, 5]);
  yield "";
  yield* table(
    ["host", "power", "board", "job", "delivered", "dropped", "rejected", "pending"],
    hosts.map((host) => [
      ...[host.host_id, host.power, host.board_id, host.job],
      ...[host.delivered, host.dropped, host.rejected, host.pending_deliveries],
    ]),
    [0, 1, 2, 3],
  );
  if (supplies.length === 0) return;
  yield "";
  yield* table(
    ["supply", "capacity mW", "demand mW", "granted mW", "shed"],
    supplies.map((supply) => [
      ...[supply.supply_id, supply.capacity_mw, supply.demand_mw, supply.granted_mw],
      supply.shed_hosts.join(", ") || null,
    ]),
    [0, 4],
  );
}

function* partLines({ parts, hosts }: RunReport): Iterable<Line> {
  const rows = parts
    .map((part) => [part.part_id, part.host_id, ...describePart(part)])
    .filter(([, , outputs, state]) => outputs + state !== "");
  if (rows.length > 0)
    yield* ["", ...table(["part", "host", "outputs", "state"], rows, [0, 1, 2, 3])];
  for (const { last_fault: fault } of hosts) {
    if (!fault?.stack) continue;
    // The frames after the user's own are Tickwork's, and say nothing of the fault.
    const frames = fault.stack
      .split("\n")
      .filter((line) => !line.includes(DIST.href) && !line.includes("node:"));
    yield* [
      "",
      `The handler of ${fault.module_id} threw in tick ${fault.tick}:`,
      ...frames.map((line) => dim(`  ${line}`)),
    ];
  }
}

function* verdictLines({ verdicts, passed }: RunReport, scenario: Document): Iterable<Line> {
  if (verdicts.length === 0) return;
  const { summary, unmet } = describeVerdicts(verdicts);
  yield* ["", ...unmet.map((problem) => formatProblem(scenario.locate(problem)))];
  yield { style: passed ? "green" : "red", text: summary };
}
