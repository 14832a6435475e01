import { SplitMix64 } from "@tickwork/determinism";
import type { Problem } from "@tickwork/documents";
import type { Game } from "../content/game.ts";
import { keyOf } from "../content/offers.ts";
import { isGiven } from "../expression/expression.ts";
import { tell } from "../expression/template.ts";
import { startGame } from "../state/initial.ts";
import type { State } from "../state/state.ts";
import type { Played } from "../steps/15-persist-state.ts";
import type { Action } from "../turn/action.ts";
import { attemptTurn } from "../turn/play.ts";
import { glance, TurnError } from "../turn/turn.ts";
import { Player, type Seen } from "./player.ts";
import { type Counted, countKey, type Find, faultKey, type GoalKind, type Part } from "./tally.ts";

export interface Round {
  readonly seed: number;
  readonly turns: number;
  readonly seen: Seen;
  readonly goals: readonly string[];
}

const OPENING = { key: "start", action: { action_type: "start" } } as const;

export function streamOf(seed: number, label: string): SplitMix64 {
  return SplitMix64.stream(BigInt.asUintN(64, BigInt(seed)), label);
}

/** A move of the explorer's own making may be refused. A choice on offer may not. */
export function faultOf(error: TurnError, { action_type }: Action): Problem | undefined {
  const isFault = error.code !== "action_refused" || action_type === "choice";
  return isFault ? error.problems[0] : undefined;
}

export function isOver(game: Game, { node }: State): boolean {
  return game.nodes.at(node).type === "ending";
}

/** Plays one run. It depends on the round and its own number alone. */
export function playRun(game: Game, { seed: base, turns, seen, goals }: Round, run: number): Part {
  const random = streamOf(base, `run ${run}`);
  const seed = random.next() >>> 0;
  const goal = goals.length > 0 && run % 2 === 1 ? goals[random.bound(goals.length)] : undefined;
  const player = new Player(game, random, seen, goal);
  const met = new Set<string>();
  const meet = (kind: Counted, id: string): void => void met.add(countKey(kind, id));
  const actions: Action[] = [];
  const finds = new Map<string, Find>();
  const find = (kind: GoalKind, id: string, rank: number, last?: Action): void => {
    if (finds.has(`${kind} ${id}`)) return;
    const path = last ? [...actions, last] : [...actions];
    const witness = { run, seed, rank, actions: path };
    finds.set(`${kind} ${id}`, { kind, id, runs: 1, witnesses: [witness] });
  };

  let state = startGame(game, { seed });
  let [arrivedAt, stay] = [0, 0];
  meet("node", state.node);
  for (let tries = 0; tries < turns && !isOver(game, state); tries++, stay++) {
    const { key, action } = tries === 0 ? OPENING : player.next(state);
    const played = attemptTurn(game, state, action);
    if (played instanceof TurnError) {
      const fault = faultOf(played, action);
      if (fault) find("rejection", faultKey(fault), actions.length, action);
      continue;
    }
    actions.push(action);
    meet("move", key);
    note(game, state, played, meet);
    for (const it of played.result.warnings) find("warning", faultKey(it), actions.length);
    if (played.result.nodes_entered.length > 0) [arrivedAt, stay] = [actions.length, 0];
    state = played.state;
  }

  if (isOver(game, state)) {
    find("ending", state.node, actions.length);
  } else {
    meet("unfinished", state.node);
    // Only a suspect so far: a longer search from the same state decides.
    if (stay >= turns / 4) find("dead-end", state.node, arrivedAt);
  }
  const counts = Array.from(met, (key) => [key, 1] as const);
  return { turns: actions.length, counts, finds: [...finds.values()] };
}

function note(
  game: Game,
  before: State,
  { state, result, gotos = [], shown = [] }: Played,
  meet: (kind: Counted, id: string) => void,
): void {
  for (const id of result.nodes_entered) meet("node", id);
  for (const at of gotos) meet("link", at.join());
  // A beat whose condition comes true later is there for a player who looks around.
  const seen = [...shown];
  const { beats } = game.nodes.at(state.node);
  if (beats.some(isGiven)) tell(glance(game, state), beats.filter(isGiven), seen);
  for (const at of seen) meet("text", at.join());
  for (const id of result.events_fired) meet("event", id);
  for (const { key, disabled } of state.offered) if (!disabled) meet("offer", key);
  if (state.arcs === before.arcs) return;
  for (const { id } of game.arcs.all)
    for (const stage of state.arcs[id].spent) meet("stage", keyOf(id, stage));
}
