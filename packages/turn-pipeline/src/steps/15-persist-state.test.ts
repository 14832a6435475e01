import { expect, test } from "vitest";
import { playTurn, startGame } from "../index.ts";
import { node, session, toy } from "../testing/toy.ts";

test("the host's clock sets the two stamps and nothing else", () => {
  const game = toy();
  const play = (then, now) =>
    playTurn(game, startGame(game, { now: then }), { action_type: "start" }, { now }).state;
  expect(play("then", "now")).toEqual({ ...play(), created_at: "then", updated_at: "now" });
});

test("the narrative is the events' beats and then the prose, never the node's beats", () => {
  const it = session(
    node("hub", "beats: [Secret.]"),
    "events: [{ id: e, title: E, beats: [Rain.], once_per_game: true }]",
  );
  expect(it.wait({ writer: "One." }).result.narrative).toBe("Rain.\n\nOne.");
  expect(it.go("yard").result).toMatchObject({
    narrative: "You go to Yard",
    location_changed: true,
  });
  it.wait({ writer: "Two." }).wait({ writer: "Three." });
  expect(it.state.narratives).toEqual(["You go to Yard", "Two.", "Three."]);
});
