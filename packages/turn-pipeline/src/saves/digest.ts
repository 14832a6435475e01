// Stored transcripts hold these digests, so what goes into them is part of that format.
import { canonicalJson, sha256 } from "@tickwork/determinism";
import { type Log, mapValues, type Table } from "../collections.ts";
import type { CharacterState, State } from "../state/state.ts";

const eachCharacter = ({ characters }: State, read: (it: CharacterState) => unknown): unknown =>
  mapValues(characters, read);

/** Earlier turns' digests cover the rest of a log, so a late turn costs no more than an early one. */
const tailOf = (log: Log): unknown => [
  log.reduce((length, page) => length + page.length, 0),
  log.at(-1)?.at(-1) ?? null,
];

const PARTS: Table<(state: State) => unknown> = {
  node: (it) => [it.node, it.entry_pending, tailOf(it.nodes_history)],
  place: (it) => [it.location, it.present, it.companions],
  time: (it) => [it.seed, it.turn, it.day, it.minute, it.slot, it.visit_minutes],
  flags: (it) => it.flags,
  meters: (it) => eachCharacter(it, ({ meters }) => meters),
  goods: (it) => [
    eachCharacter(it, (who) => [who.inventory, who.stock, who.outfit, who.worn, who.granted]),
    mapValues(it.locations, ({ inventory, stock }) => [inventory, stock]),
  ],
  modifiers: (it) =>
    eachCharacter(it, (who) => who.modifiers.map((one) => [one.id, one.minutes, one.automatic])),
  access: (it) => [
    it.discovered,
    it.unlocked,
    it.locks,
    eachCharacter(it, (who) => [who.gates, who.outfit_locks]),
  ],
  events: (it) => [it.events_now, it.cooldowns],
  arcs: (it) => mapValues(it.arcs, ({ stage, history, spent }) => [stage, tailOf(history), spent]),
  choices: (it) => it.offered.map(({ key, disabled }) => [key, disabled]),
  text: (it) => [
    it.narratives.at(-1) ?? null,
    it.narrative_summary,
    eachCharacter(it, ({ memories }) => tailOf(memories)),
  ],
};

const PART_LENGTH = 8;
export const DIGEST_LENGTH: number = PART_LENGTH * Object.keys(PARTS).length;

/** A short hash of each part of the state in a row, so that a replay can say which part differs. */
export function digestOf(state: State): string {
  return Object.values(PARTS)
    .map((read) => sha256(canonicalJson(read(state))).slice(0, PART_LENGTH))
    .join("");
}

export function differingParts(one: string, other: string): string[] {
  const part = (digest: string, i: number): string =>
    digest.slice(i * PART_LENGTH, (i + 1) * PART_LENGTH);
  return Object.keys(PARTS).filter((_, i) => part(one, i) !== part(other, i));
}
