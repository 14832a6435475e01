// Each golden replay shows one situation on the starter catalog. The literal rules gave the hashes.
import { expect, test } from "vitest";
import { loadCatalog, logHash, replay } from "./index.ts";
import { fixture, starter, starterJson } from "./testing/fixtures.ts";

const all = (log, type) => log.events.filter((event) => event.type === type);
const ends = (log, reason, winner) =>
  log.events.at(-1).reason === reason && log.events.at(-1).winner === winner;
const cardOf = (log, source) =>
  starter.lane.cards.get(all(log, "spawned").find(({ id }) => id === source)?.card_id ?? source);
const besiegers = (log) =>
  all(log, "attacked")
    .filter(({ target }) => target < 4)
    .map(({ source }) => cardOf(log, source));

const SHOWS = {
  crit: (log) => all(log, "damaged").some(({ crit }) => crit),
  disobedience: (log) => all(log, "disobeyed").length > 0,
  faint_cascade: (log) => all(log, "fainted").length === 5 && ends(log, "knockout", 0),
  // Slot 0's pet ends an upkeep with too little stamina for any move, and can only rest.
  rest_lock: (log) =>
    all(log, "stamina_changed").some(
      ({ slot, cause, to, round }) =>
        slot === 0 && cause === "upkeep" && to < 2 && log.inputs.lists[0][round + 1]?.rest,
    ),
  round_cap_draw: (log) => ends(log, "round_cap", "draw"),
  forfeit: (log) => ends(log, "forfeit", 1),
  cycling: ({ inputs: { lists } }) =>
    lists[0].length > 8 && lists[0][8].card_id === lists[0][0].card_id,
  sudden_death: (log) => ends(log, "sudden_death", 0),
  draw: (log) => ends(log, "time", "draw"),
  bypass_kill: (log) =>
    ends(log, "core_destroyed", 0) &&
    besiegers(log).every(({ bypass, kind }) => bypass && kind === "unit"),
  spell_only_kill: (log) =>
    ends(log, "core_destroyed", 0) && besiegers(log).every(({ kind }) => kind === "spell"),
  tower_race: (log) => all(log, "tower_destroyed").length === 2 && ends(log, "core_destroyed", 0),
};

const goldens = fixture("golden/replays.json");

test.each(Object.keys(SHOWS))("%s", (name) => {
  const { input, log_hash, blast_atk } = goldens[name];
  // The starter's spells cannot fell a tower and a core in time, so one replay has a stronger blast.
  const json = starterJson(({ lane }) => {
    if (blast_atk) lane.spells.find(({ id }) => id === "blast").atk = blast_atk;
  });
  const { log } = replay(loadCatalog(json), input).ok;
  expect(SHOWS[name](log)).toBe(true);
  expect(logHash(log)).toBe(log_hash);
});
