import fc from "fast-check";
import { expect, test } from "vitest";
import {
  AIRLOCK,
  AirlockSystem,
  BOARDS,
  ControlWorld,
  captureSave,
  MODULES,
  unwrap,
} from "../index.ts";
import {
  addHost,
  ask,
  codeOf,
  DEVELOPER,
  newWorld,
  range,
  signal,
  tuneTo,
  viaJson,
  wire,
} from "../testing/kit.ts";

const HOSTS = ["h0", "h1", "h2"];
const KINDS = {
  ...{ a: "relay", b: "relay", pda: "transceiver", rx: "receiver", latch: "latch" },
  ...{
    xor: "xor",
    flip: "toggle",
    wait: "delay",
    clock: "clock",
    edge: "edge",
    count: "counter",
    key: "button",
  },
};
const OUTPUTS = [
  "a.out",
  "b.out",
  "pda.received",
  "rx.pulse_out",
  "xor.out",
  "flip.out",
  "clock.tick",
  "wait.out",
  "edge.rise",
];
const INPUTS = [
  "a.in",
  "b.in",
  "pda.transmit_request",
  "latch.lock",
  "latch.unlock",
  "xor.a",
  "count.up",
  "wait.level_in",
  "clock.stop",
];
const WIRES = [
  ["a.out", "b.in"],
  ["b.out", "a.in"],
  ["b.out", "pda.transmit_request"],
  ["pda.received", "a.in"],
  ["rx.pulse_out", "latch.unlock"],
  ["a.out", "wait.in"],
  ["wait.out", "flip.in"],
  ["clock.out", "xor.a"],
  ["key.out", "xor.a"],
  ["wait.level_out", "xor.b"],
  ["xor.out", "wait.level_in"],
  ["xor.out", "edge.in"],
  ["edge.rise", "count.up"],
  ["edge.fall", "pda.transmit_request"],
];

function seededWorld() {
  const world = newWorld({ hopLimit: 6 });
  world.setSupply({ supply_id: "s", capacity_mw: 32_100 });
  for (const id of HOSTS) {
    const parts = Object.fromEntries(
      Object.entries(KINDS).map(([part, kind]) => [id + part, kind]),
    );
    addHost(
      world,
      id,
      parts,
      WIRES.map((ends) => ends.map((end) => id + end)),
      { supply_id: "s" },
    );
    world.createSpare(id, { instance_id: `${id}spare`, definition_id: "board.rack", revision: 1 });
    world.bind({ instance_id: `${id}latch`, device_id: id, actuator_id: "door" });
    world.setState(`${id}wait`, { ticks: 2 });
    world.setState(`${id}clock`, { period: 4 });
    for (const radio of ["pda", "rx"]) tuneTo(world, id + radio);
  }
  return world;
}

const pick = (list, n) => list[n % list.length];
const kindAt = (n) => pick(Object.keys(KINDS), n);
const slotFor = (kind, n) =>
  pick(
    BOARDS.rack.slots.filter((slot) => slot.interface_id === MODULES[KINDS[kind]].interface_id),
    n,
  ).slot_id;
const wireAt = (h, n) => wire(h + pick(OUTPUTS, n), h + pick(INPUTS, n));

