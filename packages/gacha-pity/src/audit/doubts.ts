// What could make an honest game's log look rigged, though no row shows it outright.
import { type Problem, ProblemError, quote } from "@tickwork/documents";
import type { Banner } from "../banner/banner.ts";
import { DAY } from "../moment.ts";
import { isCalled } from "./calendar.ts";
import type { History, Turn } from "./history.ts";
import type { LogSummary } from "./pull-log.ts";
import type { ResultReader } from "./results.ts";
import { listOf } from "./words.ts";

/** A way in which the log may mislead, with the pulls that it would touch. */
export interface Doubt {
  readonly note: Problem;
  readonly touches: (turn: Turn) => boolean;
}

/** Games keep only some months of history, so a player who exports seldom loses pulls in a long pause. */
const LONG_PAUSE = 30 * DAY;
/** Banners run for weeks. Two featured drops further apart than this may have had another between. */
const RUN_MAX = 45 * DAY;
/** The most pulls that games sell at once, as a rule. */
const BATCH = 10;

/** Throws if the log's banners may be pools of their own: at once if players go back and forth between them. */
export function requireOnePool(
  banner: Banner,
  log: LogSummary,
  history: History,
  isFailing: boolean,
): void {
  const names = new Set(log.results.map((result) => result.banner));
  const isListed = (name: string): boolean =>
    banner.periods.some((period) => isCalled(period, name));
  if (log.pools.length > 0 || names.size < 2 || [...names].every(isListed)) return;
  let [isMixed, current] = [isFailing, ""];
  const left = new Set<string>();
  history.forEach(({ nth, result }) => {
    const name = log.results[result].banner;
    if (nth === 0) left.clear();
    else if (name !== current) isMixed ||= left.add(current).has(name);
    current = name;
  });
  if (!isMixed) return;
  throw new ProblemError({
    code: "which-pool",
    message: `${quote(log.columns.banner)} has ${listOf(names)}, which may each have a pity of their own. Say which this banner is with --pool, once for each that shares its pity, or list them under "periods" in its file.`,
  });
}

/** Throws if pulls seem to be there twice, in a log whose rows have no id, or under two players' names. */
export function requireNoDoubles(log: LogSummary, history: History): void {
  const refuse = (message: string, turn?: Turn): never => {
    throw new ProblemError({ code: "log-overlap", message, ...(turn && history.placeOf(turn)) });
  };
  const prints: number[] = [];
  const lengths: number[] = [];
  let tie: number[] = [];
  let [last, doubled]: (Turn | undefined)[] = [];
  let hasOtherCrowds = false;
  const endTie = (): void => {
    const half = tie.length / 2;
    const isDoubled =
      tie.every((each, i) => each === tie[(i + half) % tie.length]) ||
      tie.every((each, i) => each === tie[i ^ 1]);
    if (tie.length > BATCH && isDoubled && new Set(tie).size > 1) doubled ??= last;
    else hasOtherCrowds ||= tie.length > BATCH && !isDoubled;
    tie = [];
  };
  history.forEach((turn) => {
    const { player, nth, result, time, pause } = turn;
    if (nth === 0 || pause !== 0) endTie();
    if (time % DAY !== 0 && tie.length <= 10 * BATCH && tie.push(result) === 1) last = { ...turn };
    prints[player] = Math.imul(
      (prints[player] ?? 0) ^ (time % 2 ** 31) ^ log.results[result].item.index,
      0x01000193,
    );
    lengths[player] = time === 0 ? 0 : nth + 1;
  });
  endTie();
  if (doubled && !hasOtherCrowds && !history.showsRepeats)
    refuse(
      "The pulls of this moment seem to be there twice, and no id tells. Remove the repeated rows.",
      doubled,
    );
  const owners = new Map<string, number>();
  for (const [player, length] of lengths.entries()) {
    const twin = owners.get(`${length} ${prints[player]}`);
    owners.set(`${length} ${prints[player]}`, player);
    const [one, other] = [log.players[twin ?? 0], log.players[player]];
    if (twin !== undefined && length > 5 * BATCH && log.columns.player === undefined)
      refuse(
        `${quote(one)} and ${quote(other)} hold the same pulls at the same times, which would count twice. Leave one out.`,
      );
  }
}

