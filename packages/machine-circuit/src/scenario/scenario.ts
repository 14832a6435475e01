import { type Path, type Problem, ProblemError, quote, validate } from "@tickwork/documents";
import { isLevel, type ModuleDefinition } from "../definitions/definitions.ts";
import { DONE, unwrap } from "../result.ts";
import { captureSave, type Save } from "../save.ts";
import {
  type Behaviour,
  BUILT_IN_HANDLERS,
  catalogOf,
  type GameParts,
  type PartHandler,
} from "../world/parts.ts";
import { ControlWorld } from "../world/world.ts";
import { Builder } from "./build.ts";
import { type Action, actionOf } from "./commands.ts";
import { type Check, checksOf, requireCode } from "./expectations.ts";
import { Names } from "./names.ts";
import type { Costs } from "./scenery.ts";
import { type Command, definitionsSchema, scenarioSchema } from "./schema.ts";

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
  /** @internal */ readonly game: GameParts<string>;
  /** @internal */ readonly costs: Costs;
  /** @internal */ readonly steps: readonly Step[];
  /** @internal */ readonly checks: readonly Check[];
}

/** The `modules`, `boards` and `radios` of a file, such as a scenario, for checking saves. */
export function loadDefinitions(json: unknown): GameParts {
  const { modules, boards, radios } = validate(definitionsSchema, json);
  // Checking a save runs no handler, so any will do.
  const own = modules.filter(({ handler_id }) => !BUILT_IN_HANDLERS.includes(handler_id));
  const handlers = Object.fromEntries(own.map(({ handler_id }) => [handler_id, () => DONE]));
  const game = { modules, boards, radios, handlers };
  if (!["modules", "boards", "radios", "hosts"].some((key) => key in (json as object))) {
    const message = 'Expected a "modules" or "boards" list of definitions, or a scenario.';
    throw new ProblemError({ code: "bad-field", message, path: [] });
  }
  catalogOf(game);
  return game;
}

/** The function that a module needs and its handler lacks. A bare function is a `pulse`. */
function gapIn(
  handler: PartHandler<string> | Behaviour<string>,
  { ports }: ModuleDefinition,
): string | undefined {
  const { pulse, update } =
    typeof handler === "function" ? { pulse: handler, update: undefined } : handler;
  if (ports.some((it) => it.direction === "input" && it.signal_type === "pulse"))
    return pulse ? undefined : "pulse function";
  return update || !ports.some(isLevel) ? undefined : "update function";
}

/** Checks a parsed scenario file. Throws a ProblemError with every problem. */
export function loadScenario(
  json: unknown,
  { handlers = {} }: Pick<GameParts<string>, "handlers"> = {},
): Scenario {
  const file = validate(scenarioSchema, json);
  const { modules, boards, radios, gas, walls, players } = file;
  const game = { modules, boards, radios, handlers };
  const scenery = { gas, walls, players };
  const world = new ControlWorld({ ...game, hopLimit: file.hop_limit });
  const names = new Names(world.state, scenery, Object.keys(handlers));
  for (const [i, module] of modules.entries()) {
    const gap =
      Object.hasOwn(handlers, module.handler_id) && gapIn(handlers[module.handler_id], module);
    const message = `The handler ${quote(module.handler_id)} has no ${gap}, so this module would do nothing.`;
    if (gap) names.refuse("unknown_module_handler", message, ["modules", i, "handler_id"]);
  }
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
    start: {
      ...unwrap(captureSave(world)),
      ...(gas.length + walls.length + players.length > 0 && { scenery }),
    },
    costs: file.costs ?? {},
    game,
    steps,
    checks,
  };
}
