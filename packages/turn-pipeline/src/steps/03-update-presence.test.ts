import { expect, test } from "vitest";
import { after, ann, node, session } from "../testing/toy.ts";

const others = `characters: [{ id: bo, name: Bo, age: 9, gender: x }, { id: cy, name: Cy, age: 9, gender: x }]`;

test("the player, then the node's cast, schedules and events, with no one twice", () => {
  const event = "events: [{ id: e, title: E, once_per_game: true, characters_present: [cy, ann] }]";
  const it = session(others, node("hub", "characters_present: [bo, bo]"), event);
  expect(it.wait().state.present).toEqual(["player", "bo", "ann", "cy"]);
  expect(it.wait().state.present).toEqual(["player", "bo", "ann"]);
  expect(it.go("yard").state.present).toEqual(["player", "bo"]);
});

test("a locked character keeps no schedule until unlocked", () => {
  expect(session(ann("locked: true")).wait().state.present).toEqual(["player"]);
  expect(after("{ type: unlock, characters: [ann] }", ann("locked: true")).state.present).toContain(
    "ann",
  );
});

test("presence is fresh for the events after a move, and for the result after time passes", () => {
  const alone = `events: [{ id: alone, title: A, when: not npc_present("ann") }]`;
  expect(session(alone).go("yard").result.events_fired).toEqual(["alone"]);
  const early = `characters: [{ id: ann, name: A, age: 1, gender: x, schedule: [{ location: hall, when: time.time_hhmm < "08:01" }] }]`;
  expect(session(early).wait().state.present).toEqual(["player"]);
});
