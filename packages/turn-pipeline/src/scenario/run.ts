import { type Problem, type ProblemCode, quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import type { Game } from "../content/game.ts";
import { booleanOf } from "../content/reader.ts";
import type { Replies } from "../models/models.ts";
import { startGame } from "../state/initial.ts";
import type { State } from "../state/state.ts";
import type { Action } from "../turn/action.ts";
import { attemptTurn } from "../turn/play.ts";
import { TurnError } from "../turn/turn.ts";
import { choicesOf, summaryOf } from "../view/view.ts";
import { type Mismatch, mismatchesOf, type Outcome } from "./expectations.ts";
import type { Scenario, Step } from "./scenario.ts";

/** A problem in a scenario file. Steps count from 1. */
export interface Finding extends Problem {
  readonly step?: number;
}

export interface ScenarioReport {
  readonly passed: boolean;
  /** The steps that were played, the failing one included. */
  readonly steps: number;
  readonly failures: readonly Finding[];
  /** What would be a failure in strict mode. */
  readonly warnings: readonly Finding[];
  /** What the turns themselves warned of. These fail nothing. */
  readonly turnWarnings: readonly Finding[];
}

export function runScenario(
  game: Game,
  scenario: Scenario,
  { strict = false }: { readonly strict?: boolean } = {},
): ScenarioReport {
  const { fields, unknownKeys } = scenario;
  const failures: Finding[] = [];
  const warnings: Finding[] = [];
  const turnWarnings: Finding[] = [];
  const record = (mismatches: readonly Mismatch[], step?: number): void => {
    for (const { isExtended, ...problem } of mismatches)
      (isExtended && !strict ? warnings : failures).push({ ...problem, step });
  };

  let last = unchanged(game, startGame(game, { seed: fields.metadata.seed }));
  let steps = 0;
  for (const step of fields.steps) {
    steps++;
    const fail = (code: ProblemCode, message: string): void => {
      failures.push({ code, message, path: step.at, step: steps });
    };
    const played = attemptTurn(game, last.state, actionOf(step), {
      replies: repliesOf(fields.mocks, step),
      waiver: { flags: stagedFlags(step, last.state) },
    });
    const { error = false } = step.expect;
    if (played instanceof TurnError) {
      if (error !== true && error !== played.code)
        fail(
          played.code,
          `The turn was rejected${error ? `, but not with ${quote(error)}` : ""}. ${played.message}`,
        );
      last = unchanged(game, last.state);
    } else {
      if (error) fail("mismatch", "Expected the turn to be rejected, but it was played.");
      for (const warning of played.result.warnings) {
        const { code, message } = warning;
        if (code !== "choice_not_found") turnWarnings.push({ ...warning, step: steps });
        else if (!step.expect.warnings.includes(code)) fail(code, `${message} ${onOffer(last)}`);
      }
      last = played;
    }
    if (failures.length === 0) record(mismatchesOf(game, step.expect, last), steps);
    if (failures.length > 0) break;
  }
  if (failures.length === 0 && fields.final_validation)
    record(mismatchesOf(game, fields.final_validation, last));
  record(unknownKeys.map((problem) => ({ ...problem, isExtended: true })));
  return { passed: failures.length === 0, steps, failures, warnings, turnWarnings };
}

function onOffer({ result }: Outcome): string {
  const ids = result.choices.filter(({ disabled }) => !disabled).map(({ id }) => quote(id));
  return `There are: ${ids.join(", ") || "none"}.`;
}

function unchanged(game: Game, state: State): Outcome {
  const nothing = { narrative: "", events_fired: [], milestones_reached: [], warnings: [] };
  const result = {
    state_summary: summaryOf(game, state),
    choices: choicesOf(game, state),
    ...nothing,
  };
  return { state, result };
}

/** PlotPlay's scenarios set flags through the Checker's mock, to reach the state that they test. */
function stagedFlags({ expect }: Step, { flags }: State): string[] {
  return Object.keys(expect.flags).filter(
    (id) => booleanOf(expect.flags[id]) !== booleanOf(own(flags, id)),
  );
}

function actionOf(step: Step): Action {
  const extra = step.extra as Action["extra"];
  return { ...step, action_type: step.action, target: step.target_id ?? step.target, extra };
}

function repliesOf(mocks: Scenario["fields"]["mocks"], step: Step): Replies {
  const first = <Value>(table: Record<string, Value>, ...keys: (string | undefined)[]) =>
    keys
      .map((key) => (key === undefined ? undefined : own(table, key)))
      .find((it) => it !== undefined);
  const writer = step.writer ?? first(mocks.writer, step.mock_writer_key, "default");
  const checker =
    step.checker ??
    first(mocks.checker, step.mock_checker_key, step.mock_writer_key, "default") ??
    {};
  return {
    writer: writer ?? "A scene unfolds...",
    checker: typeof checker === "string" ? checker : JSON.stringify(checker),
  };
}
