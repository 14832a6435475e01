import { describe, expect, test } from "vitest";
import { ControlWorld, fail, MODULES, succeed, unwrap } from "../index.ts";
import {
  addHost,
  ask,
  codeOf,
  edited,
  faultsOf,
  moduleWith,
  newWorld,
  port,
  range,
  signal,
  tickOf,
  tuneTo,
} from "../testing/kit.ts";

const reloaded = (world, edits, options) =>
  ControlWorld.restore(edited(unwrap(world.capture()), edits), world.captureDevices(), options);

function chain(length, options) {
  const parts = Object.fromEntries(range(length).map((i) => [`r${i}`, "relay"]));
  return addHost(
    newWorld(options),
    "h",
    parts,
    range(length - 1).map((i) => [`r${i}.out`, `r${i + 1}.in`]),
  );
}

describe("roots", () => {
  test.each([
    [undefined, 16],
    [1, 1],
  ])("a hop limit of %s allows %i forwards", (hopLimit, hops) => {
    const world = chain(20, { hopLimit });
    world.emit("r0", "out");
    expect(range(20).flatMap(() => tickOf(world))).toEqual([
      ...range(hops).map((i) => `r${i + 1}.in`),
      `r${hops + 1}.in hop_limit_exceeded`,
    ]);
    expect(unwrap(world.capture())).toMatchObject({ next_root: 2, roots: [] });
  });

  test("the hop limit is from 1 to 255", () => {
    expect(
      [0, 1, 255, 256].map((hopLimit) => faultsOf(() => newWorld({ hopLimit })).length),
    ).toEqual([1, 0, 0, 1]);
  });

  test("an output forwards each root once", () => {
    const wires = [
      ["a.out", "b.in"],
      ["a.out", "c.in"],
      ["b.out", "c.in"],
      ["c.out", "a.in"],
    ];
    const world = addHost(newWorld(), "h", { a: "relay", b: "relay", c: "relay" }, wires);
    expect(unwrap(world.emit("a", "out"))).toEqual({ sequence: 1, queued_deliveries: 2, root: 1 });
    expect(tickOf(world)).toEqual(["b.in", "c.in"]);
    expect(unwrap(world.capture()).roots).toEqual([
      {
        root: 1,
        sent: [
          ["a", "out"],
          ["b", "out"],
          ["c", "out"],
        ],
      },
    ]);
    world.emit("b", "out");
    expect(tickOf(world)).toEqual([
      "c.in pulse_loop_suppressed",
      "a.in pulse_loop_suppressed",
      "c.in",
    ]);
  });

  test("4096 outputs may send a root, and only a success counts", () => {
    const world = chain(4);
    world.emit("r0", "out");
    const nearlySpent = reloaded(world, {
      "roots.0.sent": range(4095).map((i) => [`gone${i}`, "out"]),
    });
    expect([tickOf(nearlySpent), tickOf(nearlySpent)]).toEqual([
      ["r1.in"],
      ["r2.in root_budget_exhausted"],
    ]);

    const wires = [
      ["a.out", "b.in"],
      ["a.out", "tx.transmit_request"],
      ["b.out", "tx.transmit_request"],
    ];
    const radio = addHost(newWorld(), "h", { a: "relay", b: "relay", tx: "transmitter" }, wires);
    radio.emit("a", "out");
    expect(tickOf(radio)).toEqual(["b.in", "tx.transmit_request radio_not_tuned"]);
    tuneTo(radio, "tx");
    expect(tickOf(radio)).toEqual(["tx.transmit_request"]);
  });

  test("a refused emission uses no root, and the counter has an end", () => {
    const world = reloaded(chain(2), { next_root: 9007199254740989 });
    expect(codeOf(world.emit("r0", "in"))).toBe("pulse_source_unavailable");
    expect(unwrap(world.emit("r0", "out")).root).toBe(9007199254740989);
    expect([world.emit("r0", "out"), world.transmit(signal())].map(codeOf)).toEqual(
      Array(2).fill("root_counter_exhausted"),
    );
    expect(tickOf(reloaded(world, {}))).toEqual(["r1.in"]);
  });
});

