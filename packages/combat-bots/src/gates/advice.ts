import type { BattleEngine } from "../engine/interface.ts";
import type { LoadoutRate, MemberRate, MoveRate, PairRate, Rate } from "./rates.ts";
import type { Verdict } from "./verdicts.ts";

export interface Findings {
  readonly verdicts: readonly Verdict[];
  /** Strongest first. */
  readonly loadouts: readonly LoadoutRate[];
  /** The species, cards or other parts, strongest first. */
  readonly members: readonly MemberRate[];
  /** Up to 20 pairs of parts that gain most from each other. */
  readonly pairs: readonly PairRate[];
  /** Empty for an engine that names no moves. The one that best explains who wins comes first. */
  readonly moves: readonly MoveRate[];
  /** Slot 0's share of the matches that had a winner. */
  readonly firstSlot: Rate;
}

/** Who is most to blame for a failed `anti_nash`, by id. Each comes from a loadout that fails the gate. */
export interface Culprits {
  readonly part: string;
  readonly move: string | null;
  readonly pair: readonly [string, string] | null;
}

export function culpritsOf(
  { parts }: BattleEngine,
  { loadouts, members, pairs, moves }: Findings,
): Culprits | null {
  const faulty = loadouts.filter(({ faults }) => faults.length > 0);
  if (faulty.length === 0 || loadouts[0].rate === 0.5) return null;
  const part = members.find(({ id }) => faulty[0].ids.includes(id)) as MemberRate;
  const own = parts.find(({ id }) => id === part.id)?.moves;
  const move = moves.find(({ id, rate }) => rate > 0.5 && (own?.includes(id) ?? true));
  // A pair is to blame only if several loadouts show it, and it adds half as much as the strongest part.
  const pair = pairs.find(
    ({ ids, rate, alone, loadouts: both }) =>
      both >= 3 &&
      rate - alone >= (part.rate - 0.5) / 2 &&
      faulty.some((each) => ids.every((id) => each.ids.includes(id))),
  );
  return { part: part.id, move: move?.id ?? null, pair: pair?.ids ?? null };
}

const percent = (rate: number): string => `${(100 * rate).toFixed(1)}%`;

/** Advice that is particular to the duel or to the lane. */
const LEVERS = new Map([
  [
    "duel",
    {
      levels: "set blunder_ppm further apart",
      slot: "It wins ties in speed: give each species its own spd.",
    },
  ],
  ["lane", { levels: "put more flags between them", slot: "Its cards are placed first." }],
]);
const USUAL_LEVERS = {
  levels: "give the lower one a blunder_ppm, or the higher one more playouts",
  slot: "Settle ties by lot, not by slot.",
};

function dominance(
  { nouns }: BattleEngine,
  { members, pairs, moves }: Findings,
  culprits: Culprits | null,
): string[] {
  if (!culprits)
    return [
      `No ${nouns.loadout} does better than any other: give them something to win and lose by.`,
    ];
  const part = members.find(({ id }) => id === culprits.part) as MemberRate;
  const move = moves.find(({ id }) => id === culprits.move);
  const pair = pairs.find(({ ids }) => ids === culprits.pair);
  return [
    `Start by weakening ${part.name}, or by strengthening ${members[members.length - 1].name}.`,
    move &&
      `The move most to blame is ${move.name}: ${nouns.loadout}s that rely on it win ${percent(move.rate)}.`,
    pair &&
      `${pair.name} are too strong together: ${nouns.loadout}s with both win ${percent(pair.rate)}, and with only one ${percent(pair.alone)} at best.`,
  ].filter((line) => line !== undefined);
}

/** What to try first, for each gate that fails. */
export function adviceOn(
  engine: BattleEngine,
  findings: Findings,
  culprits: Culprits | null,
): string[] {
  const failed = findings.verdicts.filter(({ pass }) => !pass);
  const fails = (gate: Verdict["gate"], relation?: Verdict["relation"]): boolean =>
    failed.some((each) => each.gate === gate && (relation ?? each.relation) === each.relation);
  const levers = LEVERS.get(engine.name) ?? USUAL_LEVERS;
  return [
    ...(fails("anti_nash") ? dominance(engine, findings, culprits) : []),
    fails("monotonic") && `A level is too close to the one below: ${levers.levels}.`,
    fails("decisive", "at least") && "Too few cores fall: strengthen the bypass cards.",
    fails("decisive", "under") && "Cores fall without bypass: strengthen the towers or buildings.",
    findings.firstSlot.rate > 0.6 && `The first slot wins too often. ${levers.slot}`,
  ].filter((line) => line !== false);
}
