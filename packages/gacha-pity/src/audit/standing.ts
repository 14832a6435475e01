import { type Banner, copiesOf } from "../banner/banner.ts";
import type { Counters } from "../rules.ts";
import type { PityState } from "../state/schema.ts";
import type { Carried } from "../state/start.ts";
import { stateOf } from "../state/state.ts";
import { type Luck, luckOf } from "./luck.ts";
import type { Player } from "./player.ts";

/** How a player has fared, and where they stand now. */
export interface Standing {
  readonly pulls: number;
  /** Of the rarest tier. */
  readonly hits: Luck;
  /** Null if the log does not show which hits were copies. */
  readonly copies: Luck | null;
  /** Their counters after the last pull, as `startingState` and a plan's entry take them. */
  readonly start: Carried;
  /** The keys of `start` that the log does not settle. Each is given as the least that it can be. */
  readonly unknown: readonly (keyof Carried)[];
  /** Every counter, a box's and a step-up's too, where the log has all of the player's pulls. */
  readonly state?: PityState;
}

/** `follows` says whether the log tells enough to follow the rarest tier's guarantees. */
export function standingsOf(
  banner: Banner,
  players: readonly Player[],
  follows: boolean,
): Standing[] {
  const hits = luckOf(
    banner,
    banner.tiers[0].items,
    players.map(({ pulls, hits }) => ({ pulls, count: hits })),
  );
  const copies = follows
    ? luckOf(
        banner,
        copiesOf(banner),
        players.map(({ pulls, copies }) => ({ pulls, count: copies })),
      )
    : [];
  return players.map((player, i) => ({
    pulls: player.pulls,
    hits: hits[i],
    copies: (player.knowsCopies && copies[i]) || null,
    ...startOf(banner, player, follows),
    state: player.isWhole && follows ? stateOf(banner, { at: player.candidates[0] }) : undefined,
  }));
}

function startOf(
  banner: Banner,
  player: Player,
  follows: boolean,
): Pick<Standing, "start" | "unknown"> {
  const [{ missesMax, featured }] = banner.tiers;
  const { guarantee = 0, lossStreak, fatePoints } = featured ?? {};
  const start: Record<string, number | boolean> = {};
  const unknown: (keyof Carried)[] = [];
  const give = (key: keyof Carried, of: (at: Counters) => number, isKnown: boolean): void => {
    const values = player.candidates.map(of);
    const least = isKnown || key === "pity" ? Math.min(...values) : 0;
    start[key] = key === "guarantee" ? least > 0 : least;
    if (!isKnown || values.some((value) => value !== least)) unknown.push(key);
  };
  if (missesMax > 0) give("pity", (at) => at.misses[0], player.knowsMisses[0]);
  if (guarantee)
    give(
      guarantee > 1 ? "losses" : "guarantee",
      (at) => Math.min(guarantee, at.losses[0]),
      follows,
    );
  if (lossStreak) give("streak", (at) => at.streaks[0], follows);
  if (fatePoints) give("fatePoints", (at) => at.fatePoints, follows);
  if (banner.ceiling ?? banner.softCeiling)
    give("sinceCopy", (at) => at.sinceCopy, follows && player.knowsSinceCopy);
  return { start, unknown };
}
