import { type Path, type Problem, ProblemError, validate } from "@tickwork/documents";
import { MODULES } from "../definitions/built-in.ts";
import { DONE, unwrap } from "../result.ts";
import { captureSave, type Save } from "../save.ts";
import { catalogOf, type GameParts } from "../world/parts.ts";
import { ControlWorld } from "../world/world.ts";
import { Builder } from "./build.ts";
import { type Action, actionOf } from "./commands.ts";
import { type Check, checksOf, requireCode } from "./expectations.ts";
import { Names } from "./names.ts";
import { type Command, definitionsSchema, type ScenarioFile, scenarioSchema } from "./schema.ts";

export interface Step {
  readonly command: Command;
  readonly action: Action;
  readonly path: Path;
}

/** A checked scenario. Any number of runs can start from one. */
export interface Scenario {
  readonly title: string | undefined;
  /** Undefined if it runs until nothing is left to happen. */
  readonly ticks: number | undefined;
  /** Inert wires and dormant parts. */
  readonly warnings: readonly Problem[];
  /** The world at tick 0. */
  readonly start: Save;
  /** @internal */ readonly game: GameParts;
  /** @internal */ readonly steps: readonly Step[];
  /** @internal */ readonly checks: readonly Check[];
}

/** A file has no code, so a handler that is not built in takes every pulse and does nothing. */
function gameOf({
  modules,
  boards,
  radios,
}: Pick<ScenarioFile, "modules" | "boards" | "radios">): GameParts {
  const builtIn = Object.values(MODULES).map(({ handler_id }) => handler_id);
  const own = modules.filter(({ handler_id }) => !builtIn.includes(handler_id));
  const handlers = Object.fromEntries(own.map(({ handler_id }) => [handler_id, () => DONE]));
  return { modules, boards, radios, handlers };
}

/** The `modules`, `boards` and `radios` of a file, such as a scenario, for checking saves. */
export function loadDefinitions(json: unknown): GameParts {
  const game = gameOf(validate(definitionsSchema, json));
  if (!["modules", "boards", "radios", "hosts"].some((key) => key in (json as object))) {
    const message = 'Expected a "modules" or "boards" list of definitions, or a scenario.';
    throw new ProblemError({ code: "bad-field", message, path: [] });
  }
  catalogOf(game);
  return game;
}

/** Checks a parsed scenario file. Throws a ProblemError with every problem. */
export function loadScenario(json: unknown): Scenario {
  const file = validate(scenarioSchema, json);
  const game = gameOf(file);
  const world = new ControlWorld({ ...game, hopLimit: file.hop_limit });
  const names = new Names(world.state);
  if (!new Builder(file, world, names).build()) throw new ProblemError(names.problems);

  const requireInRun = (tick: number | undefined, path: Path): void => {
    if (tick !== undefined && file.ticks !== undefined && tick > file.ticks)
      names.refuse("bad-field", `The scenario ends at tick ${file.ticks}.`, [...path, "tick"]);
  };
  const steps = file.commands.flatMap((command, i) => {
    const path = ["commands", i];
    const action = actionOf(command, names, path);
    requireInRun(command.tick, path);
    if (command.refused !== undefined) requireCode(command.refused, names, [...path, "refused"]);
    return action ? { command, action, path } : [];
  });
  const checks = file.expect.flatMap((expectation, i) => {
    requireInRun(expectation.tick, ["expect", i]);
    return checksOf(expectation, names, ["expect", i]);
  });
  if (names.problems.length > 0) throw new ProblemError(names.problems);
  const [title, ticks] = [file.title ?? undefined, file.ticks];
  return {
    title,
    ticks,
    warnings: names.warnings,
    start: unwrap(captureSave(world)),
    game,
    steps,
    checks,
  };
}