describe("radio", () => {
  const listener = (world, id, others) => {
    addHost(world, id, { [`${id}-rx`]: "receiver" }, [], others);
    tuneTo(world, `${id}-rx`);
    return world;
  };

  test("emit after tick 0, send in 1, receive in 2, latch in 3, though the sender is gone", () => {
    const world = addHost(newWorld(), "remote", { key: "relay", tx: "transmitter" }, [
      ["key.out", "tx.transmit_request"],
    ]);
    addHost(world, "gate", { rx: "receiver", latch: "latch" }, [["rx.pulse_out", "latch.unlock"]]);
    for (const id of ["tx", "rx"]) tuneTo(world, id);
    world.bind({ instance_id: "latch", device_id: "gate", actuator_id: "door" });
    world.emit("key", "out");
    expect(unwrap(world.advance())).toMatchObject([
      { host_id: "remote", sequence: 1, root: 1, hops: 0 },
    ]);
    unwrap(world.removeHost("remote"));
    expect(unwrap(world.capture()).air).toEqual([
      { ...signal({ range_mm: 50_000 }), root: 1, hops: 1, source_module: "tx", due_tick: 2 },
    ]);
    expect(unwrap(world.advance())).toMatchObject([
      { host_id: "gate", sequence: null, target_port: "receive", hops: 1 },
    ]);
    expect(unwrap(world.advance())).toMatchObject([
      { target_module: "latch", success: true, root: 1, hops: 2 },
    ]);
    expect(world.device("gate").actuators[0].latch_state).toBe("released");
  });

  test.each([
    [{ position_mm: [600, -800, 0] }, true],
    [{ position_mm: [600, -800, 1] }, false],
    [{ position_mm: [0, 30_000_000, 40_000_000], range_mm: 50_000_000 }, true],
    [{ position_mm: [1, 30_000_000, 40_000_000], range_mm: 50_000_000 }, false],
    [{ position_mm: [-(2 ** 31), 0, 0], range_mm: 50_000_000 }, false],
    [{ space_id: "elsewhere" }, false],
    [{ frequency_hz: 101 }, false],
    [{ code: "any" }, true],
  ])("%j is heard: %s", (others, isHeard) => {
    const world = listener(newWorld(), "h");
    unwrap(world.transmit(signal(others)));
    expect(tickOf(world)).toEqual(isHeard ? ["h-rx.receive"] : []);
  });

  test.each([
    { range_mm: 0 },
    { range_mm: 50_000_001 },
    { frequency_hz: 0 },
    { position_mm: [2 ** 31, 0, 0] },
  ])("%j is refused", (others) =>
    expect(codeOf(newWorld().transmit(signal(others)))).toBe("invalid_transmission"),
  );

  test("a receiver with a code hears that code alone", () => {
    const world = listener(newWorld(), "h");
    tuneTo(world, "h-rx", 100, "key");
    for (const code of [null, "other", "key"]) world.transmit(signal({ code }));
    expect(unwrap(world.advance())).toMatchObject([{ root: 3 }]);
  });

  test("receivers are judged at reception, by host and then part", () => {
    const world = newWorld();
    for (const id of ["z", "moved", "broken", "shelved"]) listener(world, id);
    addHost(world, "a", {
      y: "receiver",
      x: "transceiver",
      untuned: "receiver",
      tx: "transmitter",
    });
    listener(world, "arrived", { space_id: "elsewhere" });
    world.transmit(signal());
    for (const id of ["y", "x", "tx"]) tuneTo(world, id);
    world.moveHost("moved", { position_mm: [1001, 0, 0] });
    world.moveHost("arrived", { space_id: "default" });
    world.setIntegrity("broken-rx", 0);
    ask(world, "shelved", "isolate");
    ask(world, "shelved", "remove", { instance_id: "shelved-rx" });
    ask(world, "shelved", "restore_power");
    expect(tickOf(world)).toEqual([
      "x.radio_in",
      "y.receive",
      "arrived-rx.receive",
      "z-rx.receive",
    ]);
  });

  test("two repeaters echo once, and neither hears itself", () => {
    const world = newWorld();
    for (const id of ["a", "b"]) {
      addHost(world, `host-${id}`, { [id]: "transceiver" }, [
        [`${id}.received`, `${id}.transmit_request`],
      ]);
      tuneTo(world, id);
    }
    world.emit("a", "received");
    expect(range(6).map(() => tickOf(world))).toEqual([
      ["a.transmit_request"],
      ["b.radio_in"],
      ["b.transmit_request"],
      ["a.radio_in pulse_loop_suppressed"],
      [],
      [],
    ]);
  });

  test("1024 transmissions may wait", () => {
    const world = addHost(newWorld(), "h", { key: "relay", tx: "transmitter" }, [
      ["key.out", "tx.transmit_request"],
    ]);
    tuneTo(world, "tx");
    expect(
      range(1025)
        .map(() => codeOf(world.transmit(signal())))
        .slice(-2),
    ).toEqual(["ok", "radio_queue_full"]);
    world.emit("key", "out");
    expect(tickOf(reloaded(world, {}))).toEqual(["tx.transmit_request radio_queue_full"]);
  });

  test.each([
    [8, 4096],
    [5, 4100],
  ])("with %i receivers a tick starts none after %i receptions", (count, first) => {
    const world = newWorld();
    for (const i of range(count)) listener(world, `h${i}`);
    for (const _ of range(1000)) world.transmit(signal());
    expect(tickOf(world)).toHaveLength(first);
    expect(tickOf(reloaded(world, {}))).toHaveLength(1000 * count - first);
  });
});

