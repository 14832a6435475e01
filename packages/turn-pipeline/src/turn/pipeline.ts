import type { Game } from "../content/game.ts";
import type { Waiver } from "../models/allowance.ts";
import type { Reply, Request } from "../models/models.ts";
import { followGotos, runPendingEntry } from "../rules/transitions.ts";
import type { State } from "../state/state.ts";
import { initializeContext } from "../steps/01-initialize-context.ts";
import { validateNode } from "../steps/02-validate-node.ts";
import { updatePresence } from "../steps/03-update-presence.ts";
import { evaluateGates } from "../steps/04-evaluate-gates.ts";
import { formatAction } from "../steps/05-format-action.ts";
import { executeAction } from "../steps/06-execute-action.ts";
import { processEvents } from "../steps/07-process-events.ts";
import { applyTransitions } from "../steps/08-apply-transitions.ts";
import { updateModifiers } from "../steps/09-update-modifiers.ts";
import { updateDiscoveries } from "../steps/10-update-discoveries.ts";
import { advanceTime } from "../steps/11-advance-time.ts";
import { advanceArcs } from "../steps/12-advance-arcs.ts";
import { buildChoices } from "../steps/13-build-choices.ts";
import { buildSummary } from "../steps/14-build-summary.ts";
import { type Played, persistState } from "../steps/15-persist-state.ts";
import { narrate } from "../steps/narrate.ts";
import { type Action, checkAction, isAiAction } from "./action.ts";
import type { Turn } from "./turn.ts";

export interface TurnOptions {
  /** The host's time, kept as `updated_at`. */
  readonly now?: string;
  /** The AI turns after which the Checker is asked for a new summary. Default 3. */
  readonly summaryInterval?: number;
  /** @internal */ readonly waiver?: Waiver;
}

/** One turn, the same for every action. It yields when it wants a model's reply. */
export function* pipeline(
  game: Game,
  state: State,
  given: Action,
  options: TurnOptions,
): Generator<Request, Played, Reply | undefined> {
  const action = checkAction(given);
  const isAi = isAiAction(action.action_type);

  const turn = initializeContext(game, state); // 1
  turn.isOpening = action.action_type === "start" && state.turn === 0;
  validateNode(turn); // 2
  updatePresence(turn); // 3
  evaluateGates(turn); // 4
  formatAction(turn, action); // 5
  if (isAi) runPendingEntry(turn);
  executeAction(turn, action); // 6
  refreshCast(turn);
  processEvents(turn); // 7
  if (isAi) yield* narrate(turn, action, options);
  applyTransitions(turn); // 8
  refreshCast(turn);
  updateModifiers(turn); // 9
  updateDiscoveries(turn); // 10
  advanceTime(turn, action.action_type); // 11
  advanceArcs(turn); // 12
  followGotos(turn);
  refreshCast(turn);
  const choices = buildChoices(turn); // 13
  const summary = buildSummary(turn); // 14
  return persistState(turn, choices, summary, options.now); // 15
}

function refreshCast(turn: Turn): void {
  updatePresence(turn);
  evaluateGates(turn);
}
