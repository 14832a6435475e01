import {
  ControlWorld,
  MODULES,
  type ModuleDefinition,
  type PartHandler,
  unwrap,
} from "@tickwork/machine-circuit";

export const FANOUT = 8;

export const COUNTER: ModuleDefinition = {
  ...MODULES.relay,
  definition_id: "counter",
  handler_id: "counter",
};

function join(
  world: ControlWorld,
  host: string,
  from: [string, string],
  to: [string, string],
): void {
  const [[first_module, first_port], [second_module, second_port]] = [from, to];
  unwrap(
    world.attachWire(host, {
      wire_id: second_module,
      first_module,
      first_port,
      second_module,
      second_port,
    }),
  );
}

function addHost(world: ControlWorld, id: string, parts: Record<string, ModuleDefinition>): void {
  const board = { instance_id: `${id}-board`, definition_id: "board.rack", revision: 1 };
  unwrap(world.addDevice({ device_id: id }));
  unwrap(world.addHost({ host_id: id, board, supply_id: "main" }));
  Object.entries(parts).forEach(([instance_id, { definition_id }], i) => {
    const bay = definition_id === MODULES.receiver.definition_id ? "industrial" : "utility";
    unwrap(world.createPart(id, { instance_id, definition_id, slot_id: `rack.${bay}.${i + 1}` }));
  });
}

function emptyWorld(
  handlers: Record<string, PartHandler>,
  modules: ModuleDefinition[],
): ControlWorld {
  const world = new ControlWorld({ handlers, modules });
  world.setSupply({ supply_id: "main", capacity_mw: 1e12 });
  return world;
}

export interface Rig {
  readonly world: ControlWorld;
  /** The relays that start a root in each tick. */
  readonly keys: readonly string[];
}

/** Each host has a relay that is wired to eight counters. */
export function wiredRig(hosts: number, counter: PartHandler): Rig {
  const world = emptyWorld({ counter }, [COUNTER]);
  const keys = Array.from({ length: hosts }, (_, i) => {
    const [id, key] = [`host-${i}`, `key-${i}`];
    const counters = Array.from({ length: FANOUT }, (_, j) => `counter-${i}-${j}`);
    addHost(world, id, {
      [key]: MODULES.relay,
      ...Object.fromEntries(counters.map((name) => [name, COUNTER])),
    });
    for (const name of counters) join(world, id, [key, "out"], [name, "in"]);
    return key;
  });
  return { world, keys };
}

/** Pairs of hosts, all in range of one another, each pair on a frequency of its own. */
export function radioRig(pairs: number): Rig {
  const world = emptyWorld({}, []);
  const keys = Array.from({ length: pairs }, (_, i) => {
    const [key, sender, receiver] = [`key-${i}`, `tx-${i}`, `rx-${i}`];
    addHost(world, `remote-${i}`, { [key]: MODULES.relay, [sender]: MODULES.transmitter });
    addHost(world, `door-${i}`, { [receiver]: MODULES.receiver });
    join(world, `remote-${i}`, [key, "out"], [sender, "transmit_request"]);
    for (const instance_id of [sender, receiver])
      unwrap(world.tune({ instance_id, frequency_hz: 1 + i, code: null }));
    return key;
  });
  return { world, keys };
}

/** Hosts that each have a switch and a chain of NOT gates. Flipping a switch changes every gate after it. */
export function gateRig(hosts: number, gatesEach: number): Rig {
  const world = emptyWorld({}, []);
  const keys = Array.from({ length: hosts }, (_, i) => {
    const [id, key] = [`host-${i}`, `key-${i}`];
    const gates = Array.from({ length: gatesEach }, (_, j) => `gate-${i}-${j}`);
    addHost(world, id, {
      [key]: MODULES.switch,
      ...Object.fromEntries(gates.map((name) => [name, MODULES.not])),
    });
    for (const [j, name] of gates.entries())
      join(world, id, [gates[j - 1] ?? key, "out"], [name, "in"]);
    return key;
  });
  return { world, keys };
}

/** Runs the ticks, and insists that each key caused `each` successes in the last. */
export function drive({ world, keys }: Rig, ticks: number, each: number): void {
  for (let tick = 1; tick <= ticks; tick++) {
    for (const key of keys) world.emit(key, "out");
    const outcomes = unwrap(world.advance());
    if (tick === ticks && outcomes.filter(({ success }) => success).length !== each * keys.length)
      throw new Error("Pulses were lost.");
  }
}
