import { own } from "../collections.ts";
import type { Game } from "../content/game.ts";
import type { Offer } from "../content/offers.ts";
import { compile } from "../expression/compile.ts";
import {
  type Condition,
  descend,
  type Expression,
  evaluate,
  isGiven,
  partsOf,
  passes,
} from "../expression/expression.ts";
import { fill } from "../expression/template.ts";
import { isLocked, type Lock } from "../rules/places.ts";
import type { State } from "../state/state.ts";
import { asOffered, candidatesOf } from "../steps/13-build-choices.ts";
import { glance, type Scope } from "../turn/turn.ts";

export interface Clause {
  readonly text: string;
  readonly holds: boolean;
  /** Each path and call in it, with its value now. `rand` has none. */
  readonly values: readonly { readonly text: string; readonly value: unknown }[];
  readonly fault: string | null;
}

/** A choice that is left out or disabled. */
export interface HiddenChoice {
  readonly id: string;
  readonly prompt: string;
  readonly reason: string;
  readonly clauses: readonly Clause[];
}

type Why = Pick<HiddenChoice, "reason" | "clauses">;

/** Why each choice of this node, each way out and each action is not on offer. */
export function hiddenChoices(game: Game, state: State): HiddenChoice[] {
  if (game.nodes.at(state.node).type === "ending") return [];
  const scope = glance(game, state);
  const open = new Set(state.offered.filter(({ disabled }) => !disabled).map(({ key }) => key));
  const taken = new Set([...open].map((key) => game.offers.byKey.get(key)?.choice.id));
  const events = state.events_now.map((id) => game.events.at(id));
  const hidden = candidatesOf(scope, events)
    .filter(({ key }) => !open.has(key))
    .map((offer): HiddenChoice => {
      const { id, prompt } = asOffered(scope, offer.choice, false);
      if (!taken.has(id)) return { id, prompt, ...whyNot(scope, offer) };
      return { id, prompt, reason: "Another choice with this id is on offer.", clauses: [] };
    });
  for (const { id, prompt, unlock_when } of game.actions.all) {
    if (state.unlocked.actions.includes(id)) continue;
    const clauses = unlock_when ? [clauseOf(scope, unlock_when)] : [];
    hidden.push({
      id,
      prompt: fill(scope, prompt),
      reason: "The action is not unlocked.",
      clauses,
    });
  }
  return hidden;
}

function whyNot(scope: Scope, { rule, connection }: Offer): Why {
  const { game, state } = scope;
  const clausesOf = (condition: Condition): Clause[] =>
    partsOf(condition).map((it) => clauseOf(scope, it));
  if (!connection) {
    const need =
      rule.when_any.length > 0 ? "None of its conditions holds." : "Its condition is false.";
    return { reason: need, clauses: clausesOf(rule) };
  }
  const { id, name, access, zone } = game.locations.at(connection.to);
  if (!state.discovered.locations.includes(id)) {
    const clauses = access?.discovered_when ? [clauseOf(scope, access.discovered_when)] : [];
    return { reason: `${name} is not discovered.`, clauses };
  }
  const locks: [string, Lock | undefined, boolean | undefined][] = [
    [zone.name, zone.access, own(state.locks.zones, zone.id)],
    [name, access, own(state.locks.locations, id)],
  ];
  const [what, lock, byEffect] = locks.find(([, ...it]) => isLocked(scope, ...it)) ?? [
    "The way",
    connection,
  ];
  if (byEffect) return { reason: `${what} was locked by an effect.`, clauses: [] };
  return { reason: `${what} is locked.`, clauses: lock && isGiven(lock) ? clausesOf(lock) : [] };
}

function clauseOf({ game, state }: Scope, expression: Expression): Clause {
  const scope = glance(game, state);
  const holds = passes(scope, expression);
  const fault = expression.fault ?? scope.warnings[0]?.message ?? null;
  const values = new Map<string, unknown>();
  for (const part of descend(expression.syntax)) {
    if (!("text" in part) || part.name === "rand") continue;
    values.set(part.text, evaluate(scope, { ...expression, evaluate: compile(part) }) ?? null);
  }
  return {
    text: expression.text,
    holds,
    values: Array.from(values, ([text, value]) => ({ text, value })),
    fault,
  };
}
