// Reads a stored state for a banner, which may have been patched since.
import { didYouMean, ProblemError, quote, validate } from "@tickwork/documents";
import { type Banner, copiesOf } from "../banner/banner.ts";
import { matchTiers } from "../carry.ts";
import { type Granted, giftsDue, grantedBy } from "../gifts.ts";
import { type Counters, freshCounters } from "../rules.ts";
import { type KeptTier, type StoredState, stateSchema, type TierState } from "./schema.ts";

/** A state as the rules work on it. */
export interface Progress {
  readonly at: Counters;
  granted: Granted;
  readonly kept: readonly KeptTier[];
}

/** Something that a patch, or a new version of the state, has changed for a player. */
export interface Change {
  readonly code:
    | "migrated"
    | "group-changed"
    | "tier-new"
    | "tier-back"
    | "tier-renamed"
    | "tier-gone"
    | "box-changed"
    | "step-gone"
    | "gifts-due";
  readonly message: string;
}

type Note = (code: Change["code"], message: string) => void;

/** These would also follow from a typing mistake or the wrong file, so only `restore` makes them. */
const NEEDS_RESTORE: readonly Change["code"][] = [
  "tier-renamed",
  "tier-gone",
  "box-changed",
  "step-gone",
];

export function readState(saved: unknown): StoredState {
  const state = validate(stateSchema, saved, { code: "bad-state" });
  for (const key of ["tiers", "drawn"] as const) {
    const ids = new Set<string>();
    const twice = state[key].findIndex(({ id }) => ids.size === ids.add(id).size);
    if (twice < 0) continue;
    const message = `${quote(state[key][twice].id)} is listed twice.`;
    throw new ProblemError({ code: "bad-state", message, path: [key, twice] });
  }
  return state;
}

/** Counts past a rule's threshold are kept, so that a banner can be made kinder while it runs. */
export function progressOf(banner: Banner, saved: unknown): Progress {
  const { progress, changes } = fitState(banner, saved);
  const problems = changes
    .filter(({ code }) => NEEDS_RESTORE.includes(code))
    .map(({ message }) => ({
      code: "bad-state" as const,
      message: `${message} If the banner was patched, pass the state through restore.`,
    }));
  if (problems.length > 0) throw new ProblemError(problems);
  return progress;
}

export function fitState(
  banner: Banner,
  saved: unknown,
): { progress: Progress; changes: Change[] } {
  const state = readState(saved);
  const changes: Change[] = [];
  const note: Note = (code, message) => void changes.push({ code, message });
  const { pulls, fatePoints, sinceCopy, hasCopy, step } = state;
  const at = Object.assign(freshCounters(banner), { pulls, fatePoints, sinceCopy, hasCopy, step });
  if (state.version === 1) note("migrated", "The state was of version 1, and is now of version 2.");
  else requireOwn(banner, state, note);

  const kept = fitTiers(banner, state, at, note);
  fitBox(banner, state, at, note);
  if (step >= banner.steps.length) {
    at.step = banner.repeatFrom;
    note(
      "step-gone",
      `The banner has no step ${step + 1}, so step ${at.step + 1} would come next.`,
    );
  }
  const granted = (state.version === 2 && state.granted) || grantedBy(banner, pulls);
  const due = giftsDue(banner, granted, pulls);
  if (due > 0) note("gifts-due", `Gifts and sparks now owed, which the next pull grants: ${due}.`);
  return { progress: { at, granted, kept }, changes };
}

function requireOwn(banner: Banner, state: StoredState & { version: 2 }, note: Note): void {
  const isRegrouped = state.pityGroup !== banner.pityGroup;
  const lacksCopy =
    state.copy !== undefined && !copiesOf(banner).some(({ id }) => id === state.copy);
  const difference =
    state.banner !== (banner.id ?? banner.name)
      ? `the banner ${quote(state.banner)}, not ${quote(banner.id ?? banner.name)}`
      : banner.id === undefined &&
        ((isRegrouped && `a banner of the pity group ${quote(state.pityGroup)}`) ||
          (lacksCopy && `a banner for ${quote(state.copy)}`));
  if (difference) {
    const message = `This state belongs to ${difference}. To start a new banner, use carryOver. If it is the same banner, give it "id: ${state.banner}".`;
    throw new ProblemError({ code: "wrong-banner", message });
  }
  if (isRegrouped)
    note(
      "group-changed",
      `Its pity moves from the group ${quote(state.pityGroup)} to ${quote(banner.pityGroup)}.`,
    );
}

/** A group's tiers in a state, those in use first, and the tiers that it keeps for other groups. */
export function pityOf(
  state: StoredState,
  isInUse: boolean,
  pityGroup: string,
): { tiers: TierState[]; others: KeptTier[] } {
  const kept = state.version === 2 ? state.kept : [];
  const own = kept.filter((tier) => tier.pityGroup === pityGroup);
  return {
    tiers: [...(isInUse ? state.tiers : []), ...own],
    others: kept.filter((tier) => tier.pityGroup !== pityGroup),
  };
}

/** Gives each tier the pity at its entry of `places`, and returns the pity that none took. */
export function takePity(
  { pityGroup }: Banner,
  at: Counters,
  tiers: readonly TierState[],
  places: readonly number[],
): KeptTier[] {
  for (const [i, place] of places.entries()) {
    if (place < 0) continue;
    const { misses, losses, streak = at.streaks[i] } = tiers[place];
    [at.misses[i], at.losses[i], at.streaks[i]] = [misses, losses, streak];
  }
  return tiers.flatMap((tier, place) => (places.includes(place) ? [] : { ...tier, pityGroup }));
}

function fitTiers(banner: Banner, state: StoredState, at: Counters, note: Note): KeptTier[] {
  const { tiers, others } = pityOf(state, true, banner.pityGroup);
  const [from, to] = [tiers.map(({ id }) => id), banner.tiers.map(({ id }) => id)];
  const inUse = state.tiers.length;
  const places = matchTiers(from, to, inUse);
  for (const [i, place] of places.entries()) {
    const id = quote(to[i]);
    if (place < 0) note("tier-new", `The tier ${id} is new, and starts with no pity.`);
    else if (place >= inUse)
      note("tier-back", `The tier ${id} is back, with the pity that it had.`);
    else if (from[place] !== to[i])
      note("tier-renamed", `The banner has no tier ${quote(from[place])}: ${id} is in its place.`);
  }
  for (const [place, id] of from.slice(0, inUse).entries())
    if (!places.includes(place))
      note("tier-gone", `The banner has no tier ${quote(id)}.${didYouMean(id, to)}`);
  return [...others, ...takePity(banner, at, tiers, places)];
}

function fitBox({ box, items }: Banner, { drawn }: StoredState, at: Counters, note: Note): void {
  const byId = new Map(box && drawn.length > 0 ? items.map((item) => [item.id, item]) : []);
  for (const { id, count } of drawn) {
    const item = byId.get(id);
    if (item) at.drawn[item.index] = Math.min(count, item.count);
    if (!item || count > item.count)
      note("box-changed", `The banner has no box that holds ${count} of ${quote(id)}.`);
  }
  if (box && items.every(({ index, count }) => at.drawn[index] === count)) at.drawn.fill(0);
}
