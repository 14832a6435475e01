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

// The smallest worlds fit in the processor's cache and the others do not, so two steps are shown.
const full = wired(LIMITS.hosts);
const hosts = tickTimes([wired(100), wired(1000), wired(409), full], FANOUT);
const inFrame = (0.016 / hosts[3]) * LIMITS.hosts;
report("1,000 hosts with eight deliveries each", hosts[1] * 1000, "ms a tick");
report("4,096 hosts, a full world", hosts[3] * 1000, "ms a tick");
report("hosts in a 16 ms frame, at a full world's rate", inFrame, "hosts", "1,000 or more");
report("1,000 hosts against 100", hosts[1] / hosts[0], "x", "12 or less");
report("4,096 hosts against 409", hosts[3] / hosts[2], "x", "12 or less");

// Ten small worlds hold as many parts as one large one, so this ratio leaves out much of the cache.
const [one, ten] = [wired(1000), Array.from({ length: 10 }, () => wired(100))];
const inTurn = (rigs: Rig[]) => (): void => {
  for (let tick = 0; tick < 20; tick++) for (const rig of rigs) drive(rig, 1, FANOUT);
};
const split = race({ one: inTurn([one]), ten: inTurn(ten) }, 10);
report("1,000 hosts against ten worlds of 100, ticked in turn", split.one / split.ten, "x");

// Two ticks' transmissions wait at once, so 512 senders fill the air.
const radios = tickTimes([50, 500].map(radioRig), 2);
report("1,000 radios in pairs on separate frequencies", radios[1] * 1000, "ms a tick");
report("1,000 radios against 100", radios[1] / radios[0], "x", "12 or less");

const [few, crowded] = tickTimes(
  [wired(10), { world: full.world, keys: full.keys.slice(0, 10) }],
  FANOUT,
);
report("10 busy hosts among 4,086 idle ones, against 10 alone", crowded / few, "x", "about 1");
