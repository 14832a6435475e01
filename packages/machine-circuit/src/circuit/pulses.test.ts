import { expect, test } from "vitest";
import { Catalog, fail, LIMITS, MODULES, restoreCircuit, succeed, unwrap } from "../index.ts";
import {
  CAPABILITIES,
  codeOf,
  edited,
  fanOut,
  faultsOf,
  moduleWith,
  port,
  range,
  relays,
  WIDE,
  wire,
} from "../testing/kit.ts";

const pair = (handler) => relays(2, [["r0.out", "r1.in", "w"]], handler);
const codesAt = (circuit, tick) => unwrap(circuit.advanceTick(tick)).map((at) => at.error_code);

function restored(record, tick = record.tick_number, capabilities = CAPABILITIES) {
  const catalog = new Catalog(["logic.relay.v1"]);
  catalog.addModule(MODULES.relay);
  catalog.addBoard(WIDE);
  return restoreCircuit(record, { catalog, tick, capabilities });
}

test("a pulse reaches its handler in the next tick, with no payload", () => {
  const calls = [];
  const circuit = pair((...args) => succeed(calls.push(args.slice(0, 4))));
  expect(unwrap(circuit.emitPulse("r1", "out"))).toEqual({ sequence: 1, queued_deliveries: 0 });
  expect(unwrap(circuit.emitPulse("r0", "out"))).toEqual({ sequence: 2, queued_deliveries: 1 });
  expect(unwrap(circuit.advanceTick(1))).toEqual([
    { sequence: 2, target_module: "r1", target_port: "in", success: true, error_code: "" },
  ]);
  expect(calls).toEqual([["r1", "in", 2, 1]]);
});

test("only the wired pulse output of an operable part emits", () => {
  const circuit = pair();
  const ports = [port("out", "output"), port("level", "output", { signal_type: "number" })];
  circuit.install("tx", "s2", MODULES.transmitter);
  circuit.install("dormant", "s3", moduleWith({ required_host_capabilities: ["warp"] }));
  circuit.install(
    "crank",
    "s4",
    moduleWith({ required_host_capabilities: [], ports, handler_id: "none" }),
  );
  for (const from of ["r0.in", "r0.side", "s0.out", "tx.radio_out", "dormant.out", "crank.level"])
    expect(codeOf(circuit.emitPulse(...from.split("."))), from).toBe("pulse_source_unavailable");
  circuit.setPowered(false);
  expect(codeOf(circuit.emitPulse("r0", "out"))).toBe("pulse_source_unavailable");
  expect(unwrap(circuit.emitPulse("crank", "out")).sequence).toBe(1);
  expect(circuit.diagnostics().rejected).toBe(0);
});

test("fanout follows wire ids by code point, and skips inert wires", () => {
  const circuit = relays(5, [
    ["r0.out", "r1.in", "😀"],
    ["r2.in", "r0.out", "\ufffd"],
    ["r0.out", "r3.in", "Z"],
    ["r0.out", "r4.out", "A"],
  ]);
  circuit.emitPulse("r0", "out");
  expect(unwrap(circuit.advanceTick(1)).map((at) => at.target_module)).toEqual(["r3", "r2", "r1"]);
});

test("32 recipients are queued, and 33 are refused whole", () => {
  expect(unwrap(relays(33, fanOut(32)).emitPulse("r0", "out")).queued_deliveries).toBe(32);
  const circuit = relays(34, fanOut(33));
  expect(codeOf(circuit.emitPulse("r0", "out"))).toBe("pulse_queue_full");
  expect(circuit.diagnostics()).toMatchObject({ pending_deliveries: 0, rejected: 1 });
  expect(unwrap(circuit.capture()).sequence).toBe(0);
});

