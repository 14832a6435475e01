// What the models are told. Nothing here draws from the turn, so attaching a model does not change any roll.
import { latest, mapValues } from "../collections.ts";
import { type Character, PLAYER } from "../content/characters.ts";
import { fill } from "../expression/template.ts";
import { momentOf } from "../rules/calendar.ts";
import { appearanceOf } from "../rules/clothing.ts";
import { thresholdOf } from "../rules/meters.ts";
import { sceneAt } from "../rules/scenes.ts";
import { KINDS } from "../state/state.ts";
import { glance, type Scope, type Turn } from "../turn/turn.ts";
import { Allowance } from "./allowance.ts";
import type { CharacterCard, CheckerRequest, Direction, WriterRequest } from "./models.ts";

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

function directionOf({ game }: Scope, role: "writer" | "checker"): Direction {
  const { prompt, instructions, sampling } = game.definition.models[role];
  const { at: _, description: __, ...settings } = sampling;
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return { prompt, instructions, sampling: Object.fromEntries(given) };
}

function settingOf({ game, state, summary: action_summary }: Turn) {
  const { id, name, summary = "", zone, privacy } = game.locations.at(state.location);
  return {
    time: momentOf(game, state),
    location: { id, name, summary: fill(glance(game, state), summary), zone: zone.id, privacy },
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
    appearance: appearanceOf(scope, id).join(" ") || fill(scope, character.appearance ?? ""),
    personality,
    dialogue_style: (styled.at(-1) ?? character).dialogue_style ?? "",
    meters: mapValues(meters, (value, meter) => ({
      value,
      label: thresholdOf(character.meters.get(meter), value),
    })),
    mixins: active.flatMap(({ mixins }) => mixins),
    memories: latest(memories, MEMORIES_SHOWN),
    behaviour: character.gates
      .flatMap((it) => (gates[it.id] ? it.acceptance : it.refusal) ?? [])
      .map((line) => fill(scope, line)),
  };
}

function cardsOf({ game, state }: Scope): CharacterCard[] {
  return state.present.map((id) => cardOf(glance(game, state), game.characters.at(id)));
}

export function writerBrief(turn: Turn): WriterRequest {
  const { game, state } = turn;
  const { id, title, beats } = sceneAt(glance(game, state), state.node);
  return {
    direction: directionOf(turn, "writer"),
    narration: narrationOf(turn),
    game: { id: game.id, version: game.version, nsfw_allowed: game.definition.meta.nsfw_allowed },
    node: { id, title, type: game.nodes.at(id).type, beats },
    event_beats: [...turn.beats],
    inventory: state.characters[PLAYER].inventory,
    characters: cardsOf(turn),
    ...settingOf(turn),
  };
}

export function checkerBrief(turn: Turn, wants_summary: boolean): CheckerRequest {
  const { game, state } = turn;
  const allowance = new Allowance(game);
  const rules = game.definition.models.checker.may_change;
  const allowed = (key: Parameters<Allowance["allows"]>[0], ids: Iterable<string>): string[] =>
    [...ids].filter((id) => allowance.allows(key, id));
  const places = (kind: "zones" | "locations"): string[] =>
    [...game[kind].keys()].filter(
      (id) => state.discovered[kind].includes(id) || allowance.allows("places", id),
    );
  const [items, clothing, outfits] = KINDS.map((kind) =>
    [...game[kind].keys()].filter(
      (id) => allowance.allowsTransfer(id) || (kind === "clothing" && rules.clothing),
    ),
  );
  const meters = mapValues(state.characters, (it, who) =>
    Object.keys(it.meters).filter((id) => allowance.stepOf(who, id) > 0),
  );
  const steps = Object.entries(meters).flatMap(([who, ids]) =>
    ids.map((id) => [`${who}.${id}`, allowance.stepOf(who, id)] as const),
  );
  const flags = allowed("flags", game.flags.keys()).map((id) => {
    const { type, allowed_values } = game.flags.at(id);
    return [id, { type, allowed_values }];
  });
  const endings = game.nodes.all.filter(({ type }) => type === "ending").map(({ id }) => id);
  return {
    direction: directionOf(turn, "checker"),
    ...settingOf(turn),
    prose: turn.prose,
    nsfw_allowed: game.definition.meta.nsfw_allowed,
    present: cardsOf(turn).map(({ id, name, behaviour }) => ({ id, name, behaviour })),
    ids: {
      meters,
      flags: Object.fromEntries(flags),
      items,
      clothing,
      outfits,
      slots: [...new Set(game.characters.all.flatMap(({ slots }) => slots))],
      modifiers: allowed("modifiers", game.modifiers.keys()),
      zones: places("zones"),
      locations: places("locations"),
      methods: [...game.methods.keys()],
      actions: allowed("actions", game.actions.keys()),
      endings: allowed("endings", endings),
    },
    limits: {
      meters: Object.fromEntries(steps.filter(([, step]) => step < Infinity)),
      items_per_turn: rules.items_per_turn,
      clothing: rules.clothing,
      movement: rules.movement,
      memories: rules.memories,
    },
    wants_summary,
  };
}
