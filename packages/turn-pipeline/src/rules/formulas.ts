import { quote } from "@tickwork/documents";
import type { Effect } from "../content/effects.ts";
import { evaluate } from "../expression/expression.ts";
import { LIMITS } from "../limits.ts";
import type { Turn } from "../turn/turn.ts";

/** The effect with its formulas worked out, or why one of them gives nothing that it can use. */
export function withAmounts<Some extends Effect>(turn: Turn, effect: Some): Some | string {
  const fields: Record<string, unknown> = {};
  for (const [field, formula] of effect.formulas ?? []) {
    const value = evaluate(turn, formula);
    if (value === undefined) return `Its ${field} cannot be worked out.`;
    const need = unmetNeed(effect, field, value);
    if (need) return `Its ${field}, ${formula.text}, is ${quote(value)}, and must be ${need}.`;
    fields[field] = value;
  }
  return { ...effect, ...fields };
}

function unmetNeed({ type }: Effect, field: string, value: unknown): string | undefined {
  if (type === "flag_set" && typeof value !== "number") return undefined;
  if (typeof value !== "number" || !Number.isFinite(value)) return "a number";
  if (field === "value") return undefined;
  if (value < 0) return "0 or more";
  if (field === "price") return undefined;
  if (!Number.isInteger(value)) return "a whole number: use round, floor or ceil";
  return value > LIMITS.count ? `at most ${LIMITS.count}` : undefined;
}
