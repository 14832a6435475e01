import { MODULES, unwrap } from "../index.ts";
import { addHost, ask, newWorld, signal, tuneTo } from "./kit.ts";

/** A small world at tick 1 in which every list of a save has something. */
export function sampleWorld() {
  const world = newWorld();
  world.setSupply({ supply_id: "main", capacity_mw: 20_000 });
  const wires = [
    ["key.out", "next.in"],
    ["key.out", "tx.transmit_request"],
    ["next.out", "latch.unlock"],
  ];
  addHost(
    world,
    "gate",
    { key: "relay", next: "relay", tx: "transmitter", latch: "latch" },
    wires,
    { supply_id: "main" },
  );
  addHost(world, "shop", { rx: "receiver" }, [], { position_mm: [1000, 0, -5], priority: 2 });
  world.createPart("shop", { instance_id: "loose", definition_id: MODULES.alarm.definition_id });
  world.createSpare("shop", { instance_id: "spare", definition_id: "board.rack", revision: 1 });
  world.bind({ instance_id: "latch", device_id: "gate", actuator_id: "door" });
  tuneTo(world, "tx", 100, "key");
  tuneTo(world, "rx");
  unwrap(ask(world, "shop", "isolate"));
  unwrap(ask(world, "shop", "replace_board", { target_board_id: "spare" }));
  world.emit("key", "out");
  world.advance();
  world.transmit(signal());
  return world;
}
