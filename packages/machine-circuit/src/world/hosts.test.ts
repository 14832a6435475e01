import { describe, expect, test } from "vitest";
import { ControlWorld, MODULES, unwrap } from "../index.ts";
import {
  addHost,
  ask,
  codeOf,
  DEVELOPER,
  moduleWith,
  newWorld,
  range,
  signal,
  tickOf,
  tuneTo,
} from "../testing/kit.ts";

const rack = (instance_id) => ({ instance_id, definition_id: "board.rack", revision: 1 });
const relay = (instance_id, others) => ({
  instance_id,
  definition_id: MODULES.relay.definition_id,
  ...others,
});
const bindTo = (world, instance_id, device_id, actuator_id = "door") =>
  world.bind({ instance_id, device_id, actuator_id });

function twoHosts(options) {
  const world = addHost(newWorld(options), "a", { key: "relay", latch: "latch", rx: "receiver" }, [
    ["key.out", "latch.unlock"],
  ]);
  world.addDevice({ device_id: "free" });
  return addHost(world, "b");
}

test.each([
  ["invalid_host", (world) => world.addHost({ host_id: "c", board: rack("x"), priority: 2 ** 31 })],
  ["duplicate_host", (world) => world.addHost({ host_id: "a", board: rack("x") })],
  ["unknown_access_device", (world) => world.addHost({ host_id: "c", board: rack("x") })],
  [
    "device_already_hosted",
    (world) => world.addHost({ host_id: "c", device_id: "a", board: rack("x") }),
  ],
  ["duplicate_world_identity", (world) => world.addHost({ host_id: "free", board: rack("key") })],
  [
    "unknown_control_board",
    (world) => world.addHost({ host_id: "free", board: { ...rack("x"), revision: 2 } }),
  ],
  [
    "unknown_supply",
    (world) => world.addHost({ host_id: "free", board: rack("x"), supply_id: "none" }),
  ],
  ["unknown_supply", (world) => world.moveHost("a", { supply_id: "none", priority: 3 })],
  ["unknown_host", (world) => world.moveHost("c", {})],
  ["unknown_host", (world) => world.removeHost("c")],
  ["unknown_host", (world) => ask(world, "c", "isolate")],
  ["duplicate_world_identity", (world) => world.createPart("b", relay("key"))],
  ["duplicate_world_identity", (world) => world.createPart("b", relay("a-board"))],
  ["duplicate_world_identity", (world) => world.createSpare("b", rack("key"))],
  ["unknown_module_definition", (world) => world.createPart("b", relay("x", { revision: 2 }))],
  [
    "occupied_module_slot",
    (world) => world.createPart("a", relay("x", { slot_id: "rack.utility.1" })),
  ],
  ["unknown_part", (world) => world.destroyPart("a-board")],
  ["board_spare_missing", (world) => world.destroySpare("a-board")],
  ["invalid_control_port", (world) => world.attachWire("b", world.host("a").circuit.wires[0])],
  ["unknown_actuator", (world) => bindTo(world, "latch", "free")],
  ["unknown_access_device", (world) => bindTo(world, "latch", "none")],
  ["device_in_use", (world) => world.removeDevice("a")],
  ["not_a_radio", (world) => world.tune({ instance_id: "key", frequency_hz: 1, code: null })],
  ["invalid_tuning", (world) => world.tune({ instance_id: "rx", frequency_hz: 1.5, code: null })],
  ["invalid_supply", (world) => world.setSupply({ supply_id: "s", capacity_mw: -1 })],
  [
    "invalid_maintenance_parameters",
    (world) => ask(world, "a", "tune", { instance_id: "rx", frequency_hz: 0, code: null }),
  ],
  ["invalid_maintenance_id", (world) => ask(world, " ", "isolate")],
  [
    "maintenance_requires_isolation",
    (world) => ask(world, "a", "tune", { instance_id: "rx", frequency_hz: 1, code: null }),
  ],
])("%s changes nothing", (code, operation) => {
  const world = twoHosts();
  const before = world.capture();
  expect(codeOf(operation(world))).toBe(code);
  expect(world.capture()).toEqual(before);
});

test("a world holds 4096 hosts and 4096 supplies", () => {
  const world = newWorld();
  const codes = range(4097).map((i) => {
    world.addDevice({ device_id: `h${i}` });
    return [
      world.addHost({ host_id: `h${i}`, board: rack(`b${i}`) }),
      world.setSupply({ supply_id: `s${i}`, capacity_mw: 0 }),
    ].map(codeOf);
  });
  expect(codes.slice(-2)).toEqual([
    ["ok", "ok"],
    ["host_limit", "supply_limit"],
  ]);
  expect(
    ControlWorld.restore(unwrap(world.capture()), world.captureDevices()).hostIds(),
  ).toHaveLength(4096);
});

