export const LIMITS = {
  /** Code points of an id. */
  idLength: 128,
  /** The last tick, sequence and root. One more is still a safe integer. */
  counter: 9_007_199_254_740_990,
  /** Module definitions in a catalog, and board definitions too. */
  catalog: 4096,
  slots: 64,
  ports: 32,
  /** Fields of a part's state, and the length of a list or a text in one. */
  stateFields: 32,
  stateLength: 256,
  capabilities: 64,
  handlers: 64,
  parts: 64,
  wires: 256,
  pending: 256,
  /** Recipients of one emission. */
  fanout: 32,
  /** Delivery attempts of one circuit in one tick. */
  attempts: 64,
  debugRequests: 64,
  tray: 64,
  spares: 64,
  boardJobTicks: 180,
  devices: 16_384,
  actuators: 64,
  hosts: 4096,
  supplies: 4096,
  hops: 255,
  /** Output ports that may send one root. */
  rootBudget: 4096,
  /** Transmissions that may wait. */
  air: 1024,
  /** A tick starts no transmission after this many receptions. */
  receptions: 4096,
  rangeMm: 50_000_000,
  scenarioTicks: 1_000_000,
  /** Ticks that a scenario with no `ticks` may run on after the last one that it names. */
  settlingTicks: 10_000,
  /** Pockets of gas in a scenario, and its walls and players too. */
  scenery: 1024,
  timelineEvents: 1_000_000,
} as const;
