// A log in words.
import type { Catalog } from "./catalog/load.ts";
import { displayName, type Named } from "./catalog/names.ts";
import type { DuelEvent } from "./duel/recorder.ts";
import type { DuelSnapshot } from "./input.ts";
import type { LaneEvent } from "./lane/recorder.ts";
import type { DuelLog, LaneLog, Log } from "./log.ts";
import type { Outcome, Pair, Slot } from "./outcome.ts";

/** What happened in one round or tick. */
export interface Passage {
  /** The round or tick. */
  readonly at: number;
  /** "Round 3", or the time on the lane's clock, such as "1:07.4". */
  readonly title: string;
  readonly lines: readonly string[];
}

export interface AccountOptions {
  /** What to call slots 0 and 1. Default "A" and "B". */
  readonly names?: Pair<string>;
  /** Also tell each blow that a lane's units, buildings and structures deal. */
  readonly blows?: boolean;
  /** Gives species, moves and cards their display names. Without it they go by their ids. */
  readonly catalog?: Catalog;
}

/** A log, or the part of one that has been played so far. */
type Told<Whole extends Log> = Pick<Whole, "engine" | "events"> & {
  inputs: Pick<Whole["inputs"], "snapshots">;
};

/** A readable account of a match. Rounds and ticks with nothing to tell are left out. */
export function accountOf(
  log: Told<DuelLog> | Told<LaneLog>,
  options: AccountOptions = {},
): Passage[] {
  const { names = ["A", "B"], blows = false, catalog } = options;
  const nameOf: NameOf = (kind, id) => (catalog ? displayName(catalog, kind, id) : id);
  return log.engine === "duel"
    ? passages(log.events, duelTeller(log.inputs.snapshots, names, nameOf))
    : passages(log.events, laneTeller(names, blows, nameOf));
}

type NameOf = (kind: Named, id: string) => string;

/** Gives an event's line, if it has one. */
type Teller<Event> = (event: Event) => string | null;

function passages<Event extends DuelEvent | LaneEvent>(
  events: readonly Event[],
  tell: Teller<Event>,
): Passage[] {
  const told: { at: number; title: string; lines: string[] }[] = [];
  for (const event of events) {
    const line = tell(event);
    if (line === null) continue;
    const at = "round" in event ? event.round : event.tick;
    if (told.at(-1)?.at !== at) {
      told.push({ at, title: "round" in event ? `Round ${at}` : clock(at), lines: [] });
    }
    const { lines } = told[told.length - 1];
    lines.push(event.type in CONTINUES ? (lines.pop() ?? "") + line : line);
  }
  return told.map((passage) => ({ ...passage, lines: passage.lines.map((line) => `${line}.`) }));
}

/** The events whose words carry on the line before. */
const CONTINUES = { damaged: true, guarded: true, healed: true, stamina_changed: true };

function clock(tick: number): string {
  return `${Math.floor(tick / 600)}:${((tick % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

const ENDINGS: Record<string, Pair<string>> = {
  knockout: ["by knockout", ""],
  forfeit: ["by forfeit", "both forfeit"],
  round_cap: ["at the round cap", "the sides are level at the round cap"],
  core_destroyed: ["by destroying the core", "both cores are destroyed"],
  sudden_death: ["in sudden death", "both cores are hit in sudden death, and are level"],
  time: ["on core hp when time runs out", "time runs out with the cores level"],
};

function ending({ winner, reason }: Outcome, names: Pair<string>): string {
  const [won, drawn] = ENDINGS[reason];
  return winner === "draw" ? `A draw: ${drawn}` : `${names[winner]} wins ${won}`;
}

function duelTeller(
  snapshots: Pair<DuelSnapshot>,
  names: Pair<string>,
  nameOf: NameOf,
): Teller<DuelEvent> {
  const active = [0, 0];
  const ignored: (string | null)[] = [null, null];
  const species = (slot: Slot): string =>
    nameOf("species", snapshots[slot].team[active[slot]].species);
  const pet = (slot: Slot): string => `${names[slot]}'s ${species(slot)}`;
  return (event) => {
    switch (event.type) {
      case "round_started":
        ignored.fill(null);
        return null;
      case "revealed":
        return "forfeit" in event.action ? `${names[event.slot]} forfeits` : null;
      case "disobeyed":
        ignored[event.slot] = nameOf("move", event.move);
        return null;
      case "rested": {
        const move = ignored[event.slot];
        return `${pet(event.slot)} ${move ? `refuses to use ${move}, and rests` : "rests"}`;
      }
      case "moved":
        return `${pet(event.slot)} uses ${nameOf("move", event.move)}`;
      case "damaged": {
        const chart = ["weak", "", "strong"][event.chart + 1];
        const notes = [event.crit && "crit", chart, event.guarded && "guarded"].filter(Boolean);
        const how = notes.length > 0 ? ` (${notes.join(", ")})` : "";
        return `: ${event.amount} damage${how}, leaving ${species(event.slot)} ${event.hp} hp`;
      }
      case "guarded":
        return `: blocks ${event.block_pct}% of damage this round`;
      case "healed":
        return `: heals ${event.amount}, to ${event.hp} hp`;
      case "stamina_changed":
        if (event.cause === "rest") return `: stamina ${event.from} to ${event.to}`;
        return event.cause === "sap" ? `, and saps ${event.from - event.to} stamina` : null;
      case "fainted":
        return `${pet(event.slot)} faints`;
      case "entered":
        active[event.slot] = event.pet;
        return `${names[event.slot]} sends in ${species(event.slot)}`;
      case "battle_ended":
        return ending(event, names);
      default:
        return null;
    }
  };
}

function laneTeller(names: Pair<string>, blows: boolean, nameOf: NameOf): Teller<LaneEvent> {
  const entities = ["core", "tower"].flatMap((what) => names.map((name) => `${name}'s ${what}`));
  return (event) => {
    switch (event.type) {
      case "sudden_death_started":
        return "Sudden death: capacity comes twice as fast, and the next core to be hit loses";
      case "placed":
        return `${names[event.slot]} plays ${nameOf("card", event.card_id)} at ${event.position}`;
      case "spawned":
        entities[event.id] = `${names[event.slot]}'s ${nameOf("card", event.card_id)} #${event.id}`;
        return null;
      case "attacked": {
        const { source, target, amount, crit } = event;
        if (typeof source === "number" && !blows) return null;
        const attacker = typeof source === "string" ? nameOf("card", source) : entities[source];
        return `${attacker} hits ${entities[target]} for ${amount}${crit ? " (crit)" : ""}`;
      }
      case "destroyed":
        return `${entities[event.id]} ${event.cause === "damage" ? "is destroyed" : "expires"}`;
      case "tower_destroyed":
        return `${names[event.slot]}'s tower falls, and the core behind it is open`;
      case "core_damaged":
        return `${names[event.slot]}'s core takes ${event.amount}, leaving ${event.hp} hp`;
      case "battle_ended":
        return ending(event, names);
      default:
        return null;
    }
  };
}
