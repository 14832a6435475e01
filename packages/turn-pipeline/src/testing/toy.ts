import { fileURLToPath } from "node:url";
import { ProblemError } from "@tickwork/documents";
import { loadGameFolder, playTurn, startGame } from "../index.ts";

export const FIXTURES = fileURLToPath(new URL("../../../../fixtures/story", import.meta.url));

const BASE = `
meta: { id: toy, title: Toy }
start: { node: hub, location: hall, time: "08:00" }
meters:
  player: { log: { max: 1e15 }, energy: { default: 50 } }
  template: { trust: { default: 10, delta_cap_per_turn: 5 } }
flags:
  lit: { type: bool, default: false }
  mood: { type: string, default: calm, allowed_values: [calm, cross] }
  score: { type: number, default: 0 }
time:
  categories: { talk: 2, pick: 5, step: 10, other: 1, long: 60 }
  defaults: { conversation: talk, choice: pick, movement: step, default: other, cap_per_visit: 0 }
  slots: [day, night]
  slot_windows: { day: { start: "06:00", end: "17:59" }, night: { start: "18:00", end: "05:59" } }
items: [{ id: apple, name: Apple, value: 2 }, { id: key, name: Key, stackable: false }]
wardrobe:
  slots: [outer, top]
  items:
    - { id: coat, name: Coat, occupies: [outer], conceals: [top], look: { intact: A coat., opened: An open coat. } }
    - { id: shirt, name: Shirt, occupies: [top] }
    - { id: vest, name: Vest, occupies: [top], can_open: false }
  outfits: [{ id: suit, name: Suit, items: { shirt: intact, coat: opened } }]
characters: [{ id: ann, name: Ann, age: 30, gender: female, schedule: [{ location: hall, when: always }] }]
zones:
  - id: home
    name: Home
    connections: [{ to: [wild], distance: 3 }]
    locations:
      - { id: hall, name: Hall, connections: [{ to: yard, direction: north }], inventory: { items: { apple: 3 } } }
      - { id: yard, name: Yard, connections: [{ to: hall, direction: s }] }
      - { id: attic, name: Attic, access: {} }
  - { id: wild, name: Wild, locations: [{ id: wood, name: Wood }, { id: cave, name: Cave }] }
movement: { methods: { bus: { speed: 40, active: false }, walk: { time_cost: 7 } } }
nodes:
  - { id: hub, type: hub, title: Hub }
  - { id: next, type: scene, title: Next }
  - { id: end, type: ending, title: End, ending_id: end }
`;

/** The toy game, with each text merged into it as an included file. */
export function toy(...texts) {
  const manifest = `${BASE}includes: [${texts.map((_, i) => `"${i}.yaml"`)}]`;
  const read = (file) => ({ file, text: texts[Number.parseInt(file, 10)] ?? manifest });
  return loadGameFolder({ read });
}

export const change = (op, value, more = "") =>
  `{ type: meter_change, target: player, meter: energy, op: ${op}, value: ${value}, ${more} }`;
export const goto = (node) => `{ type: goto, node: ${node} }`;
export const LIGHT = "{ type: flag_set, key: lit, value: true }";

/** An effect that appends a digit to the meter `log`, which so shows what ran and in what order. */
export function mark(digit) {
  const write = (op, value) => change(op, value).replace("energy", "log");
  return `{ type: conditional, then: [${write("multiply", 10)}, ${write("add", digit)}] }`;
}

export const node = (id, fields) => `nodes: [{ id: ${id}, type: scene, title: T, ${fields} }]`;
export const player = (fields) =>
  `characters: [{ id: player, name: You, age: 20, gender: x, ${fields} }]`;
export const ann = (fields) =>
  `characters: [{ id: ann, name: Ann, age: 30, gender: x, schedule: [{ location: hall, when: always }], ${fields} }]`;
export const home = (locations, fields = "") =>
  `zones: [{ id: home, name: Home, locations: [${locations}], ${fields} }]`;

/** A playthrough that keeps its latest state and result. */
export class Session {
  constructor(game, options) {
    this.game = game;
    this.state = startGame(game, options);
  }

  act(action_type, fields = {}, replies = undefined) {
    const { state, result } = playTurn(
      this.game,
      this.state,
      { action_type, ...fields },
      { replies },
    );
    return Object.assign(this, { state, result });
  }

  wait = (replies) => this.act("do", { action_text: "wait" }, replies);
  choose = (choice_id) => this.act("choice", { choice_id });
  go = (location, ...with_characters) => this.act("goto", { location, with_characters });
  checked = (reply) => this.wait({ writer: "Prose.", checker: JSON.stringify(reply) });

  get you() {
    return this.state.characters.player;
  }
  get ann() {
    return this.state.characters.ann;
  }
  get log() {
    return this.you.meters.log;
  }
  get clock() {
    return this.result.state_summary.time.time_hhmm;
  }
  get warnings() {
    return this.result.warnings.map(({ message }) => message).join("\n");
  }
  get choices() {
    return this.result.choices.map(({ id }) => id);
  }
}

export const session = (...texts) => new Session(toy(...texts));

/** The session after a choice with these effects. */
export function after(effects, ...texts) {
  const choice = node("hub", `choices: [{ id: it, prompt: It, on_select: [${effects}] }]`);
  return session(choice, ...texts).choose("it");
}

export function problemsOf(work) {
  try {
    work();
  } catch (error) {
    if (error instanceof ProblemError) return error.problems;
    throw error;
  }
  return [];
}

export const codeOf = (work) => problemsOf(work)[0]?.code;
