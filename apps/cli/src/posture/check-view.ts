import type { CheckReport, Mismatch, QvmCheckReport } from "@tickwork/qvm-posture";
import { bold, count, dim, type Line, number } from "../shell/text.ts";
import { labelLines, stateFlags, valueText } from "./views.ts";

const MISMATCHES_SHOWN = 20;

export function checkLines(report: CheckReport | QvmCheckReport, all: boolean): Line[] {
  const { probes, mismatches } = report;
  const shown = all ? mismatches : mismatches.slice(0, MISMATCHES_SHOWN);
  const hidden = mismatches.length - shown.length;
  return [
    ...("coverage" in report ? fileLines(report) : []),
    ...shown.flatMap(mismatchLines),
    ...(hidden > 0 ? [dim(`And ${number(hidden)} more; --all or --json shows them.`), ""] : []),
    mismatches.length === 0
      ? { style: "green", text: `All ${number(probes)} probes agree with the oracle.` }
      : {
          style: "red",
          text: `${number(mismatches.length)} of ${count(probes, "probe")} disagree with the oracle: ${byField(mismatches)}.`,
        },
    ...labelLines(report),
  ];
}

function fileLines({ sha256, helper, framePointer, traceLocal, coverage }: QvmCheckReport): Line[] {
  const { address, reads } = framePointer;
  const gaps = coverage.notRun.map(({ first, last }) =>
    first === last ? first : `${first}-${last}`,
  );
  return [
    `SHA-256        ${sha256}`,
    `Helper         instructions ${helper.first}-${helper.last}; ${coverage.ran} of ${coverage.instructions} ran`,
    `Never ran      ${gaps.join(", ") || "none"}`,
    `Frame pointer  address ${address}${reads === null ? "" : `, guessed from ${count(reads, "read")}`}`,
    `Trace result   ${traceLocal === null ? "no trace was asked for" : `local +${traceLocal} (not compared)`}`,
    "",
  ];
}

function mismatchLines({ id, input, branch, differences }: Mismatch): Line[] {
  return [
    bold(`${id} (${branch})`),
    `  tickwork posture eval ${stateFlags(input)}`.trimEnd(),
    ...differences.map(
      ({ field, expected, actual }) =>
        `  ${field}: expected ${valueText(expected)}, got ${valueText(actual)}`,
    ),
    "",
  ];
}

function byField(mismatches: readonly Mismatch[]): string {
  const counts = new Map<string, number>();
  for (const { field } of mismatches.flatMap(({ differences }) => differences))
    counts.set(field, (counts.get(field) ?? 0) + 1);
  const fields = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([field, times]) => `${number(times)} on ${field}`);
  return [...fields.slice(0, 5), ...(fields.length > 5 ? ["and more"] : [])].join(", ");
}
