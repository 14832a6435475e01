import { expect, test } from "vitest";
import { captureSave, unwrap } from "../index.ts";
import {
  addHost,
  ask,
  codeOf,
  DEVELOPER,
  newWorld,
  signal,
  tickOf,
  tuneTo,
  wire,
} from "../testing/kit.ts";

function workshop() {
  const game = { near: new Set(["h", "other"]), stock: 1, takes: 0 };
  const world = newWorld({
    workshop: {
      canReach: (_, { host_id }) => game.near.has(host_id),
      needs: ({ operation }) =>
        operation === "isolate"
          ? undefined
          : { tools: ["tool.electrical_probe", ...(game.tool ?? [])], materials: { wire: 1 } },
      take(_, { wire }) {
        game.takes++;
        game.meanwhile = world.destroyPart("a");
        if (game.stock < wire) return false;
        game.stock -= wire;
        return true;
      },
    },
  });
  addHost(addHost(world, "other"), "h", { a: "relay", rx: "receiver", c: "clock" }, [
    ["a.out", "a.in"],
  ]);
  world.createPart("h", { instance_id: "loose", definition_id: "module.relay.utility" });
  world.createSpare("h", { instance_id: "spare", definition_id: "board.rack", revision: 1 });
  unwrap(ask(world, "h", "isolate"));
  return { game, world };
}

test.each([
  ["install", { instance_id: "loose", slot_id: "rack.utility.9" }, { slot_id: "rack.utility.1" }],
  ["remove", { instance_id: "a" }, { instance_id: "loose" }],
  ["attach_wire", wire("rx.pulse_out", "a.in"), { first_module: "a", first_port: "out" }],
  ["detach_wire", { wire_id: "a.out>a.in" }, { wire_id: "gone" }],
  ["replace_board", { target_board_id: "spare" }, { target_board_id: "gone" }],
  ["tune", { instance_id: "rx", frequency_hz: 1, code: null }, { instance_id: "a" }],
  ["configure", { instance_id: "c", settings: { period: 2 } }, { settings: { period: 0 } }],
  ["transfer", { instance_id: "loose", target_host_id: "other" }, { target_host_id: "h" }],
])("%s takes its materials once, or changes nothing", (operation, parameters, mistake) => {
  const { game, world } = workshop();
  const before = captureSave(world);
  const attempt = (change) => codeOf(ask(world, "h", operation, { ...parameters, ...change }));
  expect(attempt(mistake)).not.toBe("ok");
  game.near.delete("h");
  expect(attempt()).toBe("out_of_reach");
  game.near.add("h");
  game.tool = ["welder"];
  expect([attempt(), game.takes]).toEqual(["tool_missing", 0]);
  Object.assign(game, { tool: [], stock: 0 });
  expect([attempt(), captureSave(world)]).toEqual(["materials_missing", before]);
  Object.assign(game, { stock: 5, takes: 0 });
  expect([attempt(), game.stock, game.takes, codeOf(game.meanwhile)]).toEqual([
    "ok",
    4,
    1,
    "tick_in_progress",
  ]);
  expect(captureSave(world)).not.toEqual(before);
});

test("a transfer must reach both hosts, and a board job pauses when its worker leaves", () => {
  const { game, world } = workshop();
  game.near.delete("other");
  expect(
    codeOf(ask(world, "h", "transfer", { instance_id: "loose", target_host_id: "other" })),
  ).toBe("out_of_reach");
  unwrap(ask(world, "h", "replace_board", { target_board_id: "spare" }));
  world.advance();
  game.near.clear();
  world.advance();
  expect([world.host("h").board_job, world.diagnostics("h").last_error]).toMatchObject([
    { status: "paused", completed_work_ticks: 1 },
    "out_of_reach",
  ]);
  game.near.add("h");
  expect([codeOf(ask(world, "h", "resume_board_job", {}, DEVELOPER)), game.takes]).toEqual([
    "ok",
    1,
  ]);
});

const pocket = (id, x, fuel = true, oxygen = true) => ({
  id,
  position_mm: [x, 0, 0],
  fuel,
  oxygen,
});

test.each([
  [[pocket("b", 1000), pocket("a", 0), pocket("wall", -1), pocket("far", 1001)], "", ["a", "b"]],
  [[pocket("far", 1001), pocket("air", 0, false)], "no_fuel", []],
  [[pocket("fuel", 0, true, false), pocket("air", 0, false)], "no_oxygen", []],
  [[pocket("wall", -1)], "ignition_occluded", []],
  [undefined, "atmosphere_unavailable", []],
])("an igniter among %j gives %j", (pockets, code, expected) => {
  const lit = [];
  const atmosphere = pockets && { pocketsNear: () => pockets, ignite: (id) => lit.push(id) };
  const world = newWorld({ atmosphere, isOccluded: (_, __, [x]) => x < 0 });
  addHost(world, "h", { key: "relay", spark: "igniter" }, [["key.out", "spark.ignite"]]).emit(
    "key",
    "out",
  );
  expect([tickOf(world), lit]).toEqual([[`spark.ignite ${code}`.trim()], expected]);
});

test("radio asks the same occlusion, and a question that throws does not end the tick", () => {
  const world = newWorld({
    isOccluded(_, __, [x], by) {
      if (x === 3) throw new Error("No map.");
      return by === "radio" && x === 1;
    },
  });
  for (const x of [1, 2, 3])
    tuneTo(
      addHost(world, `h${x}`, { [`rx${x}`]: "receiver" }, [], { position_mm: [x, 0, 0] }),
      `rx${x}`,
    );
  world.transmit(signal());
  expect([tickOf(world), world.diagnostics("h3").last_fault.message]).toEqual([
    ["rx2.receive"],
    "No map.",
  ]);
});
