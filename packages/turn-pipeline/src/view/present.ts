// All that a player reads, in order. Clients only choose how each kind of passage looks.
import type { Game } from "../content/game.ts";
import type { Replies } from "../models/models.ts";
import type { Scene } from "../rules/scenes.ts";
import type { State } from "../state/state.ts";
import type { Played } from "../steps/15-persist-state.ts";
import { changesBetween } from "./status.ts";
import { sceneOf, surroundingsOf } from "./view.ts";

export interface Passage {
  /**
   * `action` is what the player did, and `story` the turn's narrative. `title` and `beat` are a
   * node's. `place` describes the surroundings, and `notice` says that the Checker did not pass the prose.
   */
  readonly kind: "action" | "story" | "notice" | "changes" | "place" | "title" | "beat" | "end";
  readonly text: string;
}

const passages = (kind: Passage["kind"], texts: readonly string[]): Passage[] =>
  texts.map((text) => ({ kind, text: text.trim() })).filter(({ text }) => text !== "");

/** A turn as its player reads it. `before` is the state that the turn was played on. */
export function presentTurn(
  game: Game,
  before: State,
  { state, result, replies }: Played & { readonly replies?: Replies },
): Passage[] {
  const { action_summary, narrative, scenes, nodes_entered, safety } = result;
  const isOpening = scenes.length > nodes_entered.length;
  const isOver = scenes.at(-1)?.isEnding === true;
  // A Writer tells a node's beats in its own words, but gets no turn in which to tell an ending.
  const read = (some: readonly Scene[]): Passage[] =>
    some.flatMap((scene) => scenePassages(scene, replies?.writer === undefined || scene.isEnding));
  const doubt = safety?.unchecked ? "" : "The Checker objects to this prose, and changed nothing. ";
  return [
    ...(isOpening ? read(scenes.slice(0, 1)) : passages("action", [action_summary])),
    ...passages("story", narrative === action_summary ? [] : narrative.split(/\n\s*\n/)),
    ...passages("notice", safety?.ok === false ? [doubt + (safety.reason ?? "")] : []),
    ...passages("changes", [changesBetween(game, before, state).join(", ")]),
    ...((result.location_changed || isOpening) && !isOver ? placePassages(game, state) : []),
    ...read(scenes.slice(isOpening ? 1 : 0)),
    ...passages("end", isOver ? ["The end."] : []),
  ];
}

/** The current node, the place and the people in it, for a look around or a resumed game. */
export function presentLook(game: Game, state: State): Passage[] {
  const scene = sceneOf(game, state.node, state);
  if (scene.isEnding) return [...scenePassages(scene, true), { kind: "end", text: "The end." }];
  const people = surroundingsOf(game, state)
    .people.filter(({ appearance }) => appearance.length > 0)
    .map(({ name, appearance }) => `${name}: ${appearance.map((it) => it.trim()).join(" ")}`);
  return [
    ...scenePassages(scene, true),
    ...placePassages(game, state),
    ...passages("place", people),
  ];
}

function scenePassages({ title, beats }: Scene, withBeats: boolean): Passage[] {
  return [...passages("title", [title]), ...passages("beat", withBeats ? beats : [])];
}

function placePassages(game: Game, state: State): Passage[] {
  const { location, ground, shops } = surroundingsOf(game, state);
  const things = ground.map(({ name, count }) => (count > 1 ? `${name} x${count}` : name));
  return passages("place", [
    location.description,
    things.length > 0 ? `You could take: ${things.join(", ")}.` : "",
    ...shops.map(({ name, closed }) => closed ?? `${name} is open.`),
  ]);
}
