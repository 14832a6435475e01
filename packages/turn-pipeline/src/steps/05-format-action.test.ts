import { expect, test } from "vitest";
import { home, node, player, session } from "../testing/toy.ts";

const shop = home(
  "{ id: hall, name: Hall, connections: [{ to: yard, direction: n }], shop: { name: S, inventory: { items: { apple: 5 } } } }, { id: yard, name: Yard }",
);
const owner = player("inventory: { items: { apple: 1 }, clothing: { coat: 1 } }");

test.each([
  ["start", {}, "You look around"],
  ["say", { action_text: "Hello" }, "You say: 'Hello'"],
  ["move", { direction: "N" }, "You move north to Yard"],
  ["choice", { choice_id: "move_yard" }, "You choose: 'Go to Yard'"],
  ["goto", { location: "yard", with_characters: ["ann"] }, "You go to Yard with Ann"],
  ["shop_buy", { item_id: "apple", extra: { count: 2 } }, "You purchase 2x Apple (costs $4.00)"],
  ["shop_sell", { item_id: "apple" }, "You sell 1x Apple (for $2.00)"],
  ["give", { item_id: "apple", target: "ann" }, "You give Apple to Ann"],
  ["use", { item_id: "apple" }, "You use Apple"],
  ["clothing", { item_id: "coat", extra: { op: "put_on" } }, "You put on Coat"],
])("%s is summarised", (type, fields, summary) => {
  expect(session(shop, owner).act(type, fields).result.action_summary).toBe(summary);
});

test("the subject follows the point of view, the node's before the game's", () => {
  const third = "narration: { pov: third }";
  expect(session(third).go("yard").result.action_summary).toBe("The player goes to Yard");
  const first = node("hub", "narration: { pov: first }");
  expect(session(third, first).go("yard").result.action_summary).toBe("I go to Yard");
});

test("use_text stands for a use", () => {
  const it = session(owner, "items: [{ id: apple, name: Apple, use_text: Crunch. }]");
  expect(it.act("use", { item_id: "apple" }).result.narrative).toBe("Crunch.");
});
