import { describe, expect, test } from "vitest";
import { BOARDS, Circuit, MODULES, succeed, unwrap } from "../index.ts";
import {
  boardWith,
  CAPABILITIES,
  codeOf,
  moduleWith,
  port,
  range,
  relays,
  slot,
  viaJson,
  WIDE,
  wire,
} from "../testing/kit.ts";

test("a circuit is commissioned once, with copies of its board and capabilities", () => {
  const circuit = new Circuit();
  const [board, capabilities] = [viaJson(BOARDS.expanded), range(64).map(String)];
  expect(codeOf(circuit.install("a", "s0", MODULES.relay))).toBe("invalid_module_installation");
  expect(codeOf(circuit.capture())).toBe("circuit_snapshot_unavailable");
  expect(codeOf(circuit.commission({}, []))).toBe("invalid_control_board");
  for (const bad of [["a", "a"], [" "], [...capabilities, "more"]])
    expect(codeOf(circuit.commission(board, bad))).toBe("invalid_module_id");
  expect(codeOf(circuit.commission(board, capabilities))).toBe("ok");
  expect(codeOf(circuit.commission(board, []))).toBe("invalid_commissioning");
  board.revision = 9;
  capabilities.pop();
  expect(unwrap(circuit.capture())).toMatchObject({
    board_revision: 2,
    host_capabilities: range(64).map(String),
    powered: false,
    tick_number: 0,
    sequence: 0,
  });
});

test("64 handlers can be bound, each once", () => {
  const circuit = new Circuit();
  const bind = (id, handler = () => succeed(0)) => codeOf(circuit.bindHandler(id, handler));
  expect([bind("0"), bind("0"), bind(""), bind("x", 5)]).toEqual([
    "ok",
    ...Array(3).fill("invalid_circuit_handler"),
  ]);
  expect(range(64).map((i) => bind(`h${i}`))).toEqual([
    ...Array(63).fill("ok"),
    "invalid_circuit_handler",
  ]);
});

describe("install", () => {
  test.each([
    [["", "door.utility.2", MODULES.relay], "invalid_module_installation"],
    [["b", "door.utility.2", MODULES.relay, 1.01], "invalid_module_installation"],
    [["b", "door.utility.2", MODULES.relay, -0.01], "invalid_module_installation"],
    [["b", "door.utility.2", MODULES.relay, Number.NaN], "invalid_module_installation"],
    [["b", "door.utility.2", MODULES.relay, 0], "ok"],
    [["a", "nowhere", MODULES.relay], "module_installation_limit"],
    [["b", "nowhere", MODULES.relay], "unknown_module_slot"],
    [["b", "door.utility.1", MODULES.receiver], "occupied_module_slot"],
    [["b", "door.utility.2", {}], "invalid_module_definition"],
    [["b", "door.receiver.1", MODULES.relay], "module_interface_mismatch"],
    [
      ["b", "door.receiver.1", { ...MODULES.receiver, module_family: "x", size_units: 2 }],
      "module_family_mismatch",
    ],
    [["b", "door.utility.2", moduleWith({ size_units: 2 })], "ok"],
    [["b", "door.utility.2", moduleWith({ size_units: 3 })], "module_capacity_exceeded"],
  ])("case %#", (args, code) => {
    const circuit = new Circuit();
    circuit.commission(BOARDS.expanded, CAPABILITIES);
    circuit.install("a", "door.utility.1", MODULES.relay);
    expect(codeOf(circuit.install(...args))).toBe(code);
    expect(circuit.diagnostics().installed_modules).toBe(code === "ok" ? 2 : 1);
  });

  test("stops at 64 parts", () => {
    expect(codeOf(relays(64).install("more", "s0", MODULES.relay))).toBe(
      "module_installation_limit",
    );
  });

  test("keeps the part's condition and a copy of its definition, and remove gives it back", () => {
    const [circuit, definition] = [relays(0), viaJson(MODULES.relay)];
    circuit.install("__proto__", "s3", definition, 0.25);
    definition.revision = 5;
    expect(unwrap(circuit.remove("__proto__"))).toEqual({
      schema_version: 1,
      instance_id: "__proto__",
      slot_id: "s3",
      definition_id: "module.relay.utility",
      definition_revision: 1,
      integrity: 0.25,
    });
    expect(codeOf(circuit.remove("__proto__"))).toBe("unknown_installed_module");
  });
});

test("integrity 0 disables a part, and keeps it and its wires", () => {
  const circuit = relays(2, [["r0.out", "r1.in"]]);
  for (const args of [
    ["r0", 2],
    ["r0", "1"],
    ["nobody", 1],
  ])
    expect(codeOf(circuit.setIntegrity(...args))).toBe("invalid_module_integrity");
  circuit.setIntegrity("r0", 0);
  expect(codeOf(circuit.emitPulse("r0", "out"))).toBe("pulse_source_unavailable");
  circuit.setIntegrity("r0", 0.01);
  expect(unwrap(circuit.emitPulse("r0", "out")).queued_deliveries).toBe(1);
});

