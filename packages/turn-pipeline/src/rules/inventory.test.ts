import { expect, test } from "vitest";
import { after, mark, player } from "../testing/toy.ts";

const effect = (op, item, more = "target: player") =>
  `{ type: inventory_${op}, item: ${item}, ${more} }`;
const many = (op, item, count) => effect(op, item, `owner: player, count: ${count}`);
const hooks = `items: [{ id: apple, name: A, locked: true, on_get: [${mark(1)}], on_lost: [${mark(2)}], on_give: [${mark(3)}] }]`;
const GIFT = "source: player, target: ann";

test("add and remove clamp, and run a hook once for each effect that changes a count", () => {
  const it = after(
    [
      many("add", "apple", 3),
      many("remove", "apple", 9),
      many("remove", "apple", 1),
      many("add", "key", 2),
    ],
    hooks,
  );
  expect([it.you.inventory.items, it.log, it.warnings]).toEqual([{ key: 1 }, 12, ""]);
});

test("an author's take ignores a lock, and a give runs on_lost, on_get and on_give", () => {
  const it = after(
    [many("take", "apple", 3), effect("give", "apple", GIFT), effect("drop", "apple")],
    hooks,
  );
  expect(it.log).toBe(12132);
  expect([it.you, it.ann, it.state.locations.hall].map((at) => at.inventory.items.apple)).toEqual([
    1, 1, 1,
  ]);
});

test("a transfer needs the full count at its source, and room at its end", () => {
  const it = after([
    many("take", "apple", 4),
    effect("add", "key"),
    effect("add", "key", "target: ann"),
    effect("give", "key", GIFT),
  ]);
  expect([it.you.inventory.items, it.ann.inventory.items, it.result.warnings.length]).toEqual([
    { key: 1 },
    { key: 1 },
    2,
  ]);
});

test("an id is an item before a garment, unless item_type says", () => {
  const twin = "items: [{ id: coat, name: Coat of paint }]";
  const it = after(
    [effect("add", "coat"), effect("add", "coat", "target: player, item_type: clothing, count: 2")],
    twin,
  );
  expect(it.you.inventory).toEqual({ items: { coat: 1 }, clothing: { coat: 2 }, outfits: {} });
});

test("an outfit brings the pieces that are lacking, and takes back only those", () => {
  const gain = [effect("add", "shirt"), effect("add", "suit")];
  expect(after(gain).you.inventory.clothing).toEqual({ shirt: 1, coat: 1 });
  expect(after([...gain, effect("remove", "suit")]).you.inventory.clothing).toEqual({ shirt: 1 });
  const bare =
    "wardrobe: { outfits: [{ id: suit, name: S, items: { coat: intact }, grant_items: false }] }";
  expect(after(effect("add", "suit"), bare).you.inventory.clothing).toEqual({});
});

test("losing the last copy of a worn garment takes it off", () => {
  const it = after(
    effect("remove", "coat"),
    player("inventory: { clothing: { coat: 2 } }, clothing: { items: { coat: intact } }"),
  );
  expect([it.you.worn.coat, it.choose("it").you.worn.coat]).toEqual(["intact", "removed"]);
});
