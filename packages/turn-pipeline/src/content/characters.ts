import type { Path } from "@tickwork/documents";
import { own, type Table } from "../collections.ts";
import { Reader } from "./reader.ts";
import type { Definition } from "./schema.ts";
import { type CharacterFields, character, type MeterFields } from "./world.ts";

export const PLAYER = "player";

type Settled = "min" | "max" | "default" | "visible" | "decay_per_day" | "decay_per_slot";

export type Meter = MeterFields & { readonly [Field in Settled]: NonNullable<MeterFields[Field]> };

export type Character = Omit<CharacterFields, "meters"> & {
  readonly meters: ReadonlyMap<string, Meter>;
  /** The game's clothing slots, then the character's own. */
  readonly slots: readonly string[];
};

const USUAL = { min: 0, max: 100, default: 0, visible: true, decay_per_day: 0, decay_per_slot: 0 };

/** The game's characters with their meters worked out, and a player if it has none. */
export function charactersOf(definition: Definition): Character[] {
  const { characters, meters, wardrobe } = definition;
  const unnamed = { id: PLAYER, name: "You", age: 18, gender: "unspecified" };
  const all = characters.some(({ id }) => id === PLAYER)
    ? characters
    : [new Reader().read(character, unnamed), ...characters];
  return all.map((fields) => {
    const shared = fields.id === PLAYER ? playerMeters(definition) : meters.template;
    const ids = new Set([...Object.keys(shared), ...Object.keys(fields.meters)]);
    return {
      ...fields,
      meters: new Map(
        [...ids].map((id) => [id, settleMeter(own(shared, id), own(fields.meters, id))]),
      ),
      slots: [...new Set([...wardrobe.slots, ...fields.wardrobe.slots])],
    };
  });
}

function playerMeters({ meters, economy }: Definition): Table<Partial<MeterFields>> {
  if (!economy.enabled || Object.hasOwn(meters.player, "money")) return meters.player;
  const at: Path = ["economy"];
  const money = { max: economy.max_money, default: economy.starting_money, icon: "💵", at };
  return { ...meters.player, money: { ...money, format: "currency" } };
}

export function settleMeter(...layers: (Partial<MeterFields> | undefined)[]): Meter {
  const fields = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return { ...USUAL, ...Object.fromEntries(fields.filter(([, it]) => it !== undefined)) } as Meter;
}
