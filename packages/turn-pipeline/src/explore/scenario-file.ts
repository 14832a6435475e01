import { ProblemError } from "@tickwork/documents";
import type { Game } from "../content/game.ts";
import { startGame } from "../state/initial.ts";
import { attemptTurn } from "../turn/play.ts";
import type { Found } from "./report.ts";

/** Plain JSON that `loadScenario` takes. It passes for as long as the path leads where it did. */
export interface ScenarioFile {
  readonly metadata: Readonly<Record<"name" | "description" | "game", string>> & {
    readonly seed: number;
  };
  readonly steps: readonly { readonly name: string; readonly [field: string]: unknown }[];
}

export function scenarioOf(game: Game, { kind, id, path }: Found): ScenarioFile {
  const { seed, actions, problem } = path;
  let state = startGame(game, { seed });
  const steps = actions.map((action, i) => {
    const { action_type, ...fields } = action;
    const played = attemptTurn(game, state, action);
    if (played instanceof ProblemError) {
      const name = `Try ${action.choice_id ?? action_type}`;
      return { name, action: action_type, ...fields, expect: { error: played.code } };
    }
    const isLast = i === actions.length - 1;
    const expect = {
      ...((isLast || played.state.node !== state.node) && { node: played.state.node }),
      ...(isLast && problem && { warnings: [problem.code] }),
    };
    state = played.state;
    const checks = Object.keys(expect).length > 0 && { expect };
    return { name: played.result.action_summary, action: action_type, ...fields, ...checks };
  });
  const title = (): string => game.nodes.at(id).title;
  const [name, description] = problem
    ? [`Fault: ${problem.code}`, `It passes for as long as the fault is there. ${problem.message}`]
    : kind === "ending"
      ? [`Ending: ${title()}`, "A short way to this ending."]
      : [`Dead end: ${title()}`, "No way on was found from where this stops."];
  return { metadata: { name, description, game: game.id, seed }, steps };
}
