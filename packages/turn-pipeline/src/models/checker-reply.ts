import { quote } from "@tickwork/documents";
import { isTable, own, type Table } from "../collections.ts";
import { booleanOf } from "../content/reader.ts";
import { LIMITS } from "../limits.ts";
import { type Turn, warn } from "../turn/turn.ts";
import { CHANGES } from "./checker-changes.ts";
import { entriesOf, REPLY_KEYS } from "./checker-entries.ts";
import type { Reply, Safety } from "./models.ts";
import { plainText } from "./plain-text.ts";

/** Applies what is sound in a Checker's reply, and warns of the rest. */
export function applyCheckerReply(turn: Turn, given: Reply): void {
  const fail = (why: string): void =>
    warn(turn, "checker_failed", `Nothing from the Checker was applied. ${why}`);
  const drop = (label: string, why: string): void =>
    warn(turn, "checker_dropped", plainText(`The Checker's ${quote(label)} was dropped. ${why}`));

  const reply = "failure" in given ? given.failure : objectIn(given.text);
  if (typeof reply === "string") {
    fail(reply);
    return;
  }
  const verdict = own(reply, "safety") ?? {};
  const ok = isTable(verdict) ? booleanOf(verdict.ok ?? null) : undefined;
  if (typeof ok === "boolean") turn.safety = safetyOf(ok, verdict as Table<unknown>);
  else if (ok !== null) drop("safety", 'Expected {"ok": true} or {"ok": false}.');
  if (ok === false) return;

  const entries = entriesOf(reply);
  if (entries.length > LIMITS.checkerEntries) {
    fail(`Its reply is over the limit of ${LIMITS.checkerEntries} changes.`);
    return;
  }
  for (const { section, label, fields } of entries) {
    const refusal = isTable(fields)
      ? CHANGES[section](turn, fields)
      : "This is no shape it may use.";
    if (refusal !== undefined) drop(label, refusal);
  }
  for (const key of Object.keys(reply))
    if (!REPLY_KEYS.includes(key)) drop(key, "This is no key it may use.");
}

/** The reply's object, or why it has none. Models often put their JSON in a code fence. */
function objectIn(text: string): Table<unknown> | string {
  if (text.length > LIMITS.text) return `Its reply is over the limit of ${LIMITS.text} characters.`;
  const [start, end] = [text.indexOf("```"), text.lastIndexOf("```")];
  const fenced = start < end ? [text.slice(start + 3, end).replace(/^json/i, "")] : [];
  for (const candidate of [text, ...fenced]) {
    try {
      const value: unknown = JSON.parse(candidate);
      if (isTable(value)) return value;
    } catch {}
  }
  return "Its reply is not a JSON object.";
}

function safetyOf(ok: boolean, { reason, violations }: Table<unknown>): Safety {
  const texts = (values: unknown[]): string[] =>
    values.filter((value) => typeof value === "string").map(plainText);
  return { ok, reason: texts([reason])[0] ?? null, violations: texts([violations].flat()) };
}
