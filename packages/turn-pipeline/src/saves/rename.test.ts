import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "@tickwork/documents";
import { expect, test } from "vitest";
import { captureSave, loadGame, loadTranscript, replayTranscript, restoreSave } from "../index.ts";
import { readGame } from "../node/index.ts";
import { FIXTURES, player, problemsOf, session, toy } from "../testing/toy.ts";

const game = readGame(join(FIXTURES, "kite_fair"));
const states = [];
replayTranscript(
  game,
  loadTranscript(parseDocument(readFileSync(join(FIXTURES, "transcript.json"), "utf8")).value),
  {
    onTurn: ({ state }) => states.push(state),
  },
);

const OLD =
  "spars shell heard_of_loft launch key_story watch_clouds kite_maker builder trust odile inspired jumper everyday village workshop".split(
    " ",
  );
const renamed = (value) =>
  JSON.parse(
    JSON.stringify(value).replace(
      new RegExp(`(?<=["./])(${OLD.join("|")})(?=["./\\\\]| [><=a])`, "g"),
      "new_$1",
    ),
  );

/** Gives `was` to each renamed thing: an entry with an id, a flag or a meter. */
function withWas(value, key, parent) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((it) => withWas(it));
  const id = ["flags", "template"].includes(parent) ? key : value.id;
  const fields = Object.entries(value).map(([name, it]) => [name, withWas(it, name, key)]);
  return { ...Object.fromEntries(fields), ...(id?.startsWith("new_") && { was: id.slice(4) }) };
}

test("at each turn of a playthrough, a save keeps all through a rename of every kind", () => {
  const next = loadGame(withWas(renamed(game.document)));
  expect(next.warnings).toEqual([]);
  for (const state of states) {
    const restored = restoreSave(next, captureSave(game, state));
    expect(restored.changes.filter(({ change }) => change !== "renamed")).toEqual([]);
    expect(restored.state).toEqual(renamed(state));
  }
});

test("two items that become one add up", () => {
  const { game, state } = session(
    "items: [{ id: a, name: A }, { id: b, name: B }]",
    player("inventory: { items: { a: 1, b: 2 } }"),
  );
  const restored = restoreSave(
    toy("items: [{ id: c, name: C, was: [a, b] }]"),
    captureSave(game, state),
  );
  expect(restored.state.characters.player.inventory.items).toEqual({ c: 3 });
});

test.each([
  ["items: [{ id: c, name: C, was: apple }]", /still in the game/],
  ["items: [{ id: c, name: C, was: a }, { id: d, name: D, was: a }]", /already become "c"/],
])("%s is an error", (text, message) => {
  expect(problemsOf(() => toy(text))).toMatchObject([{ message: expect.stringMatching(message) }]);
});