/** Each takes the world, a host and a number to choose by. Several calls make a list. */
const COMMANDS = {
  emit: (w, h, n) => w.emit(...(h + pick(OUTPUTS, n)).split(".")),
  burst: (w, h) => range(70).map(() => () => w.emit(`${h}b`, "out")),
  debug: (w, h) => [() => w.requestDebugPulse(h, DEVELOPER), () => w.advance()],
  transmit: (w, _, n) => w.transmit(signal({ frequency_hz: 100 + (n % 2) })),
  attach: (w, h, n) => w.attachWire(h, wireAt(h, n)),
  detach: (w, h, n) => w.detachWire(h, wireAt(h, n).wire_id),
  wear: (w, h, n) => w.setIntegrity(h + kindAt(n), pick([0, 0.5, 1, 2], n)),
  destroy: (w, h, n) => w.destroyPart(h + kindAt(n)),
  create: (w, h, n) =>
    w.createPart(pick(HOSTS, n), {
      instance_id: h + kindAt(n),
      definition_id: MODULES[KINDS[kindAt(n)]].definition_id,
      slot_id: n % 2 ? slotFor(kindAt(n), n) : undefined,
    }),
  supply: (w, _, n) => w.setSupply({ supply_id: "s", capacity_mw: 640 * n }),
  move: (w, h, n) =>
    w.moveHost(h, {
      position_mm: [500 * n, 0, 0],
      priority: n % 3,
      space_id: n % 7 ? "default" : "far",
      supply_id: pick(["s", null, "none"], n),
    }),
  tune: (w, h, n) =>
    w.tune({
      instance_id: h + kindAt(n),
      frequency_hz: 100 + (n % 2),
      code: pick([null, null, "c"], n),
    }),
  bind: (w, h, n) =>
    w.bind({
      instance_id: `${h}latch`,
      device_id: pick(HOSTS, n),
      actuator_id: pick(["door", null], n),
    }),
  door: (w, h, n) => w.updateActuator(h, "door", { position: n % 3 ? 0 : 1 }),
  power: (w, h, n) =>
    w.updateController(h, {
      power_state: pick(["powered", "powered", "isolated", "unpowered"], n),
    }),
  carry: (w, h, n) => {
    const [instance_id, to] = [h + kindAt(n), pick(HOSTS, n)];
    return [
      () => ask(w, h, "isolate"),
      () => ask(w, h, "remove", { instance_id }),
      () => ask(w, h, "transfer", { instance_id, target_host_id: to }),
      () => ask(w, to, "isolate"),
      () => ask(w, to, "install", { instance_id, slot_id: slotFor(kindAt(n), n) }),
      ...[h, to].map((host) => () => ask(w, host, "restore_power")),
    ];
  },
  job: (w, h) => [
    () => ask(w, h, "isolate"),
    () => ask(w, h, "replace_board", { target_board_id: `${h}spare` }),
  ],
  cancel: (w, h) => ask(w, h, "cancel_board_job"),
  scrap: (w, h, n) => (n % 4 ? w.destroySpare(`${h}spare`) : w.removeHost(h)),
  press: (w, h) => w.press(`${h}key`),
  state: (w, h, n) =>
    w.setState(h + pick(["wait", "clock"], n), { [pick(["ticks", "period", "ticks"], n)]: n % 5 }),
  configure: (w, h, n) =>
    ask(w, h, "configure", { instance_id: `${h}count`, settings: { max: n % 4 } }),
  flicker: (w, h) =>
    ["unpowered", "powered"].map((power_state) => () => w.updateController(h, { power_state })),
  tick: (w) => w.advance(),
};
const SEVERAL = ["burst", "debug", "carry", "job", "flicker"];

const commands = fc.array(
  fc.tuple(
    fc.constantFrom(...Object.keys(COMMANDS), ...Array(8).fill("tick"), ...Array(4).fill("emit")),
    fc.constantFrom(...HOSTS),
    fc.nat(59),
  ),
  { maxLength: 40, size: "max" },
);

const callsOf = (world, [name, ...args]) =>
  SEVERAL.includes(name) ? COMMANDS[name](world, ...args) : [() => COMMANDS[name](world, ...args)];
const give = (world, command) => callsOf(world, command).map((call) => call());
const textOf = (world) => JSON.stringify(captureSave(world));