test("the queue holds 256, and gives 64 a tick in order, even after a restore", () => {
  const circuit = relays(3, [...fanOut(2), ["r1.out", "r2.in"]]);
  for (const _ of range(255)) unwrap(circuit.emitPulse("r1", "out"));
  expect(codeOf(circuit.emitPulse("r0", "out"))).toBe("pulse_queue_full");
  expect(unwrap(circuit.emitPulse("r1", "out")).sequence).toBe(256);
  expect(codeOf(circuit.emitPulse("r1", "out"))).toBe("pulse_queue_full");
  const sequencesAt = (of, tick) => unwrap(of.advanceTick(tick)).map((at) => at.sequence);
  expect(sequencesAt(circuit, 1)).toEqual(range(64).map((i) => i + 1));
  circuit.advanceTick(2);
  expect(circuit.diagnostics()).toEqual({
    tick_number: 2,
    pending_deliveries: 128,
    installed_modules: 3,
    wires: 3,
    delivered: 128,
    dropped: 0,
    rejected: 2,
    peak_pending: 256,
    last_delivery_attempts: 64,
    oldest_pending_age_ticks: 1,
  });
  const copy = restored(unwrap(circuit.capture()));
  expect(copy.diagnostics()).toMatchObject({ delivered: 0, rejected: 0, peak_pending: 128 });
  expect(sequencesAt(copy, 3)).toEqual(range(64).map((i) => i + 129));
});

test("ticks run in order from 1, and neither nest nor capture", () => {
  const inside = [];
  const circuit = pair(() =>
    succeed(inside.push(codeOf(circuit.advanceTick(2)), codeOf(circuit.capture()))),
  );
  circuit.emitPulse("r0", "out");
  expect([0, 2, 1, 1].map((tick) => codeOf(circuit.advanceTick(tick)))).toEqual([
    ...["invalid_circuit_tick", "invalid_circuit_tick", "ok", "invalid_circuit_tick"],
  ]);
  expect(inside).toEqual(["invalid_circuit_tick", "circuit_snapshot_unavailable"]);
});

test("what a handler emits waits for the next tick, so a loop cannot hang one", () => {
  const circuit = relays(1, [["r0.out", "r0.in"]], (id) => circuit.emitPulse(id, "out"));
  circuit.emitPulse("r0", "out");
  expect([1, 2, 3].map((tick) => codesAt(circuit, tick))).toEqual([[""], [""], [""]]);
});

test("the last tick and sequence are 9007199254740990", () => {
  const last = 9007199254740990;
  expect(LIMITS.counter).toBe(last);
  const circuit = restored(
    edited(unwrap(pair().capture()), { tick_number: last - 1, sequence: last - 1 }),
  );
  expect(codeOf(circuit.advanceTick(last))).toBe("ok");
  expect(codeOf(circuit.advanceTick(last + 1))).toBe("invalid_circuit_tick");
  expect(unwrap(circuit.emitPulse("r0", "out")).sequence).toBe(last);
  expect(codeOf(circuit.emitPulse("nobody", "out"))).toBe("circuit_sequence_exhausted");
  expect(restored(unwrap(circuit.capture())).capture()).toEqual(circuit.capture());
});

test.each(["r0", "r1"])("removing %s cancels its pulses for good", (id) => {
  const circuit = pair();
  circuit.emitPulse("r0", "out");
  const { slot_id } = unwrap(circuit.remove(id));
  expect(circuit.diagnostics()).toMatchObject({ wires: 0, dropped: 1 });
  unwrap(circuit.install(id, slot_id, MODULES.relay));
  unwrap(circuit.attachWire(wire("r0.out", "r1.in", "w")));
  expect(codesAt(circuit, 1)).toEqual([]);
});

test("detaching a wire cancels its pulses alone, and reusing its id revives none", () => {
  const circuit = relays(3, [
    ["r0.out", "r1.in", "w"],
    ["r0.out", "r2.in"],
  ]);
  circuit.emitPulse("r0", "out");
  circuit.detachWire("w");
  circuit.attachWire(wire("r0.out", "r1.in", "w"));
  expect(unwrap(circuit.advanceTick(1))).toMatchObject([{ target_module: "r2" }]);
});

test("a handler that removes a part cancels what was due in the same tick", () => {
  const circuit = relays(4, fanOut(3), () => succeed(circuit.remove("r2")));
  circuit.emitPulse("r0", "out");
  expect(unwrap(circuit.advanceTick(1)).map((at) => at.target_module)).toEqual(["r1", "r3"]);
});

