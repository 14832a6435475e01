import { race, report } from "../measure.ts";
import { gateRig, type Rig } from "./worlds.ts";

const GATES_EACH = 40;
const HOSTS = 250;
const CHANGES = 200_000;

/** Flips the first `busy` switches in every tick, so that all of their gates change in every tick. */
function driver({ world, keys }: Rig, busy: number): () => void {
  const flipped = keys.slice(0, busy);
  const run = (ticks: number): void => {
    for (let i = 0; i < ticks; i++) {
      for (const key of flipped) world.setState(key, { on: world.tick % 2 === 0 });
      world.advance();
    }
    if (world.levelChanges().length !== busy * (GATES_EACH + 1))
      throw new Error("The wrong number of gates changed.");
  };
  run(2 * GATES_EACH);
  return () => run(CHANGES / GATES_EACH / Math.max(busy, 1));
}

const full = (busy: number): (() => void) => driver(gateRig(HOSTS, GATES_EACH), busy);
const best = race(
  {
    none: full(0),
    few: full(5),
    alone: driver(gateRig(5, GATES_EACH), 5),
    tenth: full(25),
    all: full(HOSTS),
  },
  10,
);
const each = (seconds: number): number => (seconds * 1e9) / CHANGES;
report("10,000 gates at rest", (best.none * 1e9) / (CHANGES / GATES_EACH), "ns a tick");
report("200 of 10,000 gates changing", each(best.few), "ns a change");
report("  against those 200 alone", best.few / best.alone, "x", "about 1");
report("1,000 of 10,000 gates changing", each(best.tenth), "ns a change");
report("all 10,000 gates changing", each(best.all), "ns a change");
report("  a tick, against one with 1,000 changing", (10 * best.all) / best.tenth, "x", "about 10");
