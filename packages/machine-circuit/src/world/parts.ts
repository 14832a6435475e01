import { didYouMean, type Path, type Problem, ProblemError, quote } from "@tickwork/documents";
import { type ErrorCode, REASONS } from "../codes.ts";
import { BOARDS, MODULES, RADIO_PROFILES } from "../definitions/built-in.ts";
import { Catalog, type RadioProfile } from "../definitions/catalog.ts";
import {
  type BoardDefinition,
  decodeBoard,
  decodeModule,
  isLevel,
  type ModuleDefinition,
} from "../definitions/definitions.ts";
import { raiseAlarm, workLatch } from "../host/adapters.ts";
import { isObject } from "../reader.ts";
import { DONE, type Result } from "../result.ts";
import { spark } from "./ignition.ts";
import { LOGIC_PARTS } from "./logic-parts.ts";
import type { OwnPart } from "./own-part.ts";
import type { Site } from "./site.ts";
import type { WorldState } from "./state.ts";
import { placeOf, type Surroundings } from "./surroundings.ts";

/** The handler of a part that only takes pulses. The sequence is null for a radio reception. */
export type PartHandler<Code extends string = never> = (
  moduleId: string,
  portId: string,
  sequence: number | null,
  tick: number,
  part: OwnPart,
) => Result<unknown, ErrorCode | Code>;

// biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement gives void.
type Returned<Code extends string> = Result<unknown, ErrorCode | Code> | undefined | void;

/** The handler of any part. Returning nothing is a success. */
export interface Behaviour<Code extends string = never> {
  /** Runs for each pulse that reaches an input. */
  pulse?(part: OwnPart, portId: string): Returned<Code>;
  /**
   * Runs at most once in a tick: when the part starts to work, when it has taken a pulse, when its
   * state or a level input may have changed, and at the tick of `wakeAt`.
   */
  update?(part: OwnPart): Returned<Code>;
}

/** A game's own definitions, beside the built-in ones. */
export interface GameParts<Code extends string = never> {
  readonly modules?: readonly ModuleDefinition[];
  readonly boards?: readonly BoardDefinition[];
  /** By handler id. One with a built-in id replaces that handler. */
  readonly handlers?: Readonly<Record<string, PartHandler<Code> | Behaviour<Code>>>;
  /** A module needs one to transmit. */
  readonly radios?: readonly RadioProfile[];
}

/** Either form of handler, as a tick calls it. */
export interface Handling<Code extends string> {
  readonly pulse: PartHandler<Code> | undefined;
  readonly update: ((part: OwnPart) => Result<unknown, ErrorCode | Code>) | undefined;
}

function handlingOf<Code extends string>(
  handler: PartHandler<Code> | Behaviour<Code>,
): Handling<Code> {
  if (typeof handler === "function") return { pulse: handler, update: undefined };
  return {
    pulse:
      handler.pulse && ((_id, port, _sequence, _tick, part) => handler.pulse?.(part, port) ?? DONE),
    update: handler.update && ((part) => handler.update?.(part) ?? DONE),
  };
}

const forward =
  (output: string): PartHandler =>
  (_id, _port, _sequence, _tick, part) =>
    part.send(output);

export function handlersOf<Code extends string>(
  { access, sites }: WorldState,
  game: GameParts<Code> & Surroundings,
): Map<string, Handling<Code>> {
  const builtIn: Record<keyof typeof MODULES, PartHandler | Behaviour> = {
    latch: (_id, port, _sequence, tick, part) => workLatch(access, part.binding, port, tick),
    alarm: (_id, port, _sequence, tick, part) => raiseAlarm(access, part.binding, port, tick),
    relay: forward("out"),
    receiver: forward("pulse_out"),
    transmitter: forward("radio_out"),
    transceiver: (_id, port, _sequence, _tick, part) =>
      part.send(port === "radio_in" ? "received" : "radio_out"),
    igniter: { pulse: ({ id, hostId }) => spark(game, placeOf(sites.get(hostId) as Site), id) },
    ...LOGIC_PARTS,
  };
  /** With no handler, each level output shows the field of the state that has its name. */
  const mirror: Behaviour = {
    update(part) {
      const { ports } = (sites.get(part.hostId) as Site).host.moduleOf(part.id) as ModuleDefinition;
      for (const { port_id } of ports.filter(isLevel)) part.set(port_id, part.state[port_id]);
    },
  };
  const names = Object.keys(builtIn) as (keyof typeof MODULES)[];
  return new Map<string, Handling<Code>>([
    ...(game.modules ?? [])
      .filter(({ state }) => state)
      .map(({ handler_id }) => [handler_id, handlingOf(mirror)] as const),
    ...names.map((name) => [MODULES[name].handler_id, handlingOf(builtIn[name])] as const),
    ...Object.entries(game.handlers ?? {}).map(
      ([id, handler]) => [id, handlingOf(handler)] as const,
    ),
  ]);
}

