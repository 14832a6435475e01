import type { Game } from "../content/game.ts";
import type { State } from "../state/state.ts";
import { openTurn, type Turn } from "../turn/turn.ts";

/** The new turn number also fixes the turn's generator. */
export function initializeContext(game: Game, state: State): Turn {
  const turn = openTurn(game, state);
  turn.state.turn++;
  return turn;
}
