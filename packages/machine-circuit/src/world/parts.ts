import { type Path, type Problem, ProblemError } from "@tickwork/documents";
import { type ErrorCode, REASONS } from "../codes.ts";
import { BOARDS, MODULES, RADIO_PROFILES } from "../definitions/built-in.ts";
import { Catalog, type RadioProfile } from "../definitions/catalog.ts";
import {
  type BoardDefinition,
  decodeBoard,
  decodeModule,
  type ModuleDefinition,
} from "../definitions/definitions.ts";
import type { AccessControl } from "../host/access.ts";
import { type Binding, raiseAlarm, workLatch } from "../host/adapters.ts";
import type { Result } from "../result.ts";

/** The part that a handler is running for. It holds only during the call. */
export interface OwnPart {
  readonly hostId: string;
  readonly binding: Binding | undefined;
  /** Forwards the pulse from one of the part's outputs, wired or radio. */
  send(portId: string): Result;
}

/** A circuit's handler, with the part as well. The sequence is null for a radio reception. */
export type PartHandler<Code extends string = never> = (
  moduleId: string,
  portId: string,
  sequence: number | null,
  tick: number,
  part: OwnPart,
) => Result<unknown, ErrorCode | Code>;

/** A game's own definitions, beside the built-in ones. */
export interface GameParts<Code extends string = never> {
  readonly modules?: readonly ModuleDefinition[];
  readonly boards?: readonly BoardDefinition[];
  /** By handler id. One with a built-in id replaces that handler. */
  readonly handlers?: Readonly<Record<string, PartHandler<Code>>>;
  /** A module needs one to transmit. */
  readonly radios?: readonly RadioProfile[];
}

const forward =
  (output: string): PartHandler =>
  (_id, _port, _sequence, _tick, part) =>
    part.send(output);

export function handlersOf<Code extends string>(
  access: AccessControl,
  { handlers = {} }: GameParts<Code>,
): Map<string, PartHandler<Code>> {
  const builtIn: Record<keyof typeof MODULES, PartHandler> = {
    latch: (_id, port, _sequence, tick, part) => workLatch(access, part.binding, port, tick),
    alarm: (_id, port, _sequence, tick, part) => raiseAlarm(access, part.binding, port, tick),
    relay: forward("out"),
    receiver: forward("pulse_out"),
    transmitter: forward("radio_out"),
    transceiver: (_id, port, _sequence, _tick, part) =>
      part.send(port === "radio_in" ? "received" : "radio_out"),
  };
  const names = Object.keys(builtIn) as (keyof typeof MODULES)[];
  return new Map<string, PartHandler<Code>>([
    ...names.map((name) => [MODULES[name].handler_id, builtIn[name]] as const),
    ...Object.entries(handlers),
  ]);
}

/** Throws a ProblemError with every fault in the game's definitions. */
export function catalogOf(game: GameParts<string>): Catalog {
  const builtIn = Object.values(MODULES);
  const catalog = new Catalog([
    ...builtIn.map((module) => module.handler_id),
    ...Object.keys(game.handlers ?? {}),
  ]);
  for (const module of builtIn) catalog.addModule(module);
  for (const board of Object.values(BOARDS)) catalog.addBoard(board);
  for (const profile of RADIO_PROFILES) catalog.setRadioProfile(profile);

  const problems: Problem[] = [];
  const note = (result: Result<unknown>, path: Path): void => {
    if (!result.ok) problems.push({ code: result.code, message: REASONS[result.code], path });
  };
  game.modules?.forEach((json, i) => {
    const module = decodeModule(json, ["modules", i]);
    if (module.ok) note(catalog.addModule(module.data), ["modules", i]);
    else problems.push(...module.problems);
  });
  game.boards?.forEach((json, i) => {
    const board = decodeBoard(json, ["boards", i]);
    if (board.ok) note(catalog.addBoard(board.data), ["boards", i]);
    else problems.push(...board.problems);
  });
  for (const [i, profile] of (game.radios ?? []).entries())
    note(catalog.setRadioProfile(profile), ["radios", i]);
  if (problems.length > 0) throw new ProblemError(problems);
  return catalog;
}
