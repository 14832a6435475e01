import type { SplitMix64 } from "@tickwork/determinism";
import { remembered } from "../collections.ts";
import type { Game } from "../content/game.ts";
import { arrowsOf, distances } from "../content/links.ts";
import type { Offer } from "../content/offers.ts";
import type { State } from "../state/state.ts";
import { pickWeighted } from "../turn/turn.ts";
import { type Move, worldMoves } from "./moves.ts";

/** What earlier rounds saw. It stays the same throughout a round. */
export interface Seen {
  readonly nodes: ReadonlySet<string>;
  /** The keys of choices and other moves. */
  readonly moves: ReadonlySet<string>;
}

const mapOf = remembered(({ links }: Game) => {
  const targets = new Map<string, string[]>();
  for (const { offer, to } of links)
    if (offer !== undefined && !targets.get(offer)?.push(to)) targets.set(offer, [to]);
  return { targets, backward: arrowsOf(links, "backward") };
});

/** The nodes that were not reached, or that have a choice that was not taken. */
export function goalsOf(game: Game, seen: Seen): string[] {
  const isUntaken = ({ key }: Offer): boolean => !seen.moves.has(key);
  return game.nodes.all
    .filter((node) => !seen.nodes.has(node.id) || game.offers.byOwner.get(node)?.some(isUntaken))
    .map(({ id }) => id);
}

const UNSEEN = 8;
const NEARER = 200;
/** A run with a goal puts off any other ending. */
const ENDS_EARLY = 0.02;
/** Some players follow the story, and some wander. */
const WANDERLUST = [0.2, 1, 4];

/** Picks moves at random, favouring the unseen, the way to its goal and what it has done least. */
export class Player {
  private readonly game: Game;
  private readonly random: SplitMix64;
  private readonly seen: Seen;
  private readonly uses = new Map<string, number>();
  private readonly wanderlust: number;
  private readonly stepsToGoal: ReadonlyMap<string | null, number> | undefined;

  constructor(game: Game, random: SplitMix64, seen: Seen, goal?: string) {
    this.game = game;
    this.random = random;
    this.seen = seen;
    this.wanderlust = WANDERLUST[random.bound(WANDERLUST.length)];
    this.stepsToGoal = goal === undefined ? undefined : distances(mapOf(game).backward, [goal]);
  }

  next(state: State): Move {
    const choices = state.offered.flatMap(({ key, disabled }): Move[] => {
      if (disabled) return [];
      const { choice, connection } = this.game.offers.byKey.get(key) as Offer;
      const weight = connection ? 0.5 : this.pull(key, state.node);
      return [{ key, action: { action_type: "choice", choice_id: choice.id }, weight }];
    });
    // The other moves take longer to list than a turn takes to play, so they stand as one entry.
    const others = { key: "", weight: this.wanderlust };
    const picked = this.pick<Move | typeof others>([...choices, others]);
    const move = "action" in picked ? picked : this.pick(worldMoves(this.game, state));
    this.uses.set(move.key, (this.uses.get(move.key) ?? 0) + 1);
    return move;
  }

  private pull(key: string, node: string): number {
    const { game, stepsToGoal } = this;
    if (!stepsToGoal) return 1;
    const targets = mapOf(game).targets.get(key) ?? [];
    const left = (id: string): number => stepsToGoal.get(id) ?? Infinity;
    if (targets.some((id) => left(id) < left(node))) return NEARER;
    return targets.some((id) => game.nodes.at(id).type === "ending") ? ENDS_EARLY : 1;
  }

  private pick<Entry extends Pick<Move, "key" | "weight">>(entries: readonly Entry[]): Entry {
    const weightOf = ({ key, weight }: Entry): number => {
      const uses = this.uses.get(key) ?? 0;
      // The floor keeps a choice that must be repeated, such as a day's work, in play.
      if (uses > 0) return Math.min(weight, 2) * Math.max(1 / (1 + uses), 0.2);
      return key === "" || this.seen.moves.has(key) ? weight : weight * UNSEEN;
    };
    return pickWeighted(entries, weightOf, (this.random.next() >>> 0) / 2 ** 32);
  }
}