test("a world restored before every command has the outcomes of one that never stopped", () => {
  const seen = new Set();
  fc.assert(
    fc.property(commands, (list) => {
      const [steady, debugBuild] = [seededWorld(), true];
      let restored = seededWorld();
      for (const command of list) {
        const { control, devices } = viaJson(unwrap(captureSave(restored)));
        const wasActive = steady
          .hostIds()
          .filter((id) => steady.state.sites.get(id).host.job?.status === "active");
        restored = ControlWorld.restore(control, devices, { debugBuild });
        for (const id of wasActive) restored.state.sites.get(id).host.job.status = "active";
        for (const site of restored.state.sites.values()) restored.state.wake(site);
        const results = give(steady, command);
        expect(JSON.stringify(give(restored, command))).toBe(JSON.stringify(results));
        if (command[0] === "tick") expect(restored.levelChanges()).toEqual(steady.levelChanges());
        for (const { value } of results)
          if (Array.isArray(value)) for (const at of value) seen.add(at.error_code);
      }
      expect(textOf(restored)).toBe(textOf(steady));
    }),
    { numRuns: 60 },
  );
  for (const code of [
    "",
    "pulse_loop_suppressed",
    "pulse_path_unavailable",
    "insufficient_power",
    "hop_limit_exceeded",
  ])
    expect(seen).toContain(code);
});

test("a refused operation or restore changes nothing, no id has two owners, and every root dies", () => {
  fc.assert(
    fc.property(commands, (list) => {
      const world = seededWorld();
      for (const command of list) {
        for (const call of callsOf(world, command)) {
          const before = command[0] === "burst" ? undefined : textOf(world);
          if (!call().ok && before) expect(textOf(world)).toBe(before);
        }
      }
      const before = textOf(world);
      const { control, devices } = unwrap(captureSave(world));
      expect(() => ControlWorld.restore({ ...control, air: 0 }, devices)).toThrow("air");
      expect(textOf(world)).toBe(before);

      const ids = control.hosts.flatMap((host) => [
        host.installed_board_id,
        ...[...host.circuit.modules, ...host.salvage, ...host.board_spares].map(
          (at) => at.instance_id,
        ),
      ]);
      expect(new Set(ids).size).toBe(ids.length);
      // Parts that start roots are taken away. Then come seven hops, each behind a queue that takes at most four ticks.
      for (const id of ids) if (/clock|edge|wait|key/.test(id)) world.destroyPart(id);
      for (const _ of range(28)) world.advance();
      expect(unwrap(world.capture())).toMatchObject({ roots: [], air: [] });
    }),
    { numRuns: 60 },
  );
});

test("power is always what a fresh solution of the record gives", () => {
  const WATTS = Object.fromEntries(
    Object.values(MODULES).map((at) => [at.definition_id, at.idle_power_watts]),
  );
  fc.assert(
    fc.property(commands, (list) => {
      const world = seededWorld();
      for (const command of list) {
        give(world, command);
        const { hosts, supplies } = unwrap(world.capture());
        let left = supplies[0].capacity_mw;
        for (const { host_id, supply_id, circuit } of hosts.toSorted(
          (a, b) => b.priority - a.priority,
        )) {
          const working = circuit.modules.filter(
            (part) => part.integrity > 0 && supply_id !== null,
          );
          const demand = working.reduce(
            (sum, part) => sum + Math.round(1000 * WATTS[part.definition_id]),
            0,
          );
          const isOn = world.device(host_id).power_state === "powered" && demand <= left;
          if (isOn) left -= demand;
          expect(circuit.powered).toBe(isOn);
        }
      }
    }),
    { numRuns: 60 },
  );
});

