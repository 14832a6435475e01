import { quote } from "@tickwork/documents";
import * as z from "zod";
import { idSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import type { Reader } from "../reader.ts";
import type { Circuit } from "./circuit.ts";
import { terminalKey } from "./part.ts";
import type { ReceiptRecord } from "./records.ts";

const IDS = {
  wire_id: idSchema,
  source_module: idSchema,
  source_port: idSchema,
  target_module: idSchema,
  target_port: idSchema,
};
const KEYS = [...Object.keys(IDS), "due_tick", "sequence"];
const fromOne = z.int().min(1);

const sourceOf = (receipt: ReceiptRecord): string =>
  terminalKey(receipt.source_module, receipt.source_port);
const targetOf = (receipt: ReceiptRecord): string =>
  terminalKey(receipt.target_module, receipt.target_port);

/** Fills the circuit's queue, which must be one that emissions could have made. */
export function readReceipts(
  pending: readonly Reader[],
  circuit: Circuit<string>,
  isLostWire: (id: string) => boolean,
): void {
  let last: ReceiptRecord | undefined;
  const targets = new Set<string>();
  for (const at of pending) {
    const receipt = readReceipt(at, circuit);
    if (!receipt || (last && !follows(at, receipt, last, targets))) continue;
    if (receipt.sequence !== last?.sequence) targets.clear();
    last = receipt;
    if (targets.add(targetOf(receipt)).size > LIMITS.fanout)
      at.fault("invalid_saved_pulse_path", `An emission has at most ${LIMITS.fanout} recipients.`);
    else if (circuit.wiring.wires.has(receipt.wire_id)) enqueue(at, receipt, circuit);
    else if (!isLostWire(receipt.wire_id))
      at.fault(
        "invalid_saved_pulse_path",
        `There is no wire ${quote(receipt.wire_id)}.`,
        "wire_id",
      );
  }
}

function readReceipt(at: Reader, circuit: Circuit<string>): ReceiptRecord | undefined {
  if (!at.hasKeys("invalid_saved_pulse", KEYS)) return undefined;
  const ids = at.fields(IDS, "invalid_saved_pulse_id");
  const code = "invalid_saved_pulse_time";
  const times = at.fields({ sequence: fromOne, due_tick: fromOne }, code);
  if (!ids || !times) return undefined;
  if (times.sequence > circuit.sequence)
    return at.fault(code, `The circuit's last sequence is ${circuit.sequence}.`, "sequence");
  if (times.due_tick > circuit.tick + 1)
    return at.fault(code, `A pulse is due by the next tick, ${circuit.tick + 1}.`, "due_tick");
  return { ...ids, ...times };
}

/** `targets` are those that the emission of `last` has reached so far. */
function follows(
  at: Reader,
  receipt: ReceiptRecord,
  last: ReceiptRecord,
  targets: Set<string>,
): boolean {
  const before = at.faults.length;
  const isSameEmission = receipt.sequence === last.sequence;
  const fallen = (["sequence", "due_tick"] as const).find((key) => receipt[key] < last[key]);
  if (fallen)
    at.fault("invalid_saved_pulse_order", `This is below the ${last[fallen]} before it.`, fallen);
  else if (isSameEmission && targets.has(targetOf(receipt)))
    at.fault("invalid_saved_pulse_order", "One emission reaches this port twice.");
  else if (
    isSameEmission &&
    (sourceOf(receipt) !== sourceOf(last) || receipt.due_tick !== last.due_tick)
  )
    at.fault("invalid_saved_emission", "Pulses of one sequence differ in source or due tick.");
  return at.faults.length === before;
}

function enqueue(at: Reader, receipt: ReceiptRecord, circuit: Circuit<string>): void {
  const route = circuit.wiring.wires.get(receipt.wire_id)?.route;
  const joins = route?.source.key === sourceOf(receipt) && route.target.key === targetOf(receipt);
  if (joins && route.source.port.signal_type === "pulse")
    circuit.queue.push([route], receipt.sequence, receipt.due_tick, undefined);
  else
    at.fault(
      "invalid_saved_pulse_route",
      "The wire carries no pulses from this source to this target.",
    );
}
