import type { Condition } from "../expression/expression.ts";
import type { Beat } from "../expression/template.ts";
import type { Effects } from "./effects.ts";
import type { Index } from "./entities.ts";
import type { Location } from "./game.ts";
import type { ChoiceFields, Definition, GlobalAction, StoryEvent, StoryNode } from "./schema.ts";
import type { Connection } from "./world.ts";

/** A choice as a player is shown it. */
export interface Choice {
  readonly id: string;
  readonly prompt: string;
  readonly category: string;
  readonly disabled: boolean;
  /** The same as `prompt`. */
  readonly text: string;
  readonly type: "node_choice" | "event_choice" | "movement" | "unlocked_action";
  readonly metadata?: { readonly direction: string };
}

/** Anything that can be offered as a choice. */
export interface Offer {
  /** Made of ids and unique in the game, so that a saved offer outlives an edit. */
  readonly key: string;
  /** The id of the node, event, location or action that it belongs to. */
  readonly owner: string;
  readonly choice: Choice;
  readonly rule: Condition & Pick<ChoiceFields, "time_cost" | "time_category" | "at">;
  readonly effects: Effects;
  readonly reply?: readonly Beat[];
  readonly connection?: Connection;
}

export interface Offers {
  readonly byKey: ReadonlyMap<string, Offer>;
  readonly byOwner: ReadonlyMap<StoryNode | StoryEvent | Location | GlobalAction, readonly Offer[]>;
}

export function keyOf(...ids: string[]): string {
  return ids.map((id) => id.replace(/[/\\]/g, "\\$&")).join("/");
}

/** The ids that `keyOf` joined. */
export function idsIn(key: string): string[] {
  return (key.match(/(?:\\.|[^/\\])+/gs) ?? []).map((id) => id.replace(/\\(.)/gs, "$1"));
}

function choiceOf(type: Choice["type"], category: string, id: string, prompt: string): Choice {
  return { id, prompt, category, disabled: false, text: prompt, type };
}

function sceneOffers(scene: StoryNode | StoryEvent, kind: "node" | "event"): Offer[] {
  const category = kind === "node" ? "dialogue" : "event";
  return (["choices", "dynamic_choices"] as const).flatMap((list) =>
    scene[list].map((rule) => ({
      key: keyOf(kind, scene.id, list, rule.id),
      owner: scene.id,
      choice: choiceOf(`${kind}_choice`, category, rule.id, rule.prompt),
      rule,
      effects: rule.on_select,
      reply: rule.reply,
    })),
  );
}

function movementOffers({ id, connections }: Location, locations: Index<Location>): Offer[] {
  return connections.map((connection) => {
    const { to, direction } = connection;
    const choice = choiceOf(
      "movement",
      "movement",
      `move_${to}`,
      `Go to ${locations.get(to)?.name}`,
    );
    return {
      key: keyOf("movement", id, direction, to),
      owner: id,
      choice: { ...choice, metadata: { direction } },
      rule: connection,
      effects: [],
      connection,
    };
  });
}

function actionOffer(action: GlobalAction): Offer {
  const { id, prompt, category = "action", effects } = action;
  const choice = choiceOf("unlocked_action", category, id, prompt);
  return {
    key: keyOf("action", id),
    owner: id,
    choice,
    rule: action,
    effects,
    reply: action.reply,
  };
}

export function offersOf(
  { nodes, events, actions }: Definition,
  locations: Index<Location>,
): Offers {
  const byOwner = new Map<StoryNode | StoryEvent | Location | GlobalAction, readonly Offer[]>();
  for (const node of nodes) byOwner.set(node, sceneOffers(node, "node"));
  for (const event of events) byOwner.set(event, sceneOffers(event, "event"));
  for (const place of locations.all) byOwner.set(place, movementOffers(place, locations));
  for (const action of actions) byOwner.set(action, [actionOffer(action)]);
  const all = [...byOwner.values()].flat().reverse();
  // Reversed twice: of two offers with one key the first wins, and the order is kept.
  return { byOwner, byKey: new Map([...new Map(all.map((it) => [it.key, it]))].reverse()) };
}
