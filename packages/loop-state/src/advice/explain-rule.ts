import { groupBy } from "../collections.ts";
import { awaitsTrigger } from "../graph/plan.ts";
import { show } from "../live/faults.ts";
import type { Machine } from "../live/machine.ts";
import { reportStep } from "../live/report.ts";
import type { RuleEvent } from "../live/rule-events.ts";
import type { Rule } from "../rules/script.ts";
import type { Finding } from "./explain-actor.ts";

const REASONS_MAX = 10;

/** Why the rule does or does not fire in the machine's next step. */
export function explainRule(machine: Machine, rule: Rule): Finding {
  const events = (reportStep(machine).rules ?? []).filter((event) => event.rule === rule.id);
  const firings = events.filter(({ kind }) => kind === "fired").length;
  const changes = [
    ...groupBy(
      events.filter((event) => event.kind === "changed"),
      ({ pool }) => pool,
    ),
  ].map(([pool, some]) => {
    const total = some.reduce((sum, { amount }) => sum + amount, 0);
    return `It changed ${pool} by ${total < 0 ? "" : "+"}${show(total)}.`;
  });
  const sentence = (event: RuleEvent, at: number): string[] => {
    const choice = events
      .slice(0, at)
      .findLast(({ kind }) => kind !== "cannot-pay" && kind !== "drew");
    if (event.kind === "cannot-pay")
      return [`It ${choice?.kind === "chose" ? `${choice.text}, and ` : ""}${event.text}.`];
    if (event.kind === "test-failed") return [`It ${event.text}: ${rule.test?.text}.`];
    if (event.kind === "nothing-to-choose")
      return [`It ${event.text}${rule.test ? `: nothing passed ${rule.test.text}` : ""}.`];
    if (event.kind !== "not-due") return event.kind === "ended" ? [`It ${event.text}.`] : [];
    const from = rule.from ? `, from step ${rule.from.text}` : "";
    return [
      rule.every
        ? `It was not due: it takes its turn every ${rule.every.text}${from}.`
        : "It is onStart, which acts in step 1 alone.",
    ];
  };
  const stops = [...new Set(events.flatMap(sentence))];
  const more =
    stops.length > REASONS_MAX
      ? [`There are ${stops.length - REASONS_MAX} more such reasons.`]
      : [];
  const count = firings > 0 ? [`It fired ${firings === 1 ? "once" : `${firings} times`}.`] : [];
  const reasons = [...count, ...changes, ...stops.slice(0, REASONS_MAX), ...more];
  if (reasons.length > 0) return { fired: firings > 0, reasons };
  const idle = awaitsTrigger(rule)
    ? `It is ${rule.activation}, and nothing ran it.`
    : machine.hasEnded
      ? "The run ended before its turn."
      : "Its set was empty.";
  return { fired: false, reasons: [idle] };
}