/** Pauses in which pulls may be missing: the long ones, and a player's one that is twice any other. */
export function hiddenGaps(
  history: History,
  faults: readonly { player: number }[],
): Doubt | undefined {
  if (history.isProvenWhole) return undefined;
  const pauses: { longest: Turn; second: number; count: number }[] = [];
  history.forEach((turn) => {
    if (turn.pause <= 0) return;
    pauses[turn.player] ??= { longest: { ...turn, pause: 0 }, second: 0, count: 0 };
    const known = pauses[turn.player];
    known.count++;
    known.second = Math.max(known.second, Math.min(turn.pause, known.longest.pause));
    if (turn.pause > known.longest.pause) known.longest = { ...turn };
  });
  const touches = ({ player, pause }: Turn): boolean =>
    pause >= LONG_PAUSE ||
    (pause > 0 && pauses[player].count > 2 && pause >= 1.9 * pauses[player].second);
  const suspects = pauses.filter(({ longest }) => touches(longest)).map(({ longest }) => longest);
  const shown = suspects.find(({ player }) => player === faults[0]?.player) ?? suspects[0];
  if (!shown) return undefined;
  const [unit, size] =
    shown.pause >= 2 * DAY ? (["days", DAY] as const) : (["minutes", 60] as const);
  const message = `There may be a gap: the log fits the rules only if pulls are missing in a pause, such as the ${Math.round(shown.pause / size)} ${unit} before this one. Only the game's own pull numbers could rule that out.`;
  return { note: { code: "log-gap", ...history.placeOf(shown), message }, touches };
}

/** Hits that count as lost rolls only for their name, where something else may have been featured. */
export function otherFeatures(
  log: LogSummary,
  reader: ResultReader,
  history: History,
): Doubt | undefined {
  const { results } = log;
  const names = new Set<string>();
  const isMisspelt = results.map(({ item, isNoneOf = [], isByPeriod }) => {
    const unseen = reader.unseen(item.tier, isNoneOf);
    const isSo = unseen.length > (isByPeriod ? isNoneOf.length - 1 : 0) && !item.isFeatured;
    return isSo && unseen.length > 0 ? unseen : undefined;
  });
  // A loss between two featured drops that are close in time is a loss on the same banner.
  const sure: Set<number>[] = [];
  let open = new Map<number, { time: number; losses: number[] }>();
  history.forEach(({ player, nth, result, time }) => {
    const { item, isNoneOf } = results[result];
    if (nth === 0) open = new Map();
    const run = open.get(item.tier);
    if (isNoneOf && !item.isFeatured) run?.losses.push(nth);
    if (!item.isFeatured) return;
    sure[player] ??= new Set();
    if (run && time - run.time <= RUN_MAX) for (const loss of run.losses) sure[player].add(loss);
    open.set(item.tier, { time, losses: [] });
  });
  const touches = ({ player, nth, result }: Turn): boolean => {
    const { item, isNoneOf, isByPeriod } = results[result];
    if (!isNoneOf || item.isFeatured) return false;
    return isMisspelt[result] !== undefined || (!isByPeriod && !sure[player]?.has(nth));
  };
  history.forEach((turn) => {
    if (touches(turn)) names.add(results[turn.result].name);
  });
  if (names.size === 0) return undefined;
  const unseen = new Set(isMisspelt.flatMap((each) => each ?? []));
  const never = unseen.size > 0 ? `${listOf(unseen)} never appears in the log, and the` : "The";
  const message = `${never} log fits the rules only if some of ${listOf(names)} were featured. Say what was featured when, in the log's own names, under "periods" in the banner file.`;
  return { note: { code: "featured-changes", message }, touches };
}
