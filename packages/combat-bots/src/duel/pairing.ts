import {
  type Deed,
  exchange,
  freshPet,
  gain,
  type Pet,
  REST,
  type Stance,
} from "@tickwork/combat-engines/internal";

/** How a chosen move turns out, in thousandths. */
export interface Odds {
  readonly disobeys: number;
  readonly crits: number;
  readonly plain: number;
}

/** All that a foe may come to do when it chooses evenly, as indices of its deeds. */
export interface Replies {
  readonly deeds: readonly number[];
  readonly weights: readonly number[];
  readonly total: number;
}

export function oddsOf({ disobeyPpm, critPpm }: Readonly<Pet>): Odds {
  const disobeys = Math.floor(disobeyPpm / 1000);
  const crits = Math.floor(((1000 - disobeys) * Math.floor(critPpm / 1000)) / 1000);
  return { disobeys, crits, plain: 1000 - disobeys - crits };
}

/** A pet's deeds are its five choices, then the crits of its four moves. */
export const CRIT = REST + 1;
export const DEEDS = CRIT + 4;

/** Two species face to face, with stand-ins for the engine to play rounds on. */
export class Pairing {
  readonly own: Pet;
  readonly foe: Pet;
  readonly ownDeeds: readonly Deed[];
  readonly foeDeeds: readonly Deed[];
  private readonly ownStance: Stance;
  private readonly foeStance: Stance;

  constructor(own: Readonly<Pet>, foe: Readonly<Pet>) {
    this.own = freshPet(own, own.slot);
    this.foe = freshPet(foe, foe.slot);
    this.ownStance = own.species.facing(foe.species);
    this.foeStance = foe.species.facing(own.species);
    this.ownDeeds = [...this.ownStance.plain, ...this.ownStance.crit];
    this.foeDeeds = [...this.foeStance.plain, ...this.foeStance.crit];
  }

  /** Plays a round from this state, and leaves the stand-ins in the next. True if both stand. */
  play(
    ownHp: number,
    ownStamina: number,
    foeHp: number,
    foeStamina: number,
    deed: number,
    reply: number,
  ): boolean {
    const { own, foe } = this;
    own.hp = ownHp;
    own.stamina = ownStamina;
    foe.hp = foeHp;
    foe.stamina = foeStamina;
    exchange(own, this.ownDeeds[deed], foe, this.foeDeeds[reply], null);
    if (own.hp === 0 || foe.hp === 0) return false;
    gain(own, this.ownStance.upkeep, "upkeep", null);
    gain(foe, this.foeStance.upkeep, "upkeep", null);
    return true;
  }

  ownShare(): number {
    return ((1000 * this.own.hp) / this.own.hpMax) | 0;
  }

  foeShare(): number {
    return ((1000 * this.foe.hp) / this.foe.hpMax) | 0;
  }

  staminaLead(): number {
    const { own, foe } = this;
    return (own.hp > 0 ? own.stamina : 0) - (foe.hp > 0 ? foe.stamina : 0);
  }

  /** Disobeying is resting, and a move with no power cannot crit, so those weights are pooled. */
  repliesOf(odds: Odds, stamina: number): Replies {
    const moves = this.foe.species.affordable(stamina).slice(0, -1);
    const deeds = [REST];
    const weights = [1000 + moves.length * odds.disobeys];
    for (const move of moves) {
      const canCrit = this.foeDeeds[move].damage > 0;
      deeds.push(...(canCrit ? [move, CRIT + move] : [move]));
      weights.push(...(canCrit ? [odds.plain, odds.crits] : [odds.plain + odds.crits]));
    }
    return { deeds, weights, total: 1000 * (moves.length + 1) };
  }
}
