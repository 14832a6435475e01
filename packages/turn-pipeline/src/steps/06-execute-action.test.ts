import { expect, test } from "vitest";
import { codeOf, mark, node, player, problemsOf, session } from "../testing/toy.ts";

const owner = player("inventory: { items: { apple: 2 }, outfits: { suit: 1 } }");
const apple = (fields) => `items: [{ id: apple, name: Apple, ${fields} }]`;

test("a choice that is not on offer warns, runs nothing and costs the usual time", () => {
  const it = session(
    node(
      "hub",
      `choices: [{ id: x, prompt: X, when: flags.lit, time_cost: 50, on_select: [${mark(1)}] }]`,
    ),
  );
  it.choose("x");
  expect([it.result.warnings[0].code, it.log, it.clock]).toEqual(["choice_not_found", 0, "08:05"]);
});

test("a choice runs because it was offered, though its condition has lapsed since", () => {
  const it = session(
    node("hub", `choices: [{ id: x, prompt: X, when: turn == 0, on_select: [${mark(1)}] }]`),
  );
  expect(it.choose("x").log).toBe(1);
});

test("use runs on_use, and then removes one of a consumable", () => {
  const counted = `on_use: [{ type: conditional, when: inventory.player.items.apple == 2, then: [${mark(1)}] }]`;
  const it = session(owner, apple(`consumable: true, ${counted}, on_lost: [${mark(2)}]`));
  it.act("use", { item_id: "apple" });
  expect([it.log, it.you.inventory.items]).toEqual([12, { apple: 1 }]);
  expect(session(owner).act("use", { item_id: "apple" }).you.inventory.items).toEqual({ apple: 2 });
});

test("give, take and drop move goods", () => {
  const it = session(owner).act("give", { item_id: "apple", target: "ann" });
  it.act("inventory", { item_id: "apple", extra: { op: "take", count: 3 } }).go("yard");
  it.act("inventory", { item_id: "apple", extra: { op: "drop" } });
  const { hall, yard } = it.state.locations;
  expect([it.you, it.ann, hall, yard].map((at) => at.inventory.items)).toEqual([
    { apple: 3 },
    { apple: 1 },
    {},
    { apple: 1 },
  ]);
});

test("clothing takes an outfit or a garment", () => {
  const it = session(owner);
  const dress = (item_id, op, condition) =>
    it.act("clothing", { item_id, extra: { op, condition } }).you.worn;
  expect(dress("suit", "put_on")).toEqual({ shirt: "intact", coat: "opened" });
  expect(dress("shirt", "state", "displaced").shirt).toBe("displaced");
  expect(dress("coat", "take_off").coat).toBe("removed");
  expect(dress("suit", "take_off").shirt).toBe("removed");
});

test.each([
  ["use", { item_id: "key" }, "", /You have no Key/],
  ["use", { item_id: "constructor" }, "", /no item "constructor"/],
  ["use", { item_id: "apple" }, "locked: true", /locked/],
  ["inventory", { item_id: "apple", extra: { op: "take" } }, "when: flags.lit", /locked/],
  ["inventory", { item_id: "apple", extra: { op: "take", count: 4 } }, "", /only 3/],
  ["inventory", { item_id: "apple", extra: { op: "drop" } }, "droppable: no", /cannot be dropped/],
  ["give", { item_id: "apple", target: "ann" }, "can_give: false", /cannot be given/],
  ["give", { item_id: "apple", target: "__proto__" }, "", /not here/],
  ["clothing", { item_id: "vest", extra: { op: "put_on" } }, "", /no Vest/],
])("%s %j is refused, with an apple of {%s}", (type, fields, rule, message) => {
  expect(problemsOf(() => session(owner, apple(rule)).act(type, fields))).toMatchObject([
    { code: "action_refused", message: expect.stringMatching(message) },
  ]);
});

test.each([
  ["dance", {}],
  ["say", { action_text: " " }],
  ["choice", {}],
  ["move", { direction: "sideways" }],
  ["shop_buy", { item_id: "apple", extra: { count: -1 } }],
  ["clothing", { item_id: "coat", extra: { op: "state" } }],
])("%s %j is malformed", (type, fields) => {
  expect(codeOf(() => session().act(type, fields))).toBe("bad_action");
});
