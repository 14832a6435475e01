import { expect, test } from "vitest";
import { surroundingsOf } from "../index.ts";
import { after, mark, player, session } from "../testing/toy.ts";

const owner = player("inventory: { clothing: { coat: 1, shirt: 1, vest: 1 } }");
const on = (type, item, more = "") => `{ type: ${type}, target: player, item: ${item}, ${more} }`;
const hooks = `wardrobe:
  items:
    - { id: shirt, name: Shirt, occupies: [top], on_put_on: [${mark(1)}], on_take_off: [${mark(2)}] }
    - { id: vest, name: Vest, occupies: [top], can_open: false, condition: displaced, on_put_on: [${mark(3)}] }
  outfits: [{ id: suit, name: Suit, items: { shirt: intact, coat: opened }, on_put_on: [${mark(4)}], on_take_off: [${mark(5)}] }]`;
const dress = (...effects) => after(effects, owner, hooks);
const [SHIRT, VEST] = ["shirt", "vest"].map((id) => on("clothing_put_on", id));

test("putting on takes off what shares a slot, and uses the garment's own condition", () => {
  const it = dress(SHIRT, VEST);
  expect([it.you.worn, it.log]).toEqual([{ shirt: "removed", vest: "displaced" }, 123]);
});

test("taking off keeps the garment in the map and the inventory", () => {
  const it = dress(SHIRT, on("clothing_take_off", "shirt"));
  expect([it.you.worn, it.you.inventory.clothing.shirt, it.log]).toEqual([
    { shirt: "removed" },
    1,
    12,
  ]);
});

test("a change of state runs no hook, and a garment brought back clears its slot", () => {
  const slot = "{ type: clothing_slot_state, target: player, slot: top, condition: opened }";
  const it = dress(SHIRT, VEST, on("clothing_state", "shirt", "condition: intact"), slot);
  expect([it.you.worn, it.log]).toEqual([{ shirt: "opened", vest: "removed" }, 123]);
});

test("an outfit runs its own hooks only", () => {
  const it = dress(on("outfit_put_on", "suit"));
  expect([it.you.outfit, it.you.worn, it.log]).toEqual([
    "suit",
    { shirt: "intact", coat: "opened" },
    4,
  ]);
  const off = dress(on("outfit_put_on", "suit"), on("outfit_take_off", "suit"));
  expect([off.you.outfit, off.you.worn, off.log]).toEqual([
    null,
    { shirt: "removed", coat: "removed" },
    45,
  ]);
});

test.each([
  [[on("inventory_remove", "shirt"), SHIRT], /no Shirt/],
  [[on("inventory_remove", "coat"), on("outfit_put_on", "suit")], /no Coat/],
  [[on("outfit_take_off", "suit")], /not wearing Suit/],
  [[on("clothing_state", "coat", "condition: opened")], /not wearing Coat/],
  [["{ type: clothing_slot_state, target: player, slot: top, condition: opened }"], /slot "top"/],
  [[on("clothing_put_on", "vest", "condition: opened")], /cannot be opened/],
])("%j cannot apply", (effects, message) => {
  const it = dress(...effects);
  expect([it.warnings, it.you.worn]).toEqual([expect.stringMatching(message), {}]);
});

test("a lock binds the player but not the author", () => {
  const it = after(["{ type: lock, clothing: [vest], outfits: [suit] }", SHIRT], owner);
  for (const item_id of ["vest", "suit"])
    expect(() => it.act("clothing", { item_id, extra: { op: "put_on" } })).toThrow(/locked/);
  expect(after(["{ type: lock, clothing: [vest] }", VEST], owner).you.worn.vest).toBe("intact");
});

test.each([
  ["intact", ["A coat."]],
  ["opened", ["An open coat.", "Shirt"]],
  ["displaced", ["A coat.", "Shirt"]],
  ["removed", ["Shirt"]],
])("with the coat %s, one sees %j", (condition, looks) => {
  const { game, state } = session(
    player(`clothing: { outfit: suit, items: { coat: ${condition} } }`),
  );
  expect(surroundingsOf(game, state).people[0].appearance).toEqual(looks);
});