export const BUILT_IN_HANDLERS: readonly string[] = Object.values(MODULES).map(
  (it) => it.handler_id,
);

/** Saves of the airlock and the radio profiles rely on these. A game may define any other built-in's id for itself. */
const FIXED = ["receiver", "latch", "alarm", "relay", "transmitter", "transceiver"] as const;

/** Why a module cannot do without a handler, if it cannot. */
function needOf({ ports, state = {} }: ModuleDefinition): string | undefined {
  if (ports.some(({ direction }) => direction === "input")) return "has inputs";
  const levels = ports.filter(isLevel);
  const bare = levels.find(({ port_id, signal_type }) => {
    const field = state[port_id];
    return field?.list || field?.type?.replace("integer", "number") !== signal_type;
  });
  if (bare)
    return `has no ${bare.signal_type} field ${quote(bare.port_id)} in its state for that output to show`;
  return Object.keys(state).length > levels.length ? "has state that no output shows" : undefined;
}

function isHandler(handler: unknown): boolean {
  if (!isObject(handler)) return typeof handler === "function";
  const hooks = [handler.pulse, handler.update].filter((hook) => hook !== undefined);
  return hooks.length > 0 && hooks.every((hook) => typeof hook === "function");
}

/** Throws a ProblemError with every fault in the game's definitions. */
export function catalogOf({
  modules = [],
  boards = [],
  radios = [],
  handlers = {},
}: GameParts<string>): Catalog {
  const problems: Problem[] = [];
  const note = (result: Result<unknown>, path: Path): void => {
    if (!result.ok) problems.push({ code: result.code, message: REASONS[result.code], path });
  };
  const own = modules.flatMap((json, i) => {
    const module = decodeModule(json, ["modules", i]);
    if (!module.ok) problems.push(...module.problems);
    return module.ok ? [[i, module.data] as const] : [];
  });
  const listed = new Set([...BUILT_IN_HANDLERS, ...Object.keys(handlers)]);
  const catalog = new Catalog([...listed, ...own.map(([, { handler_id }]) => handler_id)]);
  for (const name of Object.keys(LOGIC_PARTS))
    catalog.updating.add(MODULES[name as "and"].handler_id);
  for (const [id, handler] of Object.entries(handlers)) {
    const code = "invalid_part_handler";
    if (!isHandler(handler))
      problems.push({ code, message: REASONS[code], path: ["handlers", id] });
    else if ("update" in handler && handler.update) catalog.updating.add(id);
    else catalog.updating.delete(id);
  }

  for (const name of FIXED) catalog.addBuiltIn(MODULES[name]);
  for (const [i, module] of own) {
    const { definition_id, handler_id } = module;
    const need = listed.has(handler_id) ? undefined : needOf(module);
    note(catalog.addModule(module), ["modules", i]);
    if (need === undefined) continue;
    const message = `The module ${quote(definition_id)} ${need}, and there is no handler ${quote(handler_id)}.${didYouMean(handler_id, listed)} Add one to the handlers option, or to the file that --handlers loads.`;
    problems.push({ code: "unknown_module_handler", message, path: ["modules", i, "handler_id"] });
  }
  for (const module of Object.values(MODULES)) catalog.addBuiltIn(module);
  for (const board of Object.values(BOARDS)) catalog.addBoard(board);
  for (const profile of RADIO_PROFILES) catalog.setRadioProfile(profile);
  boards.forEach((json, i) => {
    const board = decodeBoard(json, ["boards", i]);
    if (board.ok) note(catalog.addBoard(board.data), ["boards", i]);
    else problems.push(...board.problems);
  });
  for (const [i, profile] of radios.entries())
    note(catalog.setRadioProfile(profile), ["radios", i]);
  if (problems.length > 0) throw new ProblemError(problems);
  return catalog;
}
