import { didYouMean, type Problem, ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { type Banner, curvesOf } from "./banner/banner.ts";
import { type Counters, freshCounters } from "./rules.ts";

const count = z.int().min(0);

const stateSchema = z.strictObject({
  version: z.literal(1),
  pulls: count.default(0),
  tiers: z
    .array(
      z.strictObject({
        id: z.string(),
        misses: count.default(0),
        losses: count.default(0),
        streak: count.optional(),
      }),
    )
    .default([]),
  fatePoints: count.default(0),
  sinceCopy: count.default(0),
  hasCopy: z.boolean().default(false),
  step: count.default(0),
  drawn: z.array(z.strictObject({ id: z.string(), count })).default([]),
});

/** One player's standing on one banner: plain data to store between purchases. */
export type PityState = z.output<typeof stateSchema>;
/** A state in which every count but the version may be left out. */
export type StartingState = z.input<typeof stateSchema>;

export function initialState(banner: Banner): PityState {
  return stateOf(banner, freshCounters(banner));
}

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

/** The state of a player who brings these counts on the rarest tier, as a player would give them. */
export function startingState(banner: Banner, carried: Carried): StartingState {
  const { pity: misses, guarantee, streak, fatePoints, sinceCopy, pulls } = carried;
  const [{ id, featured }] = banner.tiers;
  if ((guarantee && !featured?.guarantee) || (streak !== undefined && !featured?.lossStreak)) {
    const message = `This banner has no ${guarantee && !featured?.guarantee ? "guarantee" : "loss streak"} to start with.`;
    throw new ProblemError({ code: "unreachable-start", message });
  }
  const losses = guarantee ? featured?.guarantee : (carried.losses ?? 0);
  return { version: 1, pulls, tiers: [{ id, misses, losses, streak }], fatePoints, sinceCopy };
}

/** The state to start a new banner with. Pity, guarantees and streaks carry over; the rest ends. */
export function carryOver(state: PityState, next: Banner): PityState {
  const { tiers } = validate(stateSchema, state, { code: "bad-state" });
  const fresh = initialState(next);
  const carried = fresh.tiers.map((tier) => ({
    ...tier,
    ...tiers.find(({ id }) => id === tier.id),
  }));
  return { ...fresh, tiers: carried };
}

export function stateOf(banner: Banner, at: Counters): PityState {
  const { pulls, fatePoints, sinceCopy, hasCopy, step } = at;
  const tiers = banner.tiers.map(({ id, featured }, i) => ({
    id,
    misses: at.misses[i],
    losses: at.losses[i],
    ...(featured?.lossStreak && { streak: at.streaks[i] }),
  }));
  const drawn = at.drawn.flatMap((count, i) =>
    count > 0 ? { id: banner.items[i].id, count } : [],
  );
  return { version: 1, pulls, tiers, fatePoints, sinceCopy, hasCopy, step, drawn };
}

/** Counts past a rule's threshold are kept, so that a banner can be made kinder while it runs. */
export function countersOf(banner: Banner, state: StartingState): Counters {
  const { version: _, tiers, drawn, ...rest } = validate(stateSchema, state, { code: "bad-state" });
  const at = Object.assign(freshCounters(banner), rest);
  const refuse = (message: string): ProblemError =>
    new ProblemError({ code: "bad-state", message });
  const ids = banner.tiers.map(({ id }) => id);
  for (const { id, misses, losses, streak } of tiers) {
    const tier = ids.indexOf(id);
    if (tier < 0) throw refuse(`The banner has no tier ${quote(id)}.${didYouMean(id, ids)}`);
    [at.misses[tier], at.losses[tier], at.streaks[tier]] = [
      misses,
      losses,
      streak ?? at.streaks[tier],
    ];
  }
  for (const { id, count } of drawn) {
    const item = banner.items.find((each) => each.id === id);
    if (!banner.box || !item || count > item.count)
      throw refuse(`The banner has no box that holds ${count} of ${quote(id)}.`);
    at.drawn[item.index] = count;
  }
  if (banner.box && banner.items.every(({ index, count }) => at.drawn[index] === count))
    at.drawn.fill(0);
  if (at.step >= banner.steps.length) throw refuse(`The banner has no step ${at.step + 1}.`);
  return at;
}

/** `countersOf` for a question about odds, which refuses a start that no player can be in. */
export function reachableStart(banner: Banner, state: StartingState = { version: 1 }): Counters {
  const at = countersOf(banner, state);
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
  return at;
}