test("a host keeps 64 loose parts and 64 spares", () => {
  const world = twoHosts();
  const codes = range(65).map((i) =>
    [world.createPart("b", relay(`p${i}`)), world.createSpare("b", rack(`s${i}`))].map(codeOf),
  );
  expect(codes.slice(-2)).toEqual([
    ["ok", "ok"],
    ["salvage_tray_full", "board_spares_full"],
  ]);
  world.createPart("a", relay("loose"));
  ask(world, "a", "isolate");
  const transfer = (instance_id, target_host_id) =>
    codeOf(ask(world, "a", "transfer", { instance_id, target_host_id }));
  expect([
    transfer("loose", "b"),
    transfer("loose", "c"),
    transfer("loose", "a"),
    transfer("key", "b"),
  ]).toEqual([
    ...["salvage_tray_full", "unknown_host", "invalid_transfer_target", "salvage_part_missing"],
  ]);
});

test("each latch works the door that it is bound to, and the later host wins", () => {
  const world = addHost(newWorld(), "z", { zk: "relay", zl: "latch" }, [["zk.out", "zl.lock"]]);
  const wires = ["one", "two", "unbound"].map((id) => ["key.out", `${id}.unlock`]);
  addHost(world, "a", { key: "relay", one: "latch", two: "latch", unbound: "latch" }, wires);
  bindTo(world, "zl", "z");
  bindTo(world, "one", "z");
  bindTo(world, "two", "z", "hatch");
  world.emit("zk", "out");
  world.emit("key", "out");
  expect(tickOf(world)).toEqual([
    "one.unlock",
    "two.unlock",
    "unbound.unlock invalid_latch_binding",
    "zl.lock",
  ]);
  expect(world.device("z").actuators.map((at) => at.latch_state)).toEqual(["engaged", "released"]);
});

test("a binding survives the tray but not a transfer; tuning follows the part", () => {
  const world = twoHosts();
  bindTo(world, "rx", "free", null);
  for (const host of ["a", "b"]) unwrap(ask(world, host, "isolate"));
  unwrap(ask(world, "a", "tune", { instance_id: "rx", frequency_hz: 100, code: null }));
  unwrap(ask(world, "a", "remove", { instance_id: "rx" }));
  expect(codeOf(world.removeDevice("free"))).toBe("device_in_use");
  unwrap(ask(world, "a", "transfer", { instance_id: "rx", target_host_id: "b" }));
  expect(codeOf(world.removeDevice("free"))).toBe("ok");
  unwrap(ask(world, "b", "install", { instance_id: "rx", slot_id: "rack.industrial.1" }));
  unwrap(ask(world, "b", "restore_power"));
  world.transmit(signal());
  expect(unwrap(world.advance())).toMatchObject([{ host_id: "b", target_module: "rx" }]);
});

test("destroying a part or a host clears all that named it, and frees its ids", () => {
  const world = twoHosts();
  bindTo(world, "latch", "b");
  tuneTo(world, "rx");
  world.emit("key", "out");
  unwrap(world.destroyPart("latch"));
  expect(world.host("a")).toMatchObject({
    bindings: [],
    causes: [],
    circuit: { wires: [], pending: [] },
  });
  unwrap(world.removeHost("a"));
  expect(unwrap(world.capture())).toMatchObject({
    tuning: [],
    roots: [],
    hosts: [{ host_id: "b" }],
  });
  expect([world.createPart("b", relay("rx")), world.removeDevice("a")].map(codeOf)).toEqual([
    "ok",
    "ok",
  ]);
});

test("trusted calls cannot spoil a board job", () => {
  const world = twoHosts();
  world.createSpare("a", rack("spare"));
  ask(world, "a", "isolate");
  unwrap(ask(world, "a", "replace_board", { target_board_id: "spare" }));
  expect(codeOf(world.destroySpare("spare"))).toBe("board_job_reserved");
  expect(codeOf(world.createPart("a", relay("x", { slot_id: "rack.utility.9" })))).toBe(
    "board_job_reserved",
  );
  for (const _ of range(180)) world.advance();
  expect(world.host("a").installed_board_id).toBe("spare");
  expect(codeOf(world.destroySpare("a-board"))).toBe("ok");
});

