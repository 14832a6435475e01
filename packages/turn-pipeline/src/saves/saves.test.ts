import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  captureSave,
  choicesOf,
  loadTranscript,
  playTurn,
  recordTurn,
  replayTranscript,
  restoreSave,
  startGame,
  transcriptOf,
} from "../index.ts";
import { readGame } from "../node/index.ts";
import {
  after,
  change,
  FIXTURES,
  goto,
  home,
  LIGHT,
  node,
  problemsOf,
  session,
  toy,
} from "../testing/toy.ts";

const stored = (value) => JSON.parse(JSON.stringify(value));
const saveOf = ({ game, state }) => stored(captureSave(game, state));
const told = ({ changes }) => changes.map(({ change, kind, id }) => `${change} ${kind} ${id}`);

const EXTRAS = `
items: [{ id: pear, name: Pear }]
flags: { old: { type: bool, default: true } }
characters: [{ id: bo, name: Bo, age: 1, gender: x, schedule: [{ location: hall, when: always }] }]
modifiers: { library: [{ id: m }] }
actions: [{ id: a, prompt: A, unlock_when: always }]
events: [{ id: e, title: E, cooldown: 9, choices: [{ id: c, prompt: C, on_select: [${LIGHT}] }] }]
arcs: [{ id: arc, title: A, stages: [{ id: s, title: S, when: always }] }]`;

test("what is gone is reported and dropped, and play goes on", () => {
  const it = after(
    [
      "{ type: inventory_add, target: player, item: pear, count: 2 }",
      "{ type: apply_modifier, target: ann, modifier_id: m }",
      LIGHT,
    ],
    EXTRAS,
  );
  const game = toy();
  const restored = restoreSave(game, saveOf(it));
  expect(told(restored)).toEqual([
    ..."choice hub/it,choice e/c,event e,action a,arc arc,stage arc/s,flag old,character bo,meter bo/trust,modifier m,item pear"
      .split(",")
      .map((it) => `gone ${it}`),
    "adjusted item pear",
    "adjusted modifier m",
  ]);
  const { result } = playTurn(game, restored.state, { action_type: "start" });
  expect(result.state_summary).toMatchObject({
    turn: 2,
    present_characters: ["player", "ann"],
    flags: { lit: { value: true } },
  });
});

test("what is new gets its start, and is on offer at once", () => {
  const game = toy(
    EXTRAS,
    node("hub", `choices: [{ id: fresh, prompt: F, on_select: [${LIGHT}] }]`),
  );
  const restored = restoreSave(game, saveOf(session().wait()));
  expect(told(restored)).toEqual(
    expect.arrayContaining(["added flag old", "added character bo", "added choice hub/fresh"]),
  );
  expect(restored).toMatchObject({
    isEdited: true,
    state: {
      flags: { old: true },
      present: ["player", "ann", "bo"],
      arcs: { arc: { stage: null } },
    },
  });
  expect(choicesOf(game, restored.state)[0].id).toBe("fresh");
});

test("goods that were taken stay taken, and newly placed ones appear", () => {
  const it = session().act("inventory", { item_id: "apple", extra: { op: "take", count: 3 } });
  const edited = toy(home("{ id: hall, name: H, inventory: { items: { apple: 3, key: 1 } } }"));
  expect(restoreSave(edited, saveOf(it)).state.locations.hall.inventory.items).toEqual({ key: 1 });
});

test("a value is cut only by a rule that has changed", () => {
  const save = saveOf(
    after([
      change("set", 150, "respect_caps: false"),
      "{ type: flag_set, key: mood, value: cross }",
    ]),
  );
  const values = ({ state }) => [state.characters.player.meters.energy, state.flags.mood];
  expect(values(restoreSave(toy("meta: { title: New }"), save))).toEqual([150, "cross"]);
  const stricter = toy(
    "{ meters: { player: { energy: { max: 80 } } }, flags: { mood: { allowed_values: null } } }",
    "flags: { mood: { allowed_values: [calm] } }",
  );
  expect(values(restoreSave(stricter, save))).toEqual([80, "calm"]);
});

