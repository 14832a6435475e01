import type { Event, Names } from "../lowering/events.ts";
import { show } from "./faults.ts";

/** One thing that a rule did or could not do. `text` says it in words, to follow the rule's name. */
export type RuleEvent = { readonly rule: string; readonly text: string } & (
  | { readonly kind: "fired" | "chose" | "test-failed"; readonly element?: string | number }
  | { readonly kind: "nothing-to-choose" | "not-due" | "ended" }
  | { readonly kind: "cannot-pay"; readonly pool: string; readonly missing: number }
  | { readonly kind: "drew"; readonly value: string | number }
  | {
      readonly kind: "changed";
      readonly pool: string;
      readonly amount: number;
      readonly turnedAway: number;
    }
);

const spelled = (value: number, names: Names): string | number => names?.[value] ?? value;
const shown = (value: string | number): string => (typeof value === "number" ? show(value) : value);

const PLAIN = {
  "nothing-to-choose": "had nothing to choose",
  "not-due": "was not due",
  ended: "ended the run",
};

/** None for a note that is not about a rule. */
export function ruleEventOf(event: Event, values: readonly number[]): RuleEvent[] {
  const [first, second, third] = values;
  switch (event.kind) {
    case "fired":
    case "chose":
    case "test-failed": {
      const { kind, rule } = event;
      const verb = kind === "test-failed" ? 'failed its "if"' : kind;
      if (!event.hasElement) return [{ kind, rule, text: verb }];
      const element = spelled(first, event.names);
      return [
        { kind, rule, element, text: `${verb} ${kind === "chose" ? "" : "for "}${shown(element)}` },
      ];
    }
    case "nothing-to-choose":
    case "not-due":
    case "ended":
      return [{ kind: event.kind, rule: event.rule, text: PLAIN[event.kind] }];
    case "cannot-pay": {
      const [pool, missing] = [event.members[first], third - second];
      const text = `was short of ${show(missing)} ${pool}: it needs ${show(third)}, and has ${show(second)}`;
      return [{ kind: "cannot-pay", rule: event.rule, pool, missing, text }];
    }
    case "drew": {
      const value = spelled(first, event.names);
      return [
        { kind: "drew", rule: event.rule, value, text: `drew ${event.text} = ${shown(value)}` },
      ];
    }
    case "change": {
      if (event.cause.kind !== "rule" || (second === 0 && third === 0)) return [];
      const pool = event.members[first];
      const lost = third > 0 ? `, and its capacity turned away ${show(third)}` : "";
      const text = `changed ${pool} by ${second < 0 ? "" : "+"}${show(second)}${lost}`;
      return [
        { kind: "changed", rule: event.cause.id, pool, amount: second, turnedAway: third, text },
      ];
    }
    default:
      return [];
  }
}
