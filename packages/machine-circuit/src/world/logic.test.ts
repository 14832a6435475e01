import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ControlWorld, captureSave, fail, MODULES, unwrap } from "../index.ts";
import {
  addHost,
  ask,
  codeOf,
  faultsOf,
  moduleWith,
  newWorld,
  port,
  range,
  tickOf,
  viaJson,
  wire,
} from "../testing/kit.ts";

const panel = (parts, wires = [], options = {}) => addHost(newWorld(options), "h", parts, wires);
const run = (world, ticks = 1) => range(ticks).flatMap(() => tickOf(world));
const levelOf = (world, end) => world.level(...end.split("."));
/** The port's level after each of the next ticks. */
const trace = (world, end, ticks) =>
  range(ticks)
    .map(() => run(world) && Number(levelOf(world, end)))
    .join("");
const reloaded = (world, options) => {
  const { control, devices } = viaJson(unwrap(captureSave(world)));
  return ControlWorld.restore(control, devices, { debugBuild: true, ...options });
};
const power = (world, power_state) => world.updateController("h", { power_state });

/** The output after each pair of inputs, in one world, so that each row follows the one before. */
function answers(kind, [first, second], rows) {
  const wires = [["x.out", `g.${first}`], ...(second ? [["y.out", `g.${second}`]] : [])];
  const world = panel({ x: "switch", y: "switch", g: kind }, wires);
  return rows
    .split(" ")
    .map(([x, y]) => {
      world.setState("x", { on: x === "1" });
      world.setState("y", { on: y === "1" });
      return trace(world, "g.out", 2)[1];
    })
    .join("");
}

test.each([
  ["and", ["a", "b"], "00 01 10 11", "0001"],
  ["or", ["a", "b"], "00 01 10 11", "0111"],
  ["xor", ["a", "b"], "00 01 10 11", "0110"],
  ["not", ["in"], "0 1", "10"],
  // Each of the four inputs, from off and then from on.
  ["sr_latch", ["set", "reset"], "00 01 11 10 00 10 01 10 11", "000111010"],
])("the truth table of %s", (kind, inputs, rows, outputs) => {
  expect(answers(kind, inputs, rows)).toBe(outputs);
});

test("a comparator compares with b, or with its threshold while b has no wire", () => {
  const world = panel({ x: "sensor", y: "sensor", c: "comparator" }, [["x.value", "c.a"]]);
  const verdicts = () =>
    [-1.5, 2, 3].map((value) => {
      world.setState("x", { value });
      run(world, 2);
      return ["less", "equal", "greater"].filter((name) => world.level("c", name)).join();
    });
  world.setState("c", { threshold: 2 });
  expect(verdicts()).toEqual(["less", "equal", "greater"]);
  world.setState("y", { value: -1.5 });
  world.attachWire("h", wire("y.value", "c.b"));
  expect(verdicts()).toEqual(["equal", "greater", "greater"]);
});

test("a toggle and a counter take each pulse", () => {
  const after = (kind, out, inputs, state = {}) => {
    const names = [...new Set(inputs)];
    const keys = Object.fromEntries(names.map((name) => [name, "relay"]));
    const world = panel(
      { ...keys, g: kind, next: "toggle" },
      names.map((name) => [`${name}.out`, `g.${name}`]),
    );
    world.attachWire("h", wire("g.carry", "next.in"));
    world.setState("g", state);
    return (
      inputs.map((name) => world.emit(name, "out") && trace(world, `g.${out}`, 1)).join("") +
      trace(world, "next.out", 1)
    );
  };
  expect(after("toggle", "out", ["in", "in", "reset", "set", "set", "reset"])).toBe("1001100");
  expect(after("counter", "count", ["up", "up", "up", "down", "down", "reset"], { max: 2 })).toBe(
    "1202101",
  );
});

test("a change takes one tick for each part, and a ring of one NOT is an oscillator", () => {
  const chain = panel({ s: "switch", a: "or", b: "or", l: "lamp" }, [
    ["s.out", "a.a"],
    ["a.out", "b.a"],
    ["b.out", "l.in"],
  ]);
  run(chain, 5);
  chain.setState("s", { on: true });
  expect(trace(chain, "l.lit", 4)).toBe("0001");
  expect(chain.levelChanges()).toEqual([{ module_id: "l", port_id: "lit", level: true }]);
  expect(trace(panel({ n: "not" }, [["n.out", "n.in"]]), "n.out", 6)).toBe("101010");
});

