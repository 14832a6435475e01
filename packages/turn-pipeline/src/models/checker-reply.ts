import { quote } from "@tickwork/documents";
import { isTable, own, type Table } from "../collections.ts";
import { booleanOf } from "../content/reader.ts";
import { LIMITS } from "../limits.ts";
import { type Turn, warn } from "../turn/turn.ts";
import type { Allowance } from "./allowance.ts";
import { CHANGES } from "./checker-changes.ts";
import { entriesOf, REPLY_KEYS } from "./checker-entries.ts";
import type { Reply, Safety } from "./models.ts";
import { plainText } from "./plain-text.ts";
import { objectIn } from "./reply-object.ts";

/** Applies what is sound in a Checker's reply, and warns of the rest. */
export function applyCheckerReply(turn: Turn, given: Reply, allowance: Allowance): void {
  const distrust = (why: string): void => {
    turn.safety = {
      ok: false,
      reason: `The prose was not checked. ${why}`,
      violations: [],
      unchecked: true,
    };
  };
  const fail = (why: string): void => {
    warn(turn, "checker_failed", `Nothing from the Checker was applied. ${why}`);
    if (!turn.safety) distrust(why);
  };
  const drop = (label: string, why: string): void =>
    warn(turn, "checker_dropped", plainText(`The Checker's ${quote(label)} was dropped. ${why}`));

  const reply = "failure" in given ? given.failure : objectIn(given.text);
  if (typeof reply === "string") {
    fail(reply);
    return;
  }
  const verdict = verdictOf(reply);
  if (verdict === undefined) {
    fail('Its safety verdict is not {"ok": true} or {"ok": false}.');
    return;
  }
  turn.safety = verdict;
  if (verdict?.ok === false) return;

  const entries = entriesOf(reply);
  if (entries.length > LIMITS.checkerEntries) {
    fail(`Its reply is over the limit of ${LIMITS.checkerEntries} changes.`);
    return;
  }
  for (const { section, label, fields } of entries) {
    const refusal = isTable(fields)
      ? CHANGES[section](turn, fields, allowance)
      : "This is no shape it may use.";
    if (refusal !== undefined) drop(label, refusal);
  }
  const strays = Object.keys(reply).filter((key) => !REPLY_KEYS.includes(key));
  for (const key of strays) drop(key, "This is no key it may use.");
  // A verdict may be hiding under one of them, as in {"result": {"safety": ...}}.
  if (!verdict && strays.length > 0) distrust("Its reply has unknown keys, and no verdict.");
}

/** Null if the reply gives no verdict, and undefined if it gives one that cannot be read. */
function verdictOf(reply: Table<unknown>): Safety | null | undefined {
  const verdict = own(reply, "safety") ?? {};
  if (!isTable(verdict)) return undefined;
  const ok = booleanOf(verdict.ok);
  if (typeof ok === "boolean") return safetyOf(ok, verdict);
  return Object.keys(verdict).length === 0 ? null : undefined;
}

function safetyOf(ok: boolean, { reason, violations }: Table<unknown>): Safety {
  const texts = (values: unknown[]): string[] =>
    values.filter((value) => typeof value === "string").map(plainText);
  return { ok, reason: texts([reason])[0] ?? null, violations: texts([violations].flat()) };
}
