// Pity built by hand from loop-state's own parts, to read, run and copy.
import { type Graph, loadModel } from "@tickwork/loop-state";

type ShortModel = Record<string, unknown>;

const HARD_PITY = 3;

/** Exactly one of `roll_gate` and `forced_ssr` is on, so exactly one label edits the counter. */
function hardPity(lastMiss: string): ShortModel {
  return {
    name: "A hard pity",
    luck: "loop-studio",
    run: { steps: 100 },
    pools: { tickets: 100, ssr_count: 0, sr_count: 0, r_count: 0, pity: 0 },
    gates: {
      roll_gate: { distribution: "probabilistic" },
      forced_ssr: null,
      ssr_hit: null,
      sr_hit: null,
      r_hit: null,
    },
    flows: {
      "tickets -> roll_gate": { id: "pay", flow: 1 },
      "tickets -> forced_ssr": { id: "pay_forced", flow: 1 },
      "roll_gate -> ssr_hit": { id: "roll_ssr", flow: 1 },
      "roll_gate -> sr_hit": { id: "roll_sr", flow: 1 },
      "roll_gate -> r_hit": { id: "roll_r", flow: 2 },
      "forced_ssr -> ssr_hit": 1,
      "ssr_hit -> ssr_count": 1,
      "sr_hit -> sr_count": 1,
      "r_hit -> r_count": 1,
    },
    state: {
      "pity -> roll_gate": `while < ${lastMiss}`,
      "pity -> forced_ssr": `while >= ${lastMiss}`,
      "r_hit -> pity": { id: "pity_inc_r", effect: "add 1" },
      "sr_hit -> pity": { id: "pity_inc_sr", effect: "add 1" },
      "ssr_hit -> pity": { id: "pity_reset", effect: "set 0" },
    },
  };
}

function softPity(): ShortModel {
  const model = hardPity("ceiling - 1");
  return {
    ...model,
    name: "A soft pity",
    parameters: { ceiling: 90, base: 0.006, ramp_from: 74, ramp_add: 0.06, sr_rate: 0.051 },
    registers: {
      ssr_chance: "min(1, base + ramp_add * max(0, pity + 2 - ramp_from))",
      sr_chance: "min(sr_rate, 1 - ssr_chance)",
    },
    flows: {
      ...(model.flows as object),
      "roll_gate -> ssr_hit": "ssr_chance",
      "roll_gate -> sr_hit": "sr_chance",
      "roll_gate -> r_hit": "1 - ssr_chance - sr_chance",
    },
  };
}

/**
 * The same pulls in three zones: general has no pity, premium standard a ceiling, and premium
 * pickup a ceiling and a guarantee. Its banner changes halfway, and both counters carry over.
 */
function threeZones(): ShortModel {
  const zones = ["general", "standard", "pickup"];
  const each = (names: string[], part: (zone: string) => object): object =>
    Object.assign({}, ...names.map(part));
  const premium = zones.slice(1);
  return {
    name: "Three zones",
    run: {
      steps: 200,
      track: [...zones.map((zone) => `${zone}_ssr`), "first_pickups", "second_pickups"],
    },
    parameters: { ssr_rate: 0.01, ceiling: 80, pickup_chance: 0.5, banner_pulls: 100 },
    pools: {
      ...each(zones, (zone) => ({ [`${zone}_tickets`]: 200, [`${zone}_ssr`]: 0 })),
      ...each(premium, (zone) => ({ [`${zone}_pity`]: 0 })),
      guaranteed: 0,
      first_pickups: 0,
      second_pickups: 0,
    },
    registers: {
      win_chance: "if(guaranteed, 1, pickup_chance)",
    },
    gates: {
      ...each(zones, (zone) => ({ [`${zone}_roll`]: { distribution: "probabilistic" } })),
      ...each(premium, (zone) => ({ [`${zone}_forced`]: null })),
      general_hit: null,
      standard_hit: null,
      pickup_hit: { distribution: "probabilistic" },
      pickup_won: null,
    },
    drains: [...zones.map((zone) => `${zone}_miss`), "pickup_lost"],
    flows: {
      ...each(zones, (zone) => ({
        [`${zone}_tickets -> ${zone}_roll`]: 1,
        [`${zone}_roll -> ${zone}_hit`]: "ssr_rate",
        [`${zone}_roll -> ${zone}_miss`]: "1 - ssr_rate",
      })),
      ...each(premium, (zone) => ({
        [`${zone}_tickets -> ${zone}_forced`]: 1,
        [`${zone}_forced -> ${zone}_hit`]: 1,
      })),
      "general_hit -> general_ssr": 1,
      "standard_hit -> standard_ssr": 1,
      "pickup_hit -> pickup_won": "win_chance",
      "pickup_hit -> pickup_lost": "1 - win_chance",
      "pickup_won -> first_pickups": "step() <= banner_pulls",
      "pickup_won -> second_pickups": "step() > banner_pulls",
    },
    state: {
      ...each(premium, (zone) => ({
        [`${zone}_pity -> ${zone}_roll`]: "while < ceiling - 1",
        [`${zone}_pity -> ${zone}_forced`]: "while >= ceiling - 1",
        [`${zone}_hit -> ${zone}_pity`]: "set 0",
        [`${zone}_miss -> ${zone}_pity`]: "add 1",
      })),
      "pickup_hit -> pickup_ssr": "add 1",
      "pickup_won -> guaranteed": "set 0",
      "pickup_lost -> guaranteed": "set 1",
    },
  };
}

const EXAMPLES = {
  "hard-pity": () => hardPity(String(HARD_PITY - 1)),
  "tunable-pity": () => ({ ...hardPity("ceiling - 1"), parameters: { ceiling: HARD_PITY } }),
  "soft-pity": softPity,
  "three-zones": threeZones,
} satisfies Record<string, () => ShortModel>;

export type PityExample = keyof typeof EXAMPLES;

export const PITY_EXAMPLES = Object.keys(EXAMPLES) as readonly PityExample[];

export function pityExample(name: PityExample): Graph {
  return loadModel(EXAMPLES[name]());
}
