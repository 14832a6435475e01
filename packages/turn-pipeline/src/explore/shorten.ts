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
const BUDGET_TURNS = 60_000;

const NOTHING_SEEN = { nodes: new Set<string>(), moves: new Set<string>() };

/** The shortest path found, or null for a suspected dead end that has a way on. */
export function shorten(game: Game, target: Target): ShortPath | null {
  let best: ShortPath | null = null;
  const search = new Search(game, target);
  for (const { seed, actions } of target.witnesses) {
    if (best && (target.kind !== "ending" || search.turns > BUDGET_TURNS)) break;
    const path = search.cut(seed, actions);
    if (path && (!best || path.actions.length < best.actions.length)) best = path;
  }
  return best;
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
  cut(seed: number, actions: readonly Action[]): ShortPath | null {
    const start = startGame(this.game, { seed });
    let path = this.follow(start, actions);
    for (let size = actions.length, isCut = false; path && size >= 1; isCut = false) {
      // The opening turn stays, as in any real playthrough.
      for (let from = 1; from < path.actions.length && this.turns <= BUDGET_TURNS; ) {
        const shorter = this.follow(start, path.actions.toSpliced(from, size));
        if (shorter) [path, isCut] = [shorter, true];
        else from += size > 4 ? size : 1;
      }
      if (size > 1 || !isCut) size = size > 4 ? Math.ceil(size / 2) : size - 1;
    }
    return path;
  }

  /** Plays those of the actions that still can be played, until the target is met. */
  private follow(start: State, actions: readonly Action[]): ShortPath | null {
    const { game } = this;
    const { kind, id } = this.target;
    const { seed } = start;
    const kept: Action[] = [];
    let state = start;
    for (const action of actions) {
      if (action.choice_id && !offeredAs(game, state, action.choice_id)) continue;
      this.turns++;
      const played = attemptTurn(game, state, action);
      if (played instanceof TurnError) {
        const problem = kind === "rejection" && faultOf(played, action);
        if (problem && faultKey(problem) === id)
          return { seed, actions: [...kept, action], problem };
        continue;
      }
      kept.push(action);
      state = played.state;
      const problem =
        kind === "warning" && played.result.warnings.find((it) => faultKey(it) === id);
      if (problem) return { seed, actions: kept, problem };
      if (isOver(game, state)) break;
    }
    const isThere = kind === "ending" || kind === "dead-end" ? state.node === id : false;
    return isThere && (kind === "ending" || this.isStuck(state)) ? { seed, actions: kept } : null;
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
