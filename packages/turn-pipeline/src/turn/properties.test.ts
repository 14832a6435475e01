import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { worldMoves } from "../explore/moves.ts";
import {
  captureSave,
  choicesOf,
  hiddenChoices,
  narrateTurn,
  restoreSave,
  startGame,
  summaryOf,
  surroundingsOf,
  TurnError,
} from "../index.ts";
import { readGame } from "../node/index.ts";
import { FIXTURES } from "../testing/toy.ts";
import { attemptTurn } from "./play.ts";

const game = readGame(join(FIXTURES, "kite_fair"));
const plays = fc.tuple(fc.integer(), fc.array(fc.nat(), { minLength: 30, maxLength: 60 }));
const REFUSED = { action_type: "shop_buy", item_id: "silk" };

function frozen(value) {
  if (typeof value !== "object" || Object.isFrozen(value)) return value;
  for (const each of Object.values(value)) frozen(each);
  return Object.freeze(value);
}

/** Each state of a random playthrough, with the action that is tried in it. */
function* walk([seed, picks]) {
  let state = startGame(game, { seed });
  for (const pick of picks) {
    const choices = choicesOf(game, state).map(({ id }) => ({
      action_type: "choice",
      choice_id: id,
    }));
    const actions = [
      ...choices,
      ...choices,
      ...worldMoves(game, state).map((it) => it.action),
      REFUSED,
    ];
    const action = actions[pick % actions.length];
    const played = attemptTurn(game, frozen(state), action);
    yield { state, action, played };
    state = played.state ?? state;
  }
}

const outcome = (played) =>
  JSON.stringify(played instanceof TurnError ? played.problems : played.result);

test("saving and loading, and looking, at every turn change no later result", () => {
  fc.assert(
    fc.property(plays, (play) => {
      let twin = startGame(game, { seed: play[0] });
      for (const { state, action, played } of walk(play)) {
        twin = restoreSave(game, JSON.parse(JSON.stringify(captureSave(game, twin)))).state;
        expect(twin).toEqual(state);
        for (const look of [summaryOf, surroundingsOf, hiddenChoices]) look(game, twin);
        const again = attemptTurn(game, twin, action);
        expect(outcome(again)).toBe(outcome(played));
        twin = again.state ?? twin;
      }
    }),
    { numRuns: 12 },
  );
});

test("a rejected turn changes nothing, though the Writer fails after effects have run", async () => {
  const writer = { write: () => Promise.reject(new Error("Down.")) };
  await fc.assert(
    fc.asyncProperty(plays, async (play) => {
      for (const { state, action, played } of walk(play)) {
        const before = JSON.stringify(state);
        const failed = await narrateTurn(game, state, action, { writer }).catch((error) => error);
        if (action.action_type === "choice") expect(failed).toBeInstanceOf(TurnError);
        expect(JSON.stringify(state)).toBe(before);
        expect(outcome(attemptTurn(game, state, action))).toBe(outcome(played));
      }
    }),
    { numRuns: 12 },
  );
});

test("a silent Checker gives the same state as none", async () => {
  const models = { writer: { write: () => "" }, checker: { check: () => ({}) } };
  await fc.assert(
    fc.asyncProperty(plays, async (play) => {
      for (const { state, action, played } of walk(play))
        if (played.state)
          expect((await narrateTurn(game, state, action, models)).state).toEqual(played.state);
    }),
    { numRuns: 12 },
  );
});
