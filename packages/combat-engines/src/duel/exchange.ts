// What two deeds do to two pets. Logged duels, silent duels and the bots' search all run this.
import type { Chances } from "../care.ts";
import type { Slot } from "../outcome.ts";
import type { DuelRecorder, StaminaCause } from "./recorder.ts";
import type { Deed, Species } from "./species.ts";

/** A pet before a duel: a species, and what its care is worth. */
export interface Entrant extends Chances {
  readonly species: Species;
}

export interface Pet extends Entrant {
  readonly slot: Slot;
  readonly hpMax: number;
  readonly staminaMax: number;
  hp: number;
  stamina: number;
}

export function freshPet({ species, disobeyPpm, critPpm }: Entrant, slot: Slot): Pet {
  const { hp, stamina_max: stamina } = species.stats;
  return { species, disobeyPpm, critPpm, slot, hpMax: hp, staminaMax: stamina, hp, stamina };
}

/** Both pets act, in order. */
export function exchange(a: Pet, deedA: Deed, b: Pet, deedB: Deed, log: DuelRecorder | null): void {
  const aLeads = deedA.order < deedB.order + b.slot;
  const first = aLeads ? a : b;
  const second = aLeads ? b : a;
  const opening = aLeads ? deedA : deedB;
  // A guard goes before any hit, so only the pet that acts second can meet one.
  act(first, opening, second, 0, log);
  if (second.hp > 0) act(second, aLeads ? deedB : deedA, first, opening.blockPct, log);
}

function act(pet: Pet, deed: Deed, foe: Pet, blockPct: number, log: DuelRecorder | null): void {
  if (deed.move === null) {
    log?.rested(pet.slot);
    gain(pet, pet.staminaMax >> 1, "rest", log);
    return;
  }
  log?.move("moved", pet.slot, deed.move);
  drain(pet, deed.cost, "cost", log);
  if (deed.damage > 0) {
    const amount = blockPct === 0 ? deed.damage : blocked(deed.damage, blockPct);
    foe.hp = Math.max(0, foe.hp - amount);
    log?.damaged(foe.slot, amount, foe.hp, deed, blockPct > 0);
  } else if (deed.heal > 0) {
    const amount = Math.min(deed.heal, pet.hpMax - pet.hp);
    pet.hp += amount;
    log?.healed(pet.slot, amount, pet.hp);
  } else if (deed.blockPct > 0) log?.guarded(pet.slot, deed.blockPct);
  if (deed.sap > 0 && foe.hp > 0) drain(foe, deed.sap, "sap", log);
}

function blocked(amount: number, blockPct: number): number {
  return Math.max(1, Math.floor((amount * (100 - blockPct)) / 100));
}

export function gain(
  pet: Pet,
  amount: number,
  cause: StaminaCause,
  log: DuelRecorder | null,
): void {
  const to = Math.min(pet.stamina + amount, pet.staminaMax);
  log?.stamina(pet.slot, pet.stamina, to, cause);
  pet.stamina = to;
}

function drain(pet: Pet, amount: number, cause: StaminaCause, log: DuelRecorder | null): void {
  const to = Math.max(pet.stamina - amount, 0);
  log?.stamina(pet.slot, pet.stamina, to, cause);
  pet.stamina = to;
}
