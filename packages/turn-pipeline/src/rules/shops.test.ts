import { expect, test } from "vitest";
import { explore, surroundingsOf } from "../index.ts";
import { after, ann, home, player, session } from "../testing/toy.ts";

const stall = (fields) => `shop: { name: Stall, inventory: { items: { apple: 30 } }, ${fields} }`;
const shop = (fields = "") =>
  home(`{ id: hall, name: Hall, ${stall(fields)} }, { id: yard, name: Y }`);
const seller = player("inventory: { items: { apple: 4 } }");
const buy = (it, count, source) =>
  it.act("shop_buy", { item_id: "apple", extra: { count, source } });
const sell = (it, count, target) =>
  it.act("shop_sell", { item_id: "apple", target, extra: { count } });
const books = (it) => [
  it.you.meters.money,
  it.you.inventory.items.apple,
  it.state.locations.hall.stock.items.apple,
];

test("a total is value x multiplier x count, to two decimals", () => {
  expect(books(buy(session(shop("multiplier_buy: 1 / 3")), 4))).toEqual([50 - 2.67, 4, 26]);
  expect(books(buy(session(shop()), 25))).toEqual([0, 25, 5]);
});

test.each(["1 / 0", "-1", "'\"dear\"'", "inventory.player.items.apple"])(
  "with the multiplier %s nothing is priced or sold, and exploring finds the fault",
  async (multiplier) => {
    const it = session(shop(`multiplier_buy: ${multiplier}`));
    expect(() => buy(it, 1)).toThrow(
      expect.objectContaining({
        code: "bad_price",
        message: expect.stringContaining("multiplier_buy"),
      }),
    );
    expect(books(it)).toEqual([50, undefined, 30]);
    expect(surroundingsOf(it.game, it.state).shops).toMatchObject([
      { sells: [], closed: "The price cannot be worked out." },
    ]);
    if (multiplier !== "-1") return;
    const { passed, faults } = await explore(it.game, { runs: 20, turns: 20 });
    expect([passed, faults.map(({ problem }) => problem.code)]).toEqual([false, ["bad_price"]]);
  },
);

test("what is sold joins the stock only with resell", () => {
  expect(books(sell(session(seller, shop("multiplier_sell: 0.5")), 3))).toEqual([53, 1, 30]);
  expect(books(sell(session(seller, shop("resell: true")), 3))).toEqual([56, 1, 33]);
});

test.each([
  [buy, 26, [shop()], /cannot afford \$52.00/],
  [buy, 31, [shop("multiplier_buy: 0")], /only 30/],
  [buy, 1, [shop("when: flags.lit")], /closed/],
  [buy, 1, [shop("can_sell: false")], /not selling/],
  [sell, 1, [shop("can_buy: false")], /not buying/],
  [sell, 5, [shop()], /only 4/],
  [buy, 1, [], /no shop/],
  [buy, 1, [shop(), "economy: { enabled: false }"], /no buying or selling/],
  [buy, 1, [shop(), "items: [{ id: apple, name: A, locked: true }]"], /locked/],
])("trade %# is refused", (trade, count, texts, message) => {
  expect(() => trade(session(seller, ...texts), count)).toThrow(message);
});

test("a merchant must be present, and one with money keeps an account", () => {
  const it = session(seller, ann(`${stall("")}, meters: { money: { default: 3 } }`));
  expect(() => sell(it, 2, "ann")).toThrow(/Ann cannot afford/);
  expect(buy(it, 1, "ann").ann.meters.money).toBe(5);
  expect(sell(it, 2, "ann").ann.meters.money).toBe(1);
  expect(() => buy(it.go("yard"), 1, "ann")).toThrow(/not here/);
});

test("an author's party with no shop has endless stock, and a character keeps what it buys", () => {
  const it = after(
    [
      "{ type: inventory_purchase, target: player, source: wood, item: apple, count: 9, price: 3 }",
      "{ type: inventory_sell, source: player, target: ann, item: apple, count: 2 }",
    ],
    "meters: { player: { money: { default: 50, delta_cap_per_turn: 1 } } }",
  );
  expect([it.you.meters.money, it.you.inventory.items, it.ann.inventory.items]).toEqual([
    27,
    { apple: 7 },
    { apple: 2 },
  ]);
});
