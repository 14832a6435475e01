import type { Banner } from "../banner/banner.ts";
import { carriedTiers } from "../carry.ts";
import { grantedBy } from "../gifts.ts";
import { freshCounters } from "../rules.ts";
import { type Change, fitState, type Progress, pityOf, readState, takePity } from "./fit.ts";
import { EMPTY_STATE, type PityState, type StartingState } from "./schema.ts";

export function initialState(banner: Banner): PityState {
  return stateOf(banner, { at: freshCounters(banner) });
}

/** Fits a stored state of any version to its banner, which may have been patched, and lists what changed. */
export function restore(banner: Banner, saved: unknown): { state: PityState; changes: Change[] } {
  const { progress, changes } = fitState(banner, saved);
  return { state: stateOf(banner, progress), changes };
}

/**
 * The state to go on with on another banner. It takes the pity of its group, and keeps that of other
 * groups for later. The rest starts afresh, or from `earlier` if the player is coming back to it.
 */
export function carryOver(state: StartingState, next: Banner, earlier = EMPTY_STATE): PityState {
  const stored = readState(state);
  // A retried call must not start the player's spark again.
  if (stored.version === 2 && stored.banner === next.id) return restore(next, state).state;
  // Version 1 names no group.
  const pityGroup = stored.version === 2 ? stored.pityGroup : next.pityGroup;
  const isSameGroup = pityGroup === next.pityGroup;
  const { tiers, others } = pityOf(stored, isSameGroup, next.pityGroup);
  const left = isSameGroup ? [] : stored.tiers.map((tier) => ({ ...tier, pityGroup }));
  const { progress } = fitState(next, earlier);
  const places = carriedTiers(
    tiers.map(({ id }) => id),
    next.tiers.map(({ id }) => id),
    isSameGroup ? stored.tiers.length : tiers.length,
  );
  const kept = [...left, ...others, ...takePity(next, progress.at, tiers, places)];
  return stateOf(next, { ...progress, kept });
}

export function stateOf(
  banner: Banner,
  {
    at,
    granted = grantedBy(banner, at.pulls),
    kept = [],
  }: Pick<Progress, "at"> & Partial<Progress>,
): PityState {
  const { pulls, fatePoints, sinceCopy, hasCopy, step } = at;
  const tiers = banner.tiers.map(({ id, featured }, i) => ({
    id,
    misses: at.misses[i],
    losses: at.losses[i],
    ...((featured?.lossStreak || at.streaks[i] > 0) && { streak: at.streaks[i] }),
  }));
  const drawn = at.drawn.flatMap((count, i) =>
    count > 0 ? { id: banner.items[i].id, count } : [],
  );
  const copy = banner.items.find(({ isCopy, isNamed }) => isCopy && isNamed)?.id;
  return {
    version: 2,
    banner: banner.id ?? banner.name,
    ...(banner.id === undefined && copy !== undefined && { copy }),
    pityGroup: banner.pityGroup,
    pulls,
    tiers,
    fatePoints,
    sinceCopy,
    hasCopy,
    step,
    drawn,
    granted: { ...granted },
    kept: [...kept],
  };
}
