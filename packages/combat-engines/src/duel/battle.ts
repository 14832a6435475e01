import { SplitMix64 } from "@tickwork/determinism";
import {
  type IllegalAction,
  illegal,
  leader,
  type Outcome,
  type Pair,
  type Slot,
  type Winner,
} from "../outcome.ts";
import { type Entrant, exchange, freshPet, gain, type Pet } from "./exchange.ts";
import type { DuelReason, DuelRecorder } from "./recorder.ts";
import { type Deed, FORFEIT, REST, type Stance } from "./species.ts";

const ROUNDS = 100;
export const TEAM_SIZE = 3;
/** The choice of a side whose list has run out. */
export const NO_CHOICE = -2;

interface Side {
  readonly pets: readonly Pet[];
  activeIndex: number;
  active: Pet;
}

export interface DuelSideView {
  readonly pets: readonly Readonly<Pet>[];
  readonly activeIndex: number;
  readonly active: Readonly<Pet>;
}

/** All that a player may know. It follows the duel, and leads to no seed, stream or pending action. */
export interface DuelView {
  readonly slot: Slot;
  /** The round to be played. */
  readonly round: number;
  readonly own: DuelSideView;
  readonly foe: DuelSideView;
}

/** The value that `state_hash` covers. */
export interface DuelState {
  round: number;
  sides: {
    active_idx: number;
    pets: { hp: number; species_id: string; stamina: number; status: "none" | "exhausted" }[];
  }[];
}

export type DuelChooser = (view: DuelView) => number;

const obedienceOf = SplitMix64.labelled("obedience");
const critsOf = SplitMix64.labelled("crit");

function sideOf(team: readonly Entrant[], slot: Slot): Side {
  const pets = [freshPet(team[0], slot), freshPet(team[1], slot), freshPet(team[2], slot)];
  return { pets, activeIndex: 0, active: pets[0] };
}

/** The duel engine. It is silent when it has no recorder. */
export class DuelBattle {
  outcome: Outcome<DuelReason> | null = null;
  /** The round to be played; once the duel has ended, the last one begun. */
  round = 0;
  readonly views: Pair<Omit<DuelView, "round"> & { round: number }>;
  private readonly sides: Pair<Side>;
  private readonly obedience: SplitMix64;
  private readonly crits: SplitMix64;
  private readonly log: DuelRecorder | null;
  private stance0: Stance;
  private stance1: Stance;

  constructor(seed: bigint, teams: Pair<readonly Entrant[]>, log: DuelRecorder | null) {
    const side0 = sideOf(teams[0], 0);
    const side1 = sideOf(teams[1], 1);
    this.sides = [side0, side1];
    this.views = [
      { slot: 0, round: 0, own: side0, foe: side1 },
      { slot: 1, round: 0, own: side1, foe: side0 },
    ];
    this.obedience = obedienceOf(seed);
    this.crits = critsOf(seed);
    this.log = log;
    this.stance0 = side0.active.species.facing(side1.active.species);
    this.stance1 = side1.active.species.facing(side0.active.species);
  }

  /** Plays to the end, or to the first illegal action. */
  run(choose0: DuelChooser, choose1: DuelChooser): IllegalAction | null {
    while (this.outcome === null) {
      const fault = this.step(choose0(this.views[0]), choose1(this.views[1]));
      if (fault !== null) return fault;
    }
    return null;
  }

  /** Plays one round. An illegal action changes nothing. */
  step(choice0: number, choice1: number): IllegalAction | null {
    const { log } = this;
    const pet0 = this.sides[0].active;
    const pet1 = this.sides[1].active;
    const fault = this.faultOf(pet0, choice0) ?? this.faultOf(pet1, choice1);
    if (fault !== null) return fault;

    if (log !== null) {
      log.started(this.round);
      log.committed(0, pet0.species, choice0);
      log.committed(1, pet1.species, choice1);
      log.revealed(0, pet0.species, choice0);
      log.revealed(1, pet1.species, choice1);
    }
    if (choice0 === FORFEIT || choice1 === FORFEIT) {
      return this.end(leader(Number(choice1 === FORFEIT), Number(choice0 === FORFEIT)), "forfeit");
    }

    const deed0 = this.resolve(pet0, this.stance0, choice0);
    const deed1 = this.resolve(pet1, this.stance1, choice1);
    exchange(pet0, deed0, pet1, deed1, log);
    if (pet0.hp === 0 && !this.replace(0)) return this.end(1, "knockout");
    if (pet1.hp === 0 && !this.replace(1)) return this.end(0, "knockout");
    gain(this.sides[0].active, this.stance0.upkeep, "upkeep", log);
    gain(this.sides[1].active, this.stance1.upkeep, "upkeep", log);

    if (this.round === ROUNDS - 1) return this.end(this.winnerAtCap(), "round_cap");
    this.views[0].round = this.views[1].round = ++this.round;
    return null;
  }

  state(): DuelState {
    // A knockout ends the round before upkeep, which is where the label is given.
    const isLabelled = this.outcome?.reason !== "knockout";
    const isExhausted = ({ species, stamina }: Pet): boolean =>
      isLabelled && species.affordable(stamina).length === 1;
    return {
      round: this.round,
      sides: this.sides.map(({ pets, active, activeIndex }) => ({
        active_idx: activeIndex,
        pets: pets.map((pet) => ({
          hp: pet.hp,
          species_id: pet.species.id,
          stamina: pet.stamina,
          status: pet === active && isExhausted(pet) ? "exhausted" : "none",
        })),
      })),
    };
  }

  private faultOf(pet: Pet, choice: number): IllegalAction | null {
    if (choice >= 0 && pet.species.costs[choice] <= pet.stamina) return null;
    const missing = choice === NO_CHOICE ? "choices_exhausted" : "unknown_move";
    return illegal(choice < 0 ? missing : "stamina", this.round, pet.slot);
  }

  /** Obedience and crits have a stream each, so a pet may take both its rolls in turn. */
  private resolve(pet: Pet, stance: Stance, choice: number): Deed {
    const deed = stance.plain[choice];
    if (deed.move === null) return deed;
    if (this.obedience.roll(pet.disobeyPpm)) {
      this.log?.move("disobeyed", pet.slot, deed.move);
      return stance.plain[REST];
    }
    return deed.damage > 0 && this.crits.roll(pet.critPpm) ? stance.crit[choice] : deed;
  }

  /** Sends in the next pet, if there is one. */
  private replace(slot: Slot): boolean {
    const side = this.sides[slot];
    this.log?.pet("fainted", slot, side.activeIndex);
    if (side.activeIndex === TEAM_SIZE - 1) return false;
    side.active = side.pets[++side.activeIndex];
    this.log?.pet("entered", slot, side.activeIndex);
    const species0 = this.sides[0].active.species;
    const species1 = this.sides[1].active.species;
    this.stance0 = species0.facing(species1);
    this.stance1 = species1.facing(species0);
    return true;
  }

  private winnerAtCap(): Winner {
    const [side0, side1] = this.sides;
    const hp = ({ pets }: Side): number => pets.reduce((sum, pet) => sum + pet.hp, 0);
    const byPets = leader(side1.activeIndex, side0.activeIndex);
    return byPets === "draw" ? leader(hp(side0), hp(side1)) : byPets;
  }

  private end(winner: Winner, reason: DuelReason): null {
    this.outcome = { winner, reason };
    this.log?.ended(winner, reason);
    return null;
  }
}