describe("wires", () => {
  const wired = () => {
    const circuit = relays(2, [["r0.out", "r1.in", "first"]]);
    circuit.install("tx", "s2", MODULES.transmitter);
    circuit.install(
      "n",
      "s3",
      moduleWith({ ports: [port("in", "input", { signal_type: "number" })] }),
    );
    return circuit;
  };

  test.each([
    ["r1.out", "r0.in", "first_to_second", ""],
    ["r0.in", "r1.out", "second_to_first", ""],
    ["r0.out", "r0.in", "first_to_second", ""],
    ["r0.in", "r0.in", "none", "control_port_direction_mismatch"],
    ["r0.out", "r1.out", "none", "control_port_direction_mismatch"],
    ["r0.out", "n.in", "none", "control_signal_type_mismatch"],
    ["n.in", "r0.out", "none", "control_port_direction_mismatch"],
  ])("%s to %s attaches and routes %s", (from, to, route_direction, route_error_code) => {
    expect(unwrap(wired().attachWire(wire(from, to)))).toEqual({
      physically_connectable: true,
      signal_route_available: route_direction !== "none",
      route_direction,
      route_error_code,
    });
  });

  test.each([
    ["r1.out", "r0.in", "first", "invalid_wire_id"],
    ["r1.out", "r0.in", " ", "invalid_wire_id"],
    ["s0.out", "r1.in", "w", "invalid_control_port"],
    ["r0.out", "r1.side", "w", "invalid_control_port"],
    ["tx.radio_out", "r1.in", "w", "wired_attachment_transport_mismatch"],
    ["r0.out", "r1.in", "w", "duplicate_wire_endpoints"],
    ["r1.in", "r0.out", "w", "duplicate_wire_endpoints"],
  ])("%s to %s as %j gives %s", (from, to, id, code) => {
    expect(codeOf(wired().attachWire(wire(from, to, id)))).toBe(code);
  });

  test("stop at 256", () => {
    const circuit = relays(
      17,
      range(256).map((i) => [`r${i >> 4}.out`, `r${i & 15}.in`]),
    );
    expect(codeOf(circuit.attachWire(wire("r16.out", "r0.in")))).toBe("invalid_wire_id");
    expect(codeOf(circuit.detachWire("none"))).toBe("unknown_wire");
  });
});

describe("replacing the board", () => {
  const small = (others) => boardWith([slot("s0"), slot("__proto__", others)], { revision: 3 });

  test.each([
    [
      boardWith([slot("s0")], { mount_interface_id: "other" }),
      { s9: "s0" },
      "board_mount_mismatch",
    ],
    [small(), { s9: "s0" }, "invalid_board_slot_move"],
    [small(), { s1: "" }, "invalid_board_slot_move"],
    [small(), {}, "module_relocation_required"],
    [small(), { s1: "s0" }, "board_slot_collision"],
    [
      small({ allowed_module_families: ["door.latch"] }),
      { s1: "__proto__" },
      "module_family_mismatch",
    ],
  ])("refusal %# changes nothing", (board, moves, code) => {
    const circuit = relays(2);
    const before = circuit.capture();
    expect(codeOf(circuit.replaceBoard(board, moves))).toBe(code);
    expect(circuit.capture()).toEqual(before);
  });

  test("keeps parts, wires and waiting pulses", () => {
    const circuit = relays(2, [["r0.out", "r1.in"]]);
    circuit.setIntegrity("r1", 0.5);
    circuit.emitPulse("r0", "out");
    expect(unwrap(circuit.replaceBoard(small(), { s0: "__proto__", s1: "s0" }))).toEqual({
      source_definition_id: WIDE.definition_id,
      source_revision: 2,
      target_definition_id: "test",
      target_revision: 3,
      slot_assignments: { s0: "__proto__", s1: "s0" },
      module_operability: ["__proto__", "s0"].map((slot_id) => ({
        slot_id,
        definition_id: "module.relay.utility",
        operable: true,
        missing_host_capabilities: [],
      })),
    });
    expect(unwrap(circuit.capture()).modules).toMatchObject([
      { instance_id: "r0", slot_id: "__proto__" },
      { instance_id: "r1", slot_id: "s0", integrity: 0.5 },
    ]);
    expect(unwrap(circuit.advanceTick(1))).toMatchObject([{ target_module: "r1", success: true }]);
  });

  test("the plan names what a dormant part lacks", () => {
    const circuit = relays(0);
    circuit.install("a", "s0", moduleWith({ required_host_capabilities: ["warp"] }));
    expect(unwrap(circuit.planBoard(small())).module_operability).toMatchObject([
      { operable: false, missing_host_capabilities: ["warp"] },
    ]);
  });
});
