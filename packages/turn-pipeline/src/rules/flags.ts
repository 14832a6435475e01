import { quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import type { Scalar } from "../content/fields.ts";
import type { Flag } from "../content/schema.ts";
import { LIMITS } from "../limits.ts";
import { put, type Refusal, type Turn } from "../turn/turn.ts";

export const FLAG_TYPES = { bool: "boolean", number: "number", string: "string" } as const;

export function flagRefusal({ type, allowed_values }: Flag, key: string, value: Scalar): Refusal {
  if (typeof value !== own(FLAG_TYPES, type))
    return `The ${type} flag ${quote(key)} cannot hold ${quote(value)}.`;
  if (allowed_values.length > 0 && !allowed_values.includes(value))
    return `${quote(value)} is not among the allowed_values of the flag ${quote(key)}.`;
  return undefined;
}

export function setFlag(turn: Turn, key: string, value: Scalar): Refusal {
  const refusal = flagRefusal(turn.game.flags.at(key), key, value);
  if (typeof value === "string" && value.length > LIMITS.text)
    return `A flag holds at most ${LIMITS.text} characters.`;
  // JSON has no -0, and a state must equal its own save.
  if (!refusal && turn.state.flags[key] !== value) put(turn, "flags", key, value === 0 ? 0 : value);
  return refusal;
}
