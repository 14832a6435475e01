import { canonicalJson, fnv64 } from "@tickwork/determinism";
import { type Chart, chart, damage, type Temperament, type TypeRow } from "../arithmetic.ts";
import type { MoveData, SpeciesData } from "../catalog/schema.ts";

export type DuelAction = { move: string } | { rest: true } | { forfeit: true };

/** A choice is an action as a number: 0 to 3 are the species' moves. */
export const REST = 4;
export const FORFEIT = 5;

/** What a pet does once obedience and crits are settled, with its figures against one foe. */
export interface Deed {
  /** Null for a rest. */
  readonly move: string | null;
  /** The lower acts first. */
  readonly order: number;
  readonly cost: number;
  /** Against a foe that is not guarding. 0 for a move with no power. */
  readonly damage: number;
  readonly chart: Chart;
  readonly crit: boolean;
  readonly blockPct: number;
  readonly heal: number;
  readonly sap: number;
}

/** One species facing another. */
export interface Stance {
  /** By choice, rest included. */
  readonly plain: readonly Deed[];
  readonly crit: readonly Deed[];
  /** Stamina gained each round. */
  readonly upkeep: number;
}

/** Above any speed, so that speed orders pets only within a class of moves. */
const CLASS_STEP = 2 ** 20;

export class Species {
  readonly id: string;
  /** The display name, or else the id. */
  readonly name: string;
  readonly index: number;
  readonly temperament: Temperament;
  readonly stats: Readonly<SpeciesData["stats"]>;
  readonly moves: readonly Readonly<MoveData>[];
  /** Stamina cost by choice. */
  readonly costs: readonly number[];
  /** The commitment hash of each choice. */
  readonly commitments: readonly string[];
  private readonly types: readonly TypeRow[];
  private readonly stances: Stance[] = [];

  constructor(
    row: SpeciesData,
    index: number,
    moves: ReadonlyMap<string, MoveData>,
    types: readonly TypeRow[],
  ) {
    this.id = row.id;
    this.name = row.name ?? row.id;
    this.types = types;
    this.index = index;
    this.temperament = row.temperament;
    this.stats = row.stats;
    this.moves = row.moves.map((id) => moves.get(id) as MoveData);
    this.costs = [...this.moves.map((move) => move.stamina_cost), 0, 0];
    this.commitments = this.costs.map((_, choice) => fnv64(canonicalJson(this.actionOf(choice))));
  }

  actionOf(choice: number): DuelAction {
    if (choice < REST) return { move: this.moves[choice].id };
    return choice === REST ? { rest: true } : { forfeit: true };
  }

  /** -1 for a move that this species lacks. */
  choiceOf(action: DuelAction): number {
    if ("move" in action) return this.moves.findIndex((move) => move.id === action.move);
    return "rest" in action ? REST : FORFEIT;
  }

  /** The choices that this much stamina pays for, rest included and forfeit not. */
  affordable(stamina: number): number[] {
    const choices: number[] = [];
    for (let choice = 0; choice <= REST; choice++) {
      if (this.costs[choice] <= stamina) choices.push(choice);
    }
    return choices;
  }

  facing(foe: Species): Stance {
    this.stances[foe.index] ??= {
      plain: [...this.moves, null].map((move) => this.deed(move, foe, false)),
      crit: this.moves.map((move) => this.deed(move, foe, true)),
      upkeep: chart(this.temperament, foe.temperament, this.types) === 1 ? 2 : 1,
    };
    return this.stances[foe.index];
  }

  private deed(move: MoveData | null, foe: Species, crit: boolean): Deed {
    const effect = move?.effect;
    const advantage = chart(move?.temperament ?? null, foe.temperament, this.types);
    const raw = damage(move?.power ?? 0, this.stats.atk, advantage, crit);
    const rank = effect?.type === "guard" ? 0 : effect?.type === "priority" ? 1 : 2;
    return {
      move: move?.id ?? null,
      order: rank * CLASS_STEP - this.stats.spd,
      cost: move?.stamina_cost ?? 0,
      damage: raw === 0 ? 0 : Math.max(1, Math.floor((raw * 64) / foe.stats.def)),
      chart: advantage,
      crit,
      blockPct: effect?.type === "guard" ? effect.block_pct : 0,
      heal: effect?.type === "heal" ? effect.amount : 0,
      sap: effect?.type === "sap" ? effect.amount : 0,
    };
  }
}
