import { quote } from "@tickwork/documents";
import * as z from "zod";

const MILLION = 1_000_000;
const whole = (least = 1, most = MILLION): z.ZodInt => z.int().min(least).max(most);

const id = z.string().regex(/^[a-z][a-z0-9_]{0,47}$/, {
  error: ({ input }) =>
    `Expected up to 48 lower-case letters, digits and _, a letter first, not ${quote(input)}.`,
});
const tags = z.array(id);
/** Which ids are types depends on the catalog, so `inconsistencies` checks that. */
const temperament = z.string();
const name = z
  .string()
  .regex(/^[^\p{Cc}\p{Cs}]{1,80}$/u, "Expected a name of 1 to 80 characters, on one line.")
  .optional();
const type = z.strictObject({
  id,
  name,
  strong_against: z.array(temperament).optional(),
  weak_against: z.array(temperament).optional(),
});
const table = (most: number) => z.array(z.tuple([whole(-MILLION), whole(0, most)])).min(1);
const manifest = { level: whole(), rating: whole(400) };

const species = z.strictObject({
  id,
  name,
  temperament,
  runtime: z.enum(["container", "vm", "bare_metal", "serverless", "edge", "mainframe"]).optional(),
  stats: z.strictObject({
    hp: whole(),
    atk: whole(),
    def: whole(),
    spd: whole(),
    stamina_max: whole(1, 1000),
  }),
  moves: z.array(id).length(4),
  tags,
});

const move = z.strictObject({
  id,
  name,
  temperament: temperament.nullable(),
  power: whole(0),
  stamina_cost: whole(0, 1000),
  kind: z.enum(["strike", "coverage", "guard", "utility"]),
  effect: z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("none") }),
    z.strictObject({ type: z.literal("priority") }),
    z.strictObject({ type: z.literal("sap"), amount: whole() }),
    z.strictObject({ type: z.literal("guard"), block_pct: whole(1, 100) }),
    z.strictObject({ type: z.literal("heal"), amount: whole() }),
  ]),
});

const weight = whole(-10_000, 10_000);
const weights = z.strictObject({
  own_hp: weight,
  foe_hp: weight,
  stamina: weight,
  faint: weight,
  bias: z.strictObject({
    strike: weight,
    coverage: weight,
    guard: weight,
    utility: weight,
    rest: weight,
  }),
});

const duel = z.strictObject({
  species: z.array(species).min(3),
  moves: z.array(move),
  weights: z.record(z.string(), weights),
  bots: z.array(z.strictObject({ ...manifest, depth: whole(1, 2), blunder_ppm: whole(0) })).min(1),
});

const range = whole(20, 1000);
const card = {
  id,
  name,
  temperament: temperament.nullable(),
  cost: whole(1, 10),
  atk: whole(),
  range,
  bypass: z.boolean(),
  tags,
};
const structure = z.strictObject({ hp: whole(), atk: whole(), range, period: whole() });

const flags = z.strictObject({
  uses_spells_reactively: z.boolean(),
  defends_towers: z.boolean(),
  punishes_capacity_leads: z.boolean(),
  saves_for_combo: z.boolean(),
  cycles_cheapest: z.boolean(),
});

const lane = z.strictObject({
  units: z.array(
    z.strictObject({
      ...card,
      hp: whole(),
      spd: whole(1, 20),
      period: whole(),
      targets: z.enum(["units", "buildings", "any"]),
    }),
  ),
  buildings: z.array(z.strictObject({ ...card, hp: whole(), period: whole(), lifetime: whole() })),
  spells: z.array(z.strictObject({ ...card, structure_pct: whole(0, 100) })),
  tower: structure,
  core: structure,
  start_dds: whole(0, 100),
  policy: z.strictObject({
    guard_line: whole(0, 500),
    defend_at: whole(0, 450),
    lead_dds: whole(1, 100),
    combo_dds: whole(0, 100),
    spell_value_pct: whole(0, 1000),
  }),
  bots: z.array(z.strictObject({ ...manifest, flags })).min(1),
});

/** The shape of a catalog. `loadCatalog` also checks how its rows fit together. */
export const catalogSchema = z.strictObject({
  v: z.literal(1),
  types: z.array(type).min(1).max(100).optional(),
  care: z.strictObject({ disobey: table(MILLION), soul: table(MILLION), crit: table(MILLION) }),
  payout: table(4 * MILLION),
  duel: duel.nullable(),
  lane: lane.nullable(),
});

export type CatalogData = z.output<typeof catalogSchema>;
export type DuelData = z.output<typeof duel>;
export type LaneData = z.output<typeof lane>;
export type SpeciesData = z.output<typeof species>;
export type MoveData = z.output<typeof move>;
