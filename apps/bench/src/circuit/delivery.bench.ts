import { BOARDS, Circuit, MODULES, type Result, succeed, unwrap } from "@tickwork/machine-circuit";
import { race, report } from "../measure.ts";
import { COUNTER, drive, FANOUT, wiredRig } from "./worlds.ts";

const TICKS = 100_000;
const TAKEN = succeed(undefined);
let total = 0;
function counter(_id: string, _port: string, _sequence: number | null, tick: number): Result {
  total = (total + tick) | 0;
  return TAKEN;
}

const targets = Array.from({ length: FANOUT }, (_, i) => ({
  id: `c${i}`,
  port: "in",
  handler: counter,
}));

function bare(): void {
  const queue: typeof targets = [];
  for (let tick = 1; tick <= TICKS; tick++) {
    let length = 0;
    for (const target of targets) queue[length++] = target;
    for (let i = 0; i < length; i++) queue[i].handler(queue[i].id, queue[i].port, tick, tick);
  }
}

const circuit = new Circuit();
circuit.commission(BOARDS.rack, MODULES.relay.required_host_capabilities);
circuit.setPowered(true);
circuit.bindHandler("counter", counter);
circuit.install("key", "rack.utility.48", MODULES.relay);
targets.forEach(({ id }, i) => {
  circuit.install(id, `rack.utility.${i + 1}`, COUNTER);
  const ends = { first_module: "key", first_port: "out", second_module: id, second_port: "in" };
  unwrap(circuit.attachWire({ wire_id: id, ...ends }));
});

function alone(): void {
  const start = circuit.diagnostics().tick_number;
  for (let tick = 1; tick <= TICKS; tick++) {
    circuit.emitPulse("key", "out");
    if (unwrap(circuit.advanceTick(start + tick)).length !== FANOUT)
      throw new Error("Pulses were lost.");
  }
}

const rig = wiredRig(1, counter);
const best = race({ bare, alone, world: () => drive(rig, TICKS, FANOUT) }, 12);
const nanoseconds = (seconds: number): number => (seconds * 1e9) / (TICKS * FANOUT);
report("a bare loop over an array queue", nanoseconds(best.bare), "ns a call");
report("one circuit, emission included", nanoseconds(best.alone), "ns a delivery");
report("  against the bare loop", best.alone / best.bare, "x", "under 100");
report("a world, emission and root included", nanoseconds(best.world), "ns a delivery");
report("  against the bare loop", best.world / best.bare, "x", "under 100");