test("a clock, a button, an edge and a delay keep time", () => {
  const world = panel({ c: "clock", s: "switch", n: "counter" }, [
    ["c.tick", "n.up"],
    ["s.out", "c.stop"],
  ]);
  world.setState("c", { period: 5 });
  expect([trace(world, "c.out", 11), world.level("n", "count")]).toEqual(["11001110011", 2]);
  world.setState("s", { on: true });
  expect(trace(world, "c.out", 6)).toBe("100000");

  const wires = [
    ["b.out", "d.level_in"],
    ["b.out", "e.in"],
    ["b.pressed", "d.in"],
    ["d.out", "t.set"],
    ["e.fall", "t.reset"],
  ];
  const timed = panel({ b: "button", d: "delay", e: "edge", t: "toggle" }, wires);
  timed.setState("b", { hold_ticks: 2 });
  timed.setState("d", { ticks: 4 });
  timed.press("b");
  expect(trace(reloaded(timed), "d.level_out", 8)).toBe("00001100");
  expect(range(7).map(() => tickOf(timed).join())).toEqual([
    "",
    "d.in",
    "",
    "",
    "t.reset",
    "t.set",
    "",
  ]);
});

test("two drivers give their OR or their greatest, and one that is gone counts for nothing", () => {
  const world = panel({ x: "sensor", y: "sensor", c: "comparator", g: "not" }, [
    ["x.value", "c.a"],
    ["y.value", "c.a"],
    ["x.out", "g.in"],
    ["y.out", "g.in"],
  ]);
  const inputs = () => [levelOf(world, "c.a"), levelOf(world, "g.in")];
  world.setState("x", { value: -5 });
  world.setState("y", { value: 7 });
  run(world, 2);
  expect([...inputs(), levelOf(world, "g.out")]).toEqual([7, true, false]);
  world.setIntegrity("y", 0);
  expect([...inputs(), trace(world, "g.out", 1)]).toEqual([-5, false, "1"]);
  world.detachWire("h", "x.value>c.a");
  expect([...inputs(), trace(world, "c.equal", 1)]).toEqual([0, false, "1"]);
});

test("an unpowered gate outputs nothing, keeps its state, and starts again with the power", () => {
  const world = panel({ n: "not", t: "toggle" });
  world.setState("t", { on: true });
  run(world);
  power(world, "unpowered");
  expect([levelOf(world, "n.out"), trace(world, "t.out", 2)]).toEqual([false, "00"]);
  power(world, "powered");
  expect([levelOf(world, "n.out"), trace(world, "n.out", 1), levelOf(world, "t.out")]).toEqual([
    false,
    "1",
    true,
  ]);
});

test("any network of gates agrees with a model that works out every gate in every tick", () => {
  const RULES = {
    and: (a, b) => a && b,
    or: (a, b) => a || b,
    xor: (a, b) => a !== b,
    not: (a) => !a,
  };
  const ids = range(8).map((i) => `g${i}`);
  const anyId = fc.constantFrom(...ids);
  const link = fc.tuple(anyId, anyId, fc.nat(1));
  const edit = fc.oneof(
    link,
    fc.tuple(anyId),
    fc.constantFrom("power", "reload", "tick", "tick", "tick"),
  );
  const kinds = fc.array(fc.constantFrom(...Object.keys(RULES)), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(kinds, fc.array(edit, { minLength: 40, maxLength: 80 }), (list, edits) => {
      const kindOf = Object.fromEntries(ids.map((id, i) => [id, list[i]]));
      const inputOf = (id, side) => `${id}.${kindOf[id] === "not" ? "in" : "ab"[side]}`;
      const [links, broken] = [new Map(), new Set()];
      let [world, on, isPowered] = [panel(kindOf), new Set(), true];
      for (const step of edits) {
        if (step === "reload") world = reloaded(world);
        else if (step === "power") {
          isPowered = !isPowered;
          power(world, isPowered ? "powered" : "unpowered");
        } else if (step.length === 1)
          world.setIntegrity(step[0], broken.delete(step[0]) ? 1 : broken.add(step[0]) && 0);
        else if (step.length === 3) {
          const it = wire(`${step[0]}.out`, inputOf(step[1], step[2]));
          unwrap(
            links.delete(it.wire_id)
              ? world.detachWire("h", it.wire_id)
              : links.set(it.wire_id, it) && world.attachWire("h", it),
          );
        }
        if (step === "power" || step === "reload") continue;
        const works = (id) => isPowered && !broken.has(id);
        const reads = (input) =>
          [...links.values()].some(
            (it) =>
              `${it.second_module}.${it.second_port}` === input &&
              on.has(it.first_module) &&
              works(it.first_module),
          );
        on = new Set(
          ids.filter(
            (id) => works(id) && RULES[kindOf[id]](reads(inputOf(id, 0)), reads(inputOf(id, 1))),
          ),
        );
        run(world);
        expect(ids.filter((id) => world.level(id, "out"))).toEqual([...on]);
      }
    }),
    { numRuns: 40 },
  );
});

