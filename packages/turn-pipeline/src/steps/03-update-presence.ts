import { own } from "../collections.ts";
import { PLAYER } from "../content/characters.ts";
import { holds } from "../expression/expression.ts";
import { isLocked } from "../rules/places.ts";
import type { Turn } from "../turn/turn.ts";

export function updatePresence(turn: Turn): void {
  const { game, state } = turn;
  const present = [PLAYER];
  const add = (id: string): void => {
    if (!present.includes(id)) present.push(id);
  };
  for (const id of game.nodes.at(state.node).characters_present) add(id);
  for (const character of game.characters.all) {
    const { id, schedule } = character;
    const isDue = schedule.some((rule) => rule.location === state.location && holds(turn, rule));
    if (isDue && !isLocked(turn, character, own(state.locks.characters, id))) add(id);
  }
  for (const id of state.companions) add(id);
  for (const event of turn.events) for (const id of event.characters_present) add(id);
  state.present = present;
}