test("the order of creation changes no outcome and no byte of a save", () => {
  const seeded = seededWorld();
  const { control, devices } = unwrap(captureSave(seeded));
  const each = (list, call) =>
    control.hosts.flatMap((host) => list(host).map((item) => (w) => call(w, host.host_id, item)));
  const stages = [
    [
      ...control.supplies.map((supply) => (w) => w.setSupply(supply)),
      ...devices.devices.map(
        (device) => (w) => w.addDevice({ ...device, actuators: device.actuators.toReversed() }),
      ),
    ],
    each(
      (host) => [host.installed_board_id],
      (w, host_id, instance_id) =>
        w.addHost({
          supply_id: "s",
          host_id,
          board: { instance_id, definition_id: "board.rack", revision: 1 },
        }),
    ),
    each(
      (host) => host.circuit.modules,
      (w, id, { instance_id, definition_id, slot_id }) =>
        w.createPart(id, {
          instance_id,
          definition_id,
          slot_id,
          state: seeded.partState(instance_id),
        }),
    ),
    [
      ...each(
        (host) => host.circuit.wires,
        (w, id, item) => w.attachWire(id, item),
      ),
      ...each(
        (host) => host.board_spares,
        (w, id, item) => w.createSpare(id, item),
      ),
      ...each(
        (host) => host.bindings,
        (w, _, item) => w.bind(item),
      ),
      ...control.tuning.map((tuning) => (w) => w.tune(tuning)),
    ],
  ];
  const orders = stages.map(({ length }) =>
    fc.shuffledSubarray(range(length), { minLength: length }),
  );
  fc.assert(
    fc.property(fc.tuple(...orders), commands, (order, list) => {
      const [usual, shuffled] = [seededWorld(), newWorld({ hopLimit: 6 })];
      for (const [i, stage] of stages.entries())
        for (const j of order[i]) unwrap(stage[j](shuffled));
      for (const command of list)
        expect(JSON.stringify(give(shuffled, command))).toBe(JSON.stringify(give(usual, command)));
      expect(textOf(shuffled)).toBe(textOf(usual));
    }),
    { numRuns: 30 },
  );
});

test("a migrated airlock save gives the airlock system's outcomes", () => {
  const link = (part, port) => wire(`${AIRLOCK.receiver}.pulse_out`, `${part}.${port}`, port);
  const intent = fc.constantFrom(
    ...[
      "isolate",
      "isolate",
      "restore_power",
      "restore_power",
      "resume_board_job",
      "cancel_board_job",
    ].map((name) => [name, {}]),
    ["remove", { instance_id: AIRLOCK.latch }],
    ["install", { instance_id: AIRLOCK.latch, slot_id: "door.utility.1" }],
    ["install", { instance_id: AIRLOCK.alarm, slot_id: "door.utility.2" }],
    ["attach_wire", link(AIRLOCK.latch, "lock")],
    ["attach_wire", link(AIRLOCK.alarm, "raise_alarm")],
    ["detach_wire", { wire_id: AIRLOCK.wire }],
    ["replace_board", { target_board_id: AIRLOCK.spareBoard }],
  );
  const steps = fc.array(
    fc.oneof(
      { arbitrary: intent, weight: 2 },
      fc.constantFrom("pulse", "pulse", "tick", "wait", "open", "shut"),
    ),
    { maxLength: 40, size: "max" },
  );
  const act = (system, step, ...id) => {
    if (Array.isArray(step))
      return system.maintain(
        { schema_version: 2, operation: step[0], parameters: step[1] },
        DEVELOPER,
      );
    if (step === "open" || step === "shut")
      return system.updateActuator(...id, AIRLOCK.innerDoor, { position: Number(step === "open") });
    if (step === "pulse") expect(codeOf(system.requestDebugPulse(...id, DEVELOPER))).toBe("ok");
    return range(step === "wait" ? 100 : 1).flatMap(() => unwrap(system.advance()));
  };
  fc.assert(
    fc.property(steps, steps, (before, after) => {
      const first = new AirlockSystem({ debugBuild: true });
      for (const step of before) act(first, step);
      const saved = [
        viaJson(unwrap(first.capture())),
        first.captureDevices(),
        { debugBuild: true },
      ];
      const [system, world] = [AirlockSystem.restore(...saved), ControlWorld.restore(...saved)];
      for (const step of after)
        expect(act(world, step, AIRLOCK.id)).toMatchObject(act(system, step));
      const { schema_version: _, ...host } = unwrap(system.capture());
      expect(world.host(AIRLOCK.id)).toMatchObject(host);
      expect(world.diagnostics(AIRLOCK.id)).toEqual(system.diagnostics());
      expect(world.captureDevices()).toEqual(system.captureDevices());
    }),
  );
});