test.each([
  ["a power cut", (circuit, on) => circuit.setPowered(on)],
  ["a broken source", (circuit, on) => circuit.setIntegrity("r0", Number(on))],
  ["a broken target", (circuit, on) => circuit.setIntegrity("r1", Number(on))],
])("a pulse due in %s fails, and is not replayed", (_, set) => {
  const circuit = pair();
  circuit.emitPulse("r0", "out");
  set(circuit, false);
  expect(codesAt(circuit, 1)).toEqual(["pulse_path_unavailable"]);
  set(circuit, true);
  expect(codesAt(circuit, 2)).toEqual([]);
  expect(circuit.diagnostics()).toMatchObject({ delivered: 0, dropped: 1 });
});

test.each([
  [null, "unbound_control_handler"],
  [() => undefined, "invalid_control_handler_result"],
  [async () => succeed(1), "invalid_control_handler_result"],
  [() => fail(""), "invalid_control_handler_result"],
  [() => fail("jammed"), "jammed"],
  [() => JSON.parse("{"), "control_handler_threw"],
])("handler %# fails its deliveries, and the tick goes on", (handler, code) => {
  const circuit = relays(3, fanOut(2), handler);
  circuit.emitPulse("r0", "out");
  expect(codesAt(circuit, 1)).toEqual([code, code]);
  expect(codesAt(circuit, 2)).toEqual([]);
});

test("a lone circuit is restored against the catalog, the tick and the capabilities", () => {
  const record = unwrap(pair().capture());
  expect(faultsOf(() => restored({ ...record, board_revision: 9 }))).toEqual([
    "unknown_circuit_board at board_definition_id",
  ]);
  expect(faultsOf(() => restored(record, 1))).toEqual(["invalid_circuit_sequence at tick_number"]);
  expect(faultsOf(() => restored(record, 0, []))).toEqual([
    "invalid_circuit_capabilities at host_capabilities",
  ]);
  expect(faultsOf(() => restored([], 0))).toEqual(["invalid_circuit_snapshot at "]);
});

test("a saved emission has at most 32 recipients", () => {
  const circuit = relays(34, fanOut(32));
  circuit.emitPulse("r0", "out");
  circuit.attachWire(wire("r0.out", "r33.in", "w"));
  const record = unwrap(circuit.capture());
  const extra = { ...record.pending[0], wire_id: "w", target_module: "r33" };
  expect(faultsOf(() => restored(record))).toEqual([]);
  expect(faultsOf(() => restored(edited(record, { "pending.32": extra })))).toEqual([
    "invalid_saved_pulse_path at pending.32",
  ]);
});

test("a circuit at every limit restores", () => {
  const circuit = relays(
    64,
    range(256).map((i) => [`r${i >> 4}.out`, `r${i & 15}.in`]),
  );
  for (const i of range(16)) unwrap(circuit.emitPulse(`r${i}`, "out"));
  expect(restored(unwrap(circuit.capture())).capture()).toEqual(circuit.capture());
});

test("a saved pulse cannot ride a wire of another signal type", () => {
  const ports = ["output", "input"].map((way) => port(way, way, { signal_type: "number" }));
  const [circuit, catalog] = [relays(0), new Catalog(["logic.relay.v1"])];
  circuit.install("n", "s0", unwrap(catalog.addModule(moduleWith({ ports }))));
  circuit.attachWire(wire("n.output", "n.input", "w"));
  catalog.addBoard(WIDE);
  const ends = {
    source_module: "n",
    source_port: "output",
    target_module: "n",
    target_port: "input",
  };
  const record = edited(unwrap(circuit.capture()), {
    sequence: 1,
    "pending.0": { wire_id: "w", ...ends, due_tick: 1, sequence: 1 },
  });
  expect(
    faultsOf(() => restoreCircuit(record, { catalog, tick: 0, capabilities: CAPABILITIES })),
  ).toEqual(["invalid_saved_pulse_route at pending.0"]);
});
