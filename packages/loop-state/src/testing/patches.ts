import { picker } from "./playable.ts";

/**
 * Versions of one short model, each a random patch of the last. Nothing in it makes or destroys
 * resource, save that a new Pool starts with `GIFT`. `lineage` gives a Pool's first name.
 */
export const GIFT = 8;
export const lineage = (id) => id.replace(/_v\d+/, "");

export function patchedModels(seed, count) {
  const pick = picker(seed);
  const pools = ["a", "b", "c", "bag"].map((id) => ({ ids: [id], isIn: id !== "c" }));
  const design = { members: 2, transit: 2, kinds: ["ore", "gem"], hasTrait: true, counts: true };
  const patches = [
    (pool) => Object.assign(pool, { isIn: !pool.isIn }),
    (pool) => Object.assign(pool, { capacity: pick([undefined, GIFT, 12, 30]) }),
    (pool) => Object.assign(pool, { capacity: pick([undefined, GIFT, 12, 30]) }),
    (pool, version) => pool.ids.unshift(`${lineage(pool.ids[0])}_v${version}`),
    () => Object.assign(design, { members: pick([1, 2, 3]) }),
    () => Object.assign(design, { transit: pick([undefined, 1, 4]) }),
    () => Object.assign(design, { kinds: pick([["ore"], ["gem"], ["gem", "ore"]]) }),
    () => Object.assign(design, { hasTrait: !design.hasTrait, counts: pick([true, false]) }),
  ];
  return Array.from({ length: count }, (_, version) => {
    for (const turn of version === 0 ? [] : [0, 1]) pick(patches)(pick(pools), 2 * version + turn);
    const present = pools.filter(({ isIn }) => isIn);
    const isFamily = ({ ids }) => lineage(ids[0]) === "bag";
    const entries = present.map((pool) => {
      const [id, ...was] = pool.ids;
      const each = isFamily(pool) && { for: `i in 1..${design.members}` };
      const capacity = pool.capacity && { capacity: pool.capacity };
      return [id, { initial: GIFT, ...(was.length > 0 && { was }), ...each, ...capacity }];
    });
    const deposits = present.map((pool) => {
      const target = isFamily(pool) ? `${pool.ids[0]}[${design.members}]` : pool.ids[0];
      const amount = `min(between(1, 9), bank, ${pool.capacity ?? 1000} - ${target})`;
      const reads = design.counts ? ` + 0 * gained(${pool.ids[0]})` : "";
      const rule = { do: [`let n = ${amount}${reads}`, "bank -= n", `${target} += n`] };
      return [`fill_${lineage(pool.ids[0])}`, { activation: "interactive", ...rule }];
    });
    const far = present.find((pool) => !isFamily(pool) && !pool.capacity)?.ids[0];
    return {
      tables: { kinds: Object.fromEntries(design.kinds.map((kind) => [kind, { weight: 1 }])) },
      ...(design.hasTrait && { traits: { kind: "pick(k.weight for k in kinds)" } }),
      pools: { bank: 500, ...Object.fromEntries(entries) },
      ...(far && {
        gates: ["ship"],
        flows: {
          "bank -> ship": 3,
          [`ship -> ${far}`]: { flow: 1, ...(design.transit && { transit: design.transit }) },
        },
      }),
      rules: Object.fromEntries(deposits),
    };
  });
}
