export type Slot = 0 | 1;
export type Pair<Item> = readonly [Item, Item];
export type Winner = Slot | "draw";

export interface Outcome<Reason extends string = string> {
  readonly winner: Winner;
  readonly reason: Reason;
}

export interface InvalidInput {
  readonly category: "invalid_input";
  readonly detail: "shape" | "catalog_mismatch" | "engine_missing" | "unknown_id" | "duplicate_id";
  readonly at: null;
  readonly slot: null;
}

export interface IllegalAction {
  readonly category: "illegal_action";
  readonly detail:
    | "choices_exhausted"
    | "unknown_move"
    | "stamina"
    | "tick"
    | "not_in_hand"
    | "capacity"
    | "position";
  /** The round or tick. */
  readonly at: number;
  readonly slot: Slot;
}

export type BattleError = InvalidInput | IllegalAction;

export function illegal(detail: IllegalAction["detail"], at: number, slot: Slot): IllegalAction {
  return { category: "illegal_action", detail, at, slot };
}

/** The slot with the higher score. */
export function leader(score0: number, score1: number): Winner {
  if (score0 === score1) return "draw";
  return score0 > score1 ? 0 : 1;
}
