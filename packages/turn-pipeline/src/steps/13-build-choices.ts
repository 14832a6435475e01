import type { Choice, Offer } from "../content/offers.ts";
import type { StoryEvent } from "../content/schema.ts";
import { holds } from "../expression/expression.ts";
import { fill } from "../expression/template.ts";
import { isBarred } from "../rules/movement.ts";
import type { Scope, Turn } from "../turn/turn.ts";

/** All that could be on offer here, in order, before any condition is tested. */
export function candidatesOf({ game, state }: Scope, events: readonly StoryEvent[]): Offer[] {
  const node = game.nodes.at(state.node);
  if (node.type === "ending") return [];
  const actions = state.unlocked.actions.map((id) => game.actions.at(id));
  const offers: Offer[] = [];
  for (const owner of [node, ...events, game.locations.at(state.location), ...actions])
    for (const offer of game.offers.byOwner.get(owner) ?? []) offers.push(offer);
  return offers;
}

export function asOffered(scope: Scope, choice: Choice, disabled: boolean): Choice {
  const prompt = fill(scope, choice.prompt);
  return disabled || prompt !== choice.prompt
    ? { ...choice, prompt, text: prompt, disabled }
    : choice;
}

export function buildChoices(turn: Turn): Choice[] {
  const { state } = turn;
  const choices: Choice[] = [];
  const offered: { key: string; disabled: boolean }[] = [];
  const ids = new Set<string>();
  for (const { key, choice, rule, connection } of candidatesOf(turn, turn.events)) {
    if (ids.has(choice.id)) continue;
    if (connection ? !state.discovered.locations.includes(connection.to) : !holds(turn, rule))
      continue;
    const disabled = connection !== undefined && isBarred(turn, connection);
    ids.add(choice.id);
    choices.push(asOffered(turn, choice, disabled));
    offered.push({ key, disabled });
  }
  state.offered = offered;
  return choices;
}