describe("a game's own part", () => {
  const ports = [
    port("in", "input"),
    port("out", "output"),
    port("air", "output", { transport: "radio" }),
  ];
  const gadget = moduleWith({ handler_id: "gadget", ports });

  function rigged(handler, others) {
    const world = newWorld({ modules: [gadget], handlers: { gadget: handler }, ...others });
    addHost(world, "h", { key: "relay", g: gadget, next: "relay" }, [
      ["key.out", "g.in"],
      ["g.out", "next.in"],
    ]);
    world.emit("key", "out");
    return world;
  }

  test("forwards, and fails with its own code", () => {
    let count = 0;
    const world = rigged((_id, _port, _sequence, _tick, part) =>
      ++count % 2 ? fail("odd") : part.send("out"),
    );
    world.emit("key", "out");
    expect(tickOf(world)).toEqual(["g.in odd", "g.in"]);
    expect(unwrap(world.advance())).toMatchObject([{ target_module: "next", root: 2, hops: 1 }]);
  });

  test("can act only as itself, and only while it runs", () => {
    let [kept, codes] = [];
    const world = rigged((_id, _port, _sequence, _tick, part) => {
      kept = part;
      codes = [
        world.emit("key", "out"),
        world.transmit(signal()),
        world.destroyPart("key"),
        world.removeHost("h"),
        world.advance(),
        world.capture(),
      ].map(codeOf);
      return world.updateController(part.hostId, { alarm_state: "remote" });
    });
    expect(tickOf(world)).toEqual(["g.in"]);
    expect(codes).toEqual([
      ...Array(4).fill("tick_in_progress"),
      "invalid_circuit_tick",
      "circuit_snapshot_unavailable",
    ]);
    expect(world.device("h").alarm_state).toBe("remote");
    expect(codeOf(kept.send("out"))).toBe("pulse_source_unavailable");
  });

  test("transmits if it has a profile", () => {
    const radios = [{ definition_id: "test", revision: 1, range_mm: 7, active_mw: 0 }];
    const [mute, loud] = [{}, { radios }].map((others) =>
      rigged((...args) => args[4].send("air"), others),
    );
    for (const world of [mute, loud]) tuneTo(world, "g");
    expect([tickOf(mute), tickOf(loud)]).toEqual([["g.in radio_profile_missing"], ["g.in"]]);
    expect(unwrap(loud.capture()).air).toMatchObject([{ range_mm: 7 }]);
  });

  test("must be sound, new and have a handler", () => {
    const modules = [gadget, MODULES.relay, { ...gadget, size_units: 0 }];
    expect(faultsOf(() => newWorld({ modules, radios: [{}] }))).toEqual([
      "invalid_module_definition at modules.2.size_units",
      "unknown_module_handler at modules.0.handler_id",
      "module_revision_exists at modules.1",
      "invalid_radio_profile at radios.0",
    ]);
  });

  test("is not loaded from a save", () => {
    const world = rigged(() => succeed(0));
    expect(faultsOf(() => reloaded(world, {}))).toEqual([
      "unknown_module_definition at hosts.0.circuit.modules.0.definition_id",
    ]);
  });
});
