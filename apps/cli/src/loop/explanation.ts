import type { Explanation } from "@tickwork/loop-state";
import { bold, type Cell, type Line, number, signed, table } from "../shell/text.ts";

export function explanationLines(account: Explanation): Line[] {
  if (account.kind === "actor") {
    return [
      bold(`${account.id} ${account.fired ? "fired" : "did not fire"} in step ${account.step}.`),
      ...account.reasons.map((reason) => `  ${reason}`),
    ];
  }
  const { id, start, end, fromStep, toStep, entries, turnedAway, underWay } = account;
  const rows = entries.map(({ kind, edgeId, node, amount }): Cell[] => {
    const how = {
      edge: amount > 0 ? "from" : "to",
      label: "label of",
      clamp: "clamp after label of",
      rule: amount > 0 ? "gained by" : "spent by",
    }[kind];
    return [`${how} ${node}`, signed(amount), kind === "rule" ? "" : edgeId];
  });
  const refused = turnedAway.map(({ kind, edgeId, node, amount }): Cell[] => [
    `from ${node}`,
    amount,
    kind === "rule" ? "" : edgeId,
  ]);
  return [
    `${id} went from ${number(start)} at step ${fromStep} to ${number(end)} at step ${toStep}.`,
    "",
    ...table(["change", "amount", "edge"], [...rows, ["in all", signed(end - start), ""]], [0, 2]),
    ...(refused.length > 0
      ? ["", ...table(["turned away by its capacity", "amount", "edge"], refused, [0, 2])]
      : []),
    ...(underWay > 0 ? ["", `${number(underWay)} more is under way.`] : []),
  ];
}
