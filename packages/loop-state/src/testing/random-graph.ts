import { SplitMix64 } from "@tickwork/determinism";
import { loadGraph } from "../index.ts";
import { codeOf } from "./graphs.ts";

/** A graph file that loads, made from a seed. Between them, the seeds use every feature. */
export function randomGraphFile(seed, options = {}) {
  const rng = SplitMix64.stream(seed, "graph");
  for (;;) {
    const file = attempt(rng, options);
    if (codeOf(() => loadGraph(file)) === undefined) return file;
  }
}

function attempt(rng, { size = 8, seasons = true, faults = false }) {
  const pick = (list) => list[rng.bound(list.length)];
  const chance = (percent) => rng.bound(100) < percent;
  const names = rng.shuffle([
    ..."abcdefghijklmnopqrstuvwxyz",
    "e10",
    "e2",
    "보상",
    "__proto__",
    faults ? 'q"\n}' : 'q"}',
  ]);
  const some = (least, most) => names.splice(0, least + rng.bound(most - least + 1));
  const [pools, sources, routers] = [some(2, 2 + (size >> 1)), some(0, 2), some(1, size)];
  const [parameters, registers] = [some(1, 2), some(0, 2)];
  const ref = (id) => `@{${id.replace("\n", "").replace("}", "\\}")}}`;
  let readable = registers;

  const expression = (depth = 2) => {
    if (depth === 0 || chance(25)) {
      return pick([
        ref(pick(pools)),
        ref(pick([...parameters, ...readable])),
        pick(["0", "1", "2", "0.5", "7"]),
        "step()",
      ]);
    }
    const [a, b, c] = [0, 0, 0].map(() => expression(depth - 1));
    // Without `faults`, nothing is negative or divides by zero, so that runs reach their end.
    const operator = pick([
      "+",
      ...(faults ? ["-", "/"] : []),
      "*",
      "<",
      "<=",
      ">",
      ">=",
      "==",
      "!=",
      "and",
      "or",
    ]);
    if (chance(50)) return `(${a} ${operator} ${b})`;
    const unary = `${pick(["abs", "round", "floor", "ceil", faults ? "-" : "abs"])}(${a})`;
    return pick([
      unary,
      `(not ${a})`,
      `${pick(["min", "max", "mod"])}(${a}, ${faults ? b : `1 + ${b}`})`,
      `pow(${a}, ${faults ? b : 2})`,
      `${pick(["clamp", "if"])}(${a}, ${b}, ${c})`,
    ]);
  };
  const flow = () =>
    chance(65)
      ? pick(["1", "1", "2", "3", "5", "0.5", "0.1", "0", "0.0000000004"])
      : pick([
          "all",
          "50%",
          "0-2",
          "1-4",
          "d6",
          "2d3",
          "12d2",
          "2,5",
          ref(pick(parameters)),
          ref(pick([...pools, ...registers])),
          `=${expression()}`,
        ]);

  const repeats = seasons && chance(30);
  const actor = (repeat) => ({
    activation: repeat
      ? "repeat"
      : chance(80)
        ? "automatic"
        : pick(["onStart", "passive", "interactive"]),
    ...(seasons && chance(12) && { if: expression() }),
  });
  // Routers that repeat come first, and are joined only to each other.
  const repeating = new Set(
    repeats ? [...routers.slice(0, 1 + rng.bound(3)), ...sources.filter(() => chance(20))] : [],
  );
  const kinds = new Map(
    routers.map((id) => [
      id,
      pick([
        "gate",
        "gate",
        "gate",
        "gate",
        "converter",
        "converter",
        "converter",
        "drain",
        chance(25) ? "end" : "drain",
      ]),
    ]),
  );
  const nodes = [
    ...pools.map((id) => [
      id,
      {
        kind: "pool",
        initial: pick([0, 1, 3, 4, 2.5]),
        ...(chance(40) ? { capacity: pick([4, 5, 10]) } : { initial: pick([0, 9, 40]) }),
      },
    ]),
    ...sources.map((id) => [
      id,
      { kind: "source", ...actor(repeating.has(id)), mode: pick(["pushAny", "pushAll"]) },
    ]),
    ...routers.map((id) => {
      const random = kinds.get(id) === "gate" && chance(40);
      const luck = random && {
        distribution: "probabilistic",
        ...(seasons && chance(25) && { drawBy: pick(pools) }),
      };
      return [
        id,
        {
          kind: kinds.get(id),
          ...actor(repeating.has(id)),
          mode: chance(20) ? "pullAll" : "pullAny",
          ...luck,
        },
      ];
    }),
    ...parameters.map((id) => [
      id,
      { kind: "parameter", value: pick([0, 1, 2, 3.5, faults ? -1 : 0.25]) },
    ]),
    ...registers.map((id, i) => {
      readable = faults ? registers : registers.slice(0, i);
      return [id, { kind: "register", expr: expression() }];
    }),
  ];

  const edges = [];
  const uncapped = new Set(
    nodes.filter(([, data]) => data.kind === "pool" && !data.capacity).map(([id]) => id),
  );
  const move = (source, target) => {
    const transit = seasons &&
      uncapped.has(target) &&
      chance(15) && { transit: pick([1, 2, 3, 99]) };
    edges.push({ source, target, data: { kind: "resource", flow: flow(), ...transit } });
  };
  const state = (source, target, data) =>
    edges.push({ source, target, data: { kind: "state", ...data } });
  const times = (counts, action) => Array.from({ length: pick(counts) }, action);
  for (const source of sources)
    times([1, 1, 2, 3], () => move(source, chance(97) ? pick(pools) : pick(routers)));
  for (const [i, router] of routers.entries()) {
    times(i < 2 ? [1, 1, 2] : [0, 0, 1, 1, 2], () => move(pick(pools), router));
    if (!["gate", "converter"].includes(kinds.get(router))) continue;
    const others = (chance(95) ? routers.slice(i + 1) : routers).filter(
      (other) => repeating.has(other) === repeating.has(router),
    );
    times([1, 1, 2, 2, 3], () =>
      move(router, others.length > 0 && chance(55) ? pick(others) : pick(pools)),
    );
  }
  const actors = [...sources, ...routers];
  times([0, 1, 3], () =>
    state(pick(actors), pick([...actors, pools[0]]), {
      mode: "trigger",
      delay: pick([0, 0, 1, 3, 50]),
    }),
  );
  times([0, 1, 3], () => {
    const expr = `${pick(["<", "<=", ">", ">=", "==", "!="])} ${pick(["0", "3", "4", "-1", `${ref(pick(parameters))} + 1`])}`;
    state(pick(pools), pick(actors), { mode: "activator", expr });
  });
  const change = (operands) =>
    pick(["+", "-", "="]) + pick(["0", "1", "2.5", "0.0000000004", ...operands]);
  times([0, 0, 1, 2], () =>
    state(pick(pools), pick(pools), { mode: "label", expr: change(["S", "S"]) }),
  );
  const afterPull = { mode: "label", timing: "afterPull", when: "source-fired" };
  times([0, 1, 3], () => state(pick(routers), pick(pools), { ...afterPull, expr: change([]) }));

  if (repeating.size > 0) {
    // Each round uses up fuel, so that no step goes on for ever.
    nodes.push(
      ["fuel", { kind: "pool", capacity: 4 }],
      ["refuel", { kind: "source" }],
      ["burn", { kind: "drain", activation: "repeat" }],
    );
    edges.push(
      { source: "refuel", target: "fuel", data: { kind: "resource", flow: pick(["3", "0-4"]) } },
      { source: "fuel", target: "burn" },
    );
    for (const id of repeating) state("fuel", id, { mode: "activator", expr: "> 0" });
  }
  const edgeIds = rng.shuffle(edges.map((_, i) => `e${i}`));
  return {
    schema: "loop-state/graph",
    nodes: rng.shuffle(nodes.map(([id, data]) => ({ id, data }))),
    edges: edges.map((edge, i) => ({ id: edgeIds[i], ...edge })),
  };
}
