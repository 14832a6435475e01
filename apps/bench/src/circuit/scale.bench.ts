import { LIMITS, succeed } from "@tickwork/machine-circuit";
import { race, report } from "../measure.ts";
import { drive, FANOUT, type Rig, radioRig, wiredRig } from "./worlds.ts";

const TAKEN = succeed(undefined);
const wired = (hosts: number): Rig => wiredRig(hosts, () => TAKEN);

/** Seconds a tick, for rigs that each do the same work in a round. */
function tickTimes(rigs: Rig[], each: number): number[] {
  const ticksOf = ({ keys }: Rig): number => Math.ceil(40_000 / keys.length);
  const best = race(
    Object.fromEntries(rigs.map((rig, i) => [i, () => drive(rig, ticksOf(rig), each)])),
    10,
  );
  return rigs.map((rig, i) => best[i] / ticksOf(rig));
}

const full = wired(LIMITS.hosts);
const [hundred, thousand, most] = tickTimes([wired(100), wired(1000), full], FANOUT);
report("1,000 hosts with eight deliveries each", thousand * 1000, "ms a tick");
report("4,096 hosts, a full world", most * 1000, "ms a tick");
report(
  "hosts in a 16 ms frame, at a full world's rate",
  (0.016 / most) * LIMITS.hosts,
  "hosts",
  "1,000 or more",
);
report("1,000 hosts against 100", thousand / hundred, "x", "12 or less");

const [fifty, fiveHundred] = tickTimes([radioRig(50), radioRig(500)], 2);
report("1,000 radios in pairs on separate frequencies", fiveHundred * 1000, "ms a tick");
report("  against 100", fiveHundred / fifty, "x", "12 or less");

const [few, crowded] = tickTimes(
  [wired(10), { world: full.world, keys: full.keys.slice(0, 10) }],
  FANOUT,
);
report("10 busy hosts among 4,086 idle ones, against 10 alone", crowded / few, "x", "about 1");
