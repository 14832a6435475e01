import { type ProblemCode, quote } from "@tickwork/documents";
import * as z from "zod";
import type { Catalog } from "../definitions/catalog.ts";
import type { BoardDefinition, ModuleDefinition } from "../definitions/definitions.ts";
import { counterSchema, fractionSchema, idSchema, idSetSchema, revisionSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { Reader } from "../reader.ts";
import { Circuit } from "./circuit.ts";
import { partRecord } from "./part.ts";
import type { PartRecord } from "./records.ts";
import { readReceipts } from "./restore-receipts.ts";

export interface RestoreCircuitOptions {
  readonly catalog: Catalog;
  /** The world's tick, which the record's must equal. */
  readonly tick: number;
  /** The host's capabilities, which the record's must equal, in order. */
  readonly capabilities: readonly string[];
}

/** What a record is held to. What is not known is not compared. */
export interface CircuitRules {
  readonly catalog: Catalog;
  readonly tick: number | undefined;
  readonly capabilities?: readonly string[];
}

export const versionOne = z.literal(1);
const boolean = z.boolean();

export const WIRE_FIELDS = {
  wire_id: idSchema,
  first_module: idSchema,
  first_port: idSchema,
  second_module: idSchema,
  second_port: idSchema,
};

const CIRCUIT_KEYS = [
  ...["schema_version", "board_definition_id", "board_revision", "host_capabilities", "powered"],
  ...["tick_number", "sequence", "modules", "wires", "pending"],
];
const PART_KEYS = [
  ...["schema_version", "instance_id", "slot_id"],
  ...["definition_id", "definition_revision", "integrity"],
];

/** A new circuit from a record, or a ProblemError with every fault. Bind its handlers again. */
export function restoreCircuit<Code extends string = never>(
  record: unknown,
  options: RestoreCircuitOptions,
): Circuit<Code> {
  const at = new Reader(record);
  if (options.tick === undefined || options.capabilities === undefined)
    throw new TypeError("restoreCircuit needs the world's tick and the host's capabilities.");
  return at.finish(readCircuit<Code>(at, options));
}

/** The board that the two keys name. */
export function readBoard(
  at: Reader,
  [idKey, revisionKey]: readonly [string, string],
  catalog: Catalog,
  code: ProblemCode,
): BoardDefinition | undefined {
  const id = at.field(idKey, idSchema, code);
  const revision = at.field(revisionKey, revisionSchema, code);
  if (id === undefined || revision === undefined) return undefined;
  const board = catalog.board(id, revision);
  if (board.ok) return board.value;
  return at.fault(code, `The catalog has no board ${quote(id)} at revision ${revision}.`, idKey);
}

export const BOARD_KEYS = ["board_definition_id", "board_revision"] as const;

/** `known` is for a caller that has looked the board up already. */
export function readCircuit<Code extends string = never>(
  at: Reader,
  { catalog, tick, capabilities }: CircuitRules,
  known?: { readonly board: BoardDefinition | undefined },
): Circuit<Code> | undefined {
  if (!at.hasKeys("invalid_circuit_snapshot", CIRCUIT_KEYS)) return undefined;
  at.field("schema_version", versionOne, "invalid_circuit_sequence");
  const sequence = at.field("sequence", counterSchema, "invalid_circuit_sequence");
  const ownTick = readTick(at, tick, "invalid_circuit_sequence");
  const board = known ? known.board : readBoard(at, BOARD_KEYS, catalog, "unknown_circuit_board");
  const saved = at.field("host_capabilities", idSetSchema, "invalid_circuit_capabilities");
  if (saved && capabilities && JSON.stringify(saved) !== JSON.stringify(capabilities)) {
    const message = `Expected the host's capabilities, in order: ${capabilities.join(", ")}.`;
    at.fault("invalid_circuit_capabilities", message, "host_capabilities");
  }
  const powered = at.field("powered", boolean, "invalid_circuit_capabilities");
  const parts = at.list("modules", LIMITS.parts, "circuit_snapshot_limit");
  const wires = at.list("wires", LIMITS.wires, "circuit_snapshot_limit");
  const pending = at.list("pending", LIMITS.pending, "circuit_snapshot_limit");

  const circuit = new Circuit<Code>();
  if (board) circuit.commission(board, saved ?? []);
  circuit.setPowered(powered === true);
  circuit.tick = ownTick ?? LIMITS.counter;
  circuit.sequence = sequence ?? LIMITS.counter;

  // What hangs on a faulty part or wire is not reported again as dangling.
  const lostParts = parts?.filter((part) => !installPart(part, circuit, catalog));
  const isLostPart = lostBy(lostParts, "instance_id");
  const lostWires = wires?.filter((wire) => !attachWire(wire, circuit, isLostPart));
  readReceipts(pending ?? [], circuit, lostBy(lostWires, "wire_id"));
  return circuit;
}

export function readTick(
  at: Reader,
  worldTick: number | undefined,
  code: ProblemCode,
): number | undefined {
  const tick = at.field("tick_number", counterSchema, code);
  if (tick === undefined || worldTick === undefined || tick === worldTick) return tick;
  return at.fault(code, `Expected the world's tick, ${worldTick}, not ${tick}.`, "tick_number");
}

function lostBy(lost: Reader[] | undefined, key: string): (id: string) => boolean {
  const ids = lost?.map((at) => at.raw(key));
  return (id) =>
    ids === undefined || ids.some((other) => other === id || !idSchema.safeParse(other).success);
}

export interface LoosePart {
  readonly record: PartRecord;
  readonly definition: ModuleDefinition;
}

/** `code` stands in for all the codes of an installed part. */
export function readPart(at: Reader, catalog: Catalog, code?: ProblemCode): LoosePart | undefined {
  if (!at.hasKeys(code ?? "invalid_module_instance", PART_KEYS)) return undefined;
  at.field("schema_version", versionOne, code ?? "invalid_instance_version");
  const revision = at.field(
    "definition_revision",
    revisionSchema,
    code ?? "invalid_instance_version",
  );
  const ids = at.fields(
    { instance_id: idSchema, slot_id: idSchema, definition_id: idSchema },
    code ?? "invalid_instance_id",
  );
  const integrity = at.field("integrity", fractionSchema, code ?? "invalid_instance_integrity");
  if (!ids || revision === undefined || integrity === undefined) return undefined;
  const found = catalog.module(ids.definition_id, revision);
  if (!found.ok) {
    const message = `The catalog has no module ${quote(ids.definition_id)} at revision ${revision}.`;
    return at.fault(code ?? found.code, message, "definition_id");
  }
  const definition = found.value;
  return { record: partRecord(ids.instance_id, ids.slot_id, definition, integrity), definition };
}

function installPart(at: Reader, circuit: Circuit<string>, catalog: Catalog): boolean {
  const part = readPart(at, catalog);
  if (!part || !circuit.board) return false;
  const { instance_id, slot_id, integrity } = part.record;
  const result = circuit.install(instance_id, slot_id, part.definition, integrity);
  if (!result.ok)
    at.refuse(result.code, result.code === "module_installation_limit" ? "instance_id" : "slot_id");
  return result.ok;
}

function attachWire(
  at: Reader,
  circuit: Circuit<string>,
  isLost: (id: string) => boolean,
): boolean {
  if (!at.hasKeys("invalid_saved_wire", Object.keys(WIRE_FIELDS))) return false;
  const wire = at.fields(WIRE_FIELDS, "invalid_saved_wire_id");
  if (!wire) return false;
  const result = circuit.attachWire(wire);
  if (result.ok || result.code !== "invalid_control_port")
    return at.accept(result, { invalid_wire_id: "wire_id" });
  for (const end of ["first", "second"] as const) {
    const [id, port] = [wire[`${end}_module`], wire[`${end}_port`]];
    const part = circuit.parts.get(id);
    if (!part && !isLost(id))
      at.fault(result.code, `No part ${quote(id)} is installed.`, `${end}_module`);
    if (part && !part.terminal(port))
      at.fault(result.code, `${quote(id)} has no port ${quote(port)}.`, `${end}_port`);
  }
  return false;
}
