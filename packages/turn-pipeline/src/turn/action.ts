import { check, formatProblem } from "@tickwork/documents";
import * as z from "zod";
import { count, direction, garmentCondition } from "../content/fields.ts";
import { LIMITS } from "../limits.ts";
import { TurnError } from "./turn.ts";

export const ACTION_TYPES = [
  "start",
  "say",
  "do",
  "choice",
  "use",
  "give",
  "move",
  "goto",
  "travel",
  "shop_buy",
  "shop_sell",
  "inventory",
  "clothing",
] as const;

export type ActionType = (typeof ACTION_TYPES)[number];

/** What a player does in a turn. Each type reads only the fields that it needs. */
export interface Action {
  readonly action_type: ActionType;
  readonly action_text?: string | null;
  readonly choice_id?: string | null;
  readonly item_id?: string | null;
  readonly target?: string | null;
  readonly direction?: string | null;
  readonly location?: string | null;
  readonly with_characters?: readonly string[] | null;
  /** Leaves out the Writer and the Checker. */
  readonly skip_ai?: boolean | null;
  readonly extra?: {
    readonly method?: string | null;
    readonly count?: number | null;
    readonly source?: string | null;
    readonly op?: string | null;
    readonly condition?: string | null;
  } | null;
}

const name = z.string().min(1);
const party = { with_characters: z.array(name).nullish() };
const amount = { count: count.nullish() };
const words = z.string().max(LIMITS.text).regex(/\S/, "Expected some text.");

const of = <Type extends ActionType, Shape extends z.core.$ZodShape>(type: Type, shape: Shape) =>
  z.object({ action_type: z.literal(type), skip_ai: z.boolean().nullish(), ...shape });

export const actionSchema = z.discriminatedUnion("action_type", [
  of("start", {}),
  of("say", { action_text: words }),
  of("do", { action_text: words }),
  of("choice", { choice_id: name }),
  of("use", { item_id: name }),
  of("give", { item_id: name, target: name }),
  of("move", { direction, ...party }),
  of("goto", { location: name, ...party }),
  of("travel", { location: name, ...party, extra: z.object({ method: name.nullish() }).nullish() }),
  of("shop_buy", {
    item_id: name,
    extra: z.object({ ...amount, source: name.nullish() }).nullish(),
  }),
  of("shop_sell", { item_id: name, target: name.nullish(), extra: z.object(amount).nullish() }),
  of("inventory", { item_id: name, extra: z.object({ op: z.enum(["take", "drop"]), ...amount }) }),
  of("clothing", {
    item_id: name,
    extra: z.discriminatedUnion("op", [
      z.object({ op: z.enum(["put_on", "take_off"]), condition: garmentCondition.nullish() }),
      z.object({ op: z.literal("state"), condition: garmentCondition }),
    ]),
  }),
]);

export type CheckedAction = z.output<typeof actionSchema>;

export function checkAction(action: unknown): CheckedAction {
  const quick = actionSchema.safeParse(action);
  if (quick.success) return quick.data;
  const checked = check(actionSchema, action);
  const faults = checked.ok ? [] : checked.problems.map(formatProblem);
  throw new TurnError("bad_action", `The action is malformed: ${faults.join(" ")}`);
}

export function isConversation(type: ActionType): boolean {
  return type === "start" || type === "say" || type === "do";
}

/** Whether the Writer and the Checker take part in this type of action. */
export function isAiAction(type: ActionType): boolean {
  return isConversation(type) || type === "choice";
}
