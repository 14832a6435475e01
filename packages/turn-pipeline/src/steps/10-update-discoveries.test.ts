import { expect, test } from "vitest";
import { after, LIGHT, session } from "../testing/toy.ts";

const wild = (access) =>
  `zones: [{ id: wild, name: W, access: { ${access} }, locations: [{ id: wood, name: W }, { id: cave, name: C, access: { discovered_when: always } }] }]`;

test("places with no access block begin discovered", () => {
  expect(session().state.discovered).toEqual({
    zones: ["home", "wild"],
    locations: ["hall", "yard", "wood", "cave"],
  });
  expect(session(wild("discovered: true")).state.discovered.locations).toEqual([
    "hall",
    "yard",
    "wood",
  ]);
});

test("a hidden zone hides its locations until it is found, and zones come first", () => {
  const hidden = wild("hidden_until_discovered: true, discovered_when: flags.lit");
  expect(session(hidden).wait().state.discovered).toEqual({
    zones: ["home"],
    locations: ["hall", "yard"],
  });
  expect(after(LIGHT, hidden).state.discovered.locations).toEqual(["hall", "yard", "wood", "cave"]);
  expect(session(wild("")).wait().state.discovered.locations).toEqual(["hall", "yard", "cave"]);
});

test("unlock_when unlocks actions and endings", () => {
  const rules = [
    "actions: [{ id: a, prompt: A, unlock_when: flags.lit }]",
    "nodes: [{ id: end, type: ending, title: E, ending_id: e, unlock_when: flags.lit }]",
  ];
  expect(session(...rules).wait().state.unlocked).toEqual({ actions: [], endings: [] });
  expect(after(LIGHT, ...rules).state.unlocked).toEqual({ actions: ["a"], endings: ["end"] });
});
