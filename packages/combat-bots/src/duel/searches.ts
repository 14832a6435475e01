import type { Catalog } from "@tickwork/combat-engines";
import type { DuelData, Pet } from "@tickwork/combat-engines/internal";
import { Cache } from "./cache.ts";
import { type Caches, oddsOf, Search } from "./search.ts";

/** 2^20 buckets are 64 MiB. */
const CACHE_BITS = 20;
const PAIRINGS_MAX = 20_000;

/** All of a pet that a search depends on. */
function keyOf(pet: Readonly<Pet>): number {
  const { disobeys, crits } = oddsOf(pet);
  return pet.species.index * 2 ** 20 + disobeys * 1024 + crits;
}

/** The searches made so far on one catalog. Forgetting them changes no choice. */
export class Searches {
  private readonly data: DuelData;
  private readonly byPets = new Map<number, Map<number, Search>>();
  private caches: Caches;
  private count = 0;

  constructor(data: DuelData) {
    this.data = data;
    this.caches = this.forget();
  }

  of(own: Readonly<Pet>, foe: Readonly<Pet>): Search {
    // The slot matters only where it settles a tie in speed.
    const tieBreak = own.species.stats.spd === foe.species.stats.spd ? own.slot : 0;
    const ownKey = 2 * keyOf(own) + tieBreak;
    const foeKey = keyOf(foe);
    const known = this.byPets.get(ownKey)?.get(foeKey);
    if (known) return known;

    if (this.count === PAIRINGS_MAX) this.caches = this.forget();
    const search = new Search(++this.count, this.caches, this.data, own, foe);
    this.byPets.set(ownKey, (this.byPets.get(ownKey) ?? new Map()).set(foeKey, search));
    return search;
  }

  private forget(): Caches {
    this.byPets.clear();
    this.count = 0;
    return { choices: new Cache(CACHE_BITS), values: new Cache(CACHE_BITS + 1) };
  }
}

const SEARCHES = new WeakMap<Catalog, Searches>();

export function searchesOn(catalog: Catalog): Searches {
  const searches = SEARCHES.get(catalog) ?? new Searches(catalog.data.duel as DuelData);
  SEARCHES.set(catalog, searches);
  return searches;
}
