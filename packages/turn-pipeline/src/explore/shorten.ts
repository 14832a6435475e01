// Cuts a run's path down to the actions that matter, and confirms dead ends on the way.
import type { Problem } from "@tickwork/documents";
import type { Game } from "../content/game.ts";
import { startGame } from "../state/initial.ts";
import type { State } from "../state/state.ts";
import type { Action } from "../turn/action.ts";
import { attemptTurn } from "../turn/play.ts";
import { offeredAs } from "../turn/targets.ts";
import { TurnError } from "../turn/turn.ts";
import { Player } from "./player.ts";
import { faultOf, isOver, streamOf } from "./run.ts";
import { type Find, faultKey } from "./tally.ts";

export type Target = Pick<Find, "kind" | "id" | "witnesses">;

export interface ShortPath {
  readonly seed: number;
  readonly actions: readonly Action[];
  readonly problem?: Problem;
}

/** A dead end is a node that this many more turns of play do not leave. */
export const SEARCH_TURNS = 2000;
/** The turns that shortening one path may play. What is left uncut is still a true path. */
const BUDGET_TURNS = 40_000;

const NOTHING_SEEN = { nodes: new Set<string>(), moves: new Set<string>() };

/** A short path, or null for a suspected dead end that has a way on. */
export function shorten(game: Game, target: Target): ShortPath | null {
  const search = new Search(game, target);
  let best: ShortPath | null = null;
  for (const { seed, actions } of target.witnesses) {
    const trail = search.cut(startGame(game, { seed }), actions);
    if (trail && (!best || trail.actions.length < best.actions.length))
      best = { seed, actions: trail.actions, ...(trail.problem && { problem: trail.problem }) };
    if (best && search.turns > BUDGET_TURNS / 2) break;
  }
  return best;
}

/** Actions, with the state before each one. */
interface Trail {
  readonly actions: readonly Action[];
  readonly states: readonly State[];
  readonly problem?: Problem;
}

class Search {
  turns = 0;
  private readonly game: Game;
  private readonly target: Target;

  constructor(game: Game, target: Target) {
    this.game = game;
    this.target = target;
  }

  /** Drops ever smaller stretches of the path, keeping each cut that still arrives. */
  cut(start: State, actions: readonly Action[]): Trail | null {
    let trail = this.follow({ actions, states: [start] }, 0, 0);
    for (let size = actions.length, isCut = false; trail && size >= 1; isCut = false) {
      // The opening turn stays, as in any real playthrough.
      for (let from = 1; from < trail.actions.length && this.turns <= BUDGET_TURNS; ) {
        const shorter = this.follow(trail, from, size);
        if (shorter) [trail, isCut] = [shorter, true];
        else from += size > 3 ? size : 1;
      }
      if (size > 1 || !isCut) size = size > 3 ? Math.ceil(size / 2) : size - 1;
    }
    return trail;
  }

  /** Leaves out a stretch, and plays what still can be played of the rest until the target is met. */
  private follow(old: Trail, from: number, size: number): Trail | null {
    const { game } = this;
    const { kind, id } = this.target;
    const [actions, states] = [old.actions.slice(0, from), old.states.slice(0, from)];
    let state = old.states[from];
    for (const action of old.actions.slice(from + size)) {
      if (action.choice_id && !offeredAs(game, state, action.choice_id)) continue;
      this.turns++;
      const played = attemptTurn(game, state, action);
      const isRejected = played instanceof TurnError;
      const faults = isRejected ? [faultOf(played, action) ?? []].flat() : played.result.warnings;
      const isSought = kind === (isRejected ? "rejection" : "warning");
      const problem = isSought ? faults.find((it) => faultKey(it) === id) : undefined;
      if (isRejected && !problem) continue;
      actions.push(action);
      states.push(state);
      if (isRejected || problem) return { actions, states, problem };
      state = played.state;
      if (isOver(game, state)) break;
    }
    const isThere = (kind === "ending" || kind === "dead-end") && state.node === id;
    return isThere && (kind === "ending" || this.isStuck(state)) ? { actions, states } : null;
  }

  private isStuck(start: State): boolean {
    const { game } = this;
    // A game with no ending may mean to stay in one node, for as long as it offers a story choice.
    const isEndless = !game.nodes.all.some(({ type }) => type === "ending");
    const isStory = ({ key }: State["offered"][number]): boolean =>
      !game.offers.byKey.get(key)?.connection;
    const random = streamOf(start.seed, "search");
    let [state, player] = [start, new Player(game, random, NOTHING_SEEN)];
    for (let turn = 1; turn <= SEARCH_TURNS; turn++, this.turns++) {
      if (isEndless && state.offered.some(isStory)) return false;
      const played = attemptTurn(game, state, player.next(state).action);
      if (!(played instanceof TurnError)) {
        if (played.result.nodes_entered.length > 0) return false;
        state = played.state;
      }
      // Half the search is short tries from the start, since a long one may waste what it needs.
      if (turn % 50 === 0 && turn <= SEARCH_TURNS / 2)
        [state, player] = [start, new Player(game, random, NOTHING_SEEN)];
    }
    return true;
  }
}
