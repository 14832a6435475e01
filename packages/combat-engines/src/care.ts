import * as z from "zod";
import { tableAt } from "./arithmetic.ts";
import type { CatalogData } from "./catalog/schema.ts";

export const careSchema = z.strictObject({
  pet_trust_ppm: z.int().min(0).max(1_000_000),
  soul: z.int(),
});

export type Care = z.output<typeof careSchema>;

/** What care is worth in a battle, in parts per million. */
export interface Chances {
  readonly disobeyPpm: number;
  readonly critPpm: number;
}

export function chancesOf(tables: CatalogData["care"], care: Care): Chances {
  const disobey = tableAt(tables.disobey, care.pet_trust_ppm) + tableAt(tables.soul, care.soul);
  return {
    disobeyPpm: Math.min(1_000_000, disobey),
    critPpm: tableAt(tables.crit, care.pet_trust_ppm),
  };
}
