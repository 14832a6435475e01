// What a player can do between two steps.
import { ProblemError, quote } from "@tickwork/documents/problems";
import { show } from "../live/faults.ts";
import { type RuleEvent, ruleEventOf } from "../live/rule-events.ts";
import type { RefusalCode } from "../lowering/events.ts";
import { firedIn, type Heard, type Player } from "./player.ts";
import type { ActionProgram } from "./program.ts";
import type { LuckOptions } from "./runner.ts";
import type { ById, State } from "./state.ts";

export interface Refusal {
  readonly ok: false;
  readonly code: RefusalCode;
  /** To follow the action's name, as in "short of 120 gold". */
  readonly message: string;
  /** With `cannot-pay`, how much more each Pool needs. */
  readonly missing?: ById<number>;
}

/** A refused action changes no Pool, but any luck that it drew is used up. */
export type Acted = { readonly state: State } & (
  | Refusal
  | {
      readonly ok: true;
      /** The net change of each Pool that changed. */
      readonly changes: ById<number>;
      readonly fired: readonly string[];
      /** What the rules did, in order. */
      readonly events: readonly RuleEvent[];
    }
);

/** An action as things stand, and whether `act` would take it. */
export type Action = {
  /** What to pass to `act`: the id, or with an element `buy[sword]`. */
  readonly name: string;
  readonly id: string;
  readonly element?: string | number;
  readonly label: string;
  /** By Pool. It is empty while the action's `if` is false. */
  readonly cost: ById<number>;
  /** If so, `cost` and `ok` cover only what is certain. */
  readonly dependsOnLuck: boolean;
} & (Refusal | { readonly ok: true });

const ENDED: Refusal = { ok: false, code: "ended", message: "the run has ended" };
const NAMES_SHOWN = 10;

function refusalIn(heard: readonly Heard[], { id }: ActionProgram): Refusal | undefined {
  const missing = new Map<string, number>();
  for (const { note, values } of heard) {
    if (!("rule" in note) || note.rule !== id) continue;
    if (note.kind === "refused") return { ok: false, code: note.code, message: note.message };
    if (note.kind === "cannot-pay") missing.set(note.members[values[0]], values[2] - values[1]);
  }
  if (missing.size === 0) return undefined;
  const amounts = [...missing].map(([pool, amount]) => `${show(amount)} ${pool}`);
  const message = `short of ${amounts.join(" and ")}`;
  return { ok: false, code: "cannot-pay", message, missing: Object.fromEntries(missing) };
}

/** The action of that name, and the number that stands for its element. */
function find({ program: { actions } }: Player, name: string): [ActionProgram, number] {
  const plain = actions.find(({ id, elements }) => id === name && !elements);
  if (plain) return [plain, 0];
  const [, owner, key] = /^([^[]+)\[(.+)\]$/s.exec(name) ?? [];
  const action = actions.find(({ id, elements }) => id === owner && elements);
  const names = action?.elements?.names;
  const element = names ? names.map(String).indexOf(key) : Number(key);
  if (action && (names ? element >= 0 : /^-?\d+$/.test(key))) return [action, element];

  const known = action
    ? (names ?? [1]).slice(0, NAMES_SHOWN).map((each) => `${owner}[${each}]`)
    : actions.slice(0, NAMES_SHOWN).map(({ id, elements }) => (elements ? `${id}[…]` : id));
  const hint =
    known.length > 0
      ? `Try ${known.map(quote).join(", ")}.`
      : 'Give a rule or node "activation: interactive".';
  const message = `There is no action ${quote(name)}. ${hint}`;
  throw new ProblemError({ code: "unknown-name", message });
}

export function actOn(player: Player, state: State, name: string, options: LuckOptions): Acted {
  const [action, element] = find(player, name);
  player.load(state, options);
  if (state.ended) return { ...ENDED, state };
  player.write(player.program.element, element);
  const heard = player.hear(() => player.performAndSend(action.attempt));
  const after = player.save(state);
  const refusal = refusalIn(heard, action);
  if (refusal) return { ...refusal, state: after };
  const changes = Object.entries(after.values).flatMap(([id, value]) =>
    value === state.values[id] ? [] : [[id, value - state.values[id]]],
  );
  return {
    ok: true,
    state: after,
    changes: Object.fromEntries(changes),
    fired: firedIn(heard),
    events: heard.flatMap(({ note, values }) =>
      note.kind === "nodes-fired" ? [] : ruleEventOf(note, values),
    ),
  };
}

export function actionsOn(player: Player, state: State): Action[] {
  player.load(state);
  const { memory } = player.interpreter;
  const describe = (action: ActionProgram, number: number): Action => {
    const { id, label, elements, preview, attempt, dependsOnLuck } = action;
    const element = elements?.names?.[number] ?? number;
    const before = preview ? undefined : memory.slice();
    player.write(player.program.element, number);
    const heard = state.ended ? [] : player.hear(() => player.perform(preview ?? attempt));
    if (before) memory.set(before);
    const cost = new Map<string, number>();
    for (const { note, values } of heard) {
      if (note.kind !== "price" || values[1] === 0) continue;
      const pool = note.members[values[0]];
      cost.set(pool, (cost.get(pool) ?? 0) + values[1]);
    }
    return {
      ...(elements ? { name: `${id}[${element}]`, id, element } : { name: id, id }),
      label,
      cost: Object.fromEntries(cost),
      dependsOnLuck,
      ...(state.ended ? ENDED : (refusalIn(heard, action) ?? { ok: true })),
    };
  };
  return player.program.actions.flatMap((action) => {
    const [first, count] = action.elements ? player.perform(action.elements.range) : [0, 1];
    return Array.from({ length: count }, (_, index) => describe(action, first + index));
  });
}
