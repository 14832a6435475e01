import { chart, damage, type TypeRow } from "../arithmetic.ts";
import type { LaneData } from "../catalog/schema.ts";

/** A card or a structure, with its figures worked out. Fields that its kind lacks are 0. */
export interface Card {
  readonly id: string;
  /** The display name, or else the id. */
  readonly name: string;
  readonly kind: "unit" | "building" | "spell" | "structure";
  readonly cost: number;
  readonly costDds: number;
  readonly hp: number;
  readonly atk: number;
  readonly range: number;
  readonly period: number;
  readonly spd: number;
  readonly lifetime: number;
  readonly bypass: boolean;
  readonly targetsUnits: boolean;
  /** Structures count as buildings. */
  readonly targetsBuildings: boolean;
  /** Which entry of an attacker's `hits` applies to this. */
  readonly armour: number;
  /** Damage by the target's `armour`. */
  readonly hits: readonly number[];
  readonly crits: readonly number[];
}

export interface LaneCards {
  /** In card order: units, buildings, spells. */
  readonly cards: ReadonlyMap<string, Card>;
  readonly tower: Card;
  readonly core: Card;
  readonly startDds: number;
}

type Row = Pick<Card, "id" | "atk" | "range"> &
  Partial<LaneData["units"][number] & LaneData["buildings"][number] & LaneData["spells"][number]>;

function cardOf(kind: Card["kind"], row: Row, types: readonly TypeRow[]): Card {
  // Armour classes are numbered: one for each type, then one for cards with no type, then one for structures.
  const armours = [...types.map(({ id }) => id), null, null];
  const structure = armours.length - 1;
  const { temperament = null, cost = 0, targets = "units", structure_pct = 100 } = row;
  const against = (crit: boolean): number[] =>
    armours.map((defender, armour) => {
      const amount = damage(row.atk, 64, chart(temperament, defender, types), crit);
      return armour === structure ? Math.floor((amount * structure_pct) / 100) | 0 : amount;
    });
  return {
    id: row.id,
    name: row.name ?? row.id,
    kind,
    cost,
    costDds: 10 * cost,
    hp: row.hp ?? 0,
    atk: row.atk,
    range: row.range,
    period: row.period ?? 0,
    spd: row.spd ?? 0,
    lifetime: row.lifetime ?? 0,
    bypass: row.bypass ?? false,
    targetsUnits: kind !== "spell" && targets !== "buildings",
    targetsBuildings: targets !== "units",
    armour: kind === "structure" ? structure : armours.indexOf(temperament),
    hits: against(false),
    crits: against(true),
  };
}

export function laneCards(lane: LaneData, types: readonly TypeRow[]): LaneCards {
  const cards = [
    ...lane.units.map((row) => cardOf("unit", row, types)),
    ...lane.buildings.map((row) => cardOf("building", row, types)),
    ...lane.spells.map((row) => cardOf("spell", row, types)),
  ];
  return {
    cards: new Map(cards.map((card) => [card.id, card])),
    tower: cardOf("structure", { id: "tower", ...lane.tower }, types),
    core: cardOf("structure", { id: "core", ...lane.core }, types),
    startDds: lane.start_dds,
  };
}
