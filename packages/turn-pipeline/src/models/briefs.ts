// What the models are told. No condition is run here, so attaching a model shifts no draw.
import { latest, mapValues } from "../collections.ts";
import { type Character, PLAYER } from "../content/characters.ts";
import { momentOf } from "../rules/calendar.ts";
import { appearanceOf } from "../rules/clothing.ts";
import { thresholdOf } from "../rules/meters.ts";
import { KINDS } from "../state/state.ts";
import type { Scope, Turn } from "../turn/turn.ts";
import type { CharacterCard, CheckerRequest, WriterRequest } from "./models.ts";

const MEMORIES_SHOWN = 100;

export function narrationOf({ game, state }: Scope): WriterRequest["narration"] {
  const usual = game.definition.narration;
  const own = game.nodes.at(state.node).narration;
  return {
    pov: own?.pov ?? usual.pov,
    tense: own?.tense ?? usual.tense,
    paragraphs: own?.paragraphs ?? usual.paragraphs,
  };
}

export function eventBeats({ events }: Turn): string[] {
  return events.flatMap(({ beats }) => beats);
}

function settingOf({ game, state, summary: action_summary }: Turn) {
  const { id, name, summary = "", zone, privacy } = game.locations.at(state.location);
  return {
    time: momentOf(game, state),
    location: { id, name, summary, zone: zone.id, privacy },
    narrative_summary: state.narrative_summary,
    recent_narratives: state.narratives,
    action_summary,
  };
}

function cardOf(scope: Scope, character: Character): CharacterCard {
  const { id, name, age, pronouns, personality } = character;
  const { meters, gates, modifiers, memories } = scope.state.characters[id];
  const active = modifiers.map((it) => scope.game.modifiers.at(it.id));
  const styled = active.filter((it) => it.dialogue_style).sort((a, b) => a.priority - b.priority);
  return {
    id,
    name,
    age,
    pronouns,
    appearance: appearanceOf(scope, id).join(" ") || (character.appearance ?? ""),
    personality,
    dialogue_style: (styled.at(-1) ?? character).dialogue_style ?? "",
    meters: mapValues(meters, (value, meter) => ({
      value,
      label: thresholdOf(character.meters.get(meter), value),
    })),
    mixins: active.flatMap(({ mixins }) => mixins),
    memories: latest(memories, MEMORIES_SHOWN),
    behaviour: character.gates.flatMap((it) => (gates[it.id] ? it.acceptance : it.refusal) ?? []),
  };
}

function cardsOf(scope: Scope): CharacterCard[] {
  return scope.state.present.map((id) => cardOf(scope, scope.game.characters.at(id)));
}

export function writerBrief(turn: Turn): WriterRequest {
  const { game, state } = turn;
  const { id, title, type, beats } = game.nodes.at(state.node);
  return {
    narration: narrationOf(turn),
    game: { id: game.id, version: game.version, nsfw_allowed: game.definition.meta.nsfw_allowed },
    node: { id, title, type, beats },
    event_beats: eventBeats(turn),
    inventory: state.characters[PLAYER].inventory,
    characters: cardsOf(turn),
    ...settingOf(turn),
  };
}

export function checkerBrief(turn: Turn, wants_summary: boolean): CheckerRequest {
  const { game, state } = turn;
  const [items, clothing, outfits] = KINDS.map((kind) => [...game[kind].keys()]);
  return {
    ...settingOf(turn),
    prose: turn.prose,
    nsfw_allowed: game.definition.meta.nsfw_allowed,
    present: cardsOf(turn).map(({ id, name, behaviour }) => ({ id, name, behaviour })),
    ids: {
      meters: mapValues(state.characters, ({ meters }) => Object.keys(meters)),
      flags: mapValues(game.definition.flags, ({ type, allowed_values }) => ({
        type,
        allowed_values,
      })),
      items,
      clothing,
      outfits,
      slots: [...new Set(game.characters.all.flatMap(({ slots }) => slots))],
      modifiers: [...game.modifiers.keys()],
      zones: [...game.zones.keys()],
      locations: [...game.locations.keys()],
      methods: [...game.methods.keys()],
      actions: [...game.actions.keys()],
      endings: game.nodes.all.filter(({ type }) => type === "ending").map(({ id }) => id),
    },
    wants_summary,
  };
}
