// Expectimax over whole rounds, for one pet against another.
import {
  type Deed,
  type DuelData,
  exchange,
  freshPet,
  gain,
  type Pet,
  REST,
  type Stance,
} from "@tickwork/combat-engines/internal";
import { type Cache, MISSING } from "./cache.ts";

type Weights = DuelData["weights"]["lazy"];

/** How a chosen move turns out, in thousandths. */
interface Odds {
  readonly disobeys: number;
  readonly crits: number;
  readonly plain: number;
}

/** All that a foe may come to do, choosing evenly. Disobeying is resting, so those are one deed. */
interface Replies {
  readonly deeds: readonly Deed[];
  readonly weights: readonly number[];
  readonly total: number;
}

export function oddsOf({ disobeyPpm, critPpm }: Readonly<Pet>): Odds {
  const disobeys = Math.floor(disobeyPpm / 1000);
  const crits = Math.floor(((1000 - disobeys) * Math.floor(critPpm / 1000)) / 1000);
  return { disobeys, crits, plain: 1000 - disobeys - crits };
}

/** A pet's hp and stamina as one word. */
export function vitals({ hp, stamina }: Readonly<Pet>): number {
  return (hp << 10) | stamina;
}

function restore(pet: Pet, word: number): void {
  pet.hp = word >> 10;
  pet.stamina = word & 1023;
}

export interface Caches {
  readonly choices: Cache;
  readonly values: Cache;
}

export class Search {
  private readonly id: number;
  private readonly caches: Caches;
  private readonly weights: Weights;
  /** Stand-ins that the search plays rounds on. */
  private readonly own: Pet;
  private readonly foe: Pet;
  private readonly ownStance: Stance;
  private readonly foeStance: Stance;
  private readonly odds: Odds;
  private readonly biases: readonly number[];
  /** By the foe's stamina. */
  private readonly replies: Replies[] = [];

  /** `id` stands for this pairing in the caches, and is 1 or more. */
  constructor(id: number, caches: Caches, data: DuelData, own: Readonly<Pet>, foe: Readonly<Pet>) {
    this.id = id;
    this.caches = caches;
    this.weights = data.weights[own.species.temperament];
    this.own = freshPet(own, own.slot);
    this.foe = freshPet(foe, foe.slot);
    this.ownStance = own.species.facing(foe.species);
    this.foeStance = foe.species.facing(own.species);
    this.odds = oddsOf(own);
    const { bias } = this.weights;
    this.biases = [...own.species.moves.map(({ kind }) => bias[kind]), bias.rest];
  }

  /** The best choice at these vitals. */
  choose(own: number, foe: number, depth: number): number {
    const key = 2 * this.id + depth;
    let choice = this.caches.choices.get(key, own, foe);
    if (choice === MISSING) {
      choice = this.best(own, foe, depth, true);
      this.caches.choices.set(key, own, foe, choice);
    }
    return choice;
  }

  /** At the root, the best choice once biased. Below it, the best value. */
  private best(own: number, foe: number, depth: number, isRoot: boolean): number {
    const { plain, crit } = this.ownStance;
    const { odds } = this;
    const replies = this.repliesAt(foe & 1023);
    const resting = this.expect(own, foe, plain[REST], replies, depth);
    let bestChoice = REST;
    let bestValue = 0;
    // Downwards, so that the lowest choice wins a tie.
    for (let choice = REST; choice >= 0; choice--) {
      const deed = plain[choice];
      if (deed.cost > (own & 1023)) continue;
      let sum = 1000 * resting;
      if (choice !== REST) {
        const using = this.expect(own, foe, deed, replies, depth);
        const critting =
          deed.damage > 0 ? this.expect(own, foe, crit[choice], replies, depth) : using;
        sum = odds.disobeys * resting + odds.plain * using + odds.crits * critting;
      }
      const value = Math.floor(sum / (1000 * replies.total)) + (isRoot ? this.biases[choice] : 0);
      if (choice !== REST && value < bestValue) continue;
      bestChoice = choice;
      bestValue = value;
    }
    return isRoot ? bestChoice : bestValue;
  }

  /** The weighted sum of the values that one deed leads to, over the foe's replies. */
  private expect(
    from: number,
    foeFrom: number,
    deed: Deed,
    replies: Replies,
    depth: number,
  ): number {
    const { own, foe } = this;
    const { deeds, weights } = replies;
    let sum = 0;
    for (let i = 0; i < deeds.length; i++) {
      restore(own, from);
      restore(foe, foeFrom);
      exchange(own, deed, foe, deeds[i], null);
      const goesOn = own.hp > 0 && foe.hp > 0;
      if (goesOn) {
        gain(own, this.ownStance.upkeep, "upkeep", null);
        gain(foe, this.foeStance.upkeep, "upkeep", null);
      }
      sum += weights[i] * (goesOn && depth > 1 ? this.value() : this.estimate());
    }
    return sum;
  }

  /** The value of the stand-ins' state with one round to look ahead. */
  private value(): number {
    const own = vitals(this.own);
    const foe = vitals(this.foe);
    let value = this.caches.values.get(this.id, own, foe);
    if (value === MISSING) {
      value = this.best(own, foe, 1, false);
      this.caches.values.set(this.id, own, foe, value);
    }
    return value;
  }

  private estimate(): number {
    const { own, foe, weights } = this;
    const ownShare = ((1000 * own.hp) / own.hpMax) | 0;
    const foeShare = ((1000 * foe.hp) / foe.hpMax) | 0;
    const health = weights.own_hp * ownShare - weights.foe_hp * foeShare;
    if (own.hp === 0) return health - weights.stamina * foe.stamina - weights.faint;
    if (foe.hp === 0) return health + weights.stamina * own.stamina + weights.faint;
    return health + weights.stamina * (own.stamina - foe.stamina);
  }

  private repliesAt(stamina: number): Replies {
    if (stamina < this.replies.length && this.replies[stamina]) return this.replies[stamina];
    const { plain, crit } = this.foeStance;
    const odds = oddsOf(this.foe);
    const moves = this.foe.species.affordable(stamina).slice(0, -1);
    const deeds = [plain[REST]];
    const weights = [1000 + moves.length * odds.disobeys];
    for (const move of moves) {
      const canCrit = plain[move].damage > 0;
      deeds.push(...(canCrit ? [plain[move], crit[move]] : [plain[move]]));
      weights.push(...(canCrit ? [odds.plain, odds.crits] : [odds.plain + odds.crits]));
    }
    this.replies[stamina] = { deeds, weights, total: 1000 * (moves.length + 1) };
    return this.replies[stamina];
  }
}