test("a game's policy replaces the first check, and an old intent means the airlock", () => {
  const mayMaintain = (caller, intent, hostId) =>
    caller.principal_id === hostId && intent.operation === "isolate";
  const world = addHost(twoHosts({ debugBuild: false, mayMaintain }), "habitat_airlock");
  const player = (principal_id) => ({ principal_id, origin: "remote", permissions: [], tools: [] });
  expect(codeOf(ask(world, "a", "isolate", {}, player("b")))).toBe("permission_denied");
  expect(codeOf(ask(world, "a", "isolate", {}, player("a")))).toBe("ok");
  unwrap(
    world.maintain(
      { schema_version: 1, operation: "isolate", parameters: {} },
      player("habitat_airlock"),
    ),
  );
  expect(world.device("habitat_airlock").power_state).toBe("isolated");
  expect(codeOf(world.requestDebugPulse("a", DEVELOPER))).toBe("permission_denied");
});

test("a host that was idle is at the world's tick", () => {
  const world = twoHosts();
  world.emit("key", "out");
  for (const _ of range(5)) world.advance();
  expect(world.diagnostics("a")).toMatchObject({ tick_number: 5, last_delivery_attempts: 0 });
  world.advance();
  world.emit("key", "out");
  expect(world.host("a").circuit.pending).toMatchObject([{ due_tick: 7 }]);
});

describe("a supply", () => {
  function metered(capacity_mw, hosts, options) {
    const world = newWorld(options);
    world.setSupply({ supply_id: "s", capacity_mw });
    for (const [id, priority, parts, wires] of hosts)
      addHost(world, id, parts, wires, { supply_id: "s", priority });
    return world;
  }
  const HOSTS = [
    ["b", 0, { b1: "relay" }],
    ["a", 0, { a1: "relay" }],
    ["big", 5, { rx: "receiver" }],
  ];

  test.each([
    [7000, 7000, []],
    [6999, 6000, ["b"]],
    [5000, 5000, ["a", "b"]],
    [4999, 2000, ["big"]],
    [0, 0, ["big", "a", "b"]],
  ])("of %i mW grants %i and sheds %j, tick after tick", (capacity_mw, granted_mw, shed_hosts) => {
    const world = metered(capacity_mw, HOSTS);
    for (const _ of range(3)) {
      expect(world.supplies()).toEqual([
        { supply_id: "s", capacity_mw, demand_mw: 7000, granted_mw, shed_hosts },
      ]);
      world.advance();
    }
    expect(codeOf(world.emit("b1", "out"))).toBe(
      shed_hosts.includes("b") ? "pulse_source_unavailable" : "ok",
    );
    expect(world.device("b").power_state).toBe("powered");
    expect(codeOf(world.removeSupply("s"))).toBe("supply_in_use");
  });

  test("counts rounded watts of the consumers that could work", () => {
    const kinds = [
      { idle_power_watts: 0.0016 },
      { required_host_capabilities: ["control.wired"] },
      { required_host_capabilities: ["power.consumer", "warp"] },
    ].map((others, i) => moduleWith({ definition_id: `m${i}`, ...others }));
    const world = metered(
      0,
      [["h", 0, { x: kinds[0], y: kinds[0], p: kinds[1], q: kinds[2], r: "relay" }]],
      { modules: kinds },
    );
    const demand = () => world.supplies()[0].demand_mw;
    expect(demand()).toBe(1004);
    world.setIntegrity("r", 0);
    expect(demand()).toBe(4);
    world.updateController("h", { power_state: "faulted" });
    expect(world.supplies()).toMatchObject([{ demand_mw: 0, shed_hosts: [] }]);
  });

  test("is shared again as soon as anything changes", () => {
    const world = metered(5000, HOSTS);
    world.moveHost("a", { priority: 9 });
    expect(world.supplies()[0].shed_hosts).toEqual(["big"]);
    world.moveHost("big", { supply_id: null });
    expect(world.host("big").circuit.powered).toBe(true);
  });

  test.each([
    [12_999, 1],
    [13_000, 2],
  ])("of %i mW feeds %i transmissions in each tick", (capacity, count) => {
    const world = metered(capacity, [
      ["h", 0, { key: "relay", tx: "transmitter" }, [["key.out", "tx.transmit_request"]]],
    ]);
    tuneTo(world, "tx");
    for (const _ of range(2)) {
      for (const _ of range(3)) world.emit("key", "out");
      expect(unwrap(world.advance()).map((at) => at.error_code)).toEqual(
        range(3).map((i) => (i < count ? "" : "insufficient_power")),
      );
    }
  });
});