test("an arc whose stage is gone falls back to the last one that is left", () => {
  const arc = (...ids) =>
    `arcs: [{ id: a, title: A, stages: [${ids.map((id) => `{ id: ${id}, title: S, when: always }`)}] }]`;
  expect(
    restoreSave(toy(arc("one")), saveOf(session(arc("one", "two")).wait())).state.arcs.a.stage,
  ).toBe("one");
});

test("a save that cannot go on says why, and can be sent elsewhere", () => {
  const save = saveOf(after(goto("nextt"), node("nextt", "")));
  expect(problemsOf(() => restoreSave(toy(), save))).toMatchObject([
    { code: "node-gone", message: expect.stringMatching(/"nextt".*Did you mean "next"/) },
  ]);
  expect(restoreSave(toy(), save, { node: "next" }).state.node).toBe("next");
});

test.each([
  [(save) => ({ ...save, format: "story-save/2" }), /Upgrade/],
  [() => [], /not a story's save/],
  [(save) => ({ ...save, game: { ...save.game, id: "other" } }), /of the game "other"/],
  [(save) => ({ ...save, state: { ...save.state, minute: 1440 } }), /state.minute/],
])("bad save %# is refused", (spoil, message) => {
  expect(() => restoreSave(toy(), spoil(saveOf(session())))).toThrow(message);
});

test("a history longer than a page loads whole", () => {
  const it = session("events: [{ id: e, title: E }]");
  for (let turn = 0; turn < 300; turn++) it.wait();
  expect(restoreSave(it.game, saveOf(it)).state).toEqual(it.state);
});

function record(game, first = startGame(game, { seed: 5 })) {
  let state = first;
  const turns = [
    [{ action_type: "start" }, { writer: "Hello.", checker: '{"flags": {"lit": true}}' }],
    [{ action_type: "goto", location: "yard" }],
    [{ action_type: "goto", location: "attic" }],
  ].map(([action, replies]) => {
    state = playTurn(game, state, action, { replies }).state;
    return recordTurn(action, { state, replies });
  });
  return loadTranscript(stored(transcriptOf(game, first, turns)));
}

test("a transcript replays with no model, from the start or from a save", () => {
  const { game, state } = session().wait();
  for (const first of [undefined, state])
    expect(replayTranscript(game, record(game, first))).toMatchObject({
      matched: 3,
      difference: null,
      state: { flags: { lit: true } },
    });
});

test("a replay names the first turn that differs, and how", () => {
  const transcript = record(toy());
  const differs = (text, options) => replayTranscript(toy(text), transcript, options).difference;
  expect(differs("time: { categories: { step: 11 } }")).toMatchObject({ turn: 2, parts: ["time"] });
  expect(differs("narration: { pov: first }")).toMatchObject({ turn: 2, parts: ["text"] });
  expect(differs("narration: { pov: first }", { ignoreText: true })).toBe(null);
  const locked = home(
    "{ id: hall, name: Hall, connections: [{ to: yard, direction: n }], inventory: { items: { apple: 3 } } }, { id: yard, name: Yard, connections: [{ to: hall, direction: s }] }, { id: attic, name: Attic, access: { locked: true } }",
  );
  expect(differs(locked)).toMatchObject({ turn: 3, rejection: "Attic is locked." });
});

test("version 1 of the save and of the transcript still open", () => {
  const game = readGame(join(FIXTURES, "formats/errand"));
  const read = (name) => JSON.parse(readFileSync(join(FIXTURES, "formats", name), "utf8"));
  const { state, changes, isEdited } = restoreSave(game, read("save-1.json"));
  expect([
    changes,
    isEdited,
    state.day,
    state.minute,
    state.characters.player.meters.money,
    state.characters.jo.meters.trust,
  ]).toEqual([[], false, 2, 10, 47, 3]);
  for (const name of ["transcript-1.json", "transcript-2.json"])
    expect(replayTranscript(game, loadTranscript(read(name)))).toMatchObject({
      matched: 4,
      state,
    });
});
