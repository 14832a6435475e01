import type { Catalog } from "@tickwork/combat-engines";
import type { DuelData, Pet } from "@tickwork/combat-engines/internal";
import type { Usage } from "./memo.ts";
import { oddsOf, Pairing } from "./pairing.ts";
import { type Ground, Search } from "./search.ts";
import { Tables } from "./tables.ts";

/** The most that one thread keeps for one catalog. */
const BYTES_MAX = 320 * 2 ** 20;
/** About what a search takes before it has learned anything. */
const SEARCH_BYTES = 4096;

/** All of a pet that a search depends on. */
function keyOf(pet: Readonly<Pet>): number {
  const { disobeys, crits } = oddsOf(pet);
  return pet.species.index * 2 ** 20 + disobeys * 1024 + crits;
}

/** The searches made so far on one catalog. Forgetting them changes no choice. */
export class Searches {
  private readonly data: DuelData;
  private readonly bytesMax: number;
  private readonly grounds = new Map<number, Ground>();
  private readonly byPets = new Map<number, Map<number, Search>>();
  private usage: Usage = { bytes: 0 };

  constructor(data: DuelData, bytesMax = BYTES_MAX) {
    this.data = data;
    this.bytesMax = bytesMax;
  }

  of(own: Readonly<Pet>, foe: Readonly<Pet>): Search {
    if (this.usage.bytes > this.bytesMax) this.forget();
    // The slot matters only where it settles a tie in speed.
    const tieBreak = own.species.stats.spd === foe.species.stats.spd ? own.slot : 0;
    const ownKey = 2 * keyOf(own) + tieBreak;
    const foeKey = keyOf(foe);
    const known = this.byPets.get(ownKey)?.get(foeKey);
    if (known) return known;

    const search = new Search(this.ground(own, foe, tieBreak), own, foe, this.usage);
    this.usage.bytes += SEARCH_BYTES;
    this.byPets.set(ownKey, (this.byPets.get(ownKey) ?? new Map()).set(foeKey, search));
    return search;
  }

  private ground(own: Readonly<Pet>, foe: Readonly<Pet>, tieBreak: number): Ground {
    const key = 2 * (own.species.index * this.data.species.length + foe.species.index) + tieBreak;
    const known = this.grounds.get(key);
    if (known) return known;
    const pairing = new Pairing(own, foe);
    const { temperament } = own.species;
    const weights =
      this.data.weights[Object.hasOwn(this.data.weights, temperament) ? temperament : "default"];
    const ground = { pairing, weights, tables: new Tables(pairing, this.usage) };
    this.grounds.set(key, ground);
    return ground;
  }

  private forget(): void {
    this.grounds.clear();
    this.byPets.clear();
    this.usage = { bytes: 0 };
  }
}

const SEARCHES = new WeakMap<Catalog, Searches>();

export function searchesOn(catalog: Catalog): Searches {
  const searches = SEARCHES.get(catalog) ?? new Searches(catalog.data.duel as DuelData);
  SEARCHES.set(catalog, searches);
  return searches;
}
