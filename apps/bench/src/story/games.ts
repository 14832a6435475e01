import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Action, type Game, playTurn, type State, startGame } from "@tickwork/turn-pipeline";

export const EXAMPLE = "fixtures/story/kite_fair";

/** PlotPlay's `sandbox`, which is not ours to ship. */
export function sandboxFolder(): string | undefined {
  const folder = join(process.env.TICKWORK_CORPUS ?? "../shared", "corpus/plotplay/games/sandbox");
  return existsSync(folder) ? folder : undefined;
}

export function opened(game: Game): State {
  return playTurn(game, startGame(game), { action_type: "start" }).state;
}

/** Whole turns, each with its choices and summary, that go round the locations. */
export function walk(game: Game, from: State, locations: readonly string[], turns: number): State {
  const actions = locations.map((location): Action => ({ action_type: "goto", location }));
  let state = from;
  for (let i = 0; i < turns; i++)
    state = playTurn(game, state, actions[state.turn % actions.length]).state;
  return state;
}

/** A ring of nodes, each with two choices, a condition and a trigger. */
export function ringText(nodes: number): string {
  const node = (i: number): string => `
  - id: n${i}
    type: scene
    title: Scene ${i}
    beats: [Something happens in scene ${i}.]
    choices:
      - id: on
        prompt: Go on
        when: meters.player.luck >= ${i % 7} or flags.seen
        on_select:
          - { type: meter_change, target: player, meter: luck, op: add, value: 1 }
          - { type: goto, node: n${(i + 1) % nodes} }
      - { id: stop, prompt: Stop, on_select: [{ type: goto, node: end }] }
    triggers:
      - { when: location.id == "${i % 2 ? "a" : "b"}", on_select: [{ type: goto, node: n${(i + 1) % nodes} }] }`;
  return `
meta: { id: ring, title: Ring }
start: { node: n0, location: a }
meters: { player: { luck: {} } }
flags: { seen: { type: bool, default: false } }
time:
  slots_enabled: false
  categories: { step: 5 }
  defaults: { conversation: step, choice: step, movement: step, default: step, cap_per_visit: 0 }
zones: [{ id: z, name: Z, locations: [{ id: a, name: A }, { id: b, name: B }] }]
events: [{ id: tick, title: Tick }]
nodes:
  - { id: end, type: ending, title: End, ending_id: end }${Array.from({ length: nodes }, (_, i) => node(i)).join("")}
`;
}