describe("a game's own part", () => {
  const module = moduleWith({
    handler_id: "own",
    ports: [port("in", "input"), port("n", "output", { signal_type: "number" })],
    state: {
      n: { type: "integer", default: 0, max: 9 },
      seen: { type: "integer", list: true, default: [] },
      mode: { type: "string", default: "a", values: ["a", "b"], setting: true },
    },
  });
  const optionsOf = (own) => ({ modules: [module], handlers: { own } });
  const rig = (own) => panel({ key: "relay", p: module }, [["key.out", "p.in"]], optionsOf(own));
  const poke = (world) => world.emit("key", "out") && tickOf(world);

  test.each([
    ["fails", () => fail("jammed"), "jammed", undefined],
    [
      "throws",
      () => [].at(0).boom(),
      "control_handler_threw",
      { message: expect.stringContaining("boom"), stack: expect.stringContaining("logic.test.ts") },
    ],
    [
      "breaks its schema",
      (part) => void Object.assign(part.state, { n: 10 }),
      "invalid_part_state",
      { message: expect.stringMatching(/state\.n .*9/) },
    ],
    [
      "sets a wrong level",
      (part) => part.set("n", Number.NaN),
      "control_handler_threw",
      { message: expect.stringContaining("finite number") },
    ],
    [
      "asks for a past tick",
      (part) => part.wakeAt(part.tick),
      "control_handler_threw",
      { tick: 2, module_id: "p" },
    ],
  ])("is rolled back when it %s", (_, last, code, fault) => {
    const world = rig({
      pulse(part) {
        part.state.n++;
        part.state.seen.push(part.tick);
        part.set("n", 5);
        part.wakeAt(9);
        return last(part);
      },
      update() {},
    });
    run(world);
    const before = world.host("h").parts;
    expect([poke(world), world.host("h").parts]).toEqual([[`p.in ${code}`], before]);
    expect(world.diagnostics("h").last_fault).toEqual(fault && expect.objectContaining(fault));
  });

  test("is updated only when something happened, and its state and timer follow it to another host", () => {
    const calls = [];
    const own = {
      pulse(part) {
        part.state.n++;
        part.wakeAt(part.tick + 50);
      },
      update: (part) => void calls.push([part.hostId, part.tick, part.state.n, part.isWoken]),
    };
    let world = addHost(rig(own), "other");
    run(world, 5);
    poke(world);
    for (const [host, ...request] of [
      ["h", "isolate"],
      ["h", "remove", { instance_id: "p" }],
      ["h", "transfer", { instance_id: "p", target_host_id: "other" }],
      ["other", "isolate"],
    ])
      unwrap(ask(world, host, ...request));
    run(world, 4);
    world = reloaded(world, optionsOf(own));
    unwrap(ask(world, "other", "install", { instance_id: "p", slot_id: "rack.utility.1" }));
    unwrap(ask(world, "other", "restore_power"));
    run(world, 100);
    expect(calls).toEqual([
      ["h", 1, 0, false],
      ["h", 6, 1, false],
      ["other", 11, 1, false],
      ["other", 56, 1, true],
    ]);
  });

  test("takes only state that fits, and a player may change only its settings", () => {
    const world = rig({ pulse() {} });
    ask(world, "h", "isolate");
    const configure = (settings) => ask(world, "h", "configure", { instance_id: "p", settings });
    const created = world.createPart("h", {
      instance_id: "q",
      definition_id: "test",
      state: { n: 0.5 },
    });
    const results = [
      created,
      world.setState("p", { x: 1 }),
      configure({ n: 1 }),
      configure({ constructor: 1 }),
      configure({ mode: "c" }),
      configure([]),
      configure({ mode: "b" }),
    ];
    expect(results.map(codeOf)).toEqual([
      "invalid_part_state",
      "invalid_part_state",
      "not_a_setting",
      "not_a_setting",
      "invalid_part_state",
      "invalid_maintenance_parameters",
      "ok",
    ]);
    world.partState("p").seen.push(1);
    expect(world.partState("p")).toEqual({ n: 0, seen: [], mode: "b" });
  });

  test("needs a default that fits, and a handler that is one", () => {
    const modules = [{ ...module, state: { n: { type: "integer", default: 3, max: 2 } } }];
    expect(faultsOf(() => newWorld({ modules, handlers: { own: { onPulse() {} } } }))).toEqual([
      "invalid_module_definition at modules.0.state.n.default",
      "invalid_part_handler at handlers.own",
    ]);
  });

  test("needs no handler if it only has outputs", () => {
    const ports = [port("hit", "output"), port("down", "output", { signal_type: "boolean" })];
    const plate = moduleWith({
      handler_id: "plate",
      ports,
      state: { down: { type: "boolean", default: false } },
    });
    const world = panel({ p: plate, t: "toggle" }, [["p.hit", "t.in"]], { modules: [plate] });
    world.setState("p", { down: true });
    world.emit("p", "hit");
    expect([tickOf(world), levelOf(world, "p.down")]).toEqual([["t.in"], true]);
    expect(() => newWorld({ modules: [{ ...plate, state: undefined }] })).toThrow(
      'no boolean field "down"',
    );
  });

  test("may have the id of a built-in part with logic, or of the igniter", () => {
    const own = { ...MODULES.igniter, handler_id: "mine" };
    const world = panel({ key: "relay", p: own }, [["key.out", "p.ignite"]], {
      modules: [own],
      handlers: { mine: () => fail("damp") },
    });
    expect(poke(world)).toEqual(["p.ignite damp"]);
  });
});
