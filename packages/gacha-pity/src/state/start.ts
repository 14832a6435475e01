// Where a player starts, in the counts that a player would give.
import { type Problem, ProblemError, quote } from "@tickwork/documents";
import { type Banner, curvesOf } from "../banner/banner.ts";
import { type Progress, progressOf } from "./fit.ts";
import { EMPTY_STATE, type PityState, type StartingState } from "./schema.ts";
import { stateOf } from "./state.ts";

export interface Carried {
  readonly pity?: number;
  readonly guarantee?: boolean;
  /** Featured rolls lost in a row, where a guarantee takes several. */
  readonly losses?: number;
  readonly streak?: number;
  readonly fatePoints?: number;
  readonly sinceCopy?: number;
  readonly pulls?: number;
}

/** The state of a player who brings these counts on the rarest tier. What they leave out is as in `from`. */
export function startingState(banner: Banner, carried: Carried, from = EMPTY_STATE): PityState {
  const [{ featured }] = banner.tiers;
  const base = stateOf(banner, progressOf(banner, from));
  const [top, ...commoner] = base.tiers;
  const { guarantee, pulls = base.pulls } = carried;
  const lacksGuarantee = guarantee && !featured?.guarantee;
  if (lacksGuarantee || (carried.streak !== undefined && !featured?.lossStreak)) {
    const message = `This banner has no ${lacksGuarantee ? "guarantee" : "loss streak"} to start with.`;
    throw new ProblemError({ code: "unreachable-start", message });
  }
  const losses = guarantee
    ? featured?.guarantee
    : (carried.losses ?? (guarantee === false ? 0 : top.losses));
  const misses = carried.pity ?? top.misses;
  const state: StartingState = {
    ...base,
    pulls,
    tiers: [{ ...top, misses, losses, streak: carried.streak ?? top.streak }, ...commoner],
    fatePoints: carried.fatePoints ?? base.fatePoints,
    sinceCopy: carried.sinceCopy ?? base.sinceCopy,
    granted: pulls === base.pulls ? base.granted : undefined,
  };
  return stateOf(banner, progressOf(banner, state));
}

/** The counts of a state that some rule of the banner reads. `startingState` takes them back. */
export function countsOf(banner: Banner, state = EMPTY_STATE): Carried {
  const { at } = progressOf(banner, state);
  const [{ missesMax, featured }] = banner.tiers;
  const { guarantee = 0, lossStreak, fatePoints } = featured ?? {};
  return {
    ...(missesMax > 0 && { pity: at.misses[0] }),
    ...(guarantee === 1 && { guarantee: at.losses[0] > 0 }),
    ...(guarantee > 1 && { losses: at.losses[0] }),
    ...(lossStreak && { streak: at.streaks[0] }),
    ...(fatePoints && { fatePoints: at.fatePoints }),
    ...((banner.ceiling ?? banner.softCeiling) && { sinceCopy: at.sinceCopy }),
    ...(banner.gifts.length > 0 && { pulls: at.pulls }),
  };
}

/** `progressOf` for a question about odds, which refuses a start that no player can be in. */
export function reachableStart(banner: Banner, state = EMPTY_STATE): Progress {
  const progress = progressOf(banner, state);
  const { at } = progress;
  const problems: Problem[] = [];
  const bound = (what: string, value: number, most: number, why: string): void => {
    const message = `A start at ${what} cannot be reached: ${why}.`;
    if (value > most) problems.push({ code: "unreachable-start", message });
  };
  const [top] = banner.tiers;
  if (curvesOf(banner.steps).every((curves) => curves[0].at(-1) === 1) && !banner.box) {
    // A count that passes the mark within a batch acts only on the next.
    const most = top.missesMax + (top.batchRamp?.pulls ?? 1) - 1;
    bound(
      `${at.misses[0]} misses`,
      at.misses[0],
      most,
      `${quote(top.id)} is certain on pull ${most + 1}`,
    );
  }
  for (const [i, { id, featured }] of banner.tiers.entries()) {
    const { guarantee, lossStreak } = featured ?? {};
    const [losses, streak, winAt] = [at.losses[i], at.streaks[i], lossStreak?.winAt ?? Infinity];
    const why = guarantee
      ? `the guarantee comes after ${guarantee}`
      : `${quote(id)} features nothing`;
    bound(`${losses} lost rolls`, losses, guarantee ?? (featured ? Infinity : 0), why);
    bound(`a streak of ${streak}`, streak, winAt, `it wins at ${winAt}`);
  }
  const fateMax = top.featured?.fatePoints ?? 0;
  bound(`${at.fatePoints} fate points`, at.fatePoints, fateMax, `the most is ${fateMax}`);
  if (banner.ceiling && (banner.ceiling.repeat || !at.hasCopy)) {
    const { pulls } = banner.ceiling;
    bound(`${at.sinceCopy} pulls with no copy`, at.sinceCopy, pulls - 1, `the ceiling is ${pulls}`);
  }
  if (problems.length > 0) throw new ProblemError(problems);
  return progress;
}
