import { expect, test } from "vitest";
import {
  accountOf,
  firstDifference,
  logHash,
  replay,
  resume,
  startDuel,
  startLane,
} from "./index.ts";
import { fixture, inputFor, starter, team } from "./testing/fixtures.ts";

const { replays } = fixture("vectors/combat-replays.json");
const named = (name) => replays.find((vector) => vector.name === name);
const TEAMS = [team(["lazy_a", "shy_b", "sassy_a"]), team(["shy_a", "lazy_b", "curious_a"])];

const movesAt = ({ engine, inputs }, at) =>
  inputs.lists.map((list) =>
    engine === "duel"
      ? list[at]
      : list.filter(({ tick }) => tick === at).map(({ tick: _, ...play }) => play),
  );

test.each(["duel_every_event", "lane_every_event"])(
  "%s, played a step at a time and saved on the way, gives the published hash",
  (name) => {
    const { input, expected } = named(name);
    const start = input.engine === "duel" ? startDuel : startLane;
    let match = start(starter, { ...input, snapshots: input.inputs.snapshots });
    const events = [];
    for (let at = 0; !match.outcome(); at++) {
      if (at === 5) match = resume(starter, JSON.parse(JSON.stringify(match.save())));
      events.push(...match.play(movesAt(input, at)).ok.events);
    }
    expect(logHash(match.log())).toBe(expected.log_hash);
    expect(events).toEqual(match.log().events);
    expect(() => match.play([[], []])).toThrow("The match is over.");
  },
);

test("a saved match of version 1 resumes", () => {
  const saved = fixture("formats/saved-match-v1.json");
  const match = resume(starter, saved);
  const { input, expected } = named("duel_every_event");
  for (let at = saved.steps; !match.outcome(); at++) match.play(movesAt(input, at));
  expect(logHash(match.log())).toBe(expected.log_hash);
  expect(() => resume(starter, saved, match.engine === "duel" ? "lane" : "duel")).toThrow("not a");
  expect(() => resume(starter, { ...saved, steps: saved.steps + 1 })).toThrow("do not play out");
});

test("an illegal step changes nothing, even after a legal card in the same tick", () => {
  const match = startLane(starter, { seed: "1", ...named("lane_every_event").input.inputs });
  const before = match.state();
  const card = match.view(0).queue[0];
  const plays = [card.id, card.id].map((card_id) => ({ card_id, position: 0 }));
  expect(match.play([plays, []]).error).toMatchObject({ detail: "not_in_hand", at: 0, slot: 0 });
  expect(match.play([null, []]).error.detail).toBe("shape");
  expect(match.state()).toEqual(before);
  expect(match.save().input.inputs.lists).toEqual([[], []]);
});

test("an account tells a round in words", () => {
  const lists = [
    [{ move: "lazy_jab" }, { forfeit: true }],
    [{ rest: true }, { rest: true }],
  ];

  const { log } = replay(starter, inputFor(starter, TEAMS, lists)).ok;
  // Lazy is weak against shy: 24 * 10 // 13 is 18.
  expect(accountOf(log, { names: ["Ada", "Bo"] })).toEqual([
    {
      at: 0,
      title: "Round 0",
      lines: [
        "Bo's shy_a rests.",
        "Ada's lazy_a uses lazy_jab: 18 damage (weak), leaving shy_a 102 hp.",
      ],
    },
    { at: 1, title: "Round 1", lines: ["Ada forfeits.", "Bo wins by forfeit."] },
  ]);
});

test("the first difference is found in a changed, cut or padded log", () => {
  const { log } = replay(starter, named("duel_every_event").input).ok;
  const { events } = log;
  const pathIn = (change) => firstDifference({ ...log, ...change }, log)?.path;
  expect(pathIn({})).toBeUndefined();
  expect(pathIn({ events: events.with(7, { ...events[7], round: 9 }) })).toEqual(["events", 7]);
  expect(pathIn({ events: events.slice(0, 3) })).toEqual(["events", 3]);
  expect(pathIn({ events: [...events, null] })).toEqual(["events", "length"]);
  expect(pathIn({ state_hash: "0" })).toEqual(["state_hash"]);
});
